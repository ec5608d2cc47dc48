package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/finder"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

var localNames = []string{"localhost", "127.0.0.1", "::1"}

// site is where a call runs.
type site uint8

const (
	onNode site = iota
	onController
	// onBoth is for a localhost that the inventory lists, among other hosts.
	onBoth
)

// siteOf says where Ansible would make a call, and refuses one on another
// node. A task that only computes gives the same answer anywhere.
func (r *taskRun) siteOf(s *scope) (site, error) {
	if r.gathersSavedFacts(s) {
		return onNode, nil
	}
	delegate, err := s.text(s.keyword(playbook.DelegateTo), "delegate_to")
	if err != nil {
		return onNode, err
	}
	elsewhere := delegate != "" && delegate != r.host.Name && r.inventory.Host(delegate) != r.host
	if forDelegate, err := s.boolean(s.keyword(playbook.DelegateFacts), false); err != nil {
		return onNode, err
	} else if elsewhere && forDelegate {
		return onNode, diag.Errorf(s.keyword(playbook.DelegateFacts).Pos, "rolec cannot gather or set facts for another host").
			WithHint("for setup, save the facts of %s with rolec facts; otherwise declare what is needed in the inventory, and read it with hostvars", delegate)
	}
	if r.task.Module.ChangesInventory {
		return onNode, r.checkInventoryChange()
	} else if r.task.Module.Computes {
		return onNode, nil
	}
	connection, err := s.text(s.keyword(playbook.Connection), "connection")
	switch {
	case err != nil:
		return onNode, err
	case elsewhere && !slices.Contains(localNames, delegate):
		return onNode, diag.Errorf(s.keyword(playbook.DelegateTo).Pos, "this %s task is delegated to %s, but a compiled host runs alone and cannot reach another", r.task.ActionName, delegate).
			WithHint("move the task to a play for %s; make what the hosts share, such as a token or a certificate, before compiling, and give it to both as a variable or a file", delegate)
	case elsewhere || r.fleet.IsController(r.host) || connection == "local" && !r.isLocal(s):
		return onController, nil
	case slices.Contains(localNames, r.host.Name) && r.play.Unlimited == 1 && len(r.fleet.Hosts) > 1 && !r.task.Module.GathersFacts:
		return onBoth, nil
	}
	return onNode, r.checkRunOnce(s, s.keyword(playbook.RunOnce))
}

// checkRunOnce refuses work that one host would do for all.
func (r *taskRun) checkRunOnce(s *scope, keyword *yaml.Node) error {
	if once, err := s.boolean(keyword, false); !once || r.play.Unlimited <= 1 {
		return err
	}
	return diag.Errorf(keyword.Pos, "with run_once the other hosts would wait for this %s task and share its result, but compiled hosts run apart", r.task.ActionName).
		WithHint(`if they need neither, write "when: inventory_hostname == ansible_play_hosts_all[0]"; otherwise remove run_once, so that each host does it`)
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
