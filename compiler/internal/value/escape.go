package value

import (
	"fmt"
	"regexp"
	"strconv"
	"sync"
)

// Escape spells a character by its number, as Python does.
func Escape(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

var escapePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\(?:[0-7]{1,3}|x.{0,2}|u.{0,4}|U.{0,8}|.)`) })

// Unescape decodes the escapes of a string literal of Python's. other gives the text for
// the rest: one that is malformed, \N, and a backslash that starts none.
func Unescape(text string, other func(escape string) string) string {
	return escapePattern().ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 31); err == nil {
			return string(rune(code))
		} else if r, _, _, err := strconv.UnquoteChar(escape, escape[1]); err == nil {
			return string(r)
		}
		return other(escape)
	})
}

var byteEscapePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\\(?:[0-7]{1,3}|x.{0,2}|.|$)`) })

// UnescapeBytes decodes the escapes of a bytes literal of Python's.
func UnescapeBytes(text string) (decoded string, err error) {
	decoded = byteEscapePattern().ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\` {
			err = Raise(`Trailing \ in string`).WithHint(`write a backslash as \\`)
		} else if code, bad := strconv.ParseUint(escape[1:], 8, 16); bad == nil {
			return string([]byte{byte(code)})
		} else if r, _, _, bad := strconv.UnquoteChar(escape, escape[1]); bad == nil {
			return string([]byte{byte(r)})
		} else if escape[1] == 'x' {
			err = Raise(`invalid \x escape`).WithHint(`give it two hexadecimal digits, or write a backslash as \\`)
		} else if escape[1] == '\n' {
			return ""
		}
		return escape
	})
	return decoded, err
}
