package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits on what is written as an ERE.
const (
	maxERELength = 1000
	// maxListed bounds the characters beyond ASCII that one set may name.
	maxListed = 4
)

// continuation is the bytes of UTF-8 that begin no character.
const continuation = `\200-\277`

// ERE returns a POSIX extended regular expression over bytes that is found in
// just those lines in which the pattern is. A line is valid UTF-8 with no NUL,
// and with no newline before its end. Where the two match is another matter:
// POSIX prefers the longest match, and Python the first.
//
// It keeps to what mawk, gawk and BusyBox agree on, and is printable: awk/ere.awk
// turns \n, \t, octal escapes and \s into the bytes that they stand for. It
// reports false if there is no such expression.
func (p Portable) ERE() (string, bool) {
	var w ereWriter
	text := w.spell(p.root, true, true)
	return text, !w.refused && text != ""
}

type ereWriter struct{ refused bool }

func (w *ereWriter) require(condition bool) { w.refused = w.refused || !condition }

// spell writes a node. First and last say that nothing stands before or after
// it: the engines disagree about anchors anywhere else.
func (w *ereWriter) spell(n node, first, last bool) (text string) {
	switch n := n.(type) {
	case sequence:
		for i := 0; i < len(n) && !w.refused; i++ {
			text += w.spell(n[i], first && i == 0, last && i == len(n)-1)
			w.require(len(text) <= maxERELength)
		}
	case alternation:
		branches := make([]string, len(n))
		for i, branch := range n {
			branches[i] = w.spell(branch, first, last)
			w.require(branches[i] != "")
		}
		text = "(" + strings.Join(branches, "|") + ")"
	case *capture:
		text = w.spell(n.body, first, last)
	case repeat:
		text = w.repeat(n)
	case charSet:
		text = w.set(n)
	case anchor:
		w.require(n == textStart && first || (n == textEnd || n == lastLineEnd) && last)
		text = [...]string{textStart: "^", textEnd: "$", lastLineEnd: `\n?$`, lineEnd: ""}[n]
	default:
		w.refused = true
	}
	return text
}

// repeat writes counts out, since mawk has none.
func (w *ereWriter) repeat(r repeat) string {
	once := w.spell(r.body, false, false)
	copies := choose(r.most == unbounded, r.least, r.most)
	least, _ := r.body.width()
	w.require(least > 0 && copies*len(once) <= maxERELength)
	if w.refused {
		return ""
	}
	set, isSet := r.body.(charSet)
	if excluded, ok := set.excluded(); isSet && ok && r.most == unbounded {
		// A run of bytes that stops inside a character can be followed by nothing.
		return strings.Repeat(once, r.least) + "[^" + w.members(excluded) + "]*"
	}
	// mawk misses matches where one loop is inside another.
	w.require(r.most != unbounded || !strings.ContainsAny(once, "*+"))
	if char, ok := set.only(); !isSet || ok && char > unicode.MaxASCII || strings.HasSuffix(once, "]*") {
		once = "(" + once + ")"
	}
	switch {
	case r.most != unbounded:
		return strings.Repeat(once, r.least) + strings.Repeat(once+"?", r.most-r.least)
	case r.least == 0:
		return once + "*"
	}
	return strings.Repeat(once, r.least) + "+"
}

// excluded returns what the set lacks, if that is some of ASCII and no more.
func (s charSet) excluded() (ranges, bool) {
	lacks := choose(s.negated, s.ranges, s.ranges.complement())
	return lacks, s.categories == 0 && len(lacks) > 0 && lacks[len(lacks)-1].high <= unicode.MaxASCII
}

func (w *ereWriter) set(set charSet) string {
	if excluded, ok := set.excluded(); ok {
		return "[^" + w.members(excluded, continuation) + "][" + continuation + "]*"
	}
	w.require(set.categories == 0 && !set.negated)
	var choices []string
	rest := set.ranges
	if slices.Equal(merged(slices.Concat(rest, anySpace)), rest) {
		choices, rest = append(choices, `\s`), merged(slices.Concat(rest.complement(), anySpace)).complement()
	}
	var ascii ranges
	for _, r := range rest {
		if r.low <= unicode.MaxASCII {
			ascii = append(ascii, charRange{r.low, min(r.high, unicode.MaxASCII)})
		}
		for char := max(r.low, unicode.MaxASCII+1); char <= r.high && !w.refused; char++ {
			w.require(len(choices) < maxListed && utf8.ValidRune(char) && unicode.IsPrint(char))
			choices = append(choices, string(char))
		}
	}
	if char, ok := (charSet{ranges: ascii}).only(); ok {
		choices = append(choices, w.literal(char))
	} else if len(ascii) > 0 {
		choices = append(choices, "["+w.members(ascii)+"]")
	}
	if _, single := set.only(); single || len(choices) == 1 && choices[0][0] <= unicode.MaxASCII {
		return strings.Join(choices, "")
	}
	return "(" + strings.Join(choices, "|") + ")"
}

func (w *ereWriter) literal(char rune) string {
	switch {
	case char == '\\':
		return `[\\]`
	case char == '{' || char == '}':
		return "[" + string(char) + "]"
	case strings.ContainsRune("^$.[]|()*+?", char):
		return `\` + string(char)
	}
	return w.printable(char)
}

// members writes the inside of a bracket expression.
func (w *ereWriter) members(members ranges, more ...string) string {
	text, dash := "", ""
	for _, r := range members {
		if r.low == '-' {
			dash, r.low = "-", r.low+1
		} else if r.high == '-' {
			dash, r.high = "-", r.high-1
		}
		if r.low > r.high {
			continue
		}
		w.require(!strings.ContainsAny(string([]rune{r.low, r.high}), `[\]^`))
		text += w.printable(r.low)
		if r.low < r.high {
			text += "-" + w.printable(r.high)
		}
	}
	return text + strings.Join(more, "") + dash
}

func (w *ereWriter) printable(char rune) string {
	w.require(char != 0)
	switch {
	case char == '\n':
		return `\n`
	case char == '\t':
		return `\t`
	case !unicode.IsPrint(char):
		return fmt.Sprintf(`\%03o`, char)
	}
	return string(char)
}
