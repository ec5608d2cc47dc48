package module

import (
	"cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is how a module fills in its result.

// Var returns a new variable for the module's own use.
func (c *Call) Var(name string, of ir.Type) *ir.Var {
	return &ir.Var{Name: cmp.Or(c.Register, c.Module.Name) + "." + name, Of: of}
}

// Output returns a new variable that is also the field name of the result.
func (c *Call) Output(name string, of ir.Type) *ir.Var {
	output := c.Var(name, of)
	c.Return(name, c.Unknown(output))
	return output
}

// Unknown returns an expression as a value that comes from this call.
func (c *Call) Unknown(e ir.Expr) value.Value {
	if text, known := e.(ir.Text); known {
		return value.String(text)
	}
	return value.FromExpr(e, c.Source())
}

// Source is where this call's run-time values come from.
func (c *Call) Source() value.Source {
	return value.Source{What: "the result of this " + c.Module.Name + " task", Pos: c.Pos}
}

// Return sets a field of the result.
func (c *Call) Return(name string, v value.Value) {
	if !c.Unread {
		c.fields.With(name, v)
	}
}

// Unsupported makes reading these fields of the result a compile error.
func (c *Call) Unsupported(names ...string) {
	if c.Unread {
		return
	}
	for _, name := range names {
		c.Return(name, c.unsupported(name))
	}
}

// lack is Unsupported for the fields of a dict in the result.
func (c *Call) lack(fields *value.Dict, names ...string) {
	for _, name := range names {
		fields.With(name, c.unsupported(name))
	}
}

func (c *Call) unsupported(name string) value.Value { return c.Module.UnsupportedField(name, c.Pos) }

// UnsupportedField is the value of a field that Ansible gives, or may give, and rolec does not.
func (m *Module) UnsupportedField(name string, task diag.Pos) value.Value {
	return value.UnsupportedItem(task, func() *value.Error {
		err := value.Refuse("rolec does not provide the field %q in the result of %s", name, m.Name).
			WithNote(task, "the result comes from this task").
			WithHint("get the value with a command, and register its output")
		err.LackedBy = task
		return err
	})
}

// remarks are the fields in which Ansible adds to any result what it has warned of on the way.
var remarks = []string{"warnings", "deprecations"}

// SetRemarksAside lets a result be used as a whole, without the fields for Ansible's warnings.
func (m *Module) SetRemarksAside(result *value.Dict, task diag.Pos) {
	aside := value.NewDict()
	for _, name := range remarks {
		aside.With(name, m.UnsupportedField(name, task))
	}
	result.SetAside(aside)
}

// inOrder returns a copy of a result that begins with those of the named fields that it has.
func (c *Call) inOrder(result *value.Dict, names []string) *value.Dict {
	ordered := value.NewDict()
	for _, name := range names {
		if field, has := result.Get(value.String(name)); has {
			ordered.With(name, field)
		}
	}
	c.Module.SetRemarksAside(ordered.Update(result), c.Pos)
	return ordered
}

// skipWith sets the fields that the result has if the call is skipped.
func (c *Call) skipWith(fields *value.Dict) { c.skipped = fields }

// fieldIf is a field that a result has only if a condition holds.
func (c *Call) fieldIf(cond ir.Expr, name string, v ir.Expr) value.Value {
	return value.Choose(cond, c.Unknown(v), value.Absent(name), c.Source())
}

// onlyIf makes the result lack these of its fields unless a condition holds.
func (c *Call) onlyIf(cond ir.Expr, names ...string) {
	for _, name := range names {
		if v, ok := c.fields.Get(value.String(name)); ok && c.fields.Unsupported(value.String(name)) == nil {
			c.Return(name, value.Choose(cond, v, value.Absent(name), c.Source()))
		}
	}
}

// unlessForeseen makes the result lack these of its fields if a condition holds in check mode.
func (c *Call) unlessForeseen(cond ir.Expr, names ...string) {
	c.onlyIf(ir.Not(ir.And(c.Checking, cond)), names...)
}

// failedWith is whether the call has failed with a message that starts so.
func (c *Call) failedWith(start ir.Text) ir.Expr { return ir.OpHasPrefix.Of(c.Message, start) }

// streamFields are what a result has of a program's output.
var streamFields = []string{"stdout", "stderr", "stdout_lines", "stderr_lines"}

// fieldIfSet is a field that a result lacks when its text is empty.
func (c *Call) fieldIfSet(name string, text ir.Expr) value.Value {
	return c.fieldIf(ir.Not(equals(text, "")), name, text)
}

// settled returns an argument as it is during the call, for later steps to read.
func (c *Call) settled(name string, text ir.Expr) ir.Expr {
	if _, known := ir.Known(text); known {
		return text
	}
	kept := c.Var(name, ir.String)
	c.Emit(&ir.Set{Var: kept, Value: text})
	return kept
}

// echoed returns an argument that is also a field of the result.
func (c *Call) echoed(name, fallback string) ir.Expr {
	text := c.settled(name, c.textOr(name, fallback))
	c.Return(name, c.Unknown(text))
	return text
}

// labelled is a field of the result that the node finds on a line "NAME=VALUE",
// with any separator, and that is undefined where there is no such line.
func (c *Call) labelled(lines ir.Expr, name, separator string) value.Value {
	text, label := ir.Concat(ir.Text("\n"), lines), ir.Text("\n"+name+separator)
	return c.fieldIf(ir.OpContains.Of(text, label), name, piece(piece(text, string(label), 1), "\n", 0))
}
