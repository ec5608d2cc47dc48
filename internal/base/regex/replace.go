package regex

import (
	"fmt"
	"strings"
)

// maxResult bounds what a substitution may grow to, in bytes.
const maxResult = 256 << 20

var errTooLarge = fmt.Errorf("the text would grow beyond %d MiB", maxResult>>20)

// piece is a part of a replacement: text, and then a group unless that is -1.
type piece struct {
	text  string
	group int
}

// Sub is re.sub: it replaces the first limit matches, or all of them for 0.
// A fault in the replacement is an *Error, even where nothing matches.
func (re *Regexp) Sub(text, replacement string, limit int) (string, error) {
	pieces, err := re.parseReplacement(replacement)
	if err != nil {
		return "", err
	}
	matches, err := re.FindAll(text, limit)
	if err != nil {
		return "", err
	}
	var result strings.Builder
	done := 0
	for _, match := range matches {
		offsets := match.in.offsets
		result.WriteString(text[done:offsets[match.spans[0].start]])
		for _, piece := range pieces {
			group, _ := match.Group(piece.group)
			result.WriteString(piece.text + group)
		}
		if result.Len() > maxResult {
			return "", errTooLarge
		}
		done = offsets[match.spans[0].end]
	}
	return result.String() + text[done:], nil
}

// CheckReplacement returns the fault that Sub would find in a replacement.
func (t *tree) CheckReplacement(replacement string) error {
	_, err := t.parseReplacement(replacement)
	return err
}

func (t *tree) parseReplacement(replacement string) ([]piece, error) {
	in := decode(replacement)
	s := &scanner{chars: in.chars}
	var pieces []piece
	for s.peek() != endMark {
		start := s.at
		for s.peek() != '\\' && s.peek() != endMark {
			s.next()
		}
		next := piece{in.slice(start, s.at), -1}
		if s.accept('\\') {
			escaped := t.replacementEscape(s, s.at-1)
			next = piece{next.text + escaped.text, escaped.group}
		}
		pieces = append(pieces, next)
	}
	return pieces, s.err
}

// replacementEscape reads what follows the backslash at start.
func (t *tree) replacementEscape(s *scanner, start int) piece {
	letter := s.peek()
	if char, ok := controls[letter]; ok {
		s.next()
		return piece{string(char), -1}
	}
	switch {
	case s.accept('g'):
		return piece{"", t.bracketedGroup(s)}
	case '0' <= letter && letter <= '9':
		char, group := s.numbered(start)
		if group == 0 {
			return piece{string(char), -1}
		}
		return piece{"", t.checkGroup(s, group, start+1)}
	case letter == endMark:
		s.fail(start, "bad escape (end of pattern)")
	case isASCIILetter(letter):
		s.fail(start, `bad escape \%c`, letter)
	}
	return piece{`\`, -1}
}

func (t *tree) bracketedGroup(s *scanner) int {
	if !s.accept('<') {
		s.fail(s.at, "missing <")
	}
	offset := s.at
	name := s.name('>')
	if isNumber(name) {
		return t.checkGroup(s, number(name, 10), offset)
	}
	group, ok := t.GroupIndex(name)
	if !isIdentifier(name) {
		s.fail(offset, "bad character in group name '%s'", name)
	} else if !ok {
		s.fail(offset, "unknown group name '%s'", name)
	}
	return group
}

func (t *tree) checkGroup(s *scanner, group, offset int) int {
	if group > t.Groups() {
		s.fail(offset, "invalid group reference %d", group)
	}
	return group
}
