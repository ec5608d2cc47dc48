package value

import "github.com/rolec/rolec/compiler/ir"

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

// StringExpr returns a string, known or not, as an expression.
func StringExpr(v Value) (ir.Expr, bool) {
	if e, ok := Scalar(v); ok && e.Type() == ir.String {
		return e, true
	}
	return nil, false
}

// IntExpr returns an integer or a boolean, known or not, as an Int expression.
func IntExpr(v Value) (ir.Expr, bool) {
	e, ok := Scalar(v)
	if !ok || e.Type() == ir.String {
		return nil, false
	} else if e.Type() == ir.Bool {
		return ir.Select(e, ir.Number(1), ir.Number(0)), true
	}
	return e, true
}

// AsDict returns a Dict as it is, and a View listed whole.
func AsDict(v Value) (*Dict, error) {
	switch v := v.(type) {
	case *Dict:
		return v, nil
	case *View:
		return v.Dict()
	case *Choice:
		return nil, NotKnown(v, "this dict")
	case Undefined, Invalid:
		return nil, Fault(v)
	}
	return nil, Raise("expected a dict, not %s", v.TypeName())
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
	return ir.OpIntLess.Of(a, b)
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

func isLiteral(e ir.Expr) bool {
	switch e.(type) {
	case ir.Truth, ir.Number, ir.Text:
		return true
	}
	return false
}
