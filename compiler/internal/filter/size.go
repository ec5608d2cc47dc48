package filter

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var sizeFilters = table{
	"filesizeformat": {Params: params{optional("binary", no)}, Run: fileSize},
	"human_readable": {Params: params{optional("isbits", no), optional("unit", none)}, Run: humanReadable},
	"human_to_bytes": {Params: params{optional("default_unit", none), optional("isbits", no)}, Run: onText(humanToBytes)},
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
	size, ok := value.KnownFloat(c.Operand)
	if !ok || !isFinite(size) {
		return nil, wrongOperand(c, "a number")
	}
	power := len(unitLetters) - 1
	for ; power > 0; power-- {
		if c.IsNone("unit") && size >= math.Ldexp(1, 10*power) || !c.IsNone("unit") && strings.EqualFold(c.String("unit"), unitLetters[power:power+1]) {
			break
		}
	}
	unit := "Bytes"
	if c.Bool("isbits") {
		unit = "bits"
	}
	if power > 0 {
		unit = unitLetters[power:power+1] + unit[:1]
	}
	return value.String(fmt.Sprintf("%.2f %s", math.Ldexp(size, -10*power), unit)), nil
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
	short, long := letter+"B", unitPrefixes[power]+"byte"
	if c.Bool("isbits") {
		short, long = letter+"b", unitPrefixes[power]+"bit"
	}
	if len(unit) > 1 && (unit != short || power == 0) && !strings.EqualFold(unit, long) {
		return nil, value.Raise("%q is not a unit of size", unit).WithHint("write %s or %s", letter, long)
	}
	return truncate(math.RoundToEven(math.Ldexp(number, 10*power)))
}
