package filter

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// merger lays one dict over another.
type merger struct {
	call      *jinja.Call
	recursive bool
	lists     string
}

var listMerges = []string{"replace", "keep", "append", "prepend", "append_rp", "prepend_rp"}

func newMerger(c *jinja.Call) (merger, error) {
	m := merger{call: c, lists: "replace"}
	for key, arg := range c.Named.All() {
		var err error
		switch key {
		case value.String("recursive"):
			m.recursive, err = namedFlag(c, "recursive")
		case value.String("list_merge"):
			m.lists, err = value.KnownText(arg, "list_merge")
		default:
			err = value.Raise("combine has no argument %q", key).WithHint("it takes recursive and list_merge")
		}
		if err != nil {
			return m, err
		}
	}
	if !slices.Contains(listMerges, m.lists) {
		return m, value.Raise("%q is no way to merge lists", m.lists).WithHint("use replace, keep, append, prepend, append_rp or prepend_rp")
	}
	return m, nil
}

func combine(c *jinja.Call) (value.Value, error) {
	m, err := newMerger(c)
	if err != nil {
		return nil, err
	}
	var terms []value.Value
	for _, term := range append([]value.Value{c.Operand}, c.Args...) {
		if list, ok := term.(*value.List); ok {
			terms = append(terms, list.Items()...)
		} else {
			terms = append(terms, term)
		}
	}
	return value.Across(terms, m.all)
}

// all merges from the right, as Ansible does. That shows when a value that is no dict lies between two.
func (m merger) all(terms []value.Value) (value.Value, error) {
	terms = slices.DeleteFunc(slices.Clone(terms), func(v value.Value) bool { return slices.Contains(nulls, v) })
	if len(terms) == 0 {
		return value.NewDict(), nil
	} else if slices.ContainsFunc(terms, value.IsData) {
		return nil, value.NotKnown(value.NewList(terms...), "a dict that is combined")
	}
	merged := terms[len(terms)-1]
	for _, lower := range slices.Backward(terms[:len(terms)-1]) {
		var err error
		merged, err = m.dicts(lower, merged, 0)
		if err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func (m merger) dicts(lower, upper value.Value, depth int) (value.Value, error) {
	under, err := wholeDict(lower)
	if err != nil {
		return nil, err
	}
	over, err := wholeDict(upper)
	if err != nil {
		return nil, err
	} else if depth > maxDepth {
		return nil, errTooDeep
	} else if err := m.call.Spend(over.Len(), under.Len()); err != nil {
		return nil, err
	}
	// Ansible does not merge a dict with its equal, so no list in it doubles.
	same, err := value.Equal(under, over)
	if _, known := same.(ir.Truth); err == nil && !known && (m.lists == "append" || m.lists == "prepend") {
		return nil, value.NotKnown(value.NewList(under, over), "whether these dicts are equal")
	} else if err != nil || same == ir.Truth(true) {
		return over.Clone(), err
	}
	merged := under.Clone().Update(over)
	if !m.recursive && m.lists == "replace" {
		return merged, nil
	}
	for _, key := range over.Keys() {
		if old, shared := under.Get(key); shared {
			item, _ := over.Get(key)
			item, err := value.Across([]value.Value{old, item}, func(v []value.Value) (value.Value, error) { return m.items(v[0], v[1], depth) })
			if err != nil {
				return nil, err
			}
			merged.Set(key, item)
		}
	}
	return merged, nil
}

func (m merger) items(lower, upper value.Value, depth int) (value.Value, error) {
	switch kind := upper.TypeName(); {
	case value.IsData(lower) || value.IsData(upper):
		return nil, value.NotKnown(value.NewList(lower, upper), "what is merged")
	case kind != lower.TypeName():
		return upper, nil
	case kind == "dict" && m.recursive:
		return m.dicts(lower, upper, depth+1)
	case kind != "list" || m.lists == "replace":
		return upper, nil
	case m.lists == "keep":
		return lower, nil
	case m.lists == "append_rp" || m.lists == "prepend_rp":
		var err error
		lower, err = filterBy(m.call, false, lower, upper)
		if err != nil {
			return nil, err
		}
	}
	if m.lists == "prepend" || m.lists == "prepend_rp" {
		lower, upper = upper, lower
	}
	return m.call.Operate("+", lower, upper)
}
