package lower

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// store holds the variables that tasks have set.
type store struct {
	// bindings lists each slot's values, oldest first. Only the first can be certain.
	bindings map[slot][]binding
	gathered []gathering
}

// slot is a name at one level of precedence.
type slot struct {
	tier tier
	name string
}

type tier uint8

const (
	includedTier tier = iota // include_vars
	factTier                 // set_fact and register
	cachedTier               // set_fact with cacheable, as ansible_facts shows it
	hiddenTier               // the compiler's own
)

// binding is a value that a slot takes if a run-time condition holds.
type binding struct {
	when ir.Expr
	// One of value and node is set. A node is rendered when it is read.
	value value.Value
	node  *yaml.Node
	from  value.Source
	marks marks
}

// gathering is the facts that one task found.
type gathering struct {
	when   ir.Expr
	facts  *value.View
	prefix string
	from   value.Source
}

func (s *store) snapshot() store { return store{maps.Clone(s.bindings), slices.Clip(s.gathered)} }

// checkpoint returns a function that undoes what lowering has done to the
// variables, the flow and the diagnostics since.
func (l *lowerer) checkpoint() (undo func()) {
	variables, flow, problems, events, lost := l.snapshot(), l.flow, len(l.problems), len(l.trace.events), l.lostVariables
	changes := len(l.trace.changes)
	return func() {
		l.lostVariables, l.trace.changes = lost, l.trace.changes[:changes]
		l.store, l.flow, l.problems, l.trace.events = variables.snapshot(), flow, l.problems[:problems], l.trace.events[:events]
		l.version++
	}
}

func (l *lowerer) bind(at slot, set binding) {
	l.version++
	set.marks = set.marks.and(l.read).and(l.decidedBy)
	if set.when == ir.Truth(true) {
		l.bindings[at] = []binding{set}
	} else if set.when != ir.Truth(false) {
		earlier := slices.DeleteFunc(slices.Clone(l.bindings[at]), func(old binding) bool { return old.when == set.when })
		l.bindings[at] = append(earlier, set)
	}
	if at.tier != hiddenTier {
		l.record(at, set)
	}
}

// withdraw takes back what has been set since before, if a condition holds. A
// loop in which one item fails keeps nothing of the others.
func (l *lowerer) withdraw(before store, cond ir.Expr) {
	if cond == ir.Truth(false) {
		return
	}
	since := l.bindings
	l.store = before.snapshot()
	for _, at := range sortedSlots(since) {
		if at.tier == hiddenTier {
			l.bindings[at] = since[at]
			continue
		}
		for _, set := range since[at] {
			if !slices.Contains(before.bindings[at], set) {
				set.when = ir.And(set.when, ir.Not(cond))
				l.bind(at, set)
			}
		}
	}
}

func sortedSlots[V any](bySlot map[slot]V) []slot {
	return slices.SortedFunc(maps.Keys(bySlot), func(a, b slot) int { return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(a.name, b.name)) })
}

// assign carries out a module's assignment, if the node gets here.
func (l *lowerer) assign(assignment module.Assignment, from value.Source) {
	settled := map[string]value.Value{}
	if assignment.Facts != nil {
		l.branch(assignment.When, from, func() value.Value {
			for key, v := range assignment.Facts.All() {
				name := string(key.(value.String))
				settled[name] = l.settled(name, v)
			}
			return nil
		}, nothing)
	}
	when := ir.And(l.reached(), assignment.When)
	for _, name := range slices.Sorted(maps.Keys(settled)) {
		set := binding{when: when, value: settled[name], from: from}
		if l.bind(slot{factTier, name}, set); assignment.Cached {
			l.bind(slot{cachedTier, strings.TrimPrefix(name, facts.Prefix)}, set)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assignment.Included)) {
		l.bind(slot{includedTier, name}, binding{when: when, node: l.mergedWithIncluded(name, assignment.Included[name]), from: from})
	}
	if assignment.Gathered != nil {
		l.version++
		l.gathered = append(l.gathered, gathering{when, assignment.Gathered, assignment.Prefix, from})
	}
}

// settled has the node compute the run-time parts of v now, as set_fact does,
// and returns v in terms of the results.
func (l *lowerer) settled(name string, v value.Value) value.Value {
	switch v := l.narrowed(v).(type) {
	case value.Unknown:
		return value.FromExpr(l.pinned(name, v.Expr), v.From)
	case *value.Series:
		if v.Strings != nil {
			return value.FromExpr(l.pinned(name, v.Strings), v.From)
		}
		return v
	case *value.Choice:
		alternative := func(v value.Value) side {
			return func() value.Value {
				if err := value.Fault(v); value.IsRaised(err) {
					l.emit(module.Failure(err))
				}
				return l.settled(name, v)
			}
		}
		return l.branch(l.pinned(name, v.If), v.From, alternative(v.Then), alternative(v.Else))
	case *value.List, *value.Dict:
		return value.Rewrite(v, func(item value.Value) value.Value { return l.settled(name, item) })
	default:
		return v
	}
}

// latest returns the value of the last binding that took effect, and otherwise
// what earlier gives, which may be nil.
func (s *scope) latest(name string, bindings []binding, earlier func() value.Value) value.Value {
	if len(bindings) == 0 {
		return earlier()
	}
	last := bindings[len(bindings)-1]
	when := s.decided(last.when)
	if when == ir.Truth(false) {
		return s.latest(name, bindings[:len(bindings)-1], earlier)
	}
	s.mark(last.marks)
	v := last.value
	if v == nil {
		v = s.variable(name, last.node)
	}
	if last.node != nil && last.marks.has(secrecy.NoLog) {
		v = s.hide(secrecy.NoLog, v)
	}
	if when == ir.Truth(true) {
		return v
	}
	old := s.latest(name, bindings[:len(bindings)-1], earlier)
	if old == nil {
		old = value.Missing("%q is undefined", name)
	}
	from := last.from
	from.What += ", which runs only under a condition that the node decides"
	return value.Choose(when, v, old, from)
}
