package pass

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/walk"
)

// markReloads finds the tasks that may write or remove a unit file or a drop-in.
func markReloads(p *ir.Program) {
	eachAction(p, func(task *ir.Task, action ir.Action) {
		wholeTree := false
		switch action.(type) {
		case *ir.Directory:
			return
		case *ir.Unpack, *ir.Remove:
			wholeTree = true
		}
		for _, path := range action.Footprint().Writes {
			task.ReloadsSystemd = task.ReloadsSystemd || mayBeUnit(path, wholeTree)
		}
	})
}

// mayBeUnit judges a path that only the node knows by its known parts. Where
// those say nothing, the role must reload systemd itself, as under Ansible.
func mayBeUnit(path ir.Expr, wholeTree bool) bool {
	if known, ok := ir.Known(path); ok {
		return slices.ContainsFunc(unitfile.Folders, func(folder string) bool {
			return filetree.Holds(folder, known) || wholeTree && filetree.Holds(known, folder)
		})
	}
	for text := range walk.Parts[ir.Text](path) {
		if strings.Contains(string(text), "/systemd/system") {
			return true
		}
	}
	return false
}
