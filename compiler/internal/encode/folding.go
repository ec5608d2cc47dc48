package encode

import (
	"math"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
)

// folding is how the text of one scalar is spread over lines.
type folding struct {
	text          []rune
	margin, width int
}

// at returns the character at an index, or 0 outside the text.
func (f folding) at(i int) rune {
	if i < 0 || i >= len(f.text) {
		return 0
	}
	return f.text[i]
}

// canFold reports whether a line break may take the place of the character at i.
func (f folding) canFold(i, column int) bool {
	return f.text[i] == ' ' && column > f.width && i > 0 && i < len(f.text)-1 && f.text[i-1] != ' '
}

func (w *yamlWriter) scalar(s scalar, at place) {
	f := folding{[]rune(s.text), w.inside(at, true).margin, w.Width}
	if at.shortKey {
		f.width = math.MaxInt
	}
	style := s.style(w.Style, at)
	if !s.isString && style != Plain {
		w.token("!") // which makes a reader find the type in spite of the quotes
	}
	w.token(string(style))
	switch style {
	case Plain:
		w.flowText(f, "'")
	case SingleQuoted:
		w.flowText(f, "''")
		w.write("'")
	case DoubleQuoted:
		w.escapedText(f)
		w.write(`"`)
	case Literal, Folded:
		w.blockHeader(f)
		w.blockText(f, style == Folded)
	}
}

// flowText writes a plain or single-quoted scalar, where one line break reads as a space.
func (w *yamlWriter) flowText(f folding, apostrophe string) {
	for i, r := range f.text {
		switch {
		case f.canFold(i, w.column) && f.at(i+1) != ' ':
			w.startLine(f.margin)
		case isBreak(r):
			if r == '\n' && !isBreak(f.at(i-1)) {
				w.lineBreak(r)
			}
			w.lineBreak(r)
			if !isBreak(f.at(i + 1)) {
				w.startLine(f.margin)
			}
		case r == '\'':
			w.write(apostrophe)
		default:
			w.write(string(r))
		}
	}
}

var yamlEscapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1b: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0x2028: `\L`, 0x2029: `\P`,
}

func (w *yamlWriter) escapedText(f folding) {
	for i, r := range f.text {
		switch {
		case yamlEscapes[r] != "":
			w.write(yamlEscapes[r])
		case f.canFold(i, w.column):
			w.startLine(f.margin)
			if f.at(i+1) == ' ' {
				w.write(`\`)
			}
		case !needsEscape(r):
			w.write(string(r))
		default:
			escape := value.Escape(r)
			w.write(escape[:2] + strings.ToUpper(escape[2:]))
		}
	}
}

// blockHeader says how far the text is indented, and how it ends.
func (w *yamlWriter) blockHeader(f folding) {
	if f.text[0] == ' ' || isBreak(f.text[0]) {
		w.write(strconv.Itoa(w.Indent))
	}
	last := len(f.text) - 1
	w.openEnded = isBreak(f.text[last]) && (last == 0 || isBreak(f.text[last-1]))
	if w.openEnded {
		w.write("+")
	} else if !isBreak(f.text[last]) {
		w.write("-")
	}
	w.lineBreak('\n')
}

func (w *yamlWriter) blockText(f folding, folds bool) {
	indented := true // a reader does not join such a line to the next
	for i, r := range f.text {
		startsLine := i == 0 || isBreak(f.text[i-1])
		switch {
		case isBreak(r):
			if folds && r == '\n' && !startsLine && !indented && f.joinsNextLine(i) {
				w.lineBreak(r)
			}
			w.lineBreak(r)
		case startsLine:
			w.startLine(f.margin)
			w.write(string(r))
			indented = r == ' '
		case folds && r == ' ' && f.at(i+1) != ' ' && w.column > f.width:
			w.startLine(f.margin)
		default:
			w.write(string(r))
		}
	}
}

func (f folding) joinsNextLine(i int) bool {
	for isBreak(f.at(i)) {
		i++
	}
	return !strings.ContainsRune(" \x00", f.at(i))
}
