package rollout

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/printable"
)

// host is one machine, through all the plays. One goroutine at a time works on it.
type host struct {
	program *ir.Program
	script  []byte
	report  *HostReport
	// asRoot says that some task has become, so that the whole script runs as root.
	asRoot bool
	// secrets are those of its connections' values that nothing may show.
	secrets []string

	session *session
	// keepsLock keeps the session open between the host's turns.
	keepsLock bool
	// held says that it awaits --resume.
	held bool
	// hookPlay is the play whose after hook it awaits, or 0.
	hookPlay int
	// runs counts the runs that have begun, and finished the plays that have ended.
	runs, finished int
}

func newHost(target Target) *host {
	h := &host{program: target.Program, script: target.Script}
	h.report = &HostReport{Name: h.program.Host.Name, Changes: []string{}, Handlers: []string{}, Owed: []string{}}
	h.program.Walk(func(step ir.Step) bool {
		task, isTask := step.(*ir.Task)
		h.asRoot = h.asRoot || isTask && task.Become
		return !isTask
	})
	for _, play := range h.program.Plays {
		h.secrets = append(h.secrets, play.Rollout.Connection.Secret...)
	}
	return h
}

func (h *host) status(check bool) Status {
	differs := h.report.Changed+len(h.report.Handlers) > 0
	switch {
	case h.report.Failure != nil:
		return Failed
	case h.held:
		return Staged
	case h.runs == 0:
		return Untouched
	case check && (differs || len(h.report.Owed) > 0):
		return Drifted
	case !check && h.finished < len(h.program.Plays):
		return Partial
	case differs:
		return Changed
	}
	return Unchanged
}

// showable makes a text from elsewhere fit for a terminal and a report.
func showable(text string) string {
	return printable.Line(strings.ReplaceAll(text, "\t", "    "))
}

// concealed is showable for what ssh says, which may quote the connection's values.
func (h *host) concealed(text string) string {
	for _, secret := range h.secrets {
		// ssh puts names in lower case, and names an option's value without its key.
		_, value, _ := strings.Cut(secret, "=")
		for _, spelling := range []string{secret, strings.ToLower(secret), cmp.Or(value, secret)} {
			text = strings.ReplaceAll(text, spelling, "<secret>")
		}
	}
	return showable(text)
}

func (h *host) hangUp() {
	if h.session != nil {
		h.session.close()
		h.session = nil
	}
}

// connect opens the host's session, unless the one that it has will do.
func (r *rollout) connect(ctx context.Context, t *turn) (failure *Failure) {
	argv := shellCommand(t.play.Rollout.Connection, t.asRoot)
	if t.session != nil && t.session.serves(argv) {
		return nil
	}
	t.hangUp()
	holder := cmp.Or(r.Holder, "unknown")
	if r.Check {
		holder = ""
	}
	r.progress.doing(t.report.Name, "connecting")
	if t.session, failure = open(ctx, r.Dir, argv, holder, t.report.Name); failure != nil {
		return failure
	}
	t.hookPlay = t.session.hookPlay
	if alias := t.session.alias; r.Prune && alias != "" {
		t.hangUp()
		return &Failure{Kind: Refused, Message: "--prune would remove the files of " + alias + ", which has the same state folder",
			Hint: "give each its own ROLEC_STATE_DIR; if the host was only renamed, delete rollout.names in that folder"}
	}
	return nil
}

// owesHook is false before the play that failed, lest a host that is still broken gets its after hook.
func (t *turn) owesHook() bool {
	plays := t.program.Plays
	return t.hookPlay > 0 && t.play.Number >= min(t.hookPlay, plays[len(plays)-1].Number)
}

// visit does work in the host's session.
func (r *rollout) visit(ctx context.Context, t *turn, work func() *Failure) {
	start := time.Now()
	failure := r.connect(ctx, t)
	if failure == nil {
		failure = work()
	}
	if !t.keepsLock {
		t.hangUp()
	}
	t.report.Seconds = math.Round((t.report.Seconds+time.Since(start).Seconds())*1000) / 1000
	if failure != nil {
		r.fail(t, failure)
	}
	r.progress.idle(t.report.Name)
}

