package jinja

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/internal/value"
)

var (
	simpleEscapes = map[byte]string{
		'\n': "", '\\': `\`, '\'': "'", '"': `"`, 'a': "\a", 'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t", 'v': "\v",
	}
	hexEscapeDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// unescape decodes Python's escapes. A backslash that starts none stays.
func unescape(text string) (string, *value.Error) {
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, `\`)
		out.WriteString(before)
		if rest == "" {
			return out.String(), nil
		}
		decoded, length, err := escape(rest)
		if err != nil {
			return "", err
		}
		out.WriteString(decoded)
		text = rest[length:]
	}
}

// escape decodes what follows a backslash, and returns how much of it that took.
func escape(text string) (string, int, *value.Error) {
	if decoded, ok := simpleEscapes[text[0]]; ok {
		return decoded, 1, nil
	}
	if digits, ok := hexEscapeDigits[text[0]]; ok {
		code, err := strconv.ParseUint(text[1:min(len(text), 1+digits)], 16, 31)
		if err != nil || len(text) <= digits || !utf8.ValidRune(rune(code)) {
			return "", 0, value.Raise(`\%c needs the %d hexadecimal digits of a character`, text[0], digits).WithHint(`write \\ for a backslash`)
		}
		return string(rune(code)), 1 + digits, nil
	}
	if octal := min(3, len(text)-len(strings.TrimLeft(text, "01234567"))); octal > 0 {
		code, _ := strconv.ParseUint(text[:octal], 8, 31)
		return string(rune(code)), octal, nil
	}
	if text[0] == 'N' {
		return "", 0, value.Refuse(`\N escapes are not supported`).WithHint(`write the character itself, or \\ for a backslash`)
	}
	if r, size := utf8.DecodeRuneInString(text); r >= utf8.RuneSelf {
		// Jinja spells such a character as an escape first, whose backslash this one takes.
		return asciiEscape(r), size, nil
	}
	return `\`, 0, nil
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
