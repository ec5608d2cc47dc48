package filter_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
)

// yamlMaker makes random values, and random YAML of the kind that the node must read.
type yamlMaker struct{ *rand.Rand }

var (
	plainWords = []string{
		"a", "name", "two  words", "é☃", "a-b", "-a", "a#b", "a:b", "it's", `a"b\`, "https://h:6443/p?q=1", "10.0.0.1/24", "a\tb", "y", "n", "--", ".", "1.2.3", "12e3",
		"~", "null", "Null", "yes", "No", "ON", "off", "True", "tRue", "0", "-0", "+12", "1_000", "0644", "089", "0o7", "0x1F", "-0b101", "0_", "22:22", "1:60",
		"190:20:30", "9007199254740993", "0x7fffffffffffffff", "1.", ".5", "-.5", "-0.0", "010.50", "1_0.2_5", "1.0e+3", "1.5E-7", "1.0e3", "1.0e+999", "1:02.5", ".inf", "-.Inf",
	}
	fragments = []string{
		"a", "word ", " ", "  ", "1", ".", "-", "- ", ": ", ":", "#", " #", "\n", "\n", "'", `"`, `\`, "é", "☃", "yes", ",", "[", "}", "?", "a longer run of text ", "---", "%",
	}
	rareFragments = []string{"\t", "\x01", "\x00", "\r", "\x7f", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\uffff", "😀", "\x1b", "<<", "=", "2001-12-14", strings.Repeat("k", 126)}
	damage        = []string{
		" ", " ", "  ", "\n", "\n", "\n ", "\t", ":", ": ", "-", "- ", "#", " #", ",", "[", "]", "{", "}", "'", `"`, `\`, "|", ">", "?", "? ", "&", "*", "!", "%", "@", "\n---", "\n...", "0", "_", "+", "\r",
	}
)

func (g yamlMaker) pick(from ...string) string { return from[g.IntN(len(from))] }

// some joins up to so many texts.
func (g yamlMaker) some(most int, separator string, one func() string) string {
	texts := make([]string, 1+g.IntN(most))
	for i := range texts {
		texts[i] = one()
	}
	return strings.Join(texts, separator)
}

func (g yamlMaker) text() string {
	if g.IntN(4) == 0 {
		return g.pick(g.pick(plainWords...), g.pick(rareFragments...), "")
	}
	return g.some(1+g.IntN(16), "", func() string {
		if g.IntN(30) == 0 {
			return g.pick(rareFragments...)
		}
		return g.pick(fragments...)
	})
}

func (g yamlMaker) scalarValue() value.Value {
	others := []value.Value{value.None{}, value.Bool(true), value.Int(-7), value.Int(1 << 60), value.Float(2.5), value.Float(1e20), value.Float(1e-7)}
	if g.IntN(4) == 0 {
		return others[g.IntN(len(others))]
	}
	return value.String(g.text())
}

func (g yamlMaker) value(depth int) value.Value {
	switch kind := g.IntN(4); {
	case g.IntN(40) == 0:
		return value.Float([]float64{math.Inf(1), math.Inf(-1), math.NaN()}[g.IntN(3)])
	case kind == 0 || depth == 0:
		return g.scalarValue()
	case kind == 1:
		list := value.NewList()
		for range g.IntN(5) {
			list.Append(g.value(depth - 1))
		}
		return list
	}
	dict := value.NewDict()
	for range g.IntN(4) {
		dict.Set(g.scalarValue(), g.value(depth-1))
	}
	return dict
}

// stream makes a few documents.
func (g yamlMaker) stream() string {
	text := g.document()
	for range g.IntN(3) {
		text += g.pick("", "...\n") + "---" + g.pick(g.lineEnd(), g.afterKey(-1, 2))
	}
	if g.IntN(3) == 0 {
		text = strings.TrimSuffix(text, "\n")
	}
	if g.IntN(8) == 0 {
		text = g.pick("", "\ufeff") + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (g yamlMaker) document() string {
	if g.IntN(4) == 0 {
		text := must(encode.YAML(g.value(2), encode.YAMLOptions{Layout: encode.Layout(g.IntN(3)), Indent: g.IntN(6), Width: g.IntN(60)}))
		if !strings.Contains(text, "? ") && !strings.ContainsAny(text, "\u2028\u2029") {
			return text
		}
	}
	margin := g.IntN(4) / 3
	return g.pick("", "", "# head\n", "---\n") + spaces(margin) + g.block(margin, 1+g.IntN(3))
}

func spaces(count int) string { return strings.Repeat(" ", count) }

func (g yamlMaker) lineEnd() string {
	return g.pick("\n", "\n", "\n", "\n", "  \n", " # a: 'b, [\n", "\n\n", "\n# c\n")
}

// block makes a list or a dict, less the indent of its first line.
func (g yamlMaker) block(margin, depth int) string {
	if g.IntN(3) == 0 {
		return g.list(margin, depth)
	}
	return g.some(3, spaces(margin), func() string { return g.key() + g.pick(":", ":", " :") + g.afterKey(margin, depth-1) })
}

func (g yamlMaker) list(margin, depth int) string {
	return g.some(3, spaces(margin), func() string {
		gap := 1 + g.IntN(3)
		if depth > 0 && g.IntN(2) == 0 {
			return "-" + spaces(gap) + g.block(margin+1+gap, depth-1)
		}
		return "-" + g.pick(g.lineEnd(), spaces(gap)+g.inline(margin), spaces(gap)+g.inline(margin))
	})
}

func (g yamlMaker) key() string {
	return g.pick("k"+strconv.Itoa(g.IntN(20)), g.pick(plainWords...), g.quoted(" "))
}

func (g yamlMaker) afterKey(margin, depth int) string {
	inner := margin + 1 + g.IntN(4)
	switch kind := g.IntN(8); {
	case kind < 3 && depth > 0:
		return g.lineEnd() + spaces(inner) + g.block(inner, depth)
	case kind == 3 && margin >= 0:
		return g.lineEnd() + spaces(margin) + g.list(margin, depth)
	case kind == 4:
		return g.lineEnd() + g.pick("", spaces(inner)+g.inline(margin))
	}
	return g.pick(" ", " ", "  ", "\t") + g.inline(margin)
}

// inline makes a scalar or brackets, and the end of the line.
func (g yamlMaker) inline(margin int) string {
	fold := g.pick(" ", " ", "\n", " \n\n") + spaces(margin+2)
	switch g.IntN(6) {
	case 0:
		return g.blockScalar(max(margin, 0))
	case 1:
		return g.brackets(fold, 2) + g.lineEnd()
	case 2:
		return g.quoted(fold) + g.lineEnd()
	case 3:
		return "a" + fold + g.some(3, fold, func() string { return g.pick("b", "- c", "[d],", "'e", "&f", "1") }) + g.lineEnd()
	}
	return g.pick(plainWords...) + g.lineEnd()
}

func (g yamlMaker) quoted(fold string) string {
	if g.IntN(2) == 0 {
		return "'" + g.some(4, "", func() string { return g.pick("a", "", "''", `"`, `\`, ", ", ": ", " #", "1", "é", "\t", fold) }) + "'"
	}
	return `"` + g.some(5, "", func() string {
		return g.pick("a", "", "'", `\"`, `\\`, ",", ": ", " #", "no", fold, `\`+fold, g.pick(`\n`, `\t`, `\/`, `\0`, `\e`, `\N`, `\_`, `\L`, `\P`, `\xe9`, `\u2603`, `\U0001F600`, `\a\b\v\f\r`))
	}) + `"`
}

func (g yamlMaker) brackets(fold string, depth int) string {
	item := func() string {
		if depth > 0 && g.IntN(3) == 0 {
			return g.brackets(fold, depth-1)
		}
		return g.pick(g.pick(plainWords...), g.quoted(fold), "a"+fold+"b")
	}
	pair := func() string { return g.key() + ": " + item() }
	comma, pad := g.pick(",", ", ", " ,"+fold, ", # c, ]\n  "), g.pick("", " ", fold)
	switch g.IntN(7) {
	case 0:
		return g.pick("[]", "{}", "[ ]", "{a, b: , c: }", "["+pair()+"]")
	case 1, 2, 3:
		return "[" + pad + g.some(4, comma, item) + g.pick("", "", ",") + pad + "]"
	}
	return "{" + pad + g.some(3, comma, pair) + pad + "}"
}

func (g yamlMaker) blockScalar(margin int) string {
	indent, chomp := 1+g.IntN(3), g.pick("", "-", "+")
	line := func() string {
		return g.pick("", spaces(margin+indent)+g.pick("text", "more: text ", "# no comment", " deeper", "\ttab", "", "  ", "- 'é", "---")) + "\n"
	}
	if g.IntN(3) == 0 {
		return g.pick("|", ">") + g.pick(chomp+strconv.Itoa(indent), strconv.Itoa(indent)+chomp) + "\n" + g.some(5, "", line)
	}
	return g.pick("|", ">") + chomp + g.pick("\n", "\n\n", " # c\n") + spaces(margin+indent) + "first\n" + g.some(5, "", line)
}

func (g yamlMaker) damaged(text string) string {
	letters := []rune(text)
	for range 1 + g.IntN(2) {
		from := g.IntN(len(letters) + 1)
		to := min(from+g.IntN(3), len(letters))
		letters = []rune(string(letters[:from]) + g.pick("", g.pick(damage...), g.pick(damage...)) + string(letters[to:]))
	}
	return string(letters)
}
