package value

import (
	"math"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
)

// IsNumber reports whether v is a boolean, integer or float, known or not.
func IsNumber(v Value) bool {
	switch v := v.(type) {
	case Bool, Int, Float:
		return true
	case Unknown:
		return v.Expr.Type() != ir.String
	}
	return false
}

// StringExpr returns a string, known or not, as an expression. Data is taken for one.
func StringExpr(v Value) (ir.Expr, bool) {
	if d, ok := v.(Data); ok {
		return d.Apply(ir.OpAsString), true
	} else if e, ok := Scalar(v); ok && e.Type() == ir.String {
		return e, true
	}
	return nil, false
}

// IntExpr returns an integer or a boolean, known or not, as an Int expression. Data is taken for one.
func IntExpr(v Value) (ir.Expr, bool) {
	if d, ok := v.(Data); ok {
		return d.Apply(ir.OpAsInt), true
	}
	e, ok := Scalar(v)
	if !ok || e.Type() == ir.String || e.Type() == ir.Float {
		return nil, false
	} else if e.Type() == ir.Bool {
		return ir.Select(e, ir.Number(1), ir.Number(0)), true
	}
	return e, true
}

// FloatExpr returns a finite number, known or not, as a Float expression.
func FloatExpr(v Value) (ir.Expr, bool) {
	if f, ok := v.(Float); ok {
		return FloatLiteral(f), !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0)
	} else if IsRunTimeFloat(v) {
		return v.(Unknown).Expr, true
	} else if d, ok := v.(Data); ok {
		return d.Apply(ir.OpAsFloat), true
	}
	whole, ok := IntExpr(v)
	if known, isKnown := whole.(ir.Number); isKnown {
		return ir.OpFloat.Of(ir.Text(strconv.FormatInt(int64(known), 10))), true
	} else if !ok {
		return nil, false
	}
	return ir.OpFloat.Of(ir.OpIntText.Of(whole)), true
}

// FloatLiteral returns a finite float as an expression.
func FloatLiteral(f Float) ir.Expr { return ir.OpFloat.Of(ir.Text(f.String())) }

// IsRunTimeFloat reports whether v is a float that the node computes.
func IsRunTimeFloat(v Value) bool {
	unknown, ok := v.(Unknown)
	return ok && unknown.Expr.Type() == ir.Float
}

// SourceOf returns where the first run-time part of the values comes from.
func SourceOf(values ...Value) Source {
	for _, v := range values {
		if from, ok := RunTimeSource(v); ok {
			return from
		}
	}
	return Source{}
}

// IntEqual returns a == b for two Int expressions, folded if both are known.
func IntEqual(a, b ir.Expr) ir.Expr {
	if isLiteral(a) && isLiteral(b) {
		return ir.Truth(a == b)
	}
	return ir.OpIntEqual.Of(a, b)
}

// IntLess returns a < b for two Int expressions, folded if both are known.
func IntLess(a, b ir.Expr) ir.Expr {
	if isLiteral(a) && isLiteral(b) {
		return ir.Truth(a.(ir.Number) < b.(ir.Number))
	}
	if bound, ok := a.(ir.Number); ok && isCountAbove(b, bound) {
		return ir.Truth(true)
	}
	return ir.OpIntLess.Of(a, b)
}

// isCountAbove reports whether e adds more than bound to the length of a list.
func isCountAbove(e ir.Expr, bound ir.Number) bool {
	sum, ok := e.(*ir.Apply)
	if !ok || sum.Op != ir.OpAdd || ir.CanFail(e) {
		return false
	}
	count, isApply := sum.Args[0].(*ir.Apply)
	added, isKnown := sum.Args[1].(ir.Number)
	return isApply && count.Op == ir.OpCount && isKnown && added > bound
}

// Offset returns a + b for two Int expressions that are lengths or indexes,
// and so cannot overflow.
func Offset(a, b ir.Expr) ir.Expr {
	step, known := b.(ir.Number)
	switch {
	case known && isLiteral(a):
		return a.(ir.Number) + step
	case known && step == 0:
		return a
	case a == ir.Number(0):
		return b
	case known && step < 0:
		return ir.OpSubtract.Of(a, -step)
	}
	return ir.OpAdd.Of(a, b)
}

// Difference is Offset for a - b.
func Difference(a, b ir.Expr) ir.Expr {
	if known, ok := b.(ir.Number); ok {
		return Offset(a, -known)
	}
	return ir.OpSubtract.Of(a, b)
}

func isLiteral(e ir.Expr) bool {
	switch e.(type) {
	case ir.Truth, ir.Number, ir.Text:
		return true
	}
	return false
}
