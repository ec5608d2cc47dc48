package jinja

import (
	"math"
	"math/big"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var errDivision = value.Raise("division by zero")

var integerOps = map[string]ir.Op{"+": ir.OpAdd, "-": ir.OpSubtract, "*": ir.OpMultiply, "//": ir.OpFloorDivide, "%": ir.OpModulo, "/": ir.OpDivide}

var floatOps = map[string]ir.Op{"+": ir.OpFloatAdd, "-": ir.OpFloatSubtract, "*": ir.OpFloatMultiply, "/": ir.OpFloatDivide}

func signed(sign string, v value.Value) (value.Value, error) {
	if err := value.Fault(v); err != nil {
		return nil, err
	} else if value.IsData(v) {
		negated, err := value.Across([]value.Value{value.AsNumber(v)}, func(sides []value.Value) (value.Value, error) { return signed(sign, sides[0]) })
		return value.Hold(negated), err
	} else if !value.IsNumber(v) {
		return nil, value.Raise("%s cannot have the sign %s", value.AType(v), sign)
	}
	switch {
	case v.TypeName() != "float":
		return arithmetic(sign, value.Int(0), v)
	case sign == "-":
		return arithmetic("*", v, value.Float(-1))
	}
	return v, nil
}

// arithmetic applies an operator to two numbers, known or not.
func arithmetic(operator string, a, b value.Value) (value.Value, error) {
	if result, ok := smallArithmetic(operator, a, b); ok {
		return result, nil
	}
	x, aIsInteger := value.IntExpr(a)
	y, bIsInteger := value.IntExpr(b)
	if !value.IsKey(a) || !value.IsKey(b) {
		if op, ok := integerOps[operator]; ok && aIsInteger && bIsInteger {
			return value.Unknown{Expr: op.Of(x, y), From: value.SourceOf(a, b)}, nil
		}
		return floatsOnNode(operator, a, b)
	}
	if aIsInteger && bIsInteger {
		return integerArithmetic(operator, big.NewInt(int64(x.(ir.Number))), big.NewInt(int64(y.(ir.Number))))
	}
	left, _ := value.KnownFloat(a)
	right, _ := value.KnownFloat(b)
	return floatArithmetic(operator, left, right)
}

// smallArithmetic spares big.Int the usual case: integers of 32 bits, which cannot overflow here.
func smallArithmetic(operator string, a, b value.Value) (result value.Int, ok bool) {
	x, aIsInt := a.(value.Int)
	y, bIsInt := b.(value.Int)
	if !aIsInt || !bIsInt || min(x, y) < math.MinInt32 || max(x, y) > math.MaxInt32 {
		return 0, false
	}
	switch operator {
	case "+":
		return x + y, true
	case "-":
		return x - y, true
	case "*":
		return x * y, true
	}
	return 0, false
}

func floatsOnNode(operator string, a, b value.Value) (value.Value, error) {
	x, aIsFinite := value.FloatExpr(a)
	y, bIsFinite := value.FloatExpr(b)
	op, ok := floatOps[operator]
	if !ok || !aIsFinite || !bIsFinite {
		return operateOnNode(operator, a, b)
	}
	return value.Unknown{Expr: op.Of(x, y), From: value.SourceOf(a, b)}, nil
}

// maxExponent keeps a power quick to compute. Any larger one is too large to use.
const maxExponent = 4096

// integerArithmetic may change a.
func integerArithmetic(operator string, a, b *big.Int) (value.Value, error) {
	if b.Sign() == 0 && (operator == "/" || operator == "//" || operator == "%") {
		return nil, errDivision
	}
	switch operator {
	case "+":
		a.Add(a, b)
	case "-":
		a.Sub(a, b)
	case "*":
		a.Mul(a, b)
	case "/":
		quotient, _ := new(big.Rat).SetFrac(a, b).Float64()
		if math.IsInf(quotient, 0) {
			return nil, value.Raise("the result of / is too large")
		} else if a.Sign() == 0 {
			quotient = math.Copysign(0, float64(b.Sign()))
		}
		return value.Float(quotient), nil
	case "//", "%":
		remainder := new(big.Int)
		a.QuoRem(a, b, remainder)
		if remainder.Sign() == -b.Sign() {
			a.Sub(a, big.NewInt(1))
			remainder.Add(remainder, b)
		}
		if operator == "%" {
			a = remainder
		}
	default:
		if b.Sign() < 0 {
			x, _ := a.Float64()
			y, _ := b.Float64()
			return power(x, y)
		} else if a.BitLen() > 1 && (!b.IsInt64() || b.Int64() > int64(maxExponent/(a.BitLen()-1))) {
			return nil, value.ErrOverflow
		}
		a.Exp(a, b, nil)
	}
	return value.FromInteger(a), nil
}

func floatArithmetic(operator string, x, y float64) (value.Value, error) {
	switch {
	case operator == "+":
		return value.Float(x + y), nil
	case operator == "-":
		return value.Float(x - y), nil
	case operator == "*":
		return value.Float(x * y), nil
	case operator == "**":
		return power(x, y)
	case y == 0:
		return nil, errDivision
	case operator == "/":
		return value.Float(x / y), nil
	}
	remainder := math.Mod(x, y)
	quotient := math.Round((x - remainder) / y)
	if remainder != 0 && (remainder < 0) != (y < 0) {
		remainder, quotient = remainder+y, quotient-1
	}
	if operator == "%" {
		return value.Float(math.Copysign(remainder, y)), nil
	}
	return value.Float(math.Copysign(quotient, x/y)), nil
}

func power(x, y float64) (value.Value, error) {
	result := math.Pow(x, y)
	finite := !math.IsInf(x, 0) && !math.IsInf(y, 0) && !math.IsNaN(x+y)
	switch {
	case x == 0 && y < 0:
		return nil, errDivision
	case !finite || result == 0 || y == 0.5 && x > 0:
		return value.Float(result), nil
	case math.IsNaN(result):
		return nil, value.Refuse("the result of ** is a complex number")
	case math.IsInf(result, 0):
		return nil, value.Raise("the result of ** is too large")
	}
	return value.Float(math.Copysign(exactPower(math.Abs(x), y), result)), nil
}

// exactPower rounds only once. math.Pow is often wrong in the last digit, which would be printed.
func exactPower(x, y float64) float64 {
	const precision = 200
	whole, fraction := math.Modf(math.Abs(y))
	result := big.NewFloat(1).SetPrec(precision)
	for square := big.NewFloat(x).SetPrec(precision); whole > 0; whole = math.Floor(whole / 2) {
		if math.Mod(whole, 2) == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	for root := big.NewFloat(x).SetPrec(precision); fraction > 0; {
		root.Sqrt(root)
		whole, fraction = math.Modf(fraction * 2)
		if whole == 1 {
			result.Mul(result, root)
		}
	}
	if y < 0 {
		result.Quo(big.NewFloat(1), result)
	}
	rounded, _ := result.Float64()
	return rounded
}
