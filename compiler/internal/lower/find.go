package lower

import (
	"slices"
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
