package filter

import (
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var numberFilters = table{
	"int": {
		Params:  params{optional("default", value.Int(0)), optional("base", value.Int(10))},
		Accepts: runTimeInputs, Run: toInt,
	},
	"float": {Params: params{optional("default", value.Float(0))}, Accepts: jinja.RunTime, Run: toFloat},
	"abs":   {Accepts: jinja.RunTime, Run: onNumber(abs)},
	"round": {Params: params{optional("precision", value.Int(0)), optional("method", value.String("common"))}, Accepts: jinja.RunTime, Run: onNumber(round)},
	"log":   {Params: params{optional("base", value.Float(math.E))}, Run: onFloats("base", logarithm)},
	"pow":   {Params: params{required("y")}, Run: onFloats("y", power)},
	"root":  {Params: params{optional("base", value.Int(2))}, Run: onFloats("base", root)},
}

// onNumber makes a filter see Data as the integer or the float that it must be.
func onNumber(run func(*jinja.Call) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		if !value.IsData(c.Operand) {
			return run(c)
		}
		answer, err := value.Across([]value.Value{value.AsNumber(c.Operand)}, func(sides []value.Value) (value.Value, error) {
			c.Operand = sides[0]
			return run(c)
		})
		return value.Hold(answer), err
	}
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// truncate is Python's int() of a float.
func truncate(f float64) (value.Value, error) {
	if !isFinite(f) {
		return nil, value.Raise("%s is not an integer", value.Float(f))
	} else if f >= 1<<63 || f < -1<<63 {
		return nil, value.ErrOverflow
	}
	return value.Int(f), nil
}

func toInt(c *jinja.Call) (value.Value, error) {
	if d, ok := c.Operand.(value.Data); ok {
		return intOnNode(c, func(fallback ir.Expr) ir.Expr {
			if c.Int("base") == 10 {
				return d.Apply(ir.OpIntOf, fallback)
			}
			return ir.Select(value.IsOfType(d, "str"), textToInt(c, d.Apply(ir.OpAsString), fallback), d.Apply(ir.OpIntOf, fallback))
		})
	} else if e, ok := value.IntExpr(c.Operand); ok {
		return c.Result(e), nil
	} else if value.IsRunTimeFloat(c.Operand) {
		return c.Result(ir.OpFloatToInt.Of(c.Operand.(value.Unknown).Expr)), nil
	}
	number, isNumber := value.KnownFloat(c.Operand)
	switch v := c.Operand.(type) {
	case value.Unknown:
		return intOnNode(c, func(fallback ir.Expr) ir.Expr { return textToInt(c, v.Expr, fallback) })
	case value.String:
		if n, ok := parseInt(string(v), c.Int("base")); ok {
			return value.FromInteger(n), nil
		}
		number, isNumber = parseFloat(string(v))
	}
	if !isNumber || math.IsNaN(number) || math.IsInf(number, 0) && c.Operand.TypeName() == "str" {
		return c.Arg("default"), nil
	}
	return truncate(number)
}

func textToInt(c *jinja.Call, text, fallback ir.Expr) ir.Expr {
	if base := c.Int("base"); base != 10 {
		return ir.OpIntInBase.Of(text, ir.Number(base), fallback)
	}
	return ir.OpToInt.Of(text, fallback)
}

// intOnNode is int, given how the node converts the operand with an integer to fall back on.
func intOnNode(c *jinja.Call, convert func(fallback ir.Expr) ir.Expr) (value.Value, error) {
	if base := c.Int("base"); base < 2 || base > 36 {
		return nil, value.NotKnown(c.Operand, "a number whose base is not from 2 to 36")
	}
	fallback := c.Arg("default")
	if e, ok := value.Scalar(fallback); ok && e.Type() == ir.Int {
		return c.Result(convert(e)), nil
	}
	number := convert(ir.Number(0))
	return value.Choose(value.IntEqual(number, convert(ir.Number(1))), c.Result(number), fallback, value.SourceOf(c.Operand)), nil
}

// numeral prepares text for reading as a number: no space around it, and ASCII digits.
func numeral(text string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII || !unicode.IsDigit(r) {
			return r
		}
		// Unicode keeps the digits of a script in a row, from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, strings.TrimSpace(text))
}

// maxDigits is the longest integer that Python reads.
const maxDigits = 4300

var (
	integerSyntax = regexp.MustCompile(`^[0-9a-z]+(_[0-9a-z]+)*$`)
	floatSyntax   = regexp.MustCompile(strings.ReplaceAll(`(?i)^[-+]?(inf|infinity|nan|(#\.?|(#)?\.#)(e[-+]?#)?)$`, "#", `\d+(_\d+)*`))
)

// parseInt is Python's int(text, base).
func parseInt(text string, base int) (*big.Int, bool) {
	digits, sign := strings.ToLower(numeral(text)), ""
	if strings.HasPrefix(digits, "-") || strings.HasPrefix(digits, "+") {
		sign, digits = digits[:1], digits[1:]
	}
	if marked := map[string]int{"0b": 2, "0o": 8, "0x": 16}[digits[:min(2, len(digits))]]; marked != 0 && (base == 0 || base == marked) {
		base, digits = marked, strings.TrimPrefix(digits[2:], "_")
	} else if base == 0 {
		base = 10
	}
	if base < 2 || base > 36 || len(digits) > maxDigits || !integerSyntax.MatchString(digits) {
		return nil, false
	}
	return new(big.Int).SetString(sign+strings.ReplaceAll(digits, "_", ""), base)
}

// parseFloat is Python's float(text).
func parseFloat(text string) (float64, bool) {
	text = numeral(text)
	if !floatSyntax.MatchString(text) {
		return 0, false
	} else if strings.HasSuffix(strings.ToLower(text), "nan") {
		return math.NaN(), true
	}
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

// asFloat is Python's float(v).
func asFloat(v value.Value) (float64, bool) {
	if text, ok := v.(value.String); ok {
		return parseFloat(string(text))
	}
	return value.KnownFloat(v)
}

func toFloat(c *jinja.Call) (value.Value, error) {
	if _, unknown := c.Operand.(value.Unknown); unknown || value.IsData(c.Operand) {
		return floatOnNode(c), nil
	} else if f, ok := asFloat(c.Operand); ok {
		return value.Float(f), nil
	}
	return c.Arg("default"), nil
}

func abs(c *jinja.Call) (value.Value, error) {
	if f, ok := c.Operand.(value.Float); ok {
		return value.Float(math.Abs(float64(f))), nil
	} else if value.IsRunTimeFloat(c.Operand) {
		return absOnNode(c), nil
	}
	number, ok := value.IntExpr(c.Operand)
	if !ok {
		return nil, wrongOperand(c, "a number")
	}
	negated, err := c.Operate("-", value.Int(0), c.Operand)
	if err != nil {
		return nil, err
	}
	return value.Choose(value.IntLess(number, ir.Number(0)), negated, c.Result(number), value.SourceOf(c.Operand)), nil
}

var errRoundMethod = value.Raise("the method of round must be common, ceil or floor")

// maxPrecision is more decimal places than a float has.
const maxPrecision = 400

func round(c *jinja.Call) (value.Value, error) {
	number, ok := value.KnownFloat(c.Operand)
	if !value.IsNumber(c.Operand) {
		return nil, wrongOperand(c, "a number")
	} else if !ok {
		return roundOnNode(c)
	}
	if c.IsNone("precision") && c.String("method") == "common" {
		return truncate(math.RoundToEven(number))
	}
	places, method := min(max(c.Int("precision"), -maxPrecision), maxPrecision), c.String("method")
	if method == "common" {
		return roundHalfEven(c.Operand, places)
	}
	direction, ok := map[string]func(float64) float64{"ceil": math.Ceil, "floor": math.Floor}[method]
	if !ok {
		return nil, errRoundMethod
	}
	scale := math.Pow10(places)
	if _, err := truncate(number * scale); err != nil {
		return nil, err
	}
	// Python goes through an integer, which has no negative zero.
	return value.Float((direction(number*scale) + 0) / scale), nil
}

// roundHalfEven is Python's round, which works on the exact value of a float.
func roundHalfEven(number value.Value, places int) (value.Value, error) {
	exact := new(big.Rat)
	whole, isInt := value.KnownInt(number)
	f, _ := value.KnownFloat(number)
	if isInt {
		exact.SetInt64(whole)
	} else if exact.SetFloat64(f) == nil {
		return number, nil
	}
	scale, _ := new(big.Rat).SetString("1e" + strconv.Itoa(places))
	exact.Mul(exact, scale)
	floor, rest := new(big.Int).DivMod(exact.Num(), exact.Denom(), new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(exact.Denom()); half > 0 || half == 0 && floor.Bit(0) == 1 {
		floor.Add(floor, big.NewInt(1))
	}
	exact.SetInt(floor).Quo(exact, scale)
	if !isInt {
		rounded, _ := exact.Float64()
		return value.Float(math.Copysign(rounded, f)), nil
	} else if !exact.Num().IsInt64() {
		return nil, value.ErrOverflow
	}
	return value.Int(exact.Num().Int64()), nil
}

// onFloats makes a filter of a function of the operand and one argument.
func onFloats(param string, compute func(x, y float64) float64) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		x, xOK := value.KnownFloat(c.Operand)
		y, yOK := value.KnownFloat(c.Arg(param))
		if !xOK || !yOK {
			return nil, value.Raise("%s takes numbers, not %s and %s", c.Name, c.Operand.TypeName(), c.Arg(param).TypeName())
		}
		answer := compute(x, y)
		if !isFinite(answer) {
			return nil, value.Raise("%s has no finite answer for %s and %s", c.Name, value.Float(x), value.Float(y))
		}
		return value.Float(answer), nil
	}
}
