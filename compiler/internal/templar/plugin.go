package templar

import (
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

// PluginKind is Ansible's word for a kind of plugin that templates use.
type PluginKind string

// The kinds of Plugin.
const (
	FilterPlugin PluginKind = "filter"
	TestPlugin   PluginKind = "test"
	LookupPlugin PluginKind = "lookup"
)

// Plugin names a filter, a test or a lookup.
type Plugin struct {
	Kind PluginKind
	Name string
}

// Overrides says where a project has its own plugins in place of those that rolec has.
type Overrides map[Plugin]diag.Pos

// Check refuses a name that Ansible would give to one of them.
func (o Overrides) Check(kind PluginKind, name string) error {
	if len(o) == 0 {
		return nil
	}
	name = strings.TrimPrefix(name, "ansible.legacy.")
	pos, isOverridden := o[Plugin{kind, name}]
	if !isOverridden {
		return nil
	}
	return value.Refuse("Ansible would use the project's own %s %q, and plugins written in Python cannot be compiled", kind, name).
		WithNote(pos, "it is defined here").WithHint("if Ansible's will do, remove that one, or write ansible.builtin.%s", name)
}

// Has reports whether the engine has a filter or test.
func (e *Engine) Has(plugin Plugin) bool {
	_, isFilter := e.env.Filters[plugin.Name]
	_, isTest := e.env.Tests[plugin.Name]
	return plugin.Kind == FilterPlugin && isFilter || plugin.Kind == TestPlugin && isTest
}

// Refuse makes it an error to use a filter or test that is overridden. It must come before the first template.
func (e *Engine) Refuse(overrides Overrides) {
	e.env.Check = func(isTest bool, name string) error {
		if isTest {
			return overrides.Check(TestPlugin, name)
		}
		return overrides.Check(FilterPlugin, name)
	}
}
