// Package walk finds steps and expressions in a program, at any depth and in
// written order. Use ir.Walk itself to pass over what a step holds.
package walk

import (
	"iter"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Plays returns the steps of all of a program's plays.
func Plays(p *ir.Program) (steps []ir.Step) {
	for _, play := range p.Plays {
		steps = append(steps, play.Steps...)
	}
	return steps
}

// Each yields the steps of a type. With ir.Step, that is all of them.
func Each[S ir.Step](steps []ir.Step) iter.Seq[S] {
	_, onlyTasks := any(*new(S)).(*ir.Task)
	return func(yield func(S) bool) {
		more := true
		ir.Walk(steps, func(step ir.Step) bool {
			found, ok := step.(S)
			more = more && (!ok || yield(found))
			return more && (!ok || !onlyTasks) // No task holds another.
		})
	}
}

// Is reports whether a step is of a type.
func Is[S ir.Step](step ir.Step) bool {
	_, is := step.(S)
	return is
}

// Any reports whether some step of a type passes a test.
func Any[S ir.Step](steps []ir.Step, passes func(S) bool) bool {
	for step := range Each[S](steps) {
		if passes(step) {
			return true
		}
	}
	return false
}

// Inputs yields the address of each expression that the steps evaluate.
func Inputs(steps []ir.Step) iter.Seq[*ir.Expr] {
	return func(yield func(*ir.Expr) bool) {
		for step := range Each[ir.Step](steps) {
			if !ir.AllInputs(step, yield) {
				return
			}
		}
	}
}

// Parts yields those parts of an expression, itself included, that are of a type.
func Parts[E ir.Expr](e ir.Expr) iter.Seq[E] {
	return func(yield func(E) bool) { yieldParts(e, yield) }
}

// yieldParts returns false if yield does.
func yieldParts[E ir.Expr](e ir.Expr, yield func(E) bool) bool {
	return ir.AllParts(e, func(part ir.Expr) bool {
		found, ok := part.(E)
		return !ok || yield(found)
	})
}

// InputParts is Parts for all that the steps evaluate.
func InputParts[E ir.Expr](steps []ir.Step) iter.Seq[E] {
	return func(yield func(E) bool) {
		for input := range Inputs(steps) {
			if !yieldParts(*input, yield) {
				return
			}
		}
	}
}

// Outputs lists the variables that steps set.
func Outputs(steps []ir.Step) (set []*ir.Var) {
	for step := range Each[ir.Step](steps) {
		if loop, loops := step.(*ir.Each); loops {
			set = append(set, loop.Index)
		}
		_, outputs := ir.Operands(step)
		for _, output := range outputs {
			set = lists.AppendNew(set, *output)
		}
	}
	return set
}
