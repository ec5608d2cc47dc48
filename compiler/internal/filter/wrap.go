package filter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// wrapper fills lines as Python's textwrap does.
type wrapper struct {
	width                     int
	breakWords, breakAtHyphen bool
}

func wordwrap(c *jinja.Call, _ string) (value.Value, error) {
	w, newline := wrapper{c.Int("width"), c.Bool("break_long_words"), c.Bool("break_on_hyphens")}, "\n"
	if !c.IsNone("wrapstring") {
		newline = c.String("wrapstring")
	}
	if w.width < 1 {
		return nil, value.Raise("the width must be at least 1")
	}
	paragraphs, err := c.Method("splitlines", c.Operand, nil, nil)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, paragraph := range paragraphs.(*value.List).Items() {
		filled := w.fill(w.chunks([]rune(paragraph.(value.String))))
		lines = append(lines, filled...)
		if len(filled) == 0 {
			lines = append(lines, "")
		}
	}
	if err := c.Spend(0, len(lines)*len(newline)); err != nil {
		return nil, err
	}
	return value.String(strings.Join(lines, newline)), nil
}

// chunks cuts text wherever a line may end.
func (w wrapper) chunks(text []rune) [][]rune {
	var chunks [][]rune
	isBlank := func(i int) bool { return text[i] == ' ' || text[i] == '\t' }
	for start, i := 0, 1; i <= len(text); i++ {
		if i == len(text) || isBlank(i) != isBlank(i-1) || w.breakAtHyphen && breaksAtHyphen(text, start, i) {
			chunks, start = append(chunks, text[start:i]), i
		}
	}
	return chunks
}

// breaksAtHyphen reports whether the chunk from start ends before i: after the
// hyphen of a compound word, or on either side of a dash of several hyphens.
func breaksAtHyphen(text []rune, start, i int) bool {
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return ' '
		}
		return text[i]
	}
	inWord := func(i int) bool { return unicode.IsLetter(at(i)) || unicode.IsNumber(at(i)) || at(i) == '_' }
	letter := func(i int) bool { return inWord(i) && !unicode.IsDigit(at(i)) }
	dashEnd := func(from int) int {
		if !inWord(from-1) && !strings.ContainsRune(`!"'&.,?`, at(from-1)) {
			return 0
		}
		to := from
		for at(to) == '-' {
			to++
		}
		if to-from < 2 || !inWord(to) {
			return 0
		}
		return to
	}
	if dashEnd(i) != 0 || at(i-1) == '-' && at(i) != '-' && dashEnd(start) == i {
		return true
	}
	return i-start > 1 && at(i-1) == '-' && letter(i-2) && (letter(i-3) || at(i-3) == '-' && letter(i-4)) &&
		letter(i) && (letter(i+1) || at(i+1) == '-' && letter(i+2))
}

func (w wrapper) fill(chunks [][]rune) []string {
	var lines []string
	isBlank := func(chunk []rune) bool {
		return !slices.ContainsFunc(chunk, func(r rune) bool { return !value.IsSpace(r) })
	}
	for len(chunks) > 0 {
		if len(lines) > 0 && isBlank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line, last []rune
		for len(chunks) > 0 && len(line)+len(chunks[0]) <= w.width {
			last, chunks = chunks[0], chunks[1:]
			line = append(line, last...)
		}
		if tooLong := len(chunks) > 0 && len(chunks[0]) > w.width; tooLong && w.breakWords && len(line) < w.width {
			cut := w.cut(chunks[0], w.width-len(line))
			last, chunks[0] = chunks[0][:cut], chunks[0][cut:]
			line = append(line, last...)
		} else if tooLong && len(line) == 0 {
			line, last, chunks = chunks[0], chunks[0], chunks[1:]
		}
		if isBlank(last) {
			line = line[:len(line)-len(last)]
		}
		if len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return lines
}

// cut returns how much of a word that is too long goes into the room that is left.
func (w wrapper) cut(chunk []rune, room int) int {
	for i := room - 1; w.breakAtHyphen && i > 0; i-- {
		if chunk[i] == '-' && strings.Trim(string(chunk[:i]), "-") != "" {
			return i + 1
		}
	}
	return room
}
