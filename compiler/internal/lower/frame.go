package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// frame is what a task inherits from the play, roles, blocks and includes
// around it. It is a value: the methods return a changed copy.
type frame struct {
	role *activeRole
	// vars come from vars keywords, and params from includes. Inner ones are last.
	vars, params                            []layer
	when, tags, environment, moduleDefaults []*yaml.Node
	settings                                playbook.Settings
	refused                                 diag.List
	// collections are searched for roles and modules.
	collections []string
	// overridden lists the settings that inner ones hide, outermost first.
	overridden []overridden
	// files are the task files that lead here, outermost first.
	files []project.Path
	// includedAs is the name by which the innermost include or import found its file.
	includedAs string
	// dynamic says that an include leads here, so that nothing here was seen
	// when the play began.
	dynamic bool
	// always says that the tasks may run after a failure that nothing has rescued.
	always bool
	// handler says that these are a handler's tasks, which tags do not select.
	handler bool
}

// overridden is a setting that shows again if the one that hides it comes to omit.
type overridden struct {
	setting playbook.Setting
	node    *yaml.Node
}

// layer is the variables from one place.
type layer struct {
	// origin words the place for people: "role defaults".
	origin string
	nodes  yaml.Vars
	values map[string]value.Value
	// marks are those of values.
	marks marks
	// noLog says that the variables are held by a no_log include, or by a play in a private file.
	noLog bool
}

func (l *layer) isEmpty() bool { return len(l.nodes)+len(l.values) == 0 }

// stack is lists of layers, all weakest first. It is an array, so that reading
// a variable allocates nothing.
type stack [5][]layer

// holder returns the strongest layer that sets a name, or nil.
func (s *stack) holder(name string) *layer {
	for i := len(s) - 1; i >= 0; i-- {
		for j := len(s[i]) - 1; j >= 0; j-- {
			candidate := &s[i][j]
			if candidate.isEmpty() {
				continue
			} else if _, ok := candidate.nodes[name]; ok {
				return candidate
			} else if _, ok := candidate.values[name]; ok {
				return candidate
			}
		}
	}
	return nil
}

// strongestFirst lists the layers of one stack after another, but for the empty ones.
func strongestFirst(stacks ...stack) []*layer {
	all := make([]*layer, 0, 16)
	for _, s := range stacks {
		for i := len(s) - 1; i >= 0; i-- {
			for j := len(s[i]) - 1; j >= 0; j-- {
				if candidate := &s[i][j]; !candidate.isEmpty() {
					all = append(all, candidate)
				}
			}
		}
	}
	return all
}

func (f frame) with(k *playbook.Keywords) frame {
	f = f.withVars(k)
	f.when = extended(f.when, k.When...)
	f.tags = extended(f.tags, k.Tags...)
	f.environment = extended(f.environment, k.Environment...)
	f.moduleDefaults = extended(f.moduleDefaults, k.ModuleDefaults...)
	f.refused = extended(f.refused, k.Refused...)
	if k.Collections != nil {
		f.collections = k.Collections
	}
	for setting, node := range k.Settings {
		if node == nil {
			continue
		}
		if outer := f.settings[setting]; outer != nil {
			f.overridden = extended(f.overridden, overridden{playbook.Setting(setting), outer})
		}
		f.settings[setting] = node
	}
	return f
}

func (f frame) withVars(k *playbook.Keywords) frame {
	if len(k.Vars) > 0 {
		f.vars = extended(f.vars, layer{origin: "block or task vars", nodes: k.Vars})
	}
	return f
}

// withoutVars is with, for keywords whose variables have a precedence of their own.
func (f frame) withoutVars(k playbook.Keywords) frame {
	k.Vars = nil
	return f.with(&k)
}

func (f frame) inFile(file project.Path) frame {
	f.files = extended(f.files, file)
	return f
}

// extended is append for a slice that others share.
func extended[S ~[]E, E any](shared S, more ...E) S { return append(slices.Clip(shared), more...) }
