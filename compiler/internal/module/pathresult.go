package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is what the results of the modules that handle paths share.

// inspection looks at one path. Each look is a step that is dropped if nothing
// reads its answer.
type inspection struct {
	call   *Call
	path   ir.Expr
	follow bool
}

func (i inspection) probe(name string, property ir.Property, of ir.Type) *ir.Var {
	into := i.call.Var(name, of)
	i.call.Emit(&ir.Probe{Property: property, Of: i.path, Into: into, Follow: i.follow})
	return into
}

func (i inspection) digest(name, algorithm string, of ir.Type) *ir.Var {
	into := i.call.Var(name, of)
	i.call.Emit(&ir.Probe{Property: ir.PathDigest, Of: i.path, Into: into, Follow: i.follow, Algorithm: algorithm})
	return into
}

func equals(e ir.Expr, text string) ir.Expr { return ir.OpEqual.Of(e, ir.Text(text)) }

// fieldIf is a field that a result has only if a condition holds.
func (c *Call) fieldIf(cond ir.Expr, name string, v ir.Expr) value.Value {
	return value.Choose(cond, c.Unknown(v), value.Missing("the result has no attribute %q", name), c.Source())
}

// returnIfSet returns a text that the result lacks when it is empty.
func (c *Call) returnIfSet(name string, text ir.Expr) {
	c.Return(name, c.fieldIf(ir.Not(equals(text, "")), name, text))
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

// backupPath returns the variable behind the field backup_file, or nil.
func (c *Call) backupPath(wanted bool) *ir.Var {
	if !wanted {
		return nil
	}
	path := c.Var("backup_file", ir.String)
	c.returnIfSet("backup_file", path)
	return path
}

// describePath gives the result the fields that Ansible adds for any path that exists.
func (c *Call) describePath(path ir.Expr) {
	if c.Register == "" {
		return
	}
	look := inspection{call: c, path: path}
	kind := look.probe("type", ir.PathType, ir.String)
	exists := ir.Not(equals(kind, ""))
	field := func(name string, v ir.Expr) { c.Return(name, c.fieldIf(exists, name, v)) }
	for _, account := range []struct {
		id, name                 string
		idProperty, nameProperty ir.Property
	}{{"uid", "owner", ir.PathUID, ir.PathOwner}, {"gid", "group", ir.PathGID, ir.PathGroup}} {
		id, name := look.probe(account.id, account.idProperty, ir.Int), look.probe(account.name, account.nameProperty, ir.String)
		field(account.id, id)
		field(account.name, ir.Select(equals(name, ""), ir.OpIntText.Of(id), name))
	}
	field("mode", modeField(look.probe("mode", ir.PathMode, ir.String)))
	field("size", look.probe("size", ir.PathSize, ir.Int))
	isShared := ir.And(equals(kind, "file"), ir.OpIntLess.Of(ir.Number(1), look.probe("links", ir.PathLinks, ir.Int)))
	field("state", ir.Select(isShared, ir.Text("hard"), kind))
}

// modeField spells a mode as the modules that write do, always with a leading 0.
func modeField(digits ir.Expr) ir.Expr {
	return ir.Select(ir.OpHasPrefix.Of(digits, ir.Text("0")), digits, ir.Concat(ir.Text("0"), digits))
}

// returnDigest gives the result a digest of a file.
func (c *Call) returnDigest(name, algorithm string, path ir.Expr) {
	if c.Register != "" {
		c.returnIfSet(name, inspection{call: c, path: path, follow: true}.digest(name, algorithm, ir.String))
	}
}
