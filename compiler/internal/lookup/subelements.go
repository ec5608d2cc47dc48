package lookup

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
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
	parents, err := value.Iterate(r.terms[0])
	var pairs value.Value = value.NewList()
	for i := 0; err == nil && i < len(parents); i++ {
		parent := parents[i]
		if byName, ok := r.terms[0].(*value.Dict); ok {
			parent, _ = byName.Get(parent)
		}
		pairs, err = value.Across([]value.Value{pairs, parent}, func(known []value.Value) (value.Value, error) {
			if err := value.Fault(known[0]); err != nil {
				return nil, err
			}
			more, err := pairsOf(known[1], key, skipMissing)
			if list, shared := known[0].(*value.List); shared && parent != known[1] {
				known[0] = list.Clone() // The other side of the choice starts from it too.
			}
			if err != nil {
				return nil, err
			}
			return concatenate(known[0], more)
		})
	}
	return pairs, err
}

// pairsOf pairs a mapping with each item of the list that it holds at a dotted key.
func pairsOf(parent value.Value, key string, skipMissing bool) (value.Value, error) {
	pairs := value.NewList()
	if skipped, err := wasSkipped(parent); skipped || err != nil {
		return pairs, err
	}
	rest, children, err := detach(parent, strings.Split(key, "."))
	switch children := children.(type) {
	case *value.List:
		pairs = value.ListOf(children.Items(), func(child value.Value) value.Value { return value.NewList(rest, child) })
	case *value.Series:
		return &value.Series{Length: children.Length, From: children.From, At: func(index ir.Expr) value.Value {
			return value.NewList(rest, children.At(index))
		}}, nil
	case nil:
		if err == nil && !skipMissing {
			err = value.Raise("an item has no %q", key).WithHint("add the term {skip_missing: true}")
		}
	}
	return pairs, err
}

// wasSkipped reports whether an item looks like the result of a task that did not
// run. Ansible takes any value of "skipped" but false to say so.
func wasSkipped(parent value.Value) (bool, error) {
	dict, ok := parent.(*value.Dict)
	if !ok {
		return false, nil
	}
	skipped, has := dict.Get(value.String("skipped"))
	if _, late := value.RunTimeSource(skipped); late {
		return false, value.NotKnown(skipped, "whether an item of subelements was skipped")
	}
	return has && skipped != value.Bool(false), nil
}

// detach returns a copy of a mapping without the list at a path of keys, and
// that list, which is nil if it is missing.
func detach(parent value.Value, keys []string) (rest, children value.Value, err error) {
	dict, ok := parent.(*value.Dict)
	if _, late := value.RunTimeSource(parent); !ok && late {
		return nil, nil, value.NotKnown(parent, "an item of subelements")
	} else if !ok {
		return nil, nil, value.Raise("subelements needs mappings, not a %s", parent.TypeName()).WithHint("check the key")
	}
	key := value.String(keys[0])
	inner, found := dict.Get(key)
	dict = dict.Clone()
	if !found {
		return dict, nil, nil
	}
	if len(keys) > 1 {
		inner, children, err = detach(inner, keys[1:])
		return dict.Set(key, inner), children, err
	}
	switch inner.(type) {
	case *value.List, *value.Series:
		dict.Delete(key)
		return dict, inner, nil
	case *value.Choice:
		return nil, nil, value.NotKnown(inner, "the list of subelements")
	}
	if err := value.Fault(inner); err != nil {
		return nil, nil, err
	}
	return nil, nil, value.Raise("%q must be a list, not a %s", key, inner.TypeName()).WithHint(`start each item with "- "`)
}
