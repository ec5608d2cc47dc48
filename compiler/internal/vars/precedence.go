// Package vars is Ansible's variable precedence: of all the places that define a name, which one wins.
//
// The order is the list of [Level]s, and is written nowhere else. Most levels are
// [Layer]s, which are written in the project and rendered when they are read. The
// others hold what tasks have set, as [Binding]s in a [Store]. A task may run under a
// condition that only the node decides, and then its binding does not simply win:
// the variable is a choice between that value and whatever lies below it.
//
// The package renders nothing, and knows no task. The caller says through a
// [Source] what each level holds, and through a [Reader] what a definition comes to.
package vars

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// Level is one step of the precedence.
type Level int8

// The levels, weakest first. Reader.Fallback is below them all, and Reader.Magic above.
const (
	PublicDefaults Level = iota // of the roles that the whole play sees
	RoleDefaults
	Facts // Reader.Fact
	Inventory
	FoundFacts // Reader.FoundFact
	PlayVars
	VarsFiles
	PublicVars
	RoleArguments // what an include gives its role. A stronger level has it too, so it counts only in merging.
	RoleVars
	TaskVars
	Included // include_vars
	SetFacts // set_fact and register
	RoleParams
	IncludeParams
	Extra

	// These have slots in a Store, but give no variable.

	Cached   // set_fact with cacheable, as ansible_facts shows it
	Internal // the compiler's own
)

// origins words the levels for people. A binding of SetFacts is named after its task.
var origins = [...]string{
	PublicDefaults: "role defaults",
	RoleDefaults:   "role defaults",
	Inventory:      "inventory",
	PlayVars:       "play vars",
	VarsFiles:      "vars_files",
	PublicVars:     "role vars",
	RoleArguments:  "role vars",
	RoleVars:       "role vars",
	TaskVars:       "block or task vars",
	Included:       "include_vars",
	RoleParams:     "role parameters",
	IncludeParams:  "include parameters",
	Extra:          "extra vars",
}

func (l Level) isSetByTasks() bool { return l == Included || l == SetFacts }

// Source is the definitions that one task sees.
type Source interface {
	// Layers returns those of a level, weakest first. It is nil for a level that has none.
	Layers(Level) []Layer
	// Bindings returns what tasks have set, oldest first.
	Bindings(Slot) []Binding
}

// Reader is a Source that can also turn definitions into values. A method returns nil for a name that it lacks.
type Reader interface {
	Source
	// Magic returns a variable that Ansible sets itself, and Fallback one that anything can override.
	Magic(name string) value.Value
	Fallback(name string) value.Value
	// Fact returns a gathered fact, or else what otherwise gives.
	Fact(name string, otherwise func() value.Value) value.Value
	// FoundFact is Fact for those of a module that rolec lacks. The inventory cannot stand in for these.
	FoundFact(name string, otherwise func() value.Value) value.Value
	// Settle notes that a name has got its value with no regard to those.
	Settle(name string)
	// SetInLoop returns what earlier items of the task's loop have set, which overrides every level.
	SetInLoop(name string) []Binding
	// Merges says that hash_behaviour is merge.
	Merges() bool

	RenderVariable(name string, definition *yaml.Node) value.Value
	// Depend notes that secrets are read, and HideNoLog makes a secret of a value that no_log covers.
	Depend(marks.Set)
	HideNoLog(value.Value) value.Value
	// Decided returns a run-time condition, or its outcome if that is known where the task stands.
	Decided(ir.Expr) ir.Expr
}

// Resolve returns a variable's value, or nil if it is not set.
func Resolve(r Reader, name string) value.Value {
	if v := r.Magic(name); v != nil {
		return v
	}
	if v := merged(r, name); v != nil {
		r.Settle(name)
		return v
	}
	return resolveFrom(r, name, Extra)
}

func resolveFrom(r Reader, name string, strongest Level) value.Value {
	for level := strongest; level >= 0; level-- {
		switch {
		case level == Facts:
			return r.Fact(name, below(r, name, level))
		case level == FoundFacts:
			return r.FoundFact(name, below(r, name, level))
		case level.isSetByTasks():
			if bindings := r.Bindings(Slot{level, name}); len(bindings) > 0 {
				return Latest(r, name, bindings, below(r, name, level))
			}
		default:
			v := ValueAt(r, name, level)
			if v != nil && level > SetFacts {
				return Latest(r, name, r.SetInLoop(name), func() value.Value { return v })
			} else if v != nil {
				return v
			}
		}
	}
	return r.Fallback(name)
}

