package module

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "replace",
		Options:     options(editOptions, "regexp replace after before"),
		Refused:     refusedAttributes(nil),
		Unsupported: []string{"diff"},
		OnFailure:   []string{"rc"},
		Traits:      Traits{Prints: PrintsNoContent, Content: []string{"replace"}},
		Lower:       lowerReplace,
	})
}

func lowerReplace(c *Call) {
	c.Require("regexp")
	pattern := c.pattern("regexp")
	c.checkReplacement("replace", pattern)
	replacement := &ir.Replacement{With: c.textOr("replace", ""), Within: section(c)}
	if pattern != nil {
		replacement.Pattern = ir.Pattern{Source: pattern.Source, Multiline: true}
	}
	edit := c.textEdit(replacement)
	edit.BackupPath = c.backupPath(edit.Backup)
	c.emitEdit(edit, value.Int(0))
}

// section returns the pattern that finds the text between after and before, or
// nil. Ansible joins the two as text, so a bar in either splits the whole.
func section(c *Call) *ir.Pattern {
	bound := func(name string) (ir.Expr, bool) {
		text := cmp.Or[ir.Expr](c.shapedText(name), ir.Text(""))
		return text, text != ir.Text("")
	}
	after, hasAfter := bound("after")
	before, hasBefore := bound("before")
	between, blamed := ".*", "after"
	switch {
	case !hasAfter && !hasBefore:
		return nil
	case hasAfter && hasBefore:
		between = ".*?"
		if c.pattern("after") == nil {
			return nil
		}
		blamed = "before"
	case hasBefore:
		blamed = "before"
	}
	within := &ir.Pattern{Source: ir.Concat(after, ir.Text("(?P<"+ir.Section+">"+between+")"), before), DotAll: true}
	c.prepare(blamed, within)
	return within
}
