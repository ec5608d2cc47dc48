package module

import (
	"fmt"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/regex"
)

// This file is what the modules that edit text share.

// editOptions are the options of lineinfile, blockinfile and replace alike.
const editOptions = "path|dest|destfile|name encoding " + attributeOptions + " " + safeguardOptions

// textEdit reads editOptions.
func (c *Call) textEdit(change ir.Change) *ir.Edit {
	c.Require("path")
	encoding := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(c.String("encoding", "utf8")))
	if encoding != "utf8" {
		c.Decline("encoding", "rolec edits only files in UTF-8", "write the whole file with copy, or edit it in a command")
	}
	return &ir.Edit{
		Path: c.Path("path"), Change: change, Attributes: c.Attributes(), Safeguards: c.Safeguards(),
		Summary: c.Output("msg", ir.String),
	}
}

// emitEdit emits an edit, and gives the result the rc by which Ansible tells
// that the path is a directory or is missing. Otherwise rc is the fallback.
func (c *Call) emitEdit(edit *ir.Edit, fallback value.Value) {
	const isDirectory, isMissing = 256, 257
	if c.Register != "" && edit.Path != nil {
		kind := inspection{call: c, path: edit.Path, follow: true}.probe("type", ir.PathType, ir.String)
		if edit.Missing == ir.MissingFails {
			fallback = value.Choose(equals(kind, ""), value.Int(isMissing), fallback, c.Source())
		}
		if _, isLine := edit.Change.(*ir.Line); isLine && edit.Missing == ir.MissingIgnored {
			c.onlyIf(ir.Not(equals(kind, "")), "found", "backup")
		}
		c.Return("rc", value.Choose(equals(kind, "directory"), value.Int(isDirectory), fallback, c.Source()))
	}
	c.Emit(edit)
}

// returnDiff gives the result the field diff, which has the texts only under "diff: true".
func (c *Call) returnDiff(edit *ir.Edit) {
	if c.Unread || edit.Path == nil {
		return
	}
	edit.Path = c.settled("path", edit.Path)
	entry := func(what ir.Text, before, after value.Value) value.Value {
		header := c.Unknown(ir.Concat(edit.Path, what))
		return value.NewDict().With("before", before).With("after", after).With("before_header", header).With("after_header", header)
	}
	var before, after value.Value = value.String(""), value.String("")
	if c.Diff {
		edit.Before, edit.After = c.Var("before", ir.String), c.Var("after", ir.String)
		before, after = c.Unknown(edit.Before), c.Unknown(edit.After)
	}
	diff := value.NewList(entry(" (content)", before, after), entry(" (file attributes)", c.unsupported("diff[1].before"), c.unsupported("diff[1].after")))
	c.Return("diff", value.Choose(ir.And(ir.Truth(edit.Missing == ir.MissingIgnored), equals(edit.Summary, "file not present")),
		value.Absent("diff"), diff, c.Source()))
}

var noRC = value.Absent("rc")

// pattern returns an argument as a regular expression, or nil.
func (c *Call) pattern(name string) *ir.Pattern {
	source := c.shapedText(name)
	if source == nil {
		return nil
	}
	pattern := &ir.Pattern{Source: source}
	if _, ok := c.prepare(name, pattern); !ok {
		return nil
	}
	return pattern
}

// prepare reports what keeps the node from running a pattern that was made from an argument.
func (c *Call) prepare(name string, pattern *ir.Pattern) (regex.Portable, bool) {
	parts, _, ok := pattern.Split()
	if !ok {
		c.Report(name, value.NotKnown(c.Value(name), fmt.Sprintf("the regular expression in %q", name)).
			WithHint(`to match a run-time value literally, write it as "{{ value | regex_escape }}"`))
		return regex.Portable{}, false
	}
	portable, err := regex.Prepare(parts, 0)
	if err != nil {
		c.Report(name, invalidPattern(name, err))
	}
	return portable, err == nil
}

func invalidPattern(name string, err error) error {
	return value.Raise("%s is not a valid regular expression: %v", name, err).
		WithHint(`put a backslash before a character such as ( [ * + that is meant literally`)
}

// checkReplacement reports a fault in an argument that refers to the groups of
// a pattern. The node checks one that is not known.
func (c *Call) checkReplacement(name string, pattern *ir.Pattern) {
	replacement, known := ir.Known(c.Text(name))
	if !known || pattern == nil {
		return
	}
	portable, _ := c.prepare("regexp", pattern)
	if err := portable.CheckReplacement(replacement); err != nil {
		c.Report(name, value.Raise("%s is not a valid replacement: %v", name, err).
			WithHint(`write a backslash as \\, and a group before a digit as \g<1>`))
	}
}

// place reads insertafter and insertbefore.
func (c *Call) place() ir.Place {
	c.Exclusive("insertafter", "insertbefore")
	switch before := c.shapedText("insertbefore"); {
	case before == ir.Text("BOF"):
		return ir.Place{Top: true}
	case before != nil:
		return ir.Place{Near: c.pattern("insertbefore"), Before: true}
	case c.shapedText("insertafter") == ir.Text("EOF"):
		return ir.Place{}
	}
	return ir.Place{Near: c.pattern("insertafter")}
}

// linkRule reads follow, for a module that otherwise replaces a symbolic link.
func (c *Call) linkRule() ir.LinkRule {
	if c.Bool("follow", false) {
		return ir.LinkFollowed
	}
	return ir.LinkReplaced
}
