package shell

import (
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/journal"
)

// This file emits exchanges and throttles. A boot never has a rollout, so its script only has the places where it ends.

func init() {
	exchange((*emitter).delegate, func(*ir.Delegate) string { return "it is delegated to another machine" })
	exchange(func(e *emitter, m *ir.Meet) {
		e.call("meet", e.stepOf(m), e.point(m.Place), quoteIfAny(wording.Printable(m.Awaits)))
	}, func(m *ir.Meet) string { return m.Awaits })
	exchange(func(e *emitter, l *ir.Lead) {
		e.call("lead", e.stepOf(l), e.point(l.Place), e.nameOf(l.Leads))
	}, func(*ir.Lead) string { return "one host does it for all" })
	exchange(func(e *emitter, f *ir.Follow) {
		e.call("follow_leader", e.stepOf(f), e.point(f.Place), e.nameOf(f.Into))
	}, nil)
	exchange(func(e *emitter, g *ir.Gather) {
		e.call("gather_values", e.stepOf(g), e.point(g.Place), e.nameOf(g.Into), quote(wording.Printable(gatherNeed(g))))
	}, gatherNeed)
	exchange(func(e *emitter, p *ir.Plugin) {
		e.call("call_plugin", e.stepOf(p), e.word(ir.OpData.Of(p.Arguments)), e.nameOf(p.Answer), quote(wording.Printable(pluginNeed(p))))
	}, pluginNeed)
	exchange(func(e *emitter, s *ir.Share) {
		e.call("hand_over", e.stepOf(s), e.point(s.Place), e.wordOr(s.Value, "'{}'"), e.wordOr(s.Failed, ""))
	}, nil)
	exchange(func(e *emitter, p *ir.Publish) {
		e.call("hand_over", e.stepOf(p), e.point(p.Place), e.word(p.Value))
	}, nil)
}

// exchange registers an emitter for apply.sh. need, if set, says why a boot ends there, unless it is empty.
func exchange[X ir.Exchange](emit func(*emitter, X), need func(X) string) {
	action(func(e *emitter, x X) {
		if e.journal.News[x] {
			e.line(e.invoke("keep_for_readers"))
		}
		if !e.boot {
			e.enable("exchange")
			emit(e, x)
		} else if need != nil && need(x) != "" {
			e.line(e.invoke("leave_for_rollout", quote(wording.Printable(need(x)))))
		}
	})
}

func gatherNeed(g *ir.Gather) string { return "it reads " + g.Name + " of other hosts" }

func pluginNeed(p *ir.Plugin) string {
	return "the " + p.Kind + " " + p.Name + " runs on the controller"
}

func (e *emitter) delegate(d *ir.Delegate) {
	if _, err := Errand(d.On, d.Errand); err != nil { // Only a rollout has a use for the script.
		e.errors = append(e.errors, err)
	}
	e.need("awk")
	e.awkFunctions["delegatedOutcome"], e.awkFunctions["answer"] = true, true
	take := e.callable("take", func() {
		key := ir.OpData.Of(ir.Text("values"))
		var sets []ir.Step
		for i, v := range d.Outputs {
			if v != nil {
				sets = append(sets, &ir.Set{Var: v, Value: ir.FromText(ir.OpText.Of(ir.OpAt.Of(ir.OpField.Of(d.Answer, key), ir.Number(i))), v.Of)})
			}
		}
		if sets != nil {
			e.steps([]ir.Step{&ir.If{Cond: ir.OpIn.Of(d.Answer, key), Then: sets}})
		}
	})
	e.call("delegate", e.stepOf(d), e.word(d.To), e.wordOr(d.Input, "null"), e.nameOf(d.Answer), take)
}

// stepOf returns an exchange's index among those of the program, by which a rollout finds it.
func (e *emitter) stepOf(x ir.Exchange) word { return number(e.exchanges[x]) }

func numberExchanges(program *ir.Program) map[ir.Exchange]int {
	numbers := map[ir.Exchange]int{}
	for i, x := range slices.Backward(ir.Exchanges(walk.Plays(program))) {
		numbers[x] = i
	}
	return numbers
}

// point returns a place as numbers with a dot before each.
func (e *emitter) point(place ir.Point) (joined word) {
	for _, index := range place {
		if known, ok := index.(ir.Number); ok {
			joined += "." + number(known)
		} else {
			joined += "." + e.word(index)
		}
	}
	return joined + "."
}

func (e *emitter) wordOr(x ir.Expr, absent word) word {
	if x == nil {
		return absent
	}
	return e.word(x)
}

// nameOf returns the argument that names an output variable for "store".
func (e *emitter) nameOf(output *ir.Var) word {
	if output == nil {
		return "''"
	}
	return word(e.variable(output))
}

func quoteIfAny(text string) word {
	if text == "" {
		return ""
	}
	return quote(text)
}

// MayWait reports whether a script of the program may end to wait for a rollout. It then exits with [WaitingStatus].
func MayWait(program *ir.Program) bool {
	plan := sync.OnceValue(func() *journal.Plan { return journal.Make(program) })
	return walk.Any(walk.Plays(program), func(x ir.Exchange) bool { return waits(x, plan) })
}

// waits reports whether a script with no rollout may end at an exchange.
func waits(x ir.Exchange, plan func() *journal.Plan) bool {
	switch x := x.(type) {
	case *ir.Meet:
		return x.Awaits != ""
	case *ir.Publish:
		return plan().News[x]
	case *ir.Share, *ir.Follow: // It has ended at their Lead.
		return false
	}
	return true
}

// WaitingStatus is the exit status of a script that waits for a rollout.
const WaitingStatus = 4

// isIdleAtBoot reports whether a task is only there for a rollout.
func (e *emitter) isIdleAtBoot(task *ir.Task) bool {
	plan := func() *journal.Plan { return e.journal }
	return task.Aside && walk.Any(task.Steps, walk.Is[ir.Exchange]) && !walk.Any(task.Steps, func(x ir.Exchange) bool { return waits(x, plan) })
}

// throttled returns the command of a task as its throttle has it. That of a handler is the flush's.
func (e *emitter) throttled(task *ir.Task, body word) word {
	if task.Throttle == 0 || e.boot || e.flushing || e.features["errand"] {
		return body
	}
	return word(e.invoke("throttled", number(task.Throttle), body))
}

// throttledFlush emits a flush, which emit does. In a play with no exchange, a rollout
// sees to a handler's throttle by the size of its batches.
func (e *emitter) throttledFlush(flush *ir.Flush, emit func()) {
	defer func(outer bool) { e.flushing = outer }(e.flushing)
	e.flushing = true
	if e.boot || !e.playExchanges || !walk.Any([]ir.Step{flush}, func(task *ir.Task) bool { return task.Throttle > 0 }) {
		emit()
		return
	}
	name := e.unique("flush")
	e.define(name, e.capture(emit))
	e.call("throttled_flush", word(name))
}
