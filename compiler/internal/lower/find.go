package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
)

// This file has what package finder must know of a walk.

// modulesSearched lists the collections in which a module's short name is looked for.
// A role in a collection does not see the project's library/.
func (l *lowerer) modulesSearched(f frame) []string {
	searched := l.searched(f)
	if f.role != nil && f.role.Collection != "" && slices.Equal(f.collections, f.role.Searched) && !slices.Contains(searched, "ansible.legacy") {
		return extended(searched, "ansible.builtin")
	}
	return searched
}

// original returns Ansible's own module for a task that has one of rolec's, as a module.Foreign.
// It is an error if that is an action plugin, or is neither here nor pinned.
func (r *taskRun) original() (*module.Module, error) {
	found := r.modules.Original(r.task.ActionName, r.modulesSearched(r.frame))
	if found.Problem != nil {
		return nil, playbook.At(r.task.ActionPos, found.Problem)
	}
	return found.Module, nil
}

// loadedEarly notes a role that Ansible loads with the playbook, and those that it depends on.
func (l *lowerer) loadedEarly(role *activeRole) {
	if role == nil {
		return
	}
	for _, part := range role.withDependencies() {
		if part.Collection == "" {
			l.Library.NoteLoaded(part.Dir)
		}
	}
}
