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
	r.Depend(l.Marks)
	v := l.Values[name]
	if node, ok := l.Nodes[name]; ok {
		v = r.RenderVariable(name, node)
	}
	if l.NoLog && name != "ansible_loop_var" && name != "ansible_index_var" {
		return r.HideNoLog(v)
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

// Stack is what the tasks of a role, or of a play, see at each level. It never changes:
// its methods return another, so a cache that is keyed by its address cannot go stale.
type Stack [Extra + 1][]Layer

// add appends a layer for each set of variables that is not empty.
func (s *Stack) add(level Level, more ...yaml.Vars) {
	for _, nodes := range more {
		if len(nodes) > 0 {
			s[level] = append(slices.Clip(s[level]), Layer{Nodes: nodes})
		}
	}
}

// Layers puts a role among those that lead to it, outermost first, and those
// that it depends on, in running order. arguments are what an include gives it.
func (r Role) Layers(parents, dependencies []Role, arguments []Layer) *Stack {
	s := &Stack{RoleArguments: arguments}
	for _, role := range slices.Concat(dependencies, parents, []Role{r}) {
		s.add(RoleDefaults, role.Defaults)
	}
	for _, parent := range parents {
		s.add(RoleVars, parent.UseVars, parent.Vars)
		s.add(RoleParams, parent.Params)
	}
	for _, dependency := range dependencies {
		s.add(RoleVars, dependency.Vars)
	}
	s.add(RoleVars, r.Vars, r.UseVars)
	s.add(RoleParams, r.Params)
	return s
}

// WithoutFiles drops the layers of vars_files, which are read more than once.
func (s Stack) WithoutFiles() *Stack {
	s[VarsFiles] = nil
	return &s
}

// WithFile adds an entry of vars_files.
func (s Stack) WithFile(file yaml.Vars) *Stack {
	s.add(VarsFiles, file)
	return &s
}

// WithPublic shows a role's defaults and vars to the whole play.
func (s Stack) WithPublic(role Role) *Stack {
	s.add(PublicDefaults, role.Defaults)
	s.add(PublicVars, role.Vars)
	return &s
}
