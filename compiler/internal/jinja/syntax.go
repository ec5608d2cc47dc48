package jinja

import (
	"cmp"
	"strings"
)

// Syntax says how a text is read. The zero Syntax is Jinja's default.
type Syntax struct {
	VariableStart, VariableEnd string
	BlockStart, BlockEnd       string
	CommentStart, CommentEnd   string
	// Newline replaces every line ending in text and in string literals.
	Newline                  string
	TrimBlocks, LstripBlocks bool
	KeepTrailingNewline      bool
	// LiteralBackslashes turns off escapes in the string literals of {{ }}.
	LiteralBackslashes bool
	// Expression reads the text as one expression, with no delimiters.
	Expression bool
}

func (s Syntax) withDefaults() Syntax {
	s.VariableStart, s.VariableEnd = cmp.Or(s.VariableStart, "{{"), cmp.Or(s.VariableEnd, "}}")
	s.BlockStart, s.BlockEnd = cmp.Or(s.BlockStart, "{%"), cmp.Or(s.BlockEnd, "%}")
	s.CommentStart, s.CommentEnd = cmp.Or(s.CommentStart, "{#"), cmp.Or(s.CommentEnd, "#}")
	s.Newline = cmp.Or(s.Newline, "\n")
	return s
}

// HasMarkup reports whether text holds the start of a tag or a comment.
func (s Syntax) HasMarkup(text string) bool {
	if s.VariableStart == "" && s.BlockStart == "" && s.CommentStart == "" {
		if _, rest, found := strings.Cut(text, "{"); !found || strings.HasPrefix(rest, "{") { // Most texts are told by their first brace.
			return found
		}
	}
	s = s.withDefaults()
	return strings.Contains(text, s.VariableStart) || strings.Contains(text, s.BlockStart) || strings.Contains(text, s.CommentStart)
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s Syntax) withNewlines(text string) string {
	return strings.ReplaceAll(lineEndings.Replace(text), "\n", s.Newline)
}

// newlineAt returns the length of the line ending that text starts with, or 0.
func newlineAt(text string) int {
	switch {
	case strings.HasPrefix(text, "\r\n"):
		return 2
	case strings.HasPrefix(text, "\n"), strings.HasPrefix(text, "\r"):
		return 1
	}
	return 0
}
