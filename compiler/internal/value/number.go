package value

import (
	"cmp"
	"math"
	"math/big"

	"github.com/rolec/rolec/compiler/ir"
)

// KnownInt returns a known integer or boolean as an integer.
func KnownInt(v Value) (int64, bool) {
	e, _ := IntExpr(v)
	n, ok := e.(ir.Number)
	return int64(n), ok
}

// KnownFloat returns a known number as a float.
func KnownFloat(v Value) (float64, bool) {
	if f, ok := v.(Float); ok {
		return float64(f), true
	}
	n, ok := KnownInt(v)
	return float64(n), ok
}

func numbersEqual(a, b Value) (ir.Expr, error) {
	if order, ordered, known := orderNumbers(a, b); known {
		return ir.Truth(ordered && order == 0), nil
	}
	if IsRunTimeFloat(a) || IsRunTimeFloat(b) {
		return orderFloats(a, b, IntEqual)
	}
	if a.TypeName() == "bool" && b.TypeName() == "bool" {
		x, _ := Scalar(a)
		y, _ := Scalar(b)
		return ir.Select(x, y, ir.Not(y)), nil
	}
	x, xWhole := roundedExpr(a, math.Floor)
	y, yWhole := roundedExpr(b, math.Floor)
	if !xWhole || !yWhole {
		return ir.Truth(false), nil
	}
	return IntEqual(x, y), nil
}

func numbersLess(a, b Value) (ir.Expr, error) {
	if order, ordered, known := orderNumbers(a, b); known {
		return ir.Truth(ordered && order < 0), nil
	}
	if IsRunTimeFloat(a) || IsRunTimeFloat(b) {
		return orderFloats(a, b, IntLess)
	}
	// Against an integer n, 1.5 < n is 1 < n, and n < 1.5 is n < 2.
	x, _ := roundedExpr(a, math.Floor)
	y, _ := roundedExpr(b, math.Ceil)
	if x == nil || y == nil {
		return nil, NotKnown(NewList(a, b), "a number that is compared with one this large")
	}
	return IntLess(x, y), nil
}

// orderNumbers compares two numbers exactly, if both are known. NaN is not ordered.
func orderNumbers(a, b Value) (order int, ordered, known bool) {
	if !IsKey(a) || !IsKey(b) {
		return 0, false, false
	}
	a, b = canonical(a), canonical(b)
	x, xIsInt := a.(Int)
	y, yIsInt := b.(Int)
	if xIsInt && yIsInt {
		return cmp.Compare(x, y), true, true
	}
	var exact [2]big.Float
	for i, number := range [2]Value{a, b} {
		if f, ok := number.(Float); !ok {
			exact[i].SetInt64(int64(number.(Int)))
		} else if math.IsNaN(float64(f)) {
			return 0, false, true
		} else {
			exact[i].SetFloat64(float64(f))
		}
	}
	return exact[0].Cmp(&exact[1]), true, true
}

// orderFloats returns whether the order of two numbers, on the node, stands in a relation to 0.
func orderFloats(a, b Value, holds func(order, zero ir.Expr) ir.Expr) (ir.Expr, error) {
	x, xIsFinite := FloatExpr(a)
	y, yIsFinite := FloatExpr(b)
	if !xIsFinite || !yIsFinite {
		return nil, NotKnown(NewList(a, b), "a number that is compared with one that is not finite")
	}
	return holds(ir.OpFloatOrder.Of(x, y), ir.Number(0)), nil
}

// roundedExpr returns a number as an Int expression, or nil if none can hold
// it, and whether that is exact.
func roundedExpr(number Value, round func(float64) float64) (ir.Expr, bool) {
	f, ok := number.(Float)
	if !ok {
		return IntExpr(number)
	}
	whole := round(float64(f))
	if math.IsNaN(whole) || math.Abs(whole) >= math.MaxInt64 {
		return nil, false
	}
	return ir.Number(whole), whole == float64(f)
}
