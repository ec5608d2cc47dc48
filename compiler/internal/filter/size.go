package filter

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var sizeFilters = table{
	"filesizeformat": {Params: params{optional("binary", no)}, Run: fileSize},
	"human_readable": {Params: params{optional("isbits", no), optional("unit", none)}, Accepts: jinja.RunTime, Run: humanReadable},
	"human_to_bytes": {Params: params{optional("default_unit", none), optional("isbits", no)}, Run: onText(humanToBytes), OnNode: humanToBytesOnNode},
}

// unitLetters has the letter of each power of 1024.
const unitLetters = "BKMGTPEZY"

var unitPrefixes = [len(unitLetters)]string{"", "kilo", "mega", "giga", "tera", "peta", "exa", "zetta", "yotta"}

func fileSize(c *jinja.Call) (value.Value, error) {
	size, ok := asFloat(c.Operand)
	if !ok || !isFinite(size) {
		return nil, wrongOperand(c, "a number")
	}
	unitSize, letters, suffix := func(power int) float64 { return math.Pow10(3 * power) }, "Bk"+unitLetters[2:], "B"
	if c.Bool("binary") {
		unitSize, letters, suffix = func(power int) float64 { return math.Ldexp(1, 10*power) }, unitLetters, "iB"
	}
	if size == 1 {
		return value.String("1 Byte"), nil
	} else if size < unitSize(1) {
		return value.String(fmt.Sprintf("%.0f Bytes", math.Trunc(size)+0)), nil
	}
	power := 1
	for power < len(letters)-1 && size >= unitSize(power+1) {
		power++
	}
	return value.String(fmt.Sprintf("%.1f %c%s", unitSize(1)*size/unitSize(power+1), letters[power], suffix)), nil
}

func humanReadable(c *jinja.Call) (value.Value, error) {
	number, ok := value.FloatExpr(c.Operand)
	if !ok {
		return nil, wrongOperand(c, "a number")
	}
	size, known := value.KnownFloat(c.Operand)
	var text ir.Expr
	for power := range len(unitLetters) {
		unitSize, unit := math.Ldexp(1, 10*power), readableUnit(power, c.Bool("isbits"))
		var fits, scaled ir.Expr = ir.Truth(size >= unitSize), ir.Text(fmt.Sprintf("%.2f", size/unitSize))
		if !known {
			divisor := value.FloatLiteral(value.Float(unitSize))
			fits, scaled = value.IntLess(ir.Number(-1), ir.OpFloatOrder.Of(number, divisor)), ir.OpFixed.Of(ir.OpFloatDivide.Of(number, divisor), ir.Number(2))
		}
		if power == 0 || !c.IsNone("unit") {
			fits = ir.Truth(power == 0 || strings.EqualFold(c.String("unit"), unit[:1]))
		}
		text = ir.Select(fits, ir.Concat(scaled, ir.Text(" "+unit)), text)
	}
	return c.Result(text), nil
}

func readableUnit(power int, inBits bool) string {
	unit := "Bytes"
	if inBits {
		unit = "bits"
	}
	if power > 0 {
		return unitLetters[power:power+1] + unit[:1]
	}
	return unit
}

var sizeSyntax = regexp.MustCompile(`^([0-9]*\.?[0-9]+)(?:\s*([A-Za-z]+))?\s*$`)

func humanToBytes(c *jinja.Call, text string) (value.Value, error) {
	m := sizeSyntax.FindStringSubmatch(text)
	if m == nil {
		return nil, value.Raise("%q is not a size", text).WithHint("write a number and a unit, such as 10M or 1.5 GB")
	}
	number, _ := parseFloat(m[1])
	unit := m[2]
	if unit == "" && !c.IsNone("default_unit") {
		unit = c.String("default_unit")
	}
	letter := strings.ToUpper(cmp.Or(unit, "B")[:1])
	power := strings.Index(unitLetters, letter)
	if power < 0 {
		return nil, value.Raise("%q is not a unit of size", unit).WithHint("use one of B, K, M, G, T, P, E, Z and Y")
	}
	short, long := unitNames(power, c.Bool("isbits"))
	if len(unit) > 1 && (unit != short || power == 0) && !strings.EqualFold(unit, long) {
		return nil, value.Raise("%q is not a unit of size", unit).WithHint("write %s or %s", letter, long)
	}
	return truncate(math.RoundToEven(math.Ldexp(number, 10*power)))
}

func unitNames(power int, inBits bool) (short, long string) {
	if inBits {
		return readableUnit(power, inBits), unitPrefixes[power] + "bit"
	}
	return readableUnit(power, inBits), unitPrefixes[power] + "byte"
}

func humanToBytesOnNode(c *jinja.Call) (value.Value, error) {
	text, err := value.Text(c.Operand)
	if err != nil {
		return nil, err
	}
	// Only a short name must have its case, so the other spellings are looked up in small letters.
	sizes := value.NewDict().With("", value.Float(1))
	for power := range len(unitLetters) {
		size := value.Float(math.Ldexp(1, 10*power))
		short, long := unitNames(power, c.Bool("isbits"))
		if sizes.With(strings.ToLower(unitLetters[power:power+1]), size).With(long, size); power > 0 {
			sizes.With(short, size)
		}
	}
	table, _ := value.ToData(sizes) // It is plain data.
	match := &ir.Search{Pattern: ir.Pattern{Source: ir.Text(sizeSyntax.String())}, Subject: text}
	unit := ir.OpItem.Of(match, ir.Number(2))
	if !c.IsNone("default_unit") {
		unit = ir.Select(ir.OpEqual.Of(unit, nothing), ir.Text(c.String("default_unit")), unit)
	}
	spelling := ir.OpData.Of(ir.Select(ir.OpIn.Of(table, ir.OpData.Of(unit)), unit, ir.OpLower.Of(unit)))
	bytes := ir.OpFloatMultiply.Of(ir.OpToFloat.Of(ir.OpItem.Of(match, ir.Number(1)), floatZero), ir.OpAsFloat.Of(ir.OpQueryItem.Of(table, spelling)))
	return c.Result(ir.Select(ir.And(nonEmpty(match), ir.OpIn.Of(table, spelling)), ir.OpFloatToInt.Of(ir.OpFloatRound.Of(bytes, ir.Number(0))),
		value.Abort(value.Raise("the input of %s is not a size", c.Name), ir.Int))), nil
}
