package jinja

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// merge is value.Choose for a variable. One that a loop adds to under run-time
// conditions would double in size each round, so what both sides share is
// written once.
func merge(cond ir.Expr, then, otherwise value.Value, from value.Source) value.Value {
	chosen := value.Choose(cond, then, otherwise, from)
	if _, apart := chosen.(*value.Choice); apart && value.Alternatives(chosen) <= value.FewAlternatives && !value.IsData(then) && !value.IsData(otherwise) {
		return chosen
	}
	a, aErr := value.OneExpr(then)
	b, bErr := value.OneExpr(otherwise)
	if aErr != nil || bErr != nil {
		return chosen
	} else if a.Type() != b.Type() {
		return value.Hold(chosen)
	}
	from.Used = nil
	if shared, ok := extension(cond, a, b); ok {
		return value.FromExpr(shared, from)
	} else if shared, ok := extension(ir.Not(cond), b, a); ok {
		return value.FromExpr(shared, from)
	}
	return value.FromExpr(ir.Select(cond, a, b), from)
}

// extension returns the choice between longer and base, if longer only adds to base.
func extension(cond, longer, base ir.Expr) (ir.Expr, bool) {
	if sum := operandsOf(longer, ir.OpAdd); sum != nil && sum[0] == base {
		return ir.OpAdd.Of(base, ir.Select(cond, sum[1], ir.Number(0))), true
	}
	if sum := operandsOf(longer, ir.OpOperate); sum != nil && sum[0] == ir.Text("+") && sum[1] == base {
		if operandsOf(sum[2], ir.OpList) != nil || isLiteralList(sum[2]) {
			return ir.OpOperate.Of(sum[0], base, ir.Select(cond, sum[2], ir.OpList.Of())), true
		}
	}
	if update := operandsOf(longer, ir.OpUpdate); update != nil && base.Type() == ir.Data && ir.Same(update[0], ir.OpAsDict.Of(base)) {
		return ir.OpUpdate.Of(update[0], ir.Select(cond, update[1], emptyDict)), true
	}
	parts, start := operandsOf(longer, ir.OpConcat), operandsOf(base, ir.OpConcat)
	if start == nil {
		start = []ir.Expr{base}
	}
	if len(parts) <= len(start) || !ir.Same(ir.Items(parts[:len(start)]), ir.Items(start)) {
		return nil, false
	}
	return ir.Concat(base, ir.Select(cond, ir.Concat(parts[len(start):]...), ir.Text(""))), true
}

func isLiteralList(e ir.Expr) bool {
	literal := operandsOf(e, ir.OpLiteral)
	if literal == nil {
		return false
	}
	text, _ := ir.Known(literal[0])
	return strings.HasPrefix(text, "[")
}