func (r *rollout) fail(t *turn, failure *Failure) {
	show := t.concealed
	if failure.Kind == Task {
		show = showable
	}
	failure.Message = showable(failure.Message)
	for i, line := range failure.Output {
		failure.Output[i] = show(line)
	}
	t.report.Failure = failure
	r.progress.failure(t.report.Name, failure)
}

// limited bounds a context by the rollout's timeout.
func (r *rollout) limited(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	if r.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.Timeout, &Failure{
		Kind: Timeout, Message: fmt.Sprintf("%s took more than %s", what, r.Timeout), Hint: "see what holds it up, or raise --timeout",
	})
}

func (r *rollout) applyPlay(ctx context.Context, t *turn, flags ...string) *Failure {
	flags = append(slices.Clip(flags), "--play", strconv.Itoa(t.play.Number))
	if r.Prune && t.play == t.program.Plays[0] {
		flags = append(flags, "--prune-orphans")
	}
	// A play whose staging reached its end has been counted, and may still be resumed for its hook.
	counted := slices.Contains(flags, "--resume") && !t.held
	failure := r.apply(ctx, t, flags...)
	if failure == nil && !t.held && !counted {
		t.finished++
	}
	return failure
}

// apply runs apply.sh once, and adds what it did to the host's report.
func (r *rollout) apply(ctx context.Context, t *turn, flags ...string) *Failure {
	if r.Diff {
		flags = append(flags, "--diff")
	}
	if r.Prune {
		flags = append(flags, "--prune")
	}
	ctx, cancel := r.limited(ctx, "the run")
	defer cancel()
	run := &transcript{host: t.host, progress: r.progress}
	t.runs, t.held, t.report.Owed = t.runs+1, false, []string{}
	succeeded, failure := t.session.apply(ctx, t.script, flags, run.observe)
	return run.end(succeeded, failure)
}

// withHooks runs the hooks around work. The host remembers an after hook that is still to come.
func (r *rollout) withHooks(ctx context.Context, t *turn, work func() *Failure) *Failure {
	if r.After != "" {
		if failure := t.session.ask(ctx, "owe-hook "+strconv.Itoa(t.play.Number)); failure != nil {
			return failure
		}
	}
	if failure := r.hook(ctx, t, "before", r.Before); failure != nil {
		return failure
	}
	if failure := work(); failure != nil || r.After == "" {
		return failure
	}
	if failure := r.hook(ctx, t, "after", r.After); failure != nil {
		return failure
	}
	// The hook may have outlasted the session, as one that reboots the host does.
	if failure := r.connect(ctx, t); failure != nil {
		return failure
	}
	t.hookPlay = 0
	return t.session.ask(ctx, "settle-hook")
}

func (r *rollout) hook(ctx context.Context, t *turn, name, command string) *Failure {
	if command == "" {
		return nil
	}
	name = "the " + name + " hook"
	r.progress.doing(t.report.Name, name)
	ctx, cancel := r.limited(ctx, name)
	defer cancel()
	cmd, output := detached(r.Dir, "sh", "-c", command), &lastLines{}
	cmd.Env = append(os.Environ(), "ROLEC_HOST="+t.report.Name, "ROLEC_PLAY="+t.play.Name)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, time.Second
	err := cmd.Start()
	if err == nil {
		defer context.AfterFunc(ctx, func() { terminate(cmd) })()
		if err = cmd.Wait(); cmd.ProcessState.Success() {
			for _, line := range output.lines() {
				r.progress.line(t.report.Name, t.concealed(line))
			}
			return nil
		}
	}
	if ctx.Err() != nil {
		return causeOf(ctx)
	}
	return &Failure{Kind: Hook, Message: fmt.Sprintf("%s failed: %s", name, err), Output: output.lines()}
}
