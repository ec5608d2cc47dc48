package rollout

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/rolec/rolec/internal/base/packed"
)

// A run with --attended stops before a reboot. The rollout then notes on the host that
// it will be back, which stands in for the lock that the reboot takes away, and resumes
// the run until the reboot's task has ended. One such run reboots, and dies with the
// machine. The next finds the machine rebooted, and goes on.

// reboot is one that a run has stopped for.
type reboot struct {
	play int
	// patience is how long the host may take to come back. connect bounds one attempt to reach it, unless it is 0.
	patience, connect int
	// failure is that of an earlier task, as when the reboot is in a block's always.
	failure *Failure
}

// note returns what the host keeps for a later rollout, in case this one is cut off.
func (b *reboot) note(script packed.Text) string {
	return fmt.Sprintf("%d %d %d %x", b.patience, b.connect, b.play, sha256.Sum256(script.Bytes()))
}

// notedReboot reads a note. It is nil unless that is of this very script, as no other can resume the run.
func notedReboot(note string, script packed.Text) *reboot {
	b := &reboot{}
	if _, err := fmt.Sscan(note, &b.patience, &b.connect, &b.play); err != nil || b.note(script) != note {
		return nil
	}
	return b
}

// isPast reports whether the host is in the middle of a later play. An earlier rollout of
// the same script has then done this one, and to run it again would drop the host's place.
func (t *turn) isPast() bool { return t.reboot != nil && t.reboot.play > t.play.Number }

// awaitsReboot reports whether the host's run of this play has stopped for a reboot.
func (t *turn) awaitsReboot() bool { return t.reboot != nil && t.reboot.play == t.play.Number }

// reboot takes the host through the reboot that it awaits, and on to the end of its run or to the next reboot.
func (r *rollout) reboot(ctx context.Context, t *turn, flags []string) *Failure {
	awaited, owed := t.reboot, t.report.Owed
	if t.play.Rollout.Connection.Local {
		return &Failure{Kind: Refused, Message: "with a local connection, the reboot would take down this machine", Hint: "reach the host by ssh"}
	}
	if failure := t.session.ask(ctx, "await_reboot "+awaited.note(t.script)); failure != nil {
		return failure
	}
	deadline := time.Now().Add(time.Duration(awaited.patience) * time.Second)
	for {
		failure := r.apply(ctx, t, slices.Concat(flags, []string{"--resume"})...)
		if t.reboot != awaited || failure != nil && failure.Kind != Disconnected {
			return failure
		}
		if failure := r.awaitReturn(ctx, t, deadline); failure != nil {
			t.report.Owed = owed
			return failure
		}
	}
}

// awaitReturn opens a new session with a host that is going down. Whatever is in the way
// may pass, since sshd, logins and sudo stop and start one after the other.
func (r *rollout) awaitReturn(ctx context.Context, t *turn, deadline time.Time) *Failure {
	const longestPause = 6 * time.Second // sshd holds a refused login against its source for 5.
	awaited := t.reboot
	defer func() { t.reboot = awaited }()
	var options []string
	if awaited.connect > 0 {
		options = []string{"-o", "ConnectTimeout=" + strconv.Itoa(awaited.connect)}
	}
	t.hangUp()
	r.progress.doing(t.report.Name, "rebooting")
	last := &Failure{Message: "the host is still going down"}
	for pause := firstPause; time.Now().Before(deadline); pause = min(2*pause, longestPause) {
		select {
		case <-ctx.Done():
			return causeOf(ctx)
		case <-time.After(min(pause, time.Until(deadline))):
		}
		if last = r.open(ctx, t, options...); last == nil || last.Kind == Interrupted {
			return last
		}
	}
	return &Failure{
		Kind: NoReturn, Message: fmt.Sprintf("the host did not come back within %s of its reboot", time.Duration(awaited.patience)*time.Second),
		Output: append([]string{last.Message}, last.Output...),
		Hint:   "look at its console, or raise reboot_timeout; once it is up, the same rollout goes on after the reboot",
	}
}
