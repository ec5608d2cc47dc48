package review

import (
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// The terminal's codes for the styles.
const (
	plain = ""
	bold  = "1"
	red   = "31"
	green = "32"
	cyan  = "36"
	faint = "2"
)

var markStyles = map[byte]string{'-': red, '+': green, '@': cyan, '\\': faint}

// page is text for a terminal. Only its own styles reach that: no line can hold a control character.
type page struct {
	strings.Builder
	coloured bool
}

func (p *page) line(style, text string) {
	text = visible(text)
	if p.coloured && style != plain {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	p.WriteString(text + "\n")
}

// visible is wording.Printable, but for tabs, which are harmless and common in files.
func visible(text string) string {
	return strings.Join(lists.Map(strings.Split(text, "\t"), wording.Printable), "\t")
}

// Text returns the report for a terminal.
func (r *Report) Text(coloured bool) string {
	p := page{coloured: coloured}
	p.line(bold, r.headline())
	for _, topic := range r.summary() {
		p.line(plain, "")
		p.line(bold, topic.heading)
		for _, phrase := range topic.phrases {
			p.line(plain, "  "+phrase.spell(wording.Printable))
		}
	}
	for _, chapter := range r.chapters() {
		p.line(plain, "")
		p.line(bold, "On "+chapter.hosts)
		for _, change := range chapter.changes {
			p.line(plain, "")
			p.line(bold, change.heading())
			for _, line := range change.body() {
				p.line(markStyles[line[0]], line)
			}
		}
	}
	return p.String()
}
