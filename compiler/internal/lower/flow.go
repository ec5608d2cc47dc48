package lower

import (
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// flow is what is known about how the node comes to the current step.
type flow struct {
	out *[]ir.Step
	// inTask says that out is within an ir.Task.
	inTask bool
	region
	// assumed lists run-time conditions whose outcome here is known.
	assumed *assumption
	// stopped says that the node never gets here: a step before it always fails or leaves.
	stopped bool
	// doubtful says that a run-time condition decides whether the node gets here.
	doubtful bool
	// decidedBy holds the withheld secrets that decide it.
	decidedBy marks.Set
	// reacting says that the node gets here only if a task happens to fail.
	reacting bool
	// speculative says that the node gets here only if a value turns out badly,
	// which the playbook's own conditions may well rule out.
	speculative bool
	// interruptible says that the run can jump from here, over the steps that
	// follow, to a rescue or an always.
	interruptible bool
	// exitsPassed counts the play's exits that the region allows for.
	exitsPassed int
	// rescue collects the failures that an enclosing rescue would see.
	rescue *[]failure
	// iteration collects the flags to clear at the start of an enclosing run-time loop.
	iteration *[]ir.Step
	// met counts the meetings that the node has been at or waited for, and received what other hosts have set for it.
	met, received int
}

// region is a stretch of steps that the node runs all or none of.
type region struct {
	optional bool
	// flag is true on the node once it has entered the region. It is made when needed.
	flag ir.Expr
}

func (l *lowerer) emit(step ir.Step) {
	*l.out = append(*l.out, step)
	if _, onlySets := step.(*ir.Set); l.interruptible && !onlySets {
		l.region = region{optional: true}
	}
}

// collect returns the steps that lower emits.
func (l *lowerer) collect(lower func()) []ir.Step {
	var steps []ir.Step
	outer := l.out
	l.out = &steps
	lower()
	l.out = outer
	return steps
}

// optionally is collect for steps that the node may not run. Nothing that is
// learnt about the flow inside them holds afterwards.
func (l *lowerer) optionally(lower func()) (steps []ir.Step, stops bool) {
	outer := l.flow
	l.region, l.stopped = region{optional: true}, false
	steps, stops = l.collect(lower), l.stopped
	l.resume(outer)
	return steps, stops
}

// reached returns a condition that holds from now on if the node gets here.
func (l *lowerer) reached() ir.Expr {
	if !l.optional {
		return ir.Truth(true)
	}
	if l.flag == nil {
		flag := &ir.Var{Name: "reached", Of: ir.Bool}
		if l.iteration != nil {
			*l.iteration = append(*l.iteration, &ir.Set{Var: flag, Value: ir.Truth(false)})
		}
		l.emit(&ir.Set{Var: flag, Value: ir.Truth(true)})
		l.flag = flag
		l.assume(flag, true)
	}
	return l.flag
}

// side lowers one side of a branch, and returns the task's result there, if any.
type side func() value.Value

// branch lowers the side that cond selects, or both if only the node can tell.
func (l *lowerer) branch(cond ir.Expr, from value.Source, then, otherwise side) value.Value {
	if known, ok := l.Decided(cond).(ir.Truth); ok && bool(known) {
		return then()
	} else if ok {
		return otherwise()
	} else if ir.Never(cond) {
		l.emit(&ir.If{Cond: cond}) // It can still fail.
		return otherwise()
	}
	var steps [2][]ir.Step
	var results [2]value.Value
	var stops [2]bool
	certain := !l.optional
	for i, lower := range [2]side{then, otherwise} {
		steps[i], stops[i] = l.optionally(func() {
			l.assume(cond, i == 0)
			l.noteDecision()
			if certain && (ir.IsSecret(cond) || isOfAnswers(cond)) {
				// What is set here is then known but for secrets, as it would be with them, or but for what is new to a node.
				l.flag = [2]ir.Expr{cond, ir.Not(cond)}[i]
			}
			l.doubtful = l.doubtful || !isRealRun(cond, i == 0)
			results[i] = lower()
		})
	}
	l.stopped = stops[0] && stops[1]
	l.emit(&ir.If{Cond: cond, Then: steps[0], Else: steps[1]})
	if results[0] == nil || results[1] == nil {
		return nil
	}
	return value.Choose(cond, results[0], results[1], from)
}

// isRealRun reports whether an outcome means only that this is no --check run.
// An error under it is as certain as one under no condition.
func isRealRun(cond ir.Expr, holds bool) bool {
	apply, ok := cond.(*ir.Apply)
	return ok && (apply.Op == ir.OpChecking && !holds || apply.Op == ir.OpNot && isRealRun(apply.Args[0], !holds))
}

func nothing() value.Value { return nil }

// cases lowers something once for each alternative of a value that it has to know.
func (l *lowerer) cases(v value.Value, lower func(value.Value) value.Value) value.Value {
	v = l.narrowed(v)
	choice, ok := value.AsChoice(v)
	if !ok {
		return lower(v)
	}
	alternative := func(v value.Value) side {
		return func() value.Value {
			l.speculative = l.speculative || value.Fault(v) != nil && l.optional
			return l.cases(v, lower)
		}
	}
	return l.branch(choice.If, choice.From, alternative(choice.Then), alternative(choice.Else))
}

// pinned returns a variable that holds what e is now. Whatever uses it later
// neither repeats the work nor fails in its turn.
func (l *lowerer) pinned(name string, e ir.Expr) ir.Expr {
	if ir.IsSecret(e) || isOfAnswers(e) {
		return e
	}
	switch e.(type) {
	case ir.Truth, ir.Number, ir.Text:
		return e
	case *ir.Var:
		if l.iteration == nil { // Only a loop sets a variable twice.
			return e
		}
	}
	pin := &ir.Var{Name: name, Of: e.Type()}
	l.emit(&ir.Set{Var: pin, Value: e})
	l.osRelease.noteSet(pin, e)
	return pin
}
