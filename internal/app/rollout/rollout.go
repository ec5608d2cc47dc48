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
// The hosts of a batch are guests at a meeting, which shares out the forks. A script that
// needs other hosts asks through its session, and waits: see exchange.go.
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
	"github.com/rolec/rolec/internal/app/ansible"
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
	// Check, Diff, Prune and Force are as for apply.sh.
	Check, Diff, Prune, Force bool
	// RestartSerial, if set, stages each play on all of its hosts, and resumes so many at a time.
	RestartSerial *ir.BatchSize
	// Before and After are shell commands to run here, around each host's turn.
	Before, After string
	// Timeout, if set, bounds each run on a host, and each hook.
	Timeout time.Duration
	// ControllerState is the state folder of a program for the controller.
	ControllerState string
	// Once Halt is closed, no further host begins.
	Halt <-chan struct{}
}

type rollout struct {
	Options
	progress *Progress
	hosts    []*host
	byName   map[string]*host
	board    board
	// delegates has the sessions for errands.
	delegates pool
	// python runs plugins.
	python ansible.Process
}

func newRollout(targets []Target, options Options, progress *Progress) *rollout {
	r := &rollout{
		Options: options, progress: progress, hosts: lists.Map(targets, newHost), byName: map[string]*host{},
		board: board{notes: map[subject][]note{}}, delegates: pool{size: options.Forks, logins: map[string]chan struct{}{}},
	}
	for _, h := range r.hosts {
		r.byName[h.report.Name] = h
	}
	return r
}

// Run rolls out. The end of ctx ends the runs that are under way.
func Run(ctx context.Context, targets []Target, options Options, progress *Progress) *Report {
	r, report := newRollout(targets, options, progress), &Report{Version: reportVersion, Check: options.Check}
	for _, h := range r.hosts {
		report.Hosts = append(report.Hosts, h.report)
	}
	if plays := playsOf(r.hosts); options.Check {
		report.Stopped = r.check(ctx)
	} else {
		if !r.Force {
			report.Stopped = r.vet(ctx)
			report.WasRefused = report.Stopped != "" && report.Stopped != interrupted
		}
		for i := 0; i < len(plays) && report.Stopped == ""; i++ {
			report.Stopped = r.play(ctx, plays[i])
		}
	}
	if report.Succeeded() {
		r.settle(ctx)
	}
	var closing sync.WaitGroup
	for _, h := range r.hosts {
		closing.Go(h.hangUp)
		h.report.Status = h.status(options.Check)
	}
	closeAll(r.delegates.idle)
	r.python.Close()
	closing.Wait()
	return report
}

// settle has the hosts forget the changes that they have kept until all their readers had acted.
func (r *rollout) settle(ctx context.Context) {
	var turns []*turn
	for _, h := range r.hosts {
		if h.keepsNews != nil {
			turns = append(turns, h.keepsNews)
		}
	}
	newMeeting(turns, r.Forks, func(*meeting, *wait) bool { return ctx.Err() != nil }).hold(func(t *turn) {
		r.visit(ctx, t, func() *Failure {
			ctx, cancel := r.limited(ctx, "the run")
			defer cancel()
			run := &transcript{turn: t, progress: r.progress}
			return run.end(t.session.apply(ctx, "apply", t.script.Bytes(), []string{"--settle"}, run.observe))
		})
	})
}

// Values of Report.Stopped.
const (
	interrupted = "it was interrupted"
	stuck       = "its hosts waited for each other, which is a fault in rolec"
)

func (r *rollout) halted(ctx context.Context) bool {
	select {
	case <-r.Halt:
		return true
	default:
		return ctx.Err() != nil
	}
}

// firstTurns returns each host's turn in its first play.
func (r *rollout) firstTurns() (turns []*turn) {
	for _, h := range r.hosts {
		if len(h.Program.Plays) > 0 {
			turns = append(turns, &turn{h, h.Program.Plays[0]})
		}
	}
	return turns
}

// check runs each host's plays at one go, since under --check none leaves values for the next.
// Only plays that go to different machines are checked one by one.
func (r *rollout) check(ctx context.Context) (stopped string) {
	turns := r.firstTurns()
	r.progress.heading("checking " + namesOf(turns))
	m := newMeeting(turns, r.Forks, func(m *meeting, w *wait) bool { return m.turnedAway || w.begins && r.halted(ctx) })
	m.hold(func(t *turn) {
		first := t.play.Rollout.Connection
		if !slices.ContainsFunc(t.Program.Plays, func(other *ir.Play) bool {
			to := other.Rollout.Connection
			return to.Local != first.Local || to.Address != first.Address || to.Port != first.Port
		}) {
			r.visit(ctx, t, func() *Failure { return r.apply(ctx, t, "--check") })
			return
		}
		for _, share := range t.Program.Plays {
			if own := (&turn{t.host, share}); t.report.Failure == nil && !t.isCutShort {
				r.visit(ctx, own, func() *Failure { return r.applyPlay(ctx, own, "--check") })
			}
		}
	})
	if r.halted(ctx) {
		return interrupted
	} else if m.turnedAway {
		return stuck
	}
	return ""
}

