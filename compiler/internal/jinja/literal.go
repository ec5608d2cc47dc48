package jinja

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
)

var hexEscapeDigits = map[rune]int{'x': 2, 'u': 4, 'U': 8}

// unescape decodes the string literal at an offset. A backslash that starts no escape stays.
func unescape(text string, at int) string {
	return value.Unescape(text, func(escape string) string {
		switch letter, _ := utf8.DecodeRuneInString(escape[1:]); {
		case letter == '\n':
			return ""
		case letter >= utf8.RuneSelf:
			// Jinja spells such a character as an escape first, whose backslash this one takes.
			return value.Escape(letter)
		case letter == 'N':
			failAt(at, value.Refuse(`\N escapes are not supported`).WithHint(`write the character itself, or \\ for a backslash`))
		case hexEscapeDigits[letter] > 0:
			failAt(at, value.Raise(`\%c needs the %d hexadecimal digits of a character`, letter, hexEscapeDigits[letter]).WithHint(`write \\ for a backslash`))
		}
		return escape
	})
}

func parseNumber(number token) value.Value {
	text := strings.ToLower(number.text)
	if !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".e") {
		// One that is too large is infinite, as in Python.
		f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		return value.Float(f)
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil {
		failAt(number.at, value.ErrOverflow)
	}
	return value.Int(n)
}
