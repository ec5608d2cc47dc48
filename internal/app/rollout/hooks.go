package rollout

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

// withHooks runs the hooks around work. The host remembers an after hook that is still to come.
func (r *rollout) withHooks(ctx context.Context, t *turn, work func() *Failure) *Failure {
	if t.Program.Host.Controller {
		return work()
	} else if r.After != "" {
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
	if command == "" || t.Program.Host.Controller {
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
				r.progress.line(t.report.Name, concealed(line, t.secrets))
			}
			return nil
		}
	}
	if ctx.Err() != nil {
		return causeOf(ctx)
	}
	return &Failure{Kind: Hook, Message: fmt.Sprintf("%s failed: %s", name, err), Output: output.lines()}
}

// owesHook is false before the play that failed, lest a host that is still broken gets its after hook.
func (t *turn) owesHook() bool {
	plays := t.Program.Plays
	return t.hookPlay > 0 && t.play.Number >= min(t.hookPlay, plays[len(plays)-1].Number)
}