// play returns why the rollout must stop, if it must.
func (r *rollout) play(ctx context.Context, p *play) (stopped string) {
	title := strings.TrimSuffix("play "+strconv.Itoa(p.number)+": "+p.name, ": ")
	turns, limit, mode := p.turns, 0, ""
	stagesAll := r.RestartSerial != nil && !p.hasExchanges
	if stagesAll {
		all := healthy(p.turns)
		if len(all) == 0 {
			return ""
		}
		r.progress.heading(title + ": staging on " + namesOf(all))
		stopped = r.batch(ctx, p, all, true, func(t *turn) *Failure { return r.applyPlay(ctx, t, "--stage") })
		if stopped != "" {
			return stopped
		}
		turns = slices.DeleteFunc(healthy(all), func(t *turn) bool { return t.isPast() || !r.mustResume(t) })
		limit, mode = r.RestartSerial.Of(len(p.turns)), "--resume"
	}
	batches := p.batches(turns, limit)
	for i, batch := range batches {
		r.progress.heading(fmt.Sprintf("%s: batch %d of %d: %s", title, i+1, len(batches), namesOf(batch)))
		stopped = r.batch(ctx, p, batch, i == 0 && !stagesAll, func(t *turn) *Failure {
			if p.hasExchanges {
				return r.amongOthers(ctx, p, t)
			}
			return r.withHooks(ctx, t, func() *Failure { return r.applyPlay(ctx, t, mode) })
		})
		if stopped != "" {
			return stopped
		}
	}
	return ""
}

// mustResume reports whether a host has more to do once it is staged.
func (r *rollout) mustResume(t *turn) bool { return t.held || t.owesHook() && r.After != "" }

// amongOthers is a host's turn in a play with exchanges.
func (r *rollout) amongOthers(ctx context.Context, p *play, t *turn) *Failure {
	mode := ""
	var turnToRestart *wait
	if r.RestartSerial != nil {
		if failure := r.applyPlay(ctx, t, "--stage"); failure != nil || !r.mustResume(t) {
			return failure
		}
		t.guest.leave(taskGate)
		limit := lowest(r.RestartSerial.Of(len(p.turns)), p.pace.HandlerThrottle)
		mode, turnToRestart = "--resume", &wait{passes: []pass{{gate{kind: restartGate}, limit}}}
	} else if t.play.Rollout.HandlerThrottle > 0 && !t.hasExchanges() { // Its script does not ask.
		turnToRestart = t.untilFlush()
	}
	if turnToRestart != nil {
		r.progress.doing(t.report.Name, "waiting for its turn")
		if failure := r.wait(ctx, t.guest, turnToRestart); failure != nil {
			return failure
		} else if failure := r.connect(ctx, t); failure != nil {
			return failure
		}
	}
	t.guest.restarting = r.RestartSerial != nil
	return r.withHooks(ctx, t, func() *Failure { return r.applyPlay(ctx, t, mode) })
}

// batch does work on some hosts, and returns why the rollout must stop, if it must.
func (r *rollout) batch(ctx context.Context, p *play, turns []*turn, opensPlay bool, work func(*turn) *Failure) (stopped string) {
	var failed atomic.Int64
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
	// A failure keeps hosts from beginning, from restarting and from throttled tasks. Those that need each other go on as in Ansible.
	m := newMeeting(healthy(turns), r.Forks, func(m *meeting, w *wait) bool {
		switch {
		case p.hasExchanges && m.turnedAway: // The others would go on as if that host had failed.
			return true
		case w.isForTurn() || w.begins && !m.begun || !p.hasExchanges:
			return !goesOn()
		case (w.begins || len(w.passes) > 0) && r.halted(ctx):
			return true
		}
		return contested.Load() || missing.Load() || p.pace.StopsWaiting && !tolerable()
	})
	m.hold(func(t *turn) {
		r.visit(ctx, t, func() *Failure {
			if t.isPast() {
				r.progress.line(t.report.Name, "done by an earlier rollout, which left it at a reboot in a later play")
				t.finished++
				return nil
			} else if t.droppedIn != 0 {
				return dropped(t.droppedIn)
			}
			return work(t)
		})
		note(t)
	})

	switch lost := slices.DeleteFunc(slices.Clone(turns), func(t *turn) bool { return t.report.Failure == nil }); {
	case r.halted(ctx) && (len(lost) > 0 || m.turnedAway):
		return interrupted
	case contested.Load():
		return "another rollout is under way"
	case missing.Load():
		return namesOf(slices.DeleteFunc(lost, func(t *turn) bool { return t.report.Failure.Kind != NoReturn })) + " did not come back from a reboot"
	case !tolerable() && p.pace.MaxFailPercentage > 0 && len(lost) < len(turns):
		return namesOf(lost) + " failed, which is more than max_fail_percentage allows"
	case !tolerable():
		return namesOf(lost) + " failed"
	case m.turnedAway:
		return stuck
	}
	return ""
}
