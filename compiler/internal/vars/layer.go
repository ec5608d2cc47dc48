package vars

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Layer is the variables from one place.
type Layer struct {
	// Nodes are rendered when they are read. Values, such as a loop's item, have been.
	Nodes  yaml.Vars
	Values map[string]value.Value
	// Marks are those of Values.
	Marks marks.Set
	// NoLog says that the variables are held by a no_log include, or by a play in a private file.
	NoLog bool
}

func (l *Layer) has(name string) bool {
	return len(l.Nodes) > 0 && l.Nodes[name] != nil || len(l.Values) > 0 && l.Values[name] != nil
}

func (l *Layer) value(r Reader, name string) value.Value {
	r.Mark(l.Marks)
	v := l.Values[name]
	if node, ok := l.Nodes[name]; ok {
		v = r.Render(name, node)
	}
	if l.NoLog && name != "ansible_loop_var" && name != "ansible_index_var" {
		return r.Hide(v)
	}
	return v
}

// holder returns the strongest of some layers that has a name, or nil.
func holder(layers []Layer, name string) *Layer {
	for i := len(layers) - 1; i >= 0; i-- {
		if layers[i].has(name) {
			return &layers[i]
		}
	}
	return nil
}

// Role is the variables of one use of a role.
type Role struct {
	// Defaults and Vars are from its folders. UseVars and Params are written where it is used.
	Defaults, Vars, UseVars, Params yaml.Vars
}

// RoleLayers is what the tasks of a role see of it, and of the roles around it.
type RoleLayers struct{ defaults, arguments, vars, params []Layer }

// Layers puts a role among those that lead to it, outermost first, and those
// that it depends on, in running order. arguments are what an include gives it.
func (r Role) Layers(parents, dependencies []Role, arguments []Layer) *RoleLayers {
	l := &RoleLayers{arguments: arguments}
	for _, role := range slices.Concat(dependencies, parents, []Role{r}) {
		l.defaults = with(l.defaults, role.Defaults)
	}
	for _, parent := range parents {
		l.vars = with(l.vars, parent.UseVars, parent.Vars)
		l.params = with(l.params, parent.Params)
	}
	for _, dependency := range dependencies {
		l.vars = with(l.vars, dependency.Vars)
	}
	l.vars = with(l.vars, r.Vars, r.UseVars)
	l.params = with(l.params, r.Params)
	return l
}

// with appends a layer for each set of variables that is not empty.
func with(layers []Layer, more ...yaml.Vars) []Layer {
	for _, nodes := range more {
		if len(nodes) > 0 {
			layers = append(layers, Layer{Nodes: nodes})
		}
	}
	return layers
}

// At returns the layers of a level, or nil for one that is not a role's.
func (l *RoleLayers) At(level Level) []Layer {
	switch level {
	case RoleDefaults:
		return l.defaults
	case RoleArguments:
		return l.arguments
	case RoleVars:
		return l.vars
	case RoleParams:
		return l.params
	}
	return nil
}

// PlayLayers is what all tasks of a play see. It never changes: its methods return
// another, so a cache that is keyed by its address cannot go stale.
type PlayLayers struct{ defaults, own, files, vars []Layer }

// NewPlay returns the layers of a play that has these vars, weakest first.
func NewPlay(own ...Layer) *PlayLayers { return &PlayLayers{own: own} }

// WithoutFiles drops those of vars_files, which are read more than once.
func (p PlayLayers) WithoutFiles() *PlayLayers {
	p.files = nil
	return &p
}

// WithFile adds an entry of vars_files.
func (p PlayLayers) WithFile(file yaml.Vars) *PlayLayers {
	p.files = with(slices.Clip(p.files), file)
	return &p
}

// WithPublic shows a role's defaults and vars to the whole play.
func (p PlayLayers) WithPublic(role Role) *PlayLayers {
	p.defaults = with(slices.Clip(p.defaults), role.Defaults)
	p.vars = with(slices.Clip(p.vars), role.Vars)
	return &p
}

// At returns the layers of a level, or nil for one that is not a play's.
func (p *PlayLayers) At(level Level) []Layer {
	switch level {
	case PublicDefaults:
		return p.defaults
	case PlayVars:
		return p.own
	case VarsFiles:
		return p.files
	case PublicVars:
		return p.vars
	}
	return nil
}
