package pass

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// verify finds what would go wrong on the node.
func verify(p *ir.Program) diag.List {
	v := verifier{written: map[string]write{}}
	v.platform, _ = platform.Find(p.Host.Platform)
	eachAction(p, func(task *ir.Task, action ir.Action) {
		v.checkWritable(task, action)
		target := v.paths.MadeBy(action)
		if file, ok := action.(*ir.File); ok && target != "" {
			v.checkFile(task, file, target)
		}
	})
	return v.problems
}

type verifier struct {
	platform *platform.Platform
	paths    wiring.Paths
	// written holds the latest whole content of each path.
	written  map[string]write
	problems diag.List
}

type write struct {
	origin  *ir.Origin
	name    ir.Expr
	content string
}

func (v *verifier) checkWritable(task *ir.Task, action ir.Action) {
	if v.platform == nil {
		return
	}
	switch action := action.(type) {
	case *ir.Remove:
		return // harmless where there is nothing to remove
	case *ir.User:
		if !action.CreateHome {
			return
		}
	}
	for _, written := range action.Footprint().Writes {
		tree, ok := wiring.TreeOf(written)
		if !ok || tree == "/" || !v.platform.IsReadOnly(tree) {
			continue
		}
		// A run-time path in /usr may yet lead into a writable part of it.
		if _, known := ir.Known(written); !known && v.holdsWritable(tree) {
			continue
		}
		v.problems.Add(diag.Errorf(task.Origin.Pos, "%s is read-only on %s", tree, v.platform.Name).WithHint("%s", v.writableHint(tree)))
	}
}

func (v *verifier) holdsWritable(tree string) bool {
	return slices.ContainsFunc(v.platform.Writable, func(writable string) bool { return filetree.Holds(tree, writable) })
}

func (v *verifier) writableHint(tree string) string {
	switch {
	case strings.Contains(tree+"/", "/bin/"), strings.Contains(tree+"/", "/sbin/"):
		return "put programs in " + v.platform.BinDir
	case strings.Contains(tree, "/systemd/system"):
		return "put units in " + unitfile.AdminFolder
	}
	return "use a path below /etc, /opt or /var"
}

func (v *verifier) checkFile(task *ir.Task, file *ir.File, target string) {
	content, known := ir.Known(file.Content)
	if !known {
		return
	}
	if place, ok := unitfile.Locate(target); ok {
		v.checkUnit(task.Origin, place, content)
	}
	if !file.KeepExisting {
		v.checkRival(target, write{&task.Origin, file.Name, content})
	}
}

func (v *verifier) checkUnit(origin ir.Origin, place unitfile.Place, content string) {
	for _, fault := range unitfile.Parse(place.Unit, content).Faults {
		problem := diag.Warnf("unit-syntax", origin.Pos, "systemd will skip line %d of %s: it %s", fault.Line, place.Path(), fault.Problem)
		if fault.Fatal {
			problem = diag.Errorf(origin.Pos, "systemd cannot load %s: line %d %s", place.Path(), fault.Line, fault.Problem)
		}
		v.problems.Add(problem.WithHint("%s", fault.Remedy))
	}
}

// checkRival warns of two roles that undo each other's work on every run.
func (v *verifier) checkRival(target string, this write) {
	other, seen := v.written[target]
	v.written[target] = this
	if !seen || other.origin.Role.Name == this.origin.Role.Name || other.content == this.content {
		return
	}
	if this.name != nil && other.name != nil && this.name != other.name && path.Ext(target) == ".d" {
		return // a folder, in which they write different files
	}
	v.problems.Add(diag.Warnf("rival-writes", this.origin.Pos, "%s and %s write different contents to %s", author(other.origin), author(this.origin), target).
		WithNote(other.origin.Pos, "%s writes it here", author(other.origin)).
		WithHint("the later one wins, and both report a change on every run; leave the file to one of them"))
}

func author(origin *ir.Origin) string {
	if origin.Role.Name == "" {
		return "the play"
	}
	return "role " + origin.Role.Name
}