func below(r Reader, name string, level Level) func() value.Value {
	return func() value.Value { return resolveFrom(r, name, level-1) }
}

// ValueAt returns what the layers of one level make of a name, or nil.
func ValueAt(r Reader, name string, level Level) value.Value {
	if found := holder(r.Layers(level), name); found != nil {
		return found.value(r, name)
	}
	return nil
}

// Declared returns what a name is by the layers from the inventory up to a task's vars, or nil.
func Declared(r Reader, name string) (v value.Value) {
	for level := TaskVars; level >= Inventory && v == nil; level-- {
		v = ValueAt(r, name, level)
	}
	return v
}

// Latest returns the value of the last binding that took effect, and otherwise
// what earlier gives, which may be nil.
func Latest(r Reader, name string, bindings []Binding, earlier func() value.Value) value.Value {
	if len(bindings) == 0 {
		return earlier()
	}
	last, rest := bindings[len(bindings)-1], bindings[:len(bindings)-1]
	when := r.Decided(last.When)
	if when == ir.Truth(false) {
		return Latest(r, name, rest, earlier)
	}
	r.Depend(last.Marks)
	v := last.Value
	if v == nil {
		v = r.RenderVariable(name, last.Node)
	}
	if last.Node != nil && last.Marks.Has(secrecy.NoLog) {
		v = r.HideNoLog(v)
	}
	if when == ir.Truth(true) {
		return v
	}
	old := Latest(r, name, rest, earlier)
	if old == nil {
		old = value.Missing("%q is undefined", name)
	}
	from := last.From
	from.What += ", which runs only under a condition that the node decides"
	return value.Choose(when, v, old, from)
}

// Layers lists every layer with its level, strongest first.
func Layers(s Source) iter.Seq2[Level, *Layer] {
	return func(yield func(Level, *Layer) bool) {
		for level := Extra; level >= 0; level-- {
			layers := s.Layers(level)
			for i := range slices.Backward(layers) {
				if !yield(level, &layers[i]) {
					return
				}
			}
		}
	}
}

// Written returns the strongest layer that has a name, or nil. What tasks have set does not count.
func Written(s Source, name string) (*Layer, Level) {
	for level := Extra; level >= 0; level-- {
		if found := holder(s.Layers(level), name); found != nil {
			return found, level
		}
	}
	return nil, 0
}

// IsSetByTask reports whether a task may have set a name.
func IsSetByTask(s Source, name string) bool {
	return len(s.Bindings(Slot{SetFacts, name}))+len(s.Bindings(Slot{Included, name})) > 0
}

// IsChosen reports whether anything but a role's defaults sets a name.
func IsChosen(s Source, name string) bool {
	_, level := Written(s, name)
	return level > RoleDefaults || IsSetByTask(s, name)
}

// Names lists those that any layer has, in no order and with repeats.
func Names(s Source) (names []string) {
	for _, layer := range Layers(s) {
		names = slices.AppendSeq(names, maps.Keys(layer.Nodes))
		names = slices.AppendSeq(names, maps.Keys(layer.Values))
	}
	return names
}

// Definition is one place that sets a variable.
type Definition struct {
	// Origin words its level for people: "role defaults".
	Origin string
	Pos    diag.Pos
}

// IsOfHost reports whether the definition holds for a host in every play and role.
func (d Definition) IsOfHost() bool {
	return d.Origin == origins[Inventory] || d.Origin == origins[Extra]
}

// Definitions lists the places that set a variable, strongest first.
func Definitions(s Source, name string) (found []Definition) {
	for level := Extra; level >= 0; level-- {
		for _, layer := range slices.Backward(s.Layers(level)) {
			node, ok := layer.Nodes[name]
			if ok && !slices.ContainsFunc(found, func(d Definition) bool { return d.Pos == node.Pos }) {
				found = append(found, Definition{origins[level], node.Pos})
			}
		}
		if !level.isSetByTasks() {
			continue
		}
		for _, set := range slices.Backward(s.Bindings(Slot{level, name})) {
			if level == SetFacts {
				found = append(found, Definition{strings.TrimPrefix(set.From.What, "this "), set.From.Pos})
			} else if set.Node != nil {
				found = append(found, Definition{origins[level], set.Node.Pos})
			}
		}
	}
	return found
}
