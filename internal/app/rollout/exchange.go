package rollout

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// This file gives ir's exchanges their meaning, as waits at a meeting. runtime/exchange.sh of package shell is the other end.

// reply is what a script that waits is told.
type reply struct {
	value string
	// reason makes it the failure of a task.
	reason string
	// failure ends the run instead.
	failure *Failure
	// remarks are the messages and differences that an errand has printed.
	remarks []string
}

// calledOff ends the turn of a host that has done nothing wrong. It is not reported.
var calledOff = &Failure{Kind: Interrupted, Message: "the rollout has stopped"}

// job is the part of a request that may wait. It is nil if the script expects no reply.
type job func(context.Context) reply

// request takes a script's event, in order with its others.
func (r *rollout) request(g *guest, e event) job {
	first, rest, _ := strings.Cut(e.text, " ")
	number, err := strconv.Atoi(first)
	switch {
	case e.kind == "unthrottle":
		// A host that has failed keeps its place until it ends, so that no other takes it before the failure is known.
		if g.failedAtGate = g.failedAtGate || e.text == "failed"; !g.failedAtGate || g.hasExchanges() {
			g.leave(taskGate)
		}
	case e.kind == "flushed":
		g.leave(flushGate)
	case e.kind == "flush" && r.Check:
		return r.waiting(g, &wait{}, nil)
	case e.kind == "flush":
		return r.waiting(g, g.untilFlush(), nil)
	case e.kind == "throttle" && number > 0:
		return r.waiting(g, &wait{passes: []pass{{gate{taskGate, rest}, number}}}, nil)
	case e.kind == "exchange" && err == nil && 0 <= number && number < len(g.exchanges):
		return r.exchange(g, g.exchanges[number], rest, e.value)
	default:
		return garbled
	}
	return nil
}

func garbled(context.Context) reply {
	return reply{failure: &Failure{Kind: Refused, Message: fmt.Sprintf("the script handed over something that is damaged, or larger than %d MiB", maxValue>>20)}}
}

func (t *turn) untilFlush() *wait {
	return &wait{passes: []pass{{gate{kind: flushGate}, max(t.play.Rollout.HandlerThrottle, 1)}}}
}

func (r *rollout) exchange(g *guest, x *exchange, argument, data string) job {
	value, isSound := asJSON(data)
	if !isSound {
		return garbled
	} else if _, delegates := x.step.(*ir.Delegate); delegates {
		return r.delegate(g, x, argument, value)
	} else if step, calls := x.step.(*ir.Plugin); calls {
		return r.plugin(step, value)
	}
	text, failed, _ := strings.Cut(argument, " ")
	place, err := parsePlace(text)
	if err != nil {
		return garbled
	}
	at := g.positionOf(x, place)
	var work job
	g.meeting.change(func() {
		g.reach(at)
		switch step := x.step.(type) {
		case *ir.Meet:
			// A host that has its turn to restart goes through to its health checks. Only errands that it must do first hold it up.
			alone := len(place) == 0 || g.hasTurn() && (x.inHandler || !step.After || step.Awaits == "")
			var then func() reply
			if step.Fatal {
				then = g.meetFatal(step, at)
			}
			work = r.waiting(g, untilAllReach(at, alone), then)
		case *ir.Lead:
			work = r.lead(g, at, g.hasTurn() && x.inHandler)
		case *ir.Share:
			if o := g.meeting.onceAt(at); o.leader == g {
				o.shared, o.value, o.failed = true, value, failed != ""
			}
		case *ir.Follow:
			work = r.follow(g, at)
		case *ir.Publish:
			r.board.publish(subject{g.host, step.Name}, at, value)
		case *ir.Gather:
			work = r.gather(g, step, at)
		}
	})
	return work
}

// untilAllReach returns the wait for the play's hosts, or for none if the guest goes on alone.
func untilAllReach(at position, alone bool) *wait {
	return &wait{awaits: func(other *guest) bool {
		_, inPlay := other.batchIn[at.play]
		return !alone && inPlay && other.at.before(at)
	}}
}

// waiting returns the job that waits, and then replies. then runs with the meeting's mutex held, and may be nil.
func (r *rollout) waiting(g *guest, w *wait, then func() reply) job {
	return func(ctx context.Context) (answer reply) {
		if answer.failure = r.wait(ctx, g, w); answer.failure == nil && then != nil {
			g.meeting.change(func() { answer = then() })
		}
		return answer
	}
}

