package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
)

var localNames = []string{"localhost", "127.0.0.1", "::1"}

// site is where a call runs.
type site uint8

const (
	onNode site = iota
	onController
	// onBoth is for a localhost that the inventory lists, among other hosts.
	onBoth
	onDelegate
)

// siteOf says where Ansible would make a call. A task that only computes gives the same answer anywhere.
func (r *taskRun) siteOf(s *scope) (site, error) {
	if r.task.Module.ChangesInventory {
		return onNode, r.checkInventoryChange()
	} else if r.task.Module.Computes || r.gathersSavedFacts(s) {
		return onNode, nil
	}
	connection, err := s.text(s.keyword(playbook.Connection), "connection")
	switch {
	case err != nil:
		return onNode, err
	case r.isElsewhere():
		name, _ := r.to.known()
		if own, _ := vars.Written(r.to.variables, "ansible_connection"); slices.Contains(localNames, name) || connection == "local" && own == nil {
			return onController, nil
		}
		return onDelegate, nil
	case r.fleet.IsController(r.host) || connection == "local" && !r.isLocal(s):
		return onController, nil
	case slices.Contains(localNames, r.host.Name) && r.play.Unlimited == 1 && len(r.fleet.Hosts) > 1 && !r.task.Module.GathersFacts:
		return onBoth, nil
	}
	return onNode, nil
}

// isLocal reports whether Ansible would run all of this host's tasks locally.
func (r *taskRun) isLocal(s *scope) bool {
	connection, _ := s.Variable("ansible_connection")
	return slices.Contains(localNames, r.host.Name) || connection == value.String("local")
}

// isPlainlyOnController is siteOf for a task whose module is yet to be found.
func (l *lowerer) isPlainlyOnController(f frame) bool {
	if delegate := f.settings[playbook.DelegateTo]; delegate != nil {
		return slices.Contains(localNames, delegate.Raw) && l.inventory.Host(delegate.Raw) != l.host
	}
	return l.fleet.IsController(l.host)
}

func (l *lowerer) pinnedModules() *finder.Search { return l.PinnedModules.Search(l.Library.Dir, nil) }
