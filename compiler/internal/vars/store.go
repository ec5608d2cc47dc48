package vars

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Store holds what the tasks of one host have set.
type Store struct {
	// bindings lists each slot's values, oldest first. Only the first can be certain.
	bindings map[Slot][]Binding
	gathered []Gathering
	changes  int
}

// Slot is a name at one level.
type Slot struct {
	Level Level
	Name  string
}

// Binding is a value that a slot takes if a run-time condition holds.
type Binding struct {
	When ir.Expr
	// One of Value and Node is set. A node is rendered when it is read.
	Value value.Value
	Node  *yaml.Node
	From  value.Source
	Marks marks.Set
}

// Gathering is the facts that one task found. As variables, their names start with Prefix.
type Gathering struct {
	When   ir.Expr
	Facts  *value.View
	Prefix string
	From   value.Source
}

// Version is equal to another only if both are of one Store, with no change between them.
type Version struct {
	store   *Store
	changes int
}

// NewStore returns an empty one.
func NewStore() *Store { return &Store{bindings: map[Slot][]Binding{}} }

// Clone returns a copy, which later changes to either leave alone.
func (s *Store) Clone() *Store {
	return &Store{bindings: maps.Clone(s.bindings), gathered: slices.Clip(s.gathered)}
}

// Version returns the current one.
func (s *Store) Version() Version { return Version{s, s.changes} }

// Bindings returns those of a slot, oldest first. The caller must not change them.
func (s *Store) Bindings(at Slot) []Binding { return s.bindings[at] }

// Gathered returns the facts, oldest first. The caller must not change them.
func (s *Store) Gathered() []Gathering { return s.gathered }

// Slots lists those that are set.
func (s *Store) Slots() []Slot { return Sorted(s.bindings) }

// Bind sets a slot.
func (s *Store) Bind(at Slot, set Binding) {
	s.changes++
	switch set.When {
	case ir.Truth(false):
	case ir.Truth(true):
		s.bindings[at] = []Binding{set}
	default:
		earlier := slices.DeleteFunc(slices.Clone(s.bindings[at]), func(old Binding) bool { return old.When == set.When })
		s.bindings[at] = append(earlier, set)
	}
}

// Gather adds facts.
func (s *Store) Gather(found Gathering) {
	s.changes++
	s.gathered = append(s.gathered, found)
}

// Sorted returns the keys of a map, by level and then by name.
func Sorted[V any](bySlot map[Slot]V) []Slot {
	return slices.SortedFunc(maps.Keys(bySlot), func(a, b Slot) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), cmp.Compare(a.Name, b.Name))
	})
}
