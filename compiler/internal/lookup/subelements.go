package lookup

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

func subelements(r request) (value.Value, error) {
	if len(r.terms) < 2 || len(r.terms) > 3 {
		return nil, value.Raise("subelements takes a list, a key, and perhaps flags").WithHint("give it two or three terms")
	}
	key, err := value.KnownText(r.terms[1], "the key of subelements")
	if err != nil {
		return nil, err
	}
	skipMissing := false
	if len(r.terms) == 3 {
		flags, ok := r.terms[2].(*value.Dict)
		if !ok {
			return nil, value.Raise("the flags of subelements must be a mapping").WithHint("write {skip_missing: true}")
		}
		skipMissing, err = (request{options: flags}).flag("skip_missing", false)
		if err != nil {
			return nil, err
		}
	}
	path := value.Strings(strings.Split(key, ".")).Items()
	pairs := func(parent value.Value) (value.Value, error) {
		return value.Across([]value.Value{parent}, func(sides []value.Value) (value.Value, error) { return pairsOf(sides[0], path, skipMissing) })
	}
	switch parents := r.terms[0].(type) {
	case value.Data:
		return parents.Elements().FlatMap(pairs)
	case *value.Series:
		return parents.FlatMap(pairs)
	case *value.Dict:
		r.terms = []value.Value{parents.Values()}
	}
	parents, err := value.Iterate(r.terms[0])
	if err != nil {
		return nil, err
	}
	parts, err := lists.TryMap(parents, pairs)
	if err != nil {
		return nil, err
	}
	return concatenate(parts)
}

// pairsOf pairs a mapping with each item of the list that it holds at a path of keys. The mapping is then without that list.
func pairsOf(parent value.Value, path []value.Value, skipMissing bool) (value.Value, error) {
	if err := value.Fault(parent); err != nil {
		return nil, err
	} else if value.IsOfType(parent, "dict") == ir.Truth(false) {
		return nil, value.Raise("subelements needs mappings, not %s", value.AType(parent)).WithHint("check the key")
	}
	skipped, err := wasSkipped(parent)
	if err != nil || skipped == ir.Truth(true) {
		return value.NewList(), err
	}
	children, err := value.Children(parent, path, skipMissing)
	if err == nil {
		children, err = value.MapList(children, func(child value.Value) value.Value { return value.NewList(without(parent, path), child) })
	}
	if err != nil && (skipped == ir.Truth(false) || !value.IsRaised(err)) {
		return nil, err
	}
	return value.Choose(skipped, value.NewList(), value.OrInvalid(children, err), value.SourceOf(parent)), nil
}

// wasSkipped returns whether an item looks like the result of a task that did not
// run. Ansible takes any value of "skipped" but false to say so.
func wasSkipped(parent value.Value) (ir.Expr, error) {
	key := value.String("skipped")
	has, err := value.Contains(parent, key)
	if err != nil || has == ir.Truth(false) {
		return has, err
	}
	skipped, _ := value.Item(parent, key) // Contains has found that it takes a key.
	isFalse, err := value.Equal(value.Assume(skipped, has, true), value.Bool(false))
	if err != nil {
		return nil, err
	}
	return ir.And(has, ir.Not(ir.And(value.IsOfType(skipped, "bool"), isFalse))), nil
}

// without returns a copy of a mapping that has something at a path of keys, less that.
func without(parent value.Value, path []value.Value) value.Value {
	return value.OrInvalid(value.Across([]value.Value{parent}, func(sides []value.Value) (value.Value, error) {
		inner, _ := value.Item(sides[0], path[0])
		dict, known := sides[0].(*value.Dict)
		switch {
		case known && len(path) == 1:
			dict = dict.Clone()
			dict.Delete(path[0])
			return dict, nil
		case known:
			return dict.Clone().Set(path[0], without(inner, path[1:])), nil
		case len(path) == 1:
			return value.OnNode(ir.OpWithout, []value.Value{sides[0], path[0]}, ir.Truth(true))
		}
		return value.OnNode(ir.OpUpdate, []value.Value{sides[0], value.NewDict().Set(path[0], without(inner, path[1:]))})
	}))
}
