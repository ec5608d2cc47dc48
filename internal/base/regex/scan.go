package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// What a scanner yields besides characters.
const (
	endMark  rune = -1
	holeMark rune = -2
)

const (
	octalDigits   = "01234567"
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

// scanner reads a pattern or a replacement. Its first fault is kept and takes
// it to the end of the input, so that callers need not check after each step.
type scanner struct {
	chars []rune
	at    int
	err   error
}

func (s *scanner) fail(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = &Error{fmt.Sprintf(format, args...), offset}
	}
	s.at = len(s.chars)
}

func (s *scanner) peek() rune {
	if s.err != nil || s.at == len(s.chars) {
		return endMark
	}
	return s.chars[s.at]
}

func (s *scanner) next() rune {
	char := s.peek()
	if char != endMark {
		s.at++
	}
	return char
}

func (s *scanner) accept(char rune) bool {
	if s.peek() != char {
		return false
	}
	s.at++
	return true
}

// run reads at most limit characters out of those allowed.
func (s *scanner) run(allowed string, limit int) string {
	start := s.at
	for s.at-start < limit && strings.ContainsRune(allowed, s.peek()) {
		s.at++
	}
	if s.at-start < limit {
		s.refuseHole()
	}
	return s.since(start)
}

// refuseHole fails at a hole whose text would be read as syntax.
func (s *scanner) refuseHole() {
	if s.peek() == holeMark {
		s.fail(s.at, "a run-time value cannot be part of a set, a count, an escape, a name or a comment")
	}
}

func (s *scanner) since(start int) string { return string(s.chars[start:s.at]) }

// name reads a group's name or number, and the character that closes it.
func (s *scanner) name(closer rune) string {
	start := s.at
	for s.peek() != closer && s.peek() != endMark {
		s.refuseHole()
		s.next()
	}
	name := s.since(start)
	if name == "" {
		s.fail(start, "missing group name")
	} else if !s.accept(closer) {
		s.fail(start, "missing %c, unterminated name", closer)
	}
	return name
}

func isIdentifier(name string) bool {
	for i, char := range name {
		if char != '_' && !unicode.IsLetter(char) && (i == 0 || !unicode.In(char, unicode.Nd, unicode.Mn, unicode.Mc)) {
			return false
		}
	}
	return name != ""
}

func isASCIILetter(char rune) bool { return 'a' <= char|' ' && char|' ' <= 'z' }

func isNumber(text string) bool { return text != "" && strings.Trim(text, decimalDigits) == "" }

// number returns the value of digits, or unbounded if that is less.
func number(digits string, base int) int {
	n, _ := strconv.ParseInt(digits, base, 32) // out of range, it is the largest
	return int(n)
}

// controls are the escapes that patterns and replacements share.
var controls = map[rune]rune{'a': '\a', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v', '\\': '\\'}

// numbered reads an escape that begins with a digit, whose backslash is at
// start. It is an octal character or, if group is not 0, a group's number.
func (s *scanner) numbered(start int) (char rune, group int) {
	if s.peek() == '0' {
		return s.octal(start), 0
	}
	if len(s.run(octalDigits, 2)) == 2 && s.run(octalDigits, 1) != "" {
		s.at = start + 1
		return s.octal(start), 0
	}
	s.at = start + 1
	return 0, number(s.run(decimalDigits, 2), 10)
}

func (s *scanner) octal(start int) rune {
	char := number(s.run(octalDigits, 3), 8)
	if char > 0o377 {
		s.fail(start, "octal escape value %s outside of range 0-0o377", s.since(start))
	}
	return rune(char)
}
