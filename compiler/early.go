package compiler

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/answers"
)

// This file is for the answers that the readers ask for, apart from any task: inventories, and the keys of vaults.

// earlySource notes the requests that have no answer.
type earlySource struct {
	answers.Source
	mutex   sync.Mutex
	lacking []answers.Asked
}

// Answer implements answers.Source.
func (s *earlySource) Answer(request answers.Request) (answers.Answer, answers.State) {
	answer, state := s.Source.Answer(request)
	// For a vault with no script, the keyring says which file is missing.
	if state != answers.Current && (request.Kind != answers.VaultKeys || !request.OnlyRecorded) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.lacking = append(s.lacking, answers.Asked{Request: request, State: state})
	}
	return answer, state
}

// Lacking returns those, the inventories first. s is nil if the project could not be opened.
func (s *earlySource) Lacking() []answers.Asked {
	if s == nil {
		return nil
	}
	return slices.SortedFunc(slices.Values(s.lacking), func(a, b answers.Asked) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Shown, b.Shown), a.Pos.Line-b.Pos.Line)
	})
}

// vaultKeys is for a vault that only a script can open. A review has no need to.
func vaultKeys(c *compilation) bool {
	lacking := c.early.Lacking()
	if !c.options.Tentative || c.Redact || !slices.ContainsFunc(lacking, func(asked answers.Asked) bool { return asked.Kind == answers.VaultKeys }) {
		return false
	}
	options := c.options
	options.Redact, options.Supply = true, nil
	options.lacked = slices.DeleteFunc(lacking, func(asked answers.Asked) bool { return asked.Kind == answers.Inventory }) // These are asked again.
	*c = *start(options)
	return true
}

// lessEchoes drops the warnings that come only of the review which vaultKeys has begun.
func (c *compilation) lessEchoes(problems diag.List) diag.List {
	return slices.DeleteFunc(problems, func(problem *diag.Diagnostic) bool {
		return c.options.lacked != nil && (problem.Name == "sealed-variables" || problem.Name == "needs-secret")
	})
}

func errorOfEarly(asked answers.Asked) *diag.Diagnostic {
	var problem *diag.Diagnostic
	switch asked.Kind {
	case answers.Inventory:
		problem = diag.Errorf(asked.Pos, "this inventory needs a script or a plugin to be run, and has no answer as it is now")
	case answers.InventorySecrets:
		problem = diag.Errorf(asked.Pos, "the secret variables of this inventory are not in secrets/, or are those of another answer")
	default:
		problem = diag.Errorf(asked.Pos, "cannot decrypt %s: its password comes from a script, and it is new or has changed since that last ran", asked.Vault.What)
	}
	problem.Public = true
	return problem.Because(diag.Unprepared).WithHint("run: rolec prepare")
}

const unknownHosts = `the hosts are not known until "rolec prepare" has read the inventory %s, so only the playbook's syntax is checked`

// noticeOfEarly returns the one notice, given that something is lacking.
func noticeOfEarly(asked answers.Asked) *diag.Diagnostic {
	switch asked.Kind {
	case answers.Inventory:
		return diag.Noticef(diag.Pos{}, unknownHosts, asked.Shown)
	case answers.InventorySecrets:
		return diag.Noticef(diag.Pos{}, `the secret variables of the inventory %s are taken as unknown, until "rolec prepare" has read it here`, asked.Shown)
	default:
		return diag.Noticef(diag.Pos{}, `all secrets are taken as unknown, until "rolec prepare" has run the vault password script for %s`, asked.Shown)
	}
}

// HostsAreUnknown reports whether the problems of a tentative compilation say that it has no programs for lack of an inventory.
func HostsAreUnknown(problems diag.List) bool {
	return slices.ContainsFunc(problems, func(problem *diag.Diagnostic) bool { return problem.Outline == unknownHosts })
}
