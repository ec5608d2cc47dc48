package encode

import (
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
)

// page is YAML text, with what is needed to place the next token.
type page struct {
	out    strings.Builder
	column int
	// afterSpace is set when a token needs no space before it.
	afterSpace bool
	// inMargin is set while the line holds only spaces and bullets.
	inMargin bool
	// holes are what the node fills in, in order.
	holes []hole
}

type hole struct {
	offset int
	text   ir.Expr
}

// runTimeToken writes a token that ends its line, so that its width does not matter.
func (p *page) runTimeToken(text ir.Expr) {
	p.token("")
	p.column++
	p.holes = append(p.holes, hole{p.out.Len(), text})
}

func (p *page) text() ir.Expr {
	var parts []ir.Expr
	known, from := p.out.String(), 0
	for _, h := range p.holes {
		parts, from = append(parts, ir.Text(known[from:h.offset]), h.text), h.offset
	}
	return ir.Concat(append(parts, ir.Text(known[from:]))...)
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
	p.out.WriteRune(r)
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
