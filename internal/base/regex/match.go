package regex

import (
	"strings"
	"unicode/utf8"
)

// Match is one match of a pattern.
type Match struct {
	in    *subject
	spans []span
}

// span counts characters. It is negative for a group that took no part.
type span struct{ start, end int }

// Group returns the text of a group, or of the whole match for 0, and whether
// there is such a group and it took part in the match.
func (m *Match) Group(number int) (string, bool) {
	if number < 0 || number >= len(m.spans) || m.spans[number].start < 0 {
		return "", false
	}
	return m.in.slice(m.spans[number].start, m.spans[number].end), true
}

// subject is a text as characters, with the way back to its bytes.
type subject struct {
	text    string
	chars   []rune
	offsets []int
}

// strayByte plus a byte is the character for that byte outside valid UTF-8.
const strayByte = 0xDC00

func decode(text string) *subject {
	s := &subject{text, make([]rune, 0, len(text)), make([]int, 0, len(text)+1)}
	for offset, char := range text {
		if char == utf8.RuneError && !strings.HasPrefix(text[offset:], "\uFFFD") {
			char = strayByte + rune(text[offset])
		}
		s.chars, s.offsets = append(s.chars, char), append(s.offsets, offset)
	}
	s.offsets = append(s.offsets, len(text))
	return s
}

func (s *subject) slice(start, end int) string { return s.text[s.offsets[start]:s.offsets[end]] }

// Escape is re.escape.
func Escape(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if strings.IndexByte("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", b) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(b)
	}
	return escaped.String()
}
