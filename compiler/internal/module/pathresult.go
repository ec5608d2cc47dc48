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

// backupPath returns the variable behind the field backup_file, or nil.
func (c *Call) backupPath(wanted bool) *ir.Var {
	if !wanted {
		return nil
	}
	path := c.Var("backup_file", ir.String)
	c.Return("backup_file", c.fieldIfSet("backup_file", path))
	return path
}

// describedFields are those that describePath gives.
var describedFields = []string{"uid", "gid", "owner", "group", "mode", "size", "state"}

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

// stateUnlessDescribed gives the result this state where describePath has given it none.
func (c *Call) stateUnlessDescribed(fallback string) {
	state := value.Value(value.String(fallback))
	if described, ok := c.fields.Get(value.String("state")); ok {
		exists, _ := value.Defined(described)
		state = value.Choose(exists, described, state, c.Source())
	}
	c.Return("state", state)
}

// modeField spells a mode as the modules that write do, always with a leading 0.
func modeField(digits ir.Expr) ir.Expr {
	return ir.Select(ir.OpHasPrefix.Of(digits, ir.Text("0")), digits, ir.Concat(ir.Text("0"), digits))
}

// returnDigest gives the result a digest of a file.
func (c *Call) returnDigest(name, algorithm string, path ir.Expr) {
	if c.Register != "" {
		c.Return(name, c.fieldIfSet(name, inspection{call: c, path: path, follow: true}.digest(name, algorithm, ir.String)))
	}
}
