package lookup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

const (
	// maxItems bounds the list that a lookup makes.
	maxItems   = 1_000_000
	maxFlatten = 200
)

var errTooMany = value.Refuse("this lookup would give more than %d items", maxItems).WithHint("loop over less")

// flatten replaces each list among items by its own items, to a depth.
func flatten(items []value.Value, depth int) (value.Value, error) {
	var flat value.Value = value.NewList()
	for _, item := range items {
		part, err := spread(item, depth, len(items) == 1)
		if err != nil {
			return nil, err
		}
		if flat, err = concatenate(flat, part); err != nil {
			return nil, err
		}
	}
	return flat, nil
}

func spread(item value.Value, depth int, alone bool) (value.Value, error) {
	if depth == 0 {
		return value.NewList(item), nil
	}
	switch item := item.(type) {
	case *value.List:
		return flatten(item.Items(), depth-1)
	case *value.Series:
		if alone && item.At(&ir.Var{Of: ir.Int}).TypeName() == "list" {
			return nil, value.NotKnown(item, "a list of lists that is flattened")
		}
		return item, nil
	}
	return value.NewList(item), nil
}

// concatenate joins two lists. If either has a run-time length, both must hold only strings.
func concatenate(a, b value.Value) (value.Value, error) {
	first, firstKnown := a.(*value.List)
	if second, ok := b.(*value.List); ok && firstKnown {
		if first.Append(second.Items()...); first.Len() > maxItems {
			return nil, errTooMany
		}
		return first, nil
	} else if firstKnown && first.Len() == 0 {
		return b, nil
	}
	var lists [2]ir.Expr
	for i, part := range [2]value.Value{a, b} {
		var err error
		if lists[i], err = value.Texts(part); err != nil || !holdsStrings(part) {
			return nil, value.NotKnown(value.NewList(a, b), "the length of a list that is joined to other than strings")
		}
	}
	return value.FromExpr(ir.OpAppend.Of(lists[0], lists[1]), value.SourceOf(a, b)), nil
}

func holdsStrings(list value.Value) bool {
	if known, ok := list.(*value.List); ok {
		return !slices.ContainsFunc(known.Items(), func(item value.Value) bool { return item.TypeName() != "str" })
	}
	return list.(*value.Series).At(&ir.Var{Of: ir.Int}).TypeName() == "str"
}

// knownItems flattens one level, where the length must be known.
func knownItems(items ...value.Value) ([]value.Value, error) {
	flat, err := flatten(items, 1)
	if err != nil {
		return nil, err
	}
	return value.Iterate(flat)
}

func dictItems(r request) (value.Value, error) {
	items := value.NewList()
	for _, term := range r.terms {
		if term.TypeName() != "dict" {
			return nil, value.Raise("with_dict needs a mapping, not a %s", term.TypeName()).WithHint("use loop for a list")
		}
		dict, err := value.AsDict(term)
		if err != nil {
			return nil, err
		}
		for key, v := range dict.All() {
			items.Append(value.NewDict().With("key", key).With("value", v))
		}
	}
	return items, nil
}

func indexedItems(r request) (value.Value, error) {
	flat, err := flatten(r.terms, 1)
	if series, ok := flat.(*value.Series); ok {
		return &value.Series{Length: series.Length, From: series.From, At: func(index ir.Expr) value.Value {
			return value.NewList(value.FromExpr(index, series.From), series.At(index))
		}}, nil
	} else if err != nil {
		return nil, err
	}
	items := flat.(*value.List).Items()
	for i, item := range items {
		items[i] = value.NewList(value.Int(i), item)
	}
	return value.NewList(items...), nil
}

func (r request) lists() ([][]value.Value, error) {
	if len(r.terms) == 0 {
		return nil, value.Raise("this lookup needs at least one list").WithHint("give it lists to combine")
	}
	lists := make([][]value.Value, len(r.terms))
	for i, term := range r.terms {
		var err error
		if lists[i], err = knownItems(term); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// rows makes a list of each row, flattened by one level.
func rows(all [][]value.Value) (value.Value, error) {
	result := value.NewList()
	for _, row := range all {
		flat, err := flatten(row, 1)
		if err != nil {
			return nil, err
		}
		result.Append(flat)
	}
	return result, nil
}

func product(r request) (value.Value, error) {
	lists, err := r.lists()
	if err != nil {
		return nil, err
	}
	combinations := [][]value.Value{nil}
	for _, list := range lists {
		if len(combinations)*len(list) > maxItems {
			return nil, errTooMany
		}
		var longer [][]value.Value
		for _, start := range combinations {
			for _, item := range list {
				longer = append(longer, append(slices.Clip(start), item))
			}
		}
		combinations = longer
	}
	return rows(combinations)
}

func zip(r request) (value.Value, error) {
	lists, err := r.lists()
	if err != nil {
		return nil, err
	}
	var all [][]value.Value
	for column, list := range lists {
		for len(all) < len(list) {
			all = append(all, slices.Repeat([]value.Value{value.None{}}, len(lists)))
		}
		for i, item := range list {
			all[i][column] = item
		}
	}
	return rows(all)
}

func subelements(r request) (value.Value, error) {
	if len(r.terms) < 2 || len(r.terms) > 3 {
		return nil, value.Raise("subelements takes a list, a key, and perhaps flags").WithHint("give it two or three terms")
	}
	key, err := value.KnownText(r.terms[1], "the key of subelements")
	if err != nil {
		return nil, err
	}
	skipMissing := false
	if flags, ok := r.terms[len(r.terms)-1].(*value.Dict); ok {
		if skipMissing, err = (request{options: flags}).flag("skip_missing", false); err != nil {
			return nil, err
		}
	}
	parents, err := value.Iterate(r.terms[0])
	if err != nil {
		return nil, err
	}
	pairs := value.NewList()
	for _, parent := range parents {
		if byName, ok := r.terms[0].(*value.Dict); ok {
			parent, _ = byName.Get(parent)
		}
		rest, children, err := detach(parent, strings.Split(key, "."))
		if err != nil || children == nil && !skipMissing {
			return nil, cmp.Or(err, error(value.Raise("an item has no %q", key).WithHint("add the term {skip_missing: true}")))
		}
		for _, child := range children {
			pairs.Append(value.NewList(rest, child))
		}
	}
	return pairs, nil
}

// detach returns a copy of a mapping without the list at a path of keys, and
// that list's items, which are nil if it is missing.
func detach(parent value.Value, keys []string) (rest value.Value, children []value.Value, err error) {
	dict, ok := parent.(*value.Dict)
	if _, late := value.RunTimeSource(parent); !ok && late {
		return nil, nil, value.NotKnown(parent, "an item of subelements")
	} else if !ok {
		return nil, nil, value.Raise("subelements needs mappings, not a %s", parent.TypeName()).WithHint("check the key")
	}
	key := value.String(keys[0])
	inner, found := dict.Get(key)
	if dict = dict.Clone(); !found {
		return dict, nil, nil
	}
	if len(keys) > 1 {
		inner, children, err = detach(inner, keys[1:])
		return dict.Set(key, inner), children, err
	}
	if _, late := value.RunTimeSource(inner); inner.TypeName() != "list" && !late {
		return nil, nil, value.Raise("%q must be a list, not a %s", key, inner.TypeName()).WithHint(`start each item with "- "`)
	}
	dict.Delete(key)
	children, err = value.Iterate(inner)
	return dict, append([]value.Value{}, children...), err
}
