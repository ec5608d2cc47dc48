// Package module turns Ansible's modules into steps. Each module is a file
// that registers a Module; nothing else in the compiler names it.
//
// A module's Lower function is given a [Call], which has all that it needs:
//
//	args.go       which arguments are given, and whether they are known
//	argtypes.go   an argument as text, a boolean, a number or a list
//	traits.go     what the rest of the compiler may know of a module
//	call.go       steps and errors
//	result.go     the fields of the result
//	text.go       expressions on text that only the node may know
//	fallback.go   declining a call, for Ansible's own module to take it
//	look.go       reading the controller's files, for Module.Look
//
// A module that rolec lacks is made by [Foreign], and answer.go reads what it prints.
//
// The modules that write files also share:
//
//	source.go      a file of the project, by its src
//	wholefile.go   the options and the result of copy and template
//	attributes.go  mode, owner, group and SELinux labels
//	pathresult.go  the result's fields that describe a path
package module

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
)

// Module is one of Ansible's modules.
type Module struct {
	Name string
	// Aliases are its other names, with no collection.
	Aliases []string
	// Collection is where it lives, if not in ansible.builtin.
	Collection string
	// Options are those that rolec supports.
	Options []Option
	// Refused maps each of Ansible's other options to what to do instead.
	Refused map[string]string
	// FreeForm is the option that takes the text of `command: ls -l`.
	FreeForm string
	// InlineOptions, if set, are the only options that k=v words in that text
	// can set. Other such words are part of the text.
	InlineOptions []string
	// AnyOption says that the user makes up the options, as for set_fact.
	AnyOption bool
	// Expressions are the options that hold bare expressions. They reach the
	// module as written, for Context.Condition and Context.Expression.
	Expressions []string
	Traits
	// Unsupported lists the fields of Ansible's result that rolec does not give.
	// Reading one is an error, where a field that Ansible lacks too is undefined.
	Unsupported []string
	// OnFailure lists those of its fields that the result still has if the module fails.
	OnFailure []string
	// Code is set for a module that rolec lacks. See Foreign.
	Code *ir.ModuleCode
	// Lower emits the steps of one call.
	Lower func(*Call)
	// Look, if set, answers a call on the controller by reading its files, and emits no step but a
	// failure. A call that it declines, or of which an unsupported field is read, is prepared instead.
	Look func(*Call)
}

// Option is an option of a module.
type Option struct {
	Name    string
	Aliases []string
}

// options reads a list such as "path|dest|name state", in which bars join an
// option to its aliases.
func options(lists ...string) []Option {
	var all []Option
	for _, word := range strings.Fields(strings.Join(lists, " ")) {
		names := strings.Split(word, "|")
		all = append(all, Option{names[0], names[1:]})
	}
	return all
}

// Context is what a module may ask of the task that calls it.
type Context interface {
	Live
	Platform() *platform.Platform
	// Find looks for a file or folder where Ansible does: in folder ("files",
	// "templates" or "vars") of the role and of the playbook, and beside them.
	Find(folder, name string) (project.Path, error)
	// Content returns the bytes of a file, as a string that is withheld if they are.
	Content(file project.Path, decrypt bool) (value.Value, error)
	// Render renders a template file, to a string that may have run-time parts.
	Render(template project.Path, options TemplateOptions) (value.Value, error)
	// Variable returns a variable or fact, which may be Undefined.
	Variable(name string) value.Value
	// Definition returns a variable as it is written, or nil.
	Definition(name string) (*yaml.Node, error)
	Condition(*yaml.Node) (ir.Expr, error)
	Expression(*yaml.Node) (value.Value, error)
	// ReadVars reads a file of variables.
	ReadVars(project.Path) (yaml.Vars, error)
	// Interpreter returns ansible_LANGUAGE_interpreter, or what the settings put in its place, or None.
	Interpreter(language string) value.Value
	// Machine is what is known of the node at compile time.
	Machine() facts.Machine
	// ChangeInventory makes a change, to the task's host if it names none, and reports whether that was any difference.
	ChangeInventory(inventory.Change) (altered bool)
	Warn(*diag.Diagnostic)
}

// TemplateOptions are the template module's settings. An empty string is the default.
type TemplateOptions struct {
	templar.Options
	// Name is the template as the task names it.
	Name string
	// Destination is the value of template_destpath.
	Destination value.Value
}

var (
	registered []*Module
	byName     = map[string]*Module{}
)

func register(m *Module) {
	registered = append(registered, m)
	for _, name := range append([]string{m.Name}, m.Aliases...) {
		for _, prefix := range []string{"", "ansible.builtin.", "ansible.legacy."} {
			byName[prefix+name] = m
		}
		if m.Collection != "" {
			byName[m.Collection+"."+name] = m
		}
	}
}

// Find returns the module of that name, which may start with its collection.
func Find(name string) (*Module, bool) {
	m, ok := byName[name]
	return m, ok
}

// All returns the modules, sorted by name.
func All() []*Module {
	return slices.SortedFunc(slices.Values(registered), func(a, b *Module) int { return strings.Compare(a.Name, b.Name) })
}

// Backends returns the modules that this one may hand its work to, on a platform.
func (m *Module) Backends(on *platform.Platform) []*Module {
	switch {
	case m.Name == "service":
		return []*Module{byName["systemd"]}
	case m.Name != "package":
	case on.OS == nil:
		return []*Module{byName["apt"], byName["dnf"]}
	case on.OS.Packages != platform.NoPackages:
		return []*Module{byName[string(on.OS.Packages)]}
	}
	return nil
}

// Option returns the option that has this name or alias.
func (m *Module) Option(name string) (Option, bool) {
	for _, option := range m.Options {
		if option.Name == name || slices.Contains(option.Aliases, name) {
			return option, true
		}
	}
	return Option{Name: name}, m.AnyOption || m.Code != nil
}
