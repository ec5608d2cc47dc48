// Package playbook reads playbooks, task files and roles into trees that all
// hosts share. It checks their shape and evaluates nothing: every value stays a
// YAML node, with its position, until lowering needs it for some host.
package playbook

import (
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/installed"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/memo"
)

// Library parses each file once, when it is first asked for. It is safe for
// concurrent use, and returns a file's diagnostics to every caller.
type Library struct {
	YAML   *yaml.Loader
	Config *config.Config
	// Dir is the first playbook's folder, whose collections come before those of Config.
	// Root is the project's.
	Dir, Root project.Path
	// Checked is the collection of a role that is compiled alone, which comes before any other copy.
	Checked Collection
	// Ansible returns the installation, beside which there may be collections, or why there is none.
	Ansible func() (*installed.Ansible, *diag.Diagnostic)

	taskFiles memo.Map[project.Path, []*Task, diag.List]
	roles     memo.Map[roleName, *Role, diag.List]
	warnings  memo.Values[*Play, []string]
	// These are the sets of the folders that PluginHomes and Loaded list.
	pluginHomes, loaded sync.Map
}

// Tasks returns the tasks in a file.
func (l *Library) Tasks(file project.Path) ([]*Task, diag.List) {
	return l.taskFiles.Get(file, func() ([]*Task, diag.List) {
		p := &parser{Library: l}
		tasks := p.tasks(p.load(file), file)
		return tasks, slices.Clip(p.problems)
	})
}
