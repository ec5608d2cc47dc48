package filter

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Ansible lists a Python set here. For numbers its order is fixed, and is
// followed (hashset.go). For strings it changes from run to run, so any order is
// one that Ansible might give, and items stay in the order in which they came.
var setFilters = table{
	"union":                setOperation{keeps: func(_, _ bool) bool { return true }, ofNumbers: (*hashSet).union}.function(),
	"intersect":            setOperation{keeps: func(a, b bool) bool { return a && b }, ofNumbers: (*hashSet).intersection}.function(),
	"difference":           setOperation{keeps: func(a, b bool) bool { return a && !b }, ofNumbers: (*hashSet).difference}.function(),
	"symmetric_difference": setOperation{keeps: func(a, b bool) bool { return a != b }, ofNumbers: (*hashSet).symmetricDifference}.function(),
}

type setOperation struct {
	keeps     func(inFirst, inSecond bool) bool
	ofNumbers func(a, b *hashSet) *hashSet
}

func (op setOperation) function() jinja.Function {
	return jinja.Function{Params: params{required("b")}, Run: onItems(op.run)}
}

func (op setOperation) run(c *jinja.Call, first []value.Value) (value.Value, error) {
	second, err := itemsOf(c.Arg("b"))
	if err != nil {
		return nil, err
	}
	both := slices.Concat(first, second)
	if !slices.ContainsFunc(both, func(v value.Value) bool { return !hasFixedHash(v) }) {
		return value.NewList(op.ofNumbers(newHashSet(first), newHashSet(second)).items()...), nil
	}
	inFirst, inSecond := newMembers(c, first...), newMembers(c, second...)
	kept, err := distinct(c, both, func(item value.Value) bool { return op.keeps(inFirst.has(item), inSecond.has(item)) })
	return kept, cmp.Or(err, inFirst.err, inSecond.err)
}

// distinct returns the first of each run of equal items that is wanted. A nil wanted takes all.
func distinct(c *jinja.Call, items []value.Value, wanted func(value.Value) bool) (value.Value, error) {
	seen, kept := newMembers(c), value.NewList()
	for _, item := range items {
		if (wanted == nil || wanted(item)) && seen.add(item) {
			kept.Append(item)
		}
	}
	return kept, seen.err
}

// members is a set of known values of any kind. It remembers its first error.
type members struct {
	call       *jinja.Call
	scalars    *value.Dict
	containers []value.Value
	err        error
}

func newMembers(c *jinja.Call, items ...value.Value) *members {
	m := &members{call: c, scalars: value.NewDict()}
	for _, item := range items {
		m.add(item)
	}
	return m
}

func (m *members) has(item value.Value) bool {
	if value.IsKey(item) {
		_, found := m.scalars.Get(item)
		return found
	}
	m.err = cmp.Or(m.err, m.call.Spend(0, len(m.containers)))
	return m.err != nil || slices.ContainsFunc(m.containers, func(other value.Value) bool {
		same, err := value.Same(item, other)
		m.err = cmp.Or(m.err, err)
		return same
	})
}

// add reports whether item is new.
func (m *members) add(item value.Value) bool {
	if m.has(item) {
		return false
	} else if value.IsKey(item) {
		m.scalars.Set(item, none)
	} else {
		m.containers = append(m.containers, item)
	}
	return true
}

func isHashable(v value.Value) bool {
	if tuple, ok := v.(*value.List); ok && tuple.Tuple {
		return !slices.ContainsFunc(tuple.Items(), func(item value.Value) bool { return !isHashable(item) })
	}
	return value.IsKey(v)
}

func errUnhashable(v value.Value) error {
	return value.Raise("a %s cannot be a key or a member of a set", v.TypeName())
}
