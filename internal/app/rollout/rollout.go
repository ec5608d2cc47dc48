// Package rollout applies programs to running hosts: play by play, and batch by batch.
//
// A host is reached by one ssh, whose input carries first session.sh and then
// requests to it, such as to take apply.sh and run it. All that a run does on the
// host, and all that it remembers, is apply.sh's business. So a rollout keeps no
// state of its own, and running it again finishes it.
//
// A session holds the host's rollout lock. That of each play's first host is
// kept to the end, so a second rollout is turned away before it begins.
//
// [Deliver] uses the same sessions, with no lock, to bring secrets to boots that wait for them.
package rollout

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Options say how to roll out.
type Options struct {
	// Dir is where ssh and the hooks start.
	Dir string
	// Holder names this rollout to any other that finds a host locked.
	Holder string
	// Forks bounds the hosts that are at work at once.
	Forks int
	// Check, Diff and Prune are as for apply.sh.
	Check, Diff, Prune bool
	// RestartSerial, if set, stages each play on all of its hosts, and resumes so many at a time.
	RestartSerial *ir.BatchSize
	// Before and After are shell commands to run here, around each host's turn.
	Before, After string
	// Timeout, if set, bounds each run on a host, and each hook.
	Timeout time.Duration
	// Once Halt is closed, no further host begins.
	Halt <-chan struct{}
}

// Target is a host's program, compiled with compiler.Options.Rollout, and its apply.sh.
type Target struct {
	Program *ir.Program
	Script  []byte
}

type rollout struct {
	Options
	progress *Progress
}

// Run rolls out. The end of ctx ends the runs that are under way.
func Run(ctx context.Context, targets []Target, options Options, progress *Progress) *Report {
	r, report := &rollout{options, progress}, &Report{Version: reportVersion, Check: options.Check}
	hosts := lists.Map(targets, newHost)
	if options.Check {
		report.Stopped = r.check(ctx, hosts)
	} else {
		for _, p := range playsOf(hosts) {
			if report.Stopped = r.play(ctx, p); report.Stopped != "" {
				break
			}
		}
	}
	var closing sync.WaitGroup
	for _, h := range hosts {
		closing.Go(h.hangUp)
		h.report.Status = h.status(options.Check)
		report.Hosts = append(report.Hosts, h.report)
	}
	closing.Wait()
	return report
}

// interrupted is Report.Stopped after Halt.
const interrupted = "it was interrupted"

func (r *rollout) halted(ctx context.Context) bool {
	select {
	case <-r.Halt:
		return true
	default:
		return ctx.Err() != nil
	}
}

// check runs each host's plays at one go, since under --check none leaves values for the next.
// Only plays that go to different machines are checked one by one.
func (r *rollout) check(ctx context.Context, hosts []*host) (stopped string) {
	var turns []*turn
	for _, h := range hosts {
		if len(h.program.Plays) > 0 {
			turns = append(turns, &turn{h, h.program.Plays[0]})
		}
	}
	r.progress.heading("checking " + namesOf(turns))
	r.inParallel(turns, r.Forks, func() bool { return !r.halted(ctx) }, func(t *turn) {
		first := t.play.Rollout.Connection
		if !slices.ContainsFunc(t.program.Plays, func(other *ir.Play) bool {
			to := other.Rollout.Connection
			return to.Local != first.Local || to.Address != first.Address || to.Port != first.Port
		}) {
			r.visit(ctx, t, func() *Failure { return r.apply(ctx, t, "--check") })
			return
		}
		for _, share := range t.program.Plays {
			if own := (&turn{t.host, share}); t.report.Failure == nil {
				r.visit(ctx, own, func() *Failure { return r.applyPlay(ctx, own, "--check") })
			}
		}
	})
	if r.halted(ctx) {
		return interrupted
	}
	return ""
}

