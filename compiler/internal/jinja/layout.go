package jinja

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
)

// layout says how one value is written, by % or by str.format.
type layout struct {
	fill string
	// align is one of < > ^ =, or empty for the default of the type.
	align string
	// sign is what stands before a number that is not negative.
	sign      string
	alternate bool
	// grouping separates the thousands.
	grouping string
	width    int
	// precision is negative if there is none.
	precision int
	verb      byte
}

func (l layout) pad(prefix, body, defaultAlign string) string {
	gap := max(0, l.width-utf8.RuneCountInString(prefix+body))
	fill := func(n int) string { return strings.Repeat(cmp.Or(l.fill, " "), n) }
	switch cmp.Or(l.align, defaultAlign) {
	case "<":
		return prefix + body + fill(gap)
	case "^":
		return fill(gap/2) + prefix + body + fill(gap-gap/2)
	case "=":
		return prefix + fill(gap) + body
	}
	return fill(gap) + prefix + body
}

func (l layout) text(text, defaultAlign string) string {
	if letters := []rune(text); l.precision >= 0 && l.precision < len(letters) {
		text = string(letters[:l.precision])
	}
	return l.pad("", text, defaultAlign)
}

var integerBases = map[byte]int{'d': 10, 'b': 2, 'o': 8, 'x': 16, 'X': 16}

func (l layout) integer(n int64) string {
	base, prefix, group := integerBases[l.verb], l.sign, 3
	digits, negative := strings.CutPrefix(strconv.FormatInt(n, base), "-")
	if negative {
		prefix = "-"
	}
	if base != 10 {
		group = 4
		if l.alternate {
			prefix += "0" + string(l.verb)
		}
	}
	if l.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return l.number(prefix, strings.Repeat("0", max(0, l.precision-len(digits)))+digits, "", group)
}

func (l layout) number(prefix, digits, rest string, group int) string {
	if l.grouping == "" || digits == "" {
		return l.pad(prefix, digits+rest, ">")
	}
	if room := l.width - len(prefix) - len(rest); l.fill == "0" && l.align == "=" {
		// Leading zeros are grouped too.
		digits = strings.Repeat("0", max(0, room-(room-1)/(group+1)-len(digits))) + digits
	}
	var grouped strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%group == 0 {
			grouped.WriteString(l.grouping)
		}
		grouped.WriteByte(digits[i])
	}
	return l.pad(prefix, grouped.String()+rest, ">")
}

func (l layout) float(f float64) string {
	prefix, suffix := l.sign, ""
	if math.Signbit(f) && !math.IsNaN(f) {
		prefix = "-"
	}
	if l.verb == '%' {
		f, suffix = f*100, "%"
	}
	text := value.Float(math.Abs(f)).String()
	if !math.IsInf(f, 0) && !math.IsNaN(f) && (l.verb != 0 || l.precision >= 0) {
		text = l.floatDigits(math.Abs(f))
	}
	if l.verb >= 'A' && l.verb <= 'Z' {
		text = strings.ToUpper(text)
	}
	rest := strings.TrimLeft(text, "0123456789")
	return l.number(prefix, text[:len(text)-len(rest)], rest+suffix, 3)
}

func (l layout) floatDigits(f float64) string {
	precision, form, general := l.precision, byte('f'), strings.ContainsRune("gG\x00", rune(l.verb))
	if precision < 0 {
		precision = 6
	}
	if l.verb == 'e' || l.verb == 'E' {
		form = 'e'
	} else if general {
		form, precision = l.generalForm(f, max(precision, 1))
	}
	mantissa, exponent, hasExponent := strings.Cut(strconv.FormatFloat(f, form, precision, 64), "e")
	if general && !l.alternate && precision > 0 {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if whole := !strings.Contains(mantissa, "."); whole && l.verb == 0 && !hasExponent {
		mantissa += ".0"
	} else if whole && l.alternate {
		mantissa += "."
	}
	if hasExponent {
		return mantissa + "e" + exponent
	}
	return mantissa
}

// generalForm chooses between a point and an exponent for so many significant digits.
func (l layout) generalForm(f float64, digits int) (form byte, precision int) {
	_, text, _ := strings.Cut(strconv.FormatFloat(f, 'e', digits-1, 64), "e")
	exponent, _ := strconv.Atoi(text)
	if exponent < -4 || exponent >= digits || l.verb == 0 && exponent == digits-1 {
		return 'e', digits - 1
	}
	return 'f', digits - 1 - exponent
}

func character(code int64) (string, error) {
	if code != int64(rune(code)) || !utf8.ValidRune(rune(code)) {
		return "", value.Raise("%d is not the code of a character", code)
	}
	return string(rune(code)), nil
}

var notASCII = regexp.MustCompile(`[^[:ascii:]]`)

// quoted returns Python's repr(v) for the conversion r, and ascii(v) for a.
func quoted(v value.Value, conversion byte) (string, error) {
	text, err := value.Repr(v)
	if conversion == 'r' {
		return text, err
	}
	return notASCII.ReplaceAllStringFunc(text, func(letter string) string { return value.Escape([]rune(letter)[0]) }), err
}

// size reads a width or a precision, which may be empty.
func size(digits string) int {
	n, _ := strconv.Atoi(digits)
	return min(n, value.MaxBytes+1)
}
