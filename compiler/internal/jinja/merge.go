package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// maxAlternatives is how many known strings or integers a variable keeps apart.
const maxAlternatives = 16

// merge is value.Choose for a variable. One that a loop adds to under run-time
// conditions would double in size each round, so what both sides share is
// written once.
func merge(cond ir.Expr, then, otherwise value.Value, from value.Source) value.Value {
	chosen := value.Choose(cond, then, otherwise, from)
	if choice, ok := chosen.(*value.Choice); ok && alternatives(choice) <= maxAlternatives {
		return chosen
	}
	a, aIsScalar := oneExpr(then)
	b, bIsScalar := oneExpr(otherwise)
	if !aIsScalar || !bIsScalar || a.Type() != b.Type() {
		return chosen
	}
	if shared, ok := extension(cond, a, b); ok {
		return value.FromExpr(shared, from)
	} else if shared, ok := extension(ir.Not(cond), b, a); ok {
		return value.FromExpr(shared, from)
	}
	return value.FromExpr(ir.Select(cond, a, b), from)
}

func alternatives(v value.Value) int {
	if choice, ok := v.(*value.Choice); ok {
		return alternatives(choice.Then) + alternatives(choice.Else)
	}
	return 1
}

// oneExpr returns v as an expression, if all its alternatives are scalars of one type.
func oneExpr(v value.Value) (ir.Expr, bool) {
	choice, ok := v.(*value.Choice)
	if !ok {
		return value.Scalar(v)
	}
	a, aIsScalar := oneExpr(choice.Then)
	b, bIsScalar := oneExpr(choice.Else)
	if !aIsScalar || !bIsScalar || a.Type() != b.Type() {
		return nil, false
	}
	return ir.Select(choice.If, a, b), true
}

// extension returns the choice between longer and base, if longer only adds to base.
func extension(cond, longer, base ir.Expr) (ir.Expr, bool) {
	if sum := operandsOf(longer, ir.OpAdd); sum != nil && sum[0] == base {
		return ir.OpAdd.Of(base, ir.Select(cond, sum[1], ir.Number(0))), true
	}
	parts, start := operandsOf(longer, ir.OpConcat), operandsOf(base, ir.OpConcat)
	if start == nil {
		start = []ir.Expr{base}
	}
	if len(parts) <= len(start) || !sameExpr(ir.Items(parts[:len(start)]), ir.Items(start)) {
		return nil, false
	}
	return ir.Concat(base, ir.Select(cond, ir.Concat(parts[len(start):]...), ir.Text(""))), true
}
