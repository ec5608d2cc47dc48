package boot

import (
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/targets/internal/node"
)

// Claims is what the snippets of a boot format take for themselves. Snippets
// describe the machine that the roles then run on, so nothing is preloaded over
// them, and what both would own is an error.
type Claims struct {
	// Opaque says that a snippet does something, after files are written, that
	// could see or hide any of them. It turns preload off.
	Opaque bool

	// leaves are files and links. defined are the accounts with settings of their own.
	leaves, defined map[string]diag.Pos
	folders         map[string]bool
	accounts, units map[string]bool
	problems        diag.List
}

// NewClaims returns Claims on nothing.
func NewClaims() *Claims {
	return &Claims{
		leaves: map[string]diag.Pos{}, defined: map[string]diag.Pos{},
		folders: map[string]bool{}, accounts: map[string]bool{}, units: map[string]bool{},
	}
}

// File claims the path of a file or link, for the snippet at pos.
func (c *Claims) File(pos diag.Pos, name string) {
	name = path.Clean(name)
	if other, claimed := c.leaves[name]; claimed {
		c.problems.Add(diag.Errorf(pos, "snippets write %s twice", name).WithNote(other, "it is written here too").WithHint("keep one of the two"))
	}
	if name == node.BootUnitPath || filetree.Holds(node.StateDir, name) {
		c.problems.Add(diag.Errorf(pos, "%s belongs to rolec", name).WithHint("use another path; to change the boot unit, give it a drop-in"))
	}
	c.leaves[name] = pos
}

// Folder claims a folder, but not what is in it. A role may still set its attributes.
func (c *Claims) Folder(name string) { c.folders[path.Clean(name)] = true }

// Unit claims the choice of whether a unit starts at boot.
func (c *Claims) Unit(name string) { c.units[name] = true }

// Account claims a user or group, which a role may still change.
func (c *Claims) Account(name string) { c.accounts[name] = true }

// UID claims a user's number, for the snippet at pos.
func (c *Claims) UID(pos diag.Pos, user string) { c.defined[user] = pos }

// covers reports whether a path is claimed, or lies below a claimed file or link.
func (c *Claims) covers(name string) bool {
	for leaf := range c.leaves {
		if filetree.Holds(leaf, name) {
			return true
		}
	}
	return c.folders[name]
}

// clashes returns an error for each thing that both a snippet and a task own.
func (c *Claims) clashes(p *ir.Program) diag.List {
	problems := slices.Clone(c.problems)
	if len(c.leaves)+len(c.defined) == 0 {
		return problems
	}
	var origin ir.Origin
	clash := func(claims map[string]diag.Pos, key, what string) {
		if pos, claimed := claims[key]; claimed {
			problems.Add(diag.Errorf(pos, "this snippet and a task both set %s%s", what, key).
				WithNote(origin.Pos, "the task is here").WithHint("leave it to the task, or to the snippet"))
		}
	}
	whole := func(e ir.Expr) {
		if name, ok := knownPath(e); ok {
			clash(c.leaves, name, "")
		}
	}
	p.Walk(func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			origin = step.Origin
		case *ir.File:
			if !step.KeepExisting && step.Name != nil {
				whole(ir.Concat(step.Path, ir.Text("/"), step.Name))
			}
			if !step.KeepExisting {
				whole(step.Path)
			}
		case *ir.Fetch:
			whole(step.Path)
		case *ir.Link:
			whole(step.Path)
		case *ir.Directory:
			whole(step.Path)
		case *ir.User:
			if name, ok := ir.Known(step.Name); ok && (step.UID != nil || step.Absent) {
				clash(c.defined, name, "the user ")
			}
		}
		return true
	})
	return problems
}
