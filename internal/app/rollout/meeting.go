package rollout

import (
	"context"
	"slices"
	"sync"
)

// meeting decides which hosts of a batch may work. It knows nothing of ssh or of scripts.
//
// A guest that cannot go on waits, and gives up its fork meanwhile. It waits only for guests that are at an
// earlier position, or for a gate that another holds. So some guest can always go on, unless a gate's holder
// waits for one behind that gate. The holder is then told to yield.
type meeting struct {
	mutex sync.Mutex
	// guests are in the play's order.
	guests []*guest
	forks  int
	// working counts the forks that are taken.
	working int
	// holders counts those of each gate.
	holders map[gate]int
	// restartsBegun says that all guests have once got as far as they can with no restart.
	restartsBegun bool
	// refuses says whether a wait ends the guest's turn. It is called with the mutex held.
	refuses func(*meeting, *wait) bool
	// begun says that some guest has begun, and turnedAway that one has been refused.
	begun, turnedAway bool
	// onces has the run_once tasks that have been come to, by their positions.
	onces map[string]*once
	// fatals are those that some guest is in, or has failed.
	fatals []fatalTask
}

// guest is a host at a meeting. The meeting's mutex guards its own fields.
type guest struct {
	*turn
	meeting *meeting
	// at is the furthest that it is known to have come. gone says that its turn has ended.
	at   position
	gone bool
	// heeded is as far as it has been told of fatal failures.
	heeded position
	// hasFork is false while it waits, and before it has begun.
	hasFork bool
	wait    *wait
	holds   []pass
	// failedAtGate says that a throttled task has failed, with no rescue. Only its own requests use it.
	failedAtGate bool
	// restarting says that it is between its hooks, under RestartSerial.
	restarting bool
}

// gate lets so many hosts at a time do something.
type gate struct {
	kind gateKind
	// task is a taskGate's.
	task string
}

type gateKind uint8

const (
	taskGate gateKind = iota
	flushGate
	restartGate
)

// pass is a way through a gate, for a host that tolerates so many holders.
type pass struct {
	gate
	limit int
}

// wait is what a guest needs in order to go on, besides a fork.
type wait struct {
	// begins says that it has done nothing yet.
	begins bool
	// awaits, if set, says whether it waits for another guest. Once false, it stays so for that guest.
	awaits func(other *guest) bool
	// cleared counts the guests, from the first, for which that is so.
	cleared int
	passes  []pass
	verdict chan verdict
}

// isForTurn reports whether the guest waits for its turn to restart things.
func (w *wait) isForTurn() bool {
	return slices.ContainsFunc(w.passes, func(p pass) bool { return p.kind != taskGate })
}

type verdict uint8

const (
	proceed verdict = iota
	refused
	// yield has the guest leave its gates and wait again, for them too.
	yield
)

func newMeeting(turns []*turn, forks int, refuses func(*meeting, *wait) bool) *meeting {
	m := &meeting{forks: max(forks, 1), holders: map[gate]int{}, onces: map[string]*once{}, refuses: refuses}
	for _, t := range turns {
		m.guests = append(m.guests, &guest{turn: t, meeting: m, at: t.start(), wait: &wait{begins: true, verdict: make(chan verdict, 1)}})
	}
	return m
}

// hold does work for each guest that is let in, and returns when all have gone.
func (m *meeting) hold(work func(*turn)) {
	var workers sync.WaitGroup
	for _, g := range m.guests {
		admission := g.wait.verdict
		workers.Go(func() {
			if <-admission == proceed {
				g.guest = g
				work(g.turn)
			}
			m.change(func() {
				g.gone = true
				g.leaveGates(taskGate, flushGate, restartGate)
				g.dropFork()
			})
		})
	}
	m.change(func() {})
	workers.Wait()
}

// change does something with the mutex held, and then lets go on whoever can.
func (m *meeting) change(do func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	do()
	for m.admit(); m.working == 0 && m.unstick(); {
		m.admit()
	}
}