// wait returns once the guest may go on. If it must let others restart meanwhile, the hooks end and begin its turn.
func (r *rollout) wait(ctx context.Context, g *guest, w *wait) *Failure {
	v := g.await(ctx, w)
	if v == yield {
		r.progress.line(g.report.Name, "lets the next host restart, as it cannot go on without the others")
		hooked := g.restarting
		if hooked {
			if failure := r.hook(ctx, g.turn, "after", r.After); failure != nil {
				return failure
			}
		}
		w.passes = append(w.passes, g.leave(taskGate, flushGate, restartGate)...)
		if v = g.await(ctx, w); v == proceed && hooked {
			return r.hook(ctx, g.turn, "before", r.Before)
		}
	}
	if v != proceed {
		return calledOff
	}
	return nil
}

// once is a run_once task in one batch.
type once struct {
	// candidates are the guests that have come to it.
	candidates     map[*guest]bool
	leader         *guest
	shared, failed bool
	value          string
}

func (m *meeting) onceAt(at position) *once {
	key := fmt.Sprint(at.play, at.batch, at.place)
	if m.onces[key] == nil {
		m.onces[key] = &once{candidates: map[*guest]bool{}}
	}
	return m.onces[key]
}

func (r *rollout) lead(g *guest, at position, alone bool) job {
	o := g.meeting.onceAt(at)
	if o.candidates[g] = true; alone && o.leader == nil {
		o.leader = g
	}
	return r.waiting(g, untilAllReach(at, alone), func() reply {
		if o.leader == nil {
			o.leader = g
			for other := range o.candidates {
				if !other.gone && other.rankIn[at.play] < o.leader.rankIn[at.play] {
					o.leader = other
				}
			}
		}
		if o.leader == g {
			return reply{value: "1"}
		}
		return reply{}
	})
}

func (r *rollout) follow(g *guest, at position) job {
	o := g.meeting.onceAt(at)
	untilShared := &wait{awaits: func(other *guest) bool { return other == o.leader && !o.shared && !at.before(other.at) }}
	return r.waiting(g, untilShared, func() reply {
		answer := reply{value: "{}"}
		if o.shared {
			answer.value = o.value
		}
		switch {
		case o.leader == nil:
			answer.reason = "no host has done this task for all"
		case !o.shared && o.leader.gone && o.leader.report.Failure != nil && o.leader.report.Failure.Kind != Task:
			answer.reason = wording.Printable(o.leader.report.Name) + ", which does this task for all, was lost"
		case !o.shared || o.failed:
			answer.reason = "it has failed on " + wording.Printable(o.leader.report.Name) + ", which does it for all"
		}
		return answer
	})
}

func (r *rollout) gather(g *guest, step *ir.Gather, at position) job {
	sources, isSource := r.hosts, map[*host]bool{}
	if step.Hosts != nil {
		sources = nil
		for _, name := range step.Hosts {
			if h := r.byName[name]; h != nil && !isSource[h] {
				sources, isSource[h] = append(sources, h), true
			}
		}
	}
	alone := g.hasTurn()
	w := &wait{awaits: func(other *guest) bool {
		return other.at.before(at) && (!alone && other.gathersAt(at) || (step.Hosts == nil || isSource[other.host]) && r.mayYetPublish(other.host, other.at, step.Name, at))
	}}
	return r.waiting(g, w, func() reply {
		var entries, missing []string
		for _, h := range sources {
			if n, found := r.board.latest(subject{h, step.Name}, at); found {
				entries = append(entries, jsonText(h.report.Name)+":"+n.value)
			} else if h.lost.Load() && r.mayYetPublish(h, position{}, step.Name, at) {
				missing = append(missing, h.report.Name)
			}
		}
		if len(missing) > 0 {
			r.progress.line(g.report.Name, showable("goes on without "+step.Name+" of "+wording.List(missing, shownNames)+", which failed"))
		}
		return reply{value: "{" + strings.Join(entries, ",") + "}"}
	})
}

// mayYetPublish reports whether a host that has come to one position may publish a name before another.
func (r *rollout) mayYetPublish(h *host, from position, name string, until position) bool {
	last, published := r.board.latest(subject{h, name}, until)
	return slices.ContainsFunc(h.publishes[name], func(x *exchange) bool {
		end := h.positionOf(x, x.last)
		return h.positionOf(x, x.first).before(until) && !end.before(from) && (!published || last.at.before(end))
	})
}

// gathersAt reports whether one of the host's gathers may be at a position.
func (h *host) gathersAt(at position) bool {
	return slices.ContainsFunc(h.gathers, func(x *exchange) bool {
		return !at.before(h.positionOf(x, x.first)) && !h.positionOf(x, x.last).before(at)
	})
}
