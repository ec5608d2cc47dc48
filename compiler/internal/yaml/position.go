package yaml

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
)

// advance returns the position that follows text, which starts at pos.
func advance(pos diag.Pos, text string) diag.Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		pos.Line, pos.Column = pos.Line+strings.Count(text, "\n"), 1
		text = text[last+1:]
	}
	pos.Column += utf8.RuneCountInString(text)
	return pos
}

// textFrom returns a function that gives the text of source from a position on.
func textFrom(source *diag.Source) func(diag.Pos) string {
	lineStarts := sync.OnceValue(func() []int {
		starts := []int{0}
		for line := range strings.Lines(source.Text) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		return starts
	})
	return func(pos diag.Pos) string {
		starts := lineStarts()
		text := source.Text[starts[min(max(pos.Line, 1), len(starts))-1]:]
		column := 0
		for i := range text {
			column++
			if column >= pos.Column {
				return text[i:]
			}
		}
		return ""
	}
}

// properties matches the anchor and tag before a scalar.
var properties = regexp.MustCompile(`^(?:[&!]\S*(?:\s|#.*)+)*`)

// locate returns the offset into written, the text of a file from the start
// of a scalar on, of the character at offset in the scalar's value.
//
// Folding and indentation add and remove only blanks, so the other characters
// of the two texts pair up in order.
func locate(written, value string, offset int) int {
	at := len(properties.FindString(written))
	if at == len(written) {
		return 0
	}
	style := written[at]
	switch style {
	case '"', '\'':
		at++
	case '|', '>':
		at += strings.IndexByte(written[at:], '\n') + 1
	}
	for i, r := range value {
		size, blank := nextCharacter(written[at:], style)
		for blank && !isBlank(r) {
			at += size
			size, blank = nextCharacter(written[at:], style)
		}
		if i >= offset {
			break
		}
		if blank || !isBlank(r) {
			at += size
		}
	}
	return at
}

func isBlank(r rune) bool { return strings.ContainsRune(" \t\n\r\u0085\u2028\u2029", r) }

var hexDigitsAfter = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// nextCharacter measures the spelling of one character in a scalar.
func nextCharacter(written string, style byte) (size int, blank bool) {
	if style == '\'' && strings.HasPrefix(written, "''") {
		return 2, false
	}
	if style != '"' || len(written) < 2 || written[0] != '\\' {
		r, size := utf8.DecodeRuneInString(written)
		return size, isBlank(r)
	}
	digits := hexDigitsAfter[written[1]]
	if digits == 0 {
		return 2, strings.IndexByte(" \t\ntnrNLP", written[1]) >= 0
	}
	size = min(2+digits, len(written))
	code, _ := strconv.ParseInt(written[2:size], 16, 32) // the parser has checked it
	if code >= 0xd800 && code < 0xdc00 {
		size = min(2*size, len(written)) // JSON's surrogate pair
	}
	return size, isBlank(rune(code))
}
