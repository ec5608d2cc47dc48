package origin

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
)

// Text is the origin of YAML that was rendered from a template.
type Text struct {
	Template templar.Text

	split    sync.Once
	lines    []string
	patterns []pattern
}

// context is how many lines on each side may tell two like lines apart.
const context = 20

// Locate finds the line of the template that could have given the rendered one.
// Of several, it takes the one whose neighbours fit best, and of equals none.
func (t *Text) Locate(rendered diag.Pos) (diag.Pos, bool) {
	t.split.Do(func() { t.lines, t.patterns = strings.Split(rendered.Source.Text, "\n"), patternsOf(t.Template.Source) })
	lines, patterns, at := t.lines, t.patterns, rendered.Line-1
	if at >= len(lines) {
		return diag.Pos{}, false
	}
	if t.Template.Source == rendered.Source.Text {
		return t.at(len(strings.Join(lines[:at], "\n"))+min(at, 1), lines[at], rendered.Column)
	}
	var best *pattern
	var bestRun int
	tied := false
	for i, p := range patterns {
		if p.fixed == 0 || !p.matches(lines[at]) {
			continue
		}
		run := fitting(patterns, i, lines, at, -1) + fitting(patterns, i, lines, at, +1)
		order := 1
		if best != nil {
			order = cmp.Or(cmp.Compare(run, bestRun), cmp.Compare(p.fixed, best.fixed))
		}
		if order >= 0 {
			best, bestRun, tied = &patterns[i], run, order == 0
		}
	}
	if best == nil || tied {
		return diag.Pos{}, false
	}
	return t.at(best.offset, lines[at], rendered.Column)
}

// at returns a column of the template's line at offset, or where before that it
// first differs from the rendered line. It never points into the indentation.
func (t *Text) at(offset int, line string, column int) (diag.Pos, bool) {
	written, _, _ := strings.Cut(t.Template.Source[offset:], "\n")
	same := 0
	for i, r := range line {
		column--
		if !strings.HasPrefix(written[i:], string(r)) || column <= 0 && r != ' ' {
			break
		}
		same = i + len(string(r))
	}
	return t.Template.PosAt(offset + same), written == line
}

// fitting counts the lines that go on matching in one direction.
func fitting(patterns []pattern, i int, lines []string, at, step int) int {
	for count := range context {
		i, at = i+step, at+step
		if i < 0 || i >= len(patterns) || at < 0 || at >= len(lines) || !patterns[i].matches(lines[at]) {
			return count
		}
	}
	return context
}

// pattern is a line of a template.
type pattern struct {
	offset int
	// parts are its fixed texts, with an expression between each two.
	parts []string
	// fixed counts their characters that are not blank.
	fixed int
}

var tags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\n|$`) })

// patternsOf leaves out the lines that hold only statements and comments.
func patternsOf(template string) (patterns []pattern) {
	var line pattern
	from, hasStatement, hasExpression := 0, false, false
	for _, span := range tags().FindAllStringIndex(template, -1) {
		part, tag := template[from:span[0]], template[span[0]:span[1]]
		line.parts, from = append(line.parts, part), span[1]
		line.fixed += len(part) - strings.Count(part, " ")
		switch {
		case strings.HasPrefix(tag, "{{"):
			hasExpression = true
		case strings.HasPrefix(tag, "{"):
			hasStatement = true
		}
		if tag == "\n" || from == len(template) {
			if tag != "\n" && tag != "" {
				line.parts = append(line.parts, "")
			}
			if line.fixed > 0 || hasExpression || !hasStatement {
				patterns = append(patterns, line)
			}
			line, hasStatement, hasExpression = pattern{offset: from}, false, false
		}
	}
	return patterns
}

func (p pattern) matches(line string) bool {
	last := len(p.parts) - 1
	rest, ok := strings.CutPrefix(line, p.parts[0])
	if last == 0 {
		return ok && rest == ""
	}
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, p.parts[i])
	}
	return ok && strings.HasSuffix(rest, p.parts[last])
}
