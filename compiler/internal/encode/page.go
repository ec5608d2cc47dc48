package encode

import (
	"strings"
	"unicode/utf8"
)

// page is YAML text, with what is needed to place the next token.
type page struct {
	out    strings.Builder
	column int
	// afterSpace is set when a token needs no space before it.
	afterSpace bool
	// inMargin is set while the line holds only spaces and bullets.
	inMargin bool
}

// write adds text that has no line break.
func (p *page) write(text string) {
	p.out.WriteString(text)
	p.column += utf8.RuneCountInString(text)
	p.afterSpace, p.inMargin = false, false
}

// token writes text apart from what precedes it.
func (p *page) token(text string) {
	if !p.afterSpace {
		p.write(" ")
	}
	p.write(text)
}

// bullet writes a token after which a block may start on the same line.
func (p *page) bullet(text string) {
	inMargin := p.inMargin
	p.token(text)
	p.inMargin = inMargin
}

func (p *page) lineBreak(r rune) {
	p.write(string(r))
	p.column, p.afterSpace, p.inMargin = 0, true, true
}

// startLine moves to the margin, on a new line unless this one is still free.
func (p *page) startLine(margin int) {
	if !p.inMargin || p.column > margin || p.column == margin && !p.afterSpace {
		p.lineBreak('\n')
	}
	p.write(strings.Repeat(" ", margin-p.column))
	p.afterSpace, p.inMargin = true, true
}