// play returns why the rollout must stop, if it must.
func (r *rollout) play(ctx context.Context, p *play) (stopped string) {
	title := strings.TrimSuffix("play "+strconv.Itoa(p.number)+": "+p.name, ": ")
	turns, limit, mode := p.turns, 0, ""
	if r.RestartSerial != nil {
		all := healthy(p.turns)
		if len(all) == 0 {
			return ""
		}
		r.progress.heading(title + ": staging on " + namesOf(all))
		stopped = r.batch(ctx, p, all, lowest(r.Forks, p.pace.Throttle), true, func(t *turn) *Failure { return r.applyPlay(ctx, t, "--stage") })
		if stopped != "" {
			return stopped
		}
		turns = slices.DeleteFunc(healthy(all), func(t *turn) bool { return t.isPast() || !t.held && (!t.owesHook() || r.After == "") })
		limit, mode = r.RestartSerial.Of(len(p.turns)), "--resume"
	}
	batches := p.batches(turns, limit)
	for i, batch := range batches {
		r.progress.heading(fmt.Sprintf("%s: batch %d of %d: %s", title, i+1, len(batches), namesOf(batch)))
		stopped = r.batch(ctx, p, batch, r.Forks, i == 0 && r.RestartSerial == nil, func(t *turn) *Failure {
			return r.withHooks(ctx, t, func() *Failure { return r.applyPlay(ctx, t, mode) })
		})
		if stopped != "" {
			return stopped
		}
	}
	return ""
}

// batch does work on some hosts, and returns why the rollout must stop, if it must.
func (r *rollout) batch(ctx context.Context, p *play, turns []*turn, forks int, opensPlay bool, work func(*turn) *Failure) (stopped string) {
	var failed, begun atomic.Int64
	var contested, missing atomic.Bool
	note := func(t *turn) {
		if failure := t.report.Failure; failure != nil {
			failed.Add(1)
			contested.CompareAndSwap(false, failure.Kind == Busy)
			missing.CompareAndSwap(false, failure.Kind == NoReturn)
		}
	}
	tolerable := func() bool {
		return !contested.Load() && !missing.Load() && p.tolerates(int(failed.Load()), len(turns))
	}
	goesOn := func() bool { return tolerable() && !r.halted(ctx) }

	// The first host that answers keeps its lock, which turns a second rollout away. If hosts
	// reboot, so do as many more as that rollout would pass over while they are down.
	keepers := 0
	for _, t := range turns {
		if !opensPlay || !goesOn() {
			break
		}
		if failure := r.connect(ctx, t); failure != nil {
			r.fail(t, failure)
			note(t)
			continue
		}
		t.keepsLock = true
		if keepers++; !t.reboots || !p.tolerates(keepers, len(turns)) {
			break
		}
	}
	rest := healthy(turns)
	r.inParallel(rest, forks, goesOn, func(t *turn) {
		begun.Add(1)
		r.visit(ctx, t, func() *Failure {
			if t.isPast() {
				r.progress.line(t.report.Name, "done by an earlier rollout, which left it at a reboot in a later play")
				t.finished++
				return nil
			}
			return work(t)
		})
		note(t)
	})

	switch lost := slices.DeleteFunc(slices.Clone(turns), func(t *turn) bool { return t.report.Failure == nil }); {
	case r.halted(ctx) && (len(lost) > 0 || int(begun.Load()) < len(rest)):
		return interrupted
	case contested.Load():
		return "another rollout is under way"
	case missing.Load():
		return namesOf(slices.DeleteFunc(lost, func(t *turn) bool { return t.report.Failure.Kind != NoReturn })) + " did not come back from a reboot"
	case !tolerable() && p.pace.MaxFailPercentage > 0 && len(lost) < len(turns):
		return namesOf(lost) + " failed, which is more than max_fail_percentage allows"
	case !tolerable():
		return namesOf(lost) + " failed"
	}
	return ""
}

// inParallel begins work on each turn in order, for as long as goesOn says so.
func (r *rollout) inParallel(turns []*turn, forks int, goesOn func() bool, work func(*turn)) {
	var workers sync.WaitGroup
	slots := make(chan struct{}, max(forks, 1))
	for _, t := range turns {
		if slots <- struct{}{}; !goesOn() {
			break
		}
		workers.Go(func() {
			work(t)
			<-slots
		})
	}
	workers.Wait()
}
