package filter

import (
	"math"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// These are the forms of float, abs and round that the node computes.

var floatZero = value.FloatLiteral(0)

func floatOnNode(c *jinja.Call) value.Value {
	if value.IsNumber(c.Operand) {
		number, _ := value.FloatExpr(c.Operand)
		return c.Result(number)
	}
	convert := func(fallback value.Float) ir.Expr {
		if d, ok := c.Operand.(value.Data); ok {
			return d.Apply(ir.OpFloatOf, value.FloatLiteral(fallback))
		}
		return ir.OpToFloat.Of(c.Operand.(value.Unknown).Expr, value.FloatLiteral(fallback))
	}
	fallback := c.Arg("default")
	if f, ok := fallback.(value.Float); ok && isFinite(float64(f)) {
		return c.Result(convert(f))
	}
	isNumber := value.IntEqual(ir.OpFloatOrder.Of(convert(0), convert(1)), ir.Number(0))
	return value.Choose(isNumber, c.Result(convert(0)), fallback, value.SourceOf(c.Operand))
}

// negatedFloat turns either zero into the positive one.
func negatedFloat(number ir.Expr) ir.Expr { return ir.OpFloatSubtract.Of(floatZero, number) }

func absOnNode(c *jinja.Call) value.Value {
	number, _ := value.FloatExpr(c.Operand)
	isPositive := value.IntLess(ir.Number(0), ir.OpFloatOrder.Of(number, floatZero))
	return c.Result(ir.Select(isPositive, number, negatedFloat(number)))
}

// maxPlacesOnNode keeps the power of ten exact.
const maxPlacesOnNode = 15

func roundOnNode(c *jinja.Call) (value.Value, error) {
	method, places := c.String("method"), c.IntOr("precision", -1)
	if places < 0 || places > maxPlacesOnNode {
		return nil, value.NotKnown(c.Operand, "a number that is rounded to this precision")
	}
	number, _ := value.FloatExpr(c.Operand)
	scale := value.FloatLiteral(value.Float(math.Pow10(places)))
	scaled := ir.OpFloatMultiply.Of(number, scale)
	switch method {
	case "common":
		if whole, ok := value.IntExpr(c.Operand); ok {
			return c.Result(whole), nil
		}
		return c.Result(ir.OpFloatRound.Of(number, ir.Number(places))), nil
	case "floor":
		return c.Result(ir.OpFloatDivide.Of(ir.OpFloatFloor.Of(scaled), scale)), nil
	case "ceil":
		return c.Result(ir.OpFloatDivide.Of(negatedFloat(ir.OpFloatFloor.Of(negatedFloat(scaled))), scale)), nil
	}
	return nil, errRoundMethod
}