// admit prefers the guests that have begun, so that few sessions are open.
func (m *meeting) admit() {
	for _, beginning := range []bool{false, true} {
		for _, g := range m.guests {
			switch w := g.wait; {
			case w == nil || w.begins != beginning:
			case m.refuses(m, w):
				m.turnedAway = true
				g.decide(refused)
			case (g.hasFork || m.working < m.forks) && m.isClear(w) && m.hasRoom(w):
				m.begun = true
				g.takeGates(w.passes)
				g.decide(proceed)
			}
		}
	}
}

func (m *meeting) isClear(w *wait) bool {
	for ; w.awaits != nil && w.cleared < len(m.guests); w.cleared++ {
		if other := m.guests[w.cleared]; !other.gone && other.wait != w && w.awaits(other) {
			return false
		}
	}
	return true
}

func (m *meeting) hasRoom(w *wait) bool {
	return !slices.ContainsFunc(w.passes, func(p pass) bool {
		return m.holders[p.gate] >= p.limit || p.kind == restartGate && !m.restartsBegun
	})
}

// unstick is for when nobody works. It reports whether that may have changed.
func (m *meeting) unstick() bool {
	var earliest, holder *guest
	for _, g := range m.guests {
		if g.wait == nil {
			continue
		}
		if earliest == nil || g.at.before(earliest.at) {
			earliest = g
		}
		if holder == nil && g.hasTurn() {
			holder = g
		}
	}
	switch {
	case earliest == nil:
		return false
	case !m.restartsBegun:
		m.restartsBegun = true
	case holder != nil:
		holder.decide(yield)
	default: // The hosts' places contradict each other. To stop is better than to hang, or to guess.
		m.turnedAway = true
		earliest.decide(refused)
	}
	return true
}

// decide ends the guest's wait. Whatever the verdict, it has work to do.
func (g *guest) decide(v verdict) {
	g.wait.verdict <- v
	g.wait = nil
	g.takeFork()
}

func (g *guest) takeFork() {
	if !g.hasFork {
		g.hasFork = true
		g.meeting.working++
	}
}

func (g *guest) dropFork() {
	if g.hasFork {
		g.hasFork = false
		g.meeting.working--
	}
}

// await blocks until there is a verdict. The end of ctx is a refusal.
func (g *guest) await(ctx context.Context, w *wait) verdict {
	w.verdict = make(chan verdict, 1)
	g.meeting.change(func() {
		// A host that has rebooted asks again for what it holds.
		w.passes = slices.DeleteFunc(w.passes, func(p pass) bool { return slices.Contains(g.holds, p) })
		// A task's gate is sure to open soon. To keep the fork keeps more hosts from connecting only to wait.
		if g.wait = w; w.awaits != nil || w.isForTurn() {
			g.dropFork()
		}
	})
	select {
	case v := <-w.verdict:
		return v
	case <-ctx.Done():
		g.meeting.change(func() {
			g.wait = nil
			g.takeFork()
		})
		return refused
	}
}

func (g *guest) takeGates(passes []pass) {
	for _, p := range passes {
		g.holds = append(g.holds, p)
		g.meeting.holders[p.gate]++
	}
}

// leaveGates returns the passes that the guest had for gates of some kinds.
func (g *guest) leaveGates(kinds ...gateKind) (left []pass) {
	g.holds = slices.DeleteFunc(g.holds, func(p pass) bool {
		leaves := slices.Contains(kinds, p.kind)
		if leaves {
			left = append(left, p)
			g.meeting.holders[p.gate]--
		}
		return leaves
	})
	return left
}

// leave is leaveGates for a caller that lacks the mutex.
func (g *guest) leave(kinds ...gateKind) (left []pass) {
	g.meeting.change(func() { left = g.leaveGates(kinds...) })
	return left
}

// hasTurn reports whether the guest is one of the few that may restart things now.
func (g *guest) hasTurn() bool {
	return slices.ContainsFunc(g.holds, func(p pass) bool { return p.kind != taskGate })
}

// reach notes that the guest has come to a position. Work that is owed for an earlier run may lead back.
func (g *guest) reach(at position) {
	if g.at.before(at) {
		g.at = at
	}
}
