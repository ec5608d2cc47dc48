package rollout

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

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
	if t.isCutShort = t.isCutShort || failure == calledOff; failure != nil && failure != calledOff {
		r.fail(t, failure)
	}
	r.progress.idle(t.report.Name)
}

// connect opens the host's session, unless the one that it has will do.
func (r *rollout) connect(ctx context.Context, t *turn) *Failure {
	if t.session != nil && t.session.serves(r.shellFor(t, t.play.Rollout.Connection)) {
		return nil
	}
	t.hangUp()
	r.progress.doing(t.report.Name, "connecting")
	return r.open(ctx, t)
}

// shellFor returns the command line of a shell on the host. The controller has a state folder for each user that it runs as.
func (r *rollout) shellFor(t *turn, to ir.Connection) []string {
	argv := shellCommand(to, t.asRoot)
	if !t.Program.Host.Controller {
		return argv
	}
	state := r.ControllerState
	if t.asRoot {
		state += "-root"
	}
	return append([]string{"env", "ROLEC_STATE_DIR=" + state}, argv...)
}

// open opens a session for the host. The options of ssh win over the inventory's.
func (r *rollout) open(ctx context.Context, t *turn, options ...string) (failure *Failure) {
	holder := cmp.Or(r.Holder, "unknown")
	if r.Check {
		holder = ""
	}
	to := t.play.Rollout.Connection
	usual := r.shellFor(t, to)
	to.Options = slices.Concat(options, to.Options)
	if t.session, failure = open(ctx, cmp.Or(to.Dir, r.Dir), r.shellFor(t, to), holder, t.report.Name); failure != nil {
		return failure
	}
	t.session.argv = usual
	t.hookPlay, t.reboot = t.session.hookPlay, notedReboot(t.session.rebootNote, t.script)
	if len(t.exchanges) > 0 { // Other hosts need all that it hands over on its way.
		t.reboot = nil
	}
	if alias := t.session.alias; r.Prune && alias != "" {
		t.hangUp()
		return &Failure{Kind: Refused, Message: "--prune would remove the files of " + alias + ", which has the same state folder",
			Hint: "give each its own ROLEC_STATE_DIR; if the host was only renamed, delete rollout.names in that folder"}
	}
	return nil
}

func (r *rollout) fail(t *turn, failure *Failure) {
	show := func(line string) string { return concealed(line, t.secrets) }
	if failure.Kind == Task {
		show = showable
	}
	failure.Message = showable(failure.Message)
	failure.Output = lists.Map(failure.Output, show)
	t.report.Failure = failure
	t.lost.Store(true)
	r.progress.failure(t.report.Name, failure)
}

// limited bounds a context by the rollout's timeout.
func (r *rollout) limited(ctx context.Context, what string) (context.Context, context.CancelFunc) {
	if r.Timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, r.Timeout, r.tooLong(what))
}

func (r *rollout) tooLong(what string) *Failure {
	return &Failure{Kind: Timeout, Message: fmt.Sprintf("%s took more than %s", what, r.Timeout), Hint: "see what holds it up, or raise --timeout"}
}

// applyPlay runs the host's play through its reboots. mode is --check, --stage, --resume or empty.
func (r *rollout) applyPlay(ctx context.Context, t *turn, mode string) (failure *Failure) {
	flags := []string{"--play", strconv.Itoa(t.play.Number)}
	if r.Prune && t.play == t.Program.Plays[0] {
		flags = append(flags, "--prune-orphans")
	}
	if t.reboots {
		flags = append(flags, "--attended")
	}
	// A play whose staging reached its end has been counted, and may still be resumed for its hook.
	counted := mode == "--resume" && !t.held
	switch {
	case !t.awaitsReboot():
		failure = r.apply(ctx, t, slices.Concat(strings.Fields(mode), flags)...)
	case mode == "--stage":
		t.held = true
		return nil
	default:
		r.progress.line(t.report.Name, "going on from the reboot at which an earlier rollout left it")
	}
	for failure == nil && t.awaitsReboot() {
		failure = r.reboot(ctx, t, flags)
	}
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
	if r.Force {
		flags = append(flags, "--force")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := &clock{left: r.Timeout, since: time.Now()}
	if r.Timeout > 0 {
		limit.timer = time.AfterFunc(r.Timeout, func() { cancel(r.tooLong("the run")) })
		defer limit.timer.Stop()
	}
	run := &transcript{turn: t, progress: r.progress}
	if t.reboot != nil {
		run.failure = t.reboot.failure
	}
	t.runs, t.held, t.report.Owed = t.runs+1, false, []string{}
	verb, talk := "apply", &conversation{rollout: r, guest: t.guest, ctx: ctx, clock: limit}
	if t.converses {
		verb = "converse"
	}
	status, failure := t.session.apply(ctx, verb, t.script.Bytes(), flags, func(e event) { talk.take(e, run) })
	cancel(nil)
	talk.serving.Wait()
	return run.end(status, cmp.Or(failure, talk.failure))
}
