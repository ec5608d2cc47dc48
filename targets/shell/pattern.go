package shell

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

// prepare parses a pattern, and returns the values of its holes.
func (e *emitter) prepare(pattern *ir.Pattern) (regex.Portable, []ir.Expr) {
	var flags regex.Flags
	for flag, on := range map[regex.Flags]bool{regex.IgnoreCase: pattern.IgnoreCase, regex.Multiline: pattern.Multiline, regex.DotAll: pattern.DotAll} {
		if on {
			flags |= flag
		}
	}
	parts, holes, ok := pattern.Split()
	portable, err := regex.Prepare(parts, flags)
	if !ok {
		e.refuse("a regular expression must be known at compile time", "pass its run-time parts through regex_escape")
	} else if err != nil {
		e.refuse("the regular expression is not valid: "+err.Error(), "put a backslash before a character that is meant literally")
		portable, _ = regex.Prepare(nil, 0)
	}
	e.need("awk")
	return portable, holes
}

// matcherProgram returns a pattern, which may be nil, as the String that the matcher runs.
func (e *emitter) matcherProgram(pattern *ir.Pattern) ir.Expr {
	if pattern == nil {
		return nil
	}
	portable, holes := e.prepare(pattern)
	program := portable.Program()
	e.enable("regex.matcher")
	if program.Words {
		e.enable("regex.words")
	}
	if program.Digits {
		e.enable("regex.digits")
	}
	text := ir.Expr(ir.Text(program.Parts[0]))
	for i, part := range program.Parts[1:] {
		text = ir.Concat(text, holes[i], ir.Text(part))
		if holes[i].(*ir.Apply).Op == ir.OpPlainPattern {
			e.enable("regex.dots")
		}
	}
	return text
}

// lineTest returns a pattern, which may be nil, as the String that awk's
// "matches" takes: an ERE between slashes if there is one, and otherwise a program.
func (e *emitter) lineTest(pattern *ir.Pattern) ir.Expr {
	if pattern == nil {
		return nil
	}
	portable, _ := e.prepare(pattern)
	if ere, ok := portable.ERE(); ok {
		e.enable("regex.ere")
		return ir.Text("/" + ere + "/")
	}
	return e.matcherProgram(pattern)
}
