package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// frame is what a task inherits from the play, roles, blocks and includes
// around it. It is a value: the methods return a changed copy.
type frame struct {
	role *activeRole
	// vars come from vars keywords, and params from includes. Inner ones are last.
	vars, params                            []vars.Layer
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
	// includeTags are those of the includes that lead here, which the tasks do not inherit.
	includeTags []*yaml.Node
	// handler says that these are a handler's tasks, which tags do not select.
	handler bool
}

// overridden is a setting that shows again if the one that hides it comes to omit.
type overridden struct {
	setting playbook.Setting
	node    *yaml.Node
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
		f.vars = extended(f.vars, vars.Layer{Nodes: k.Vars})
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
