package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

var localNames = []string{"localhost", "127.0.0.1", "::1"}

// checkPlace refuses work that Ansible would do somewhere else than on the
// node. A task that only computes gives the same answer anywhere.
func (r *taskRun) checkPlace(s *scope) error {
	delegate, err := s.text(s.keyword(playbook.DelegateTo), "delegate_to")
	if err != nil {
		return err
	}
	elsewhere := delegate != "" && delegate != r.host.Name && r.inventory.Host(delegate) != r.host
	if forDelegate, err := s.boolean(s.keyword(playbook.DelegateFacts), false); err != nil {
		return err
	} else if elsewhere && forDelegate {
		return diag.Errorf(s.keyword(playbook.DelegateFacts).Pos, "rolec cannot gather or set facts for another host").
			WithHint("declare what is needed of %s in the inventory, and read it with hostvars", delegate)
	}
	if r.task.Module.ChangesInventory {
		return r.checkInventoryChange()
	} else if r.task.Module.Computes {
		return nil
	}
	connection, err := s.text(s.keyword(playbook.Connection), "connection")
	switch {
	case err != nil:
		return err
	case elsewhere && slices.Contains(localNames, delegate):
		return r.onController(s.keyword(playbook.DelegateTo).Pos)
	case elsewhere:
		return diag.Errorf(s.keyword(playbook.DelegateTo).Pos, "this %s task is delegated to %s, but a compiled host runs alone and cannot reach another", r.task.ActionName, delegate).
			WithHint("move the task to a play for %s; make what the hosts share, such as a token or a certificate, before compiling, and give it to both as a variable or a file", delegate)
	case r.fleet.IsController(r.host) && !r.task.Module.GathersFacts:
		return r.onController(r.task.ActionPos).WithNote(r.play.Hosts.Pos, "the play is for localhost, which the inventory does not list; -l can leave it out")
	case connection == "local" && !r.isLocal(s):
		return r.onController(s.keyword(playbook.Connection).Pos)
	}
	return r.checkRunOnce(s, s.keyword(playbook.RunOnce))
}

// checkRunOnce refuses work that one host would do for all.
func (r *taskRun) checkRunOnce(s *scope, keyword *yaml.Node) error {
	if once, err := s.boolean(keyword, false); !once || r.play.Unlimited <= 1 {
		return err
	}
	return diag.Errorf(keyword.Pos, "with run_once the other hosts would wait for this %s task and share its result, but compiled hosts run apart", r.task.ActionName).
		WithHint(`if they need neither, write "when: inventory_hostname == ansible_play_hosts_all[0]"; otherwise remove run_once, so that each host does it`)
}

func (r *taskRun) onController(pos diag.Pos) *diag.Diagnostic {
	return diag.Errorf(pos, "this %s task would run on the machine that compiles, where rolec runs nothing", r.task.ActionName).
		WithHint("do it on the node instead, or do it before compiling and keep what it makes in the project")
}

// isLocal reports whether Ansible would run all of this host's tasks locally.
func (r *taskRun) isLocal(s *scope) bool {
	connection, _ := s.Variable("ansible_connection")
	return slices.Contains(localNames, r.host.Name) || connection == value.String("local")
}
