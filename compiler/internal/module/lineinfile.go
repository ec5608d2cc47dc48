package module

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:      "lineinfile",
		Options:   options(editOptions, "state regexp|regex search_string line|value insertafter insertbefore backrefs create firstmatch"),
		Refused:   refusedAttributes(nil),
		OnFailure: []string{"rc"},
		Traits:    Traits{Prints: PrintsNoContent, Content: []string{"line"}},
		Lower:     lowerLineinfile,
	})
}

func lowerLineinfile(c *Call) {
	c.Exclusive("regexp", "search_string")
	c.Exclusive("backrefs", "search_string")
	line := &ir.Line{Text: c.Text("line"), Match: c.pattern("regexp"), Contains: c.Text("search_string"), Absent: c.absent()}
	for _, name := range []string{"regexp", "search_string"} {
		if c.Text(name) == ir.Text("") && c.Value(name) != nil {
			c.Warn(diag.Warnf("empty-pattern", c.PosOf(name), "%s is empty, and so matches every line", name).WithHint(`if that is meant, write regexp: "^"`))
		}
	}
	edit := c.textEdit(line)
	edit.BackupPath = c.Output("backup", ir.String)
	create := c.Bool("create", false)
	if line.Absent {
		c.Exclusive("insertafter", "insertbefore")
		if !c.Has("regexp") && !c.Has("search_string") && !c.Has("line") {
			c.Reject("state", "lineinfile has no way to tell which lines to remove", `add "line:", "regexp:" or "search_string:" to the task`)
		}
		edit.Missing, edit.Count = ir.MissingIgnored, c.Output("found", ir.Int)
	} else {
		readPresentLine(c, line)
		if create {
			edit.Missing = ir.MissingCreated
		}
	}
	c.returnDiff(edit)
	c.emitEdit(edit, noRC)
}

func readPresentLine(c *Call, line *ir.Line) {
	c.Require("line")
	line.First, line.Expand = c.Bool("firstmatch", false), c.Bool("backrefs", false)
	line.Place = c.place()
	if c.shapedText("insertafter") == ir.Text("BOF") {
		line.Place = ir.Place{Top: true}
	}
	if line.Expand && c.Require("regexp") {
		c.checkReplacement("line", line.Match)
	}
}
