// Package finder takes the name of a task's action to a module: one of rolec's, or else
// the code that Ansible would send to a host. It reads files and runs nothing.
//
//	search.go      the order in which a name is looked for
//	route.go       one full name: redirects, tombstones and action plugins
//	library.go     the folders of modules that are in no collection
//	collection.go  a collection, or ansible-core, as a source of files
//	group.go       action groups
//	code.go        a module's file as an ir.ModuleCode
//	closure.go     what it imports
//	pin.go         rolec.lock
//	missing.go     what to say of a name that names nothing
//	plugin.go      filters, tests and lookups
package finder

import (
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/installed"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/pysource"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Finder reads each file once, for all hosts. It is safe for concurrent use.
type Finder struct {
	Root   project.Path
	Config *config.Config
	YAML   *yaml.Loader
	// Ansible returns the installation, or why there is none.
	Ansible func() (*installed.Ansible, *diag.Diagnostic)
	// Collection returns the folder of one, and the problems of the settings that led there.
	Collection func(name string) (dir project.Path, found bool, problems diag.List)

	// Pinned is what rolec.lock says.
	Pinned lockfile.ModulePins
	// AllowsAbsent lets a pin stand in for files that are not here. Repins holds nothing to its pin.
	AllowsAbsent, Repins bool
	// OmitsFiles gives each module as a pin would, so that redacted output holds no source and is the same on any machine.
	OmitsFiles bool

	sources memo.Values[string, *source]
	scripts memo.Map[project.Path, *script, error]
	groups  memo.Map[string, []string, diag.List]
	foreign memo.Values[identity, *module.Module]
	tables  memo.Values[tableKey, pysource.Table]

	// seen is what rolec.lock should say of all that was asked for.
	seen     lockfile.ModulePins
	seenLock sync.Mutex
}

// identity tells one module's code from another's.
type identity struct {
	name, digest string
	whole        bool
}

// Found is what a name stands for.
type Found struct {
	// Name is the full one, after any redirect. It may be known even if there is no Module.
	Name string
	// Module is nil if Problem says why. The caller gives a copy of that a position.
	Module  *module.Module
	Problem *diag.Diagnostic
	// Warnings are those of the settings by which a name was redirected.
	Warnings diag.List
}

const (
	builtin = "ansible.builtin"
	// legacy stands for the folders of library.go, and then for builtin.
	legacy = "ansible.legacy"
)

// isAtHand reports whether a file is there to be packed. A review of a stranger's change passes
// over one that readers of the repository lack, since even its digest would tell of it.
func isAtHand(file project.Path) bool {
	return file.IsFile() && (!file.IsConfined() || !file.IsPrivate())
}

// NameOf returns the Found.Name of a module.
func NameOf(m *module.Module) string {
	switch {
	case m.Code != nil:
		return m.Code.Name
	case m.Collection != "":
		return m.Collection + "." + m.Name
	}
	return builtin + "." + m.Name
}
