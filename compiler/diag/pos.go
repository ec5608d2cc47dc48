// Package diag holds source positions and the messages that point at them.
// Nothing below the command prints or exits: problems travel as values.
package diag

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Source is one input text.
type Source struct {
	// Name is what messages call it: a slash-separated path relative to the
	// project, or a label such as "<extra vars>".
	Name string
	Text string
	// Secret says that no part of the text may be shown.
	Secret bool
}

// PosAt returns the position of a byte offset into the text.
func (s *Source) PosAt(offset int) Pos {
	before := s.Text[:min(max(offset, 0), len(s.Text))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return Pos{s, strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1}
}

// Pos is a place in a Source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	// Line and Column count from 1, and Column counts characters. A zero Line
	// means the source as a whole.
	Line, Column int
}

// IsValid reports whether the position names a source.
func (p Pos) IsValid() bool { return p.Source != nil }

// IsSecret reports whether the position is in a text that may not be shown.
func (p Pos) IsSecret() bool { return p.Source != nil && p.Source.Secret }

// File returns the name of the source, or "" for the zero Pos.
func (p Pos) File() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Name
}

// String returns file:line:column.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File()
	}
	return fmt.Sprintf("%s:%d:%d", p.File(), p.Line, p.Column)
}
