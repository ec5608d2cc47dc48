package templar

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/jinja"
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

// Plugins knows the filters and tests that are written in Python.
type Plugins interface {
	// Has reports whether Ansible may take one of them for a name, and whether it surely does. isNative says that the engine has that name.
	Has(name Plugin, isNative bool) (may, sure bool)
	// Lack returns the names that there are in place of one, and a remedy if it is none of those.
	Lack(name Plugin) (others []string, remedy string)
}

// PluginScope is a Scope that can call them.
type PluginScope interface {
	// Plugin returns nil if the engine's own function of that name is still the one to use.
	Plugin(name Plugin, isNative bool) *Callable
}

// Callable is a filter or a test in Python.
type Callable struct {
	// Version is as for a jinja.Function.
	Version string
	// TakesUndefined says that it may be called with an undefined argument.
	TakesUndefined bool
	Run            func(PluginCall) (value.Value, error)
}

// PluginCall is one use of a Callable.
type PluginCall struct {
	// Args start with the operand.
	Args  []value.Value
	Named *value.Dict
	Site
	// IsLocal reports whether the template itself has bound a name.
	IsLocal func(name string) bool
}

// Site is where and when a template makes a call.
type Site struct {
	Pos diag.Pos
	// Turn counts the earlier calls there, in the same evaluation of the template.
	Turn int
	// Repeats says that it is in a loop whose items only the node knows.
	Repeats bool
}

func (h *host) site(c *jinja.Call) Site {
	if h.turns == nil {
		h.turns = map[diag.Pos]int{}
	}
	h.turns[c.Pos()]++
	return Site{c.Pos(), h.turns[c.Pos()] - 1, c.RepeatsOnNode()}
}

// Use lets templates call plugins, in the scopes that are PluginScopes. It must come before the first template.
func (e *Engine) Use(plugins Plugins) {
	e.env.Plugins = extension{plugins}
	for _, kind := range []PluginKind{FilterPlugin, TestPlugin} {
		e.env.Tests[string(kind)] = knowing(plugins, kind, e.env.Tests[string(kind)])
	}
}

// Waiting runs work whose time does not count against that of any template.
func (e *Engine) Waiting(work func()) { e.env.Waiting(work) }

// knowing extends the test "filter" or "test" to plugins.
func knowing(plugins Plugins, kind PluginKind, test jinja.Function) jinja.Function {
	native := test.Run
	test.Run = func(c *jinja.Call) (value.Value, error) {
		exists, err := native(c)
		if name, isText := c.Operand.(value.String); isText && exists != value.Bool(true) {
			if may, sure := plugins.Has(Plugin{kind, string(name)}, false); sure {
				return value.Bool(true), nil
			} else if may {
				return nil, value.Refuse("whether the %s %s exists cannot be told from the project's files", kind, name).WithHint("do without this test")
			}
		}
		return exists, err
	}
	return test
}

// extension is Plugins as package jinja sees them.
type extension struct{ plugins Plugins }

func pluginNamed(isTest bool, name string) Plugin {
	if isTest {
		return Plugin{TestPlugin, name}
	}
	return Plugin{FilterPlugin, name}
}

func (e extension) Has(isTest bool, name string, isNative bool) bool {
	may, _ := e.plugins.Has(pluginNamed(isTest, name), isNative)
	return may
}

func (e extension) Lack(isTest bool, name string) (others []string, remedy string) {
	return e.plugins.Lack(pluginNamed(isTest, name))
}

func (e extension) Function(of jinja.Host, isTest bool, name string, isNative bool) (jinja.Function, bool) {
	h := of.(*host)
	scope := h.Scope
	for nested, ok := scope.(nestedScope); ok; nested, ok = scope.(nestedScope) {
		scope = nested.Scope
	}
	callable := scope.(PluginScope).Plugin(pluginNamed(isTest, name), isNative)
	if callable == nil {
		return jinja.Function{}, false
	}
	accepts := jinja.RunTime | jinja.RunTimeArgs | jinja.Views
	if callable.TakesUndefined {
		accepts |= jinja.Undefined | jinja.UndefinedArgs
	}
	return jinja.Function{Version: callable.Version, Variadic: true, Accepts: accepts, Run: func(c *jinja.Call) (value.Value, error) {
		return callable.Run(PluginCall{append([]value.Value{c.Operand}, c.Args...), c.Named, h.site(c), c.Binds})
	}}, true
}
