package module

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

func init() {
	register(&Module{
		Name: "blockinfile",
		Options: options(editOptions,
			"state block|content marker marker_begin marker_end insertafter insertbefore create append_newline prepend_newline"),
		Refused:   refusedAttributes(nil),
		OnFailure: []string{"rc"},
		Traits:    Traits{Prints: PrintsNoContent, Content: []string{"block"}},
		Lower:     lowerBlockinfile,
	})
}

func lowerBlockinfile(c *Call) {
	block := &ir.Block{Begin: marker(c, "marker_begin", "BEGIN"), End: marker(c, "marker_end", "END"), Text: ir.Text(""), Place: c.place()}
	edit := c.textEdit(block)
	absent := c.absent()
	if !absent {
		block.Text = c.textOr("block", "")
		block.BlankBefore, block.BlankAfter = c.Bool("prepend_newline", false), c.Bool("append_newline", false)
	}
	if create := c.Bool("create", false); create && absent {
		edit.Missing = ir.MissingIgnored
	} else if create {
		edit.Missing = ir.MissingCreated
	}
	edit.BackupPath = c.backupPath(edit.Backup)
	c.returnDiff(edit)
	c.emitEdit(edit, noRC)
}

// marker returns the marker with an argument in place of {mark}.
func marker(c *Call, name, fallback string) ir.Expr {
	const placeholder = "{mark}"
	// As in Ansible, backslashes in the word are those of a replacement.
	re, _ := regex.Compile(placeholder, 0)
	word, err := re.Sub(placeholder, c.String(name, fallback), 0)
	if err != nil {
		c.Report(name, value.Raise("%s is not valid: %v", name, err).WithHint(`write a backslash as \\`))
	}
	line := c.textOr("marker", "# {mark} ANSIBLE MANAGED BLOCK")
	if known, ok := ir.Known(line); ok {
		return ir.Text(strings.ReplaceAll(known, placeholder, word))
	}
	return ir.OpReplace.Of(line, ir.Text(placeholder), ir.Text(word))
}
