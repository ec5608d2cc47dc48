package boot

import (
	"path"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/targets/internal/node"
)

// Claims is what the snippets of a boot format take for themselves. Snippets
// describe the machine that the roles then run on, and what both would own is an error.
type Claims struct {
	// leaves are files and links. defined are the accounts with settings of their own.
	leaves, defined map[string]diag.Pos
	problems        diag.List
}

// NewClaims returns Claims on nothing.
func NewClaims() *Claims {
	return &Claims{leaves: map[string]diag.Pos{}, defined: map[string]diag.Pos{}}
}

// File claims the path of a file or link, for the snippet at pos.
func (c *Claims) File(pos diag.Pos, name string) {
	name = path.Clean(name)
	if other, claimed := c.leaves[name]; claimed {
		c.problems.Add(diag.Errorf(pos, "snippets write %s twice", name).WithNote(other, "it is written here too").WithHint("keep one of the two"))
	}
	if slices.ContainsFunc(ownPaths, func(own string) bool { return filetree.Overlap(own, name) }) {
		c.problems.Add(diag.Errorf(pos, "%s belongs to rolec", name).WithHint("use another path; to change the boot unit, give it a drop-in"))
	}
	c.leaves[name] = pos
}

var ownPaths = []string{node.StateDir, node.BootUnitPath, node.BootSessionPath}

// Folder notes that the snippet at pos sets a folder's mode and owner. Those of the state folder guard all that is in it.
func (c *Claims) Folder(pos diag.Pos, name string) {
	if filetree.Holds(node.StateDir, name) {
		c.problems.Add(diag.Errorf(pos, "%s belongs to rolec", name).WithHint("use another path"))
	}
}

// Disable notes that the snippet at pos keeps a unit from starting at boot.
func (c *Claims) Disable(pos diag.Pos, unit string) {
	if unit == node.BootUnit {
		c.problems.Add(diag.Errorf(pos, "with %s disabled, no role would run", unit).WithHint("remove enabled; to delay the unit, give it a drop-in"))
	}
}

// UID claims a user's number, for the snippet at pos.
func (c *Claims) UID(pos diag.Pos, user string) { c.defined[user] = pos }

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
		if name, ok := ir.Known(e); ok {
			clash(c.leaves, path.Clean(name), "")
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
