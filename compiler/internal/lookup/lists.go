package lookup

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const (
	// maxItems bounds the list that a lookup makes.
	maxItems   = 1_000_000
	maxFlatten = 200
)

var errTooMany = value.Refuse("this lookup would give more than %d items", maxItems).WithHint("loop over less")

// flatten replaces each list among items by its own items, to a depth.
func flatten(items []value.Value, depth int) (value.Value, error) {
	parts, err := lists.TryMap(items, func(item value.Value) (value.Value, error) { return spread(item, depth) })
	if err != nil {
		return nil, err
	}
	return concatenate(parts)
}

func itemsOf(r request) (value.Value, error) { return flatten(r.terms, 1) }

// overSpread runs a lookup whose terms only the node can count.
func overSpread(name string, terms value.Value) (value.Value, error) {
	depth, ok := map[string]int{"list": 1, "items": 2, "indexed_items": 2, "flattened": maxFlatten}[name]
	if !ok {
		return nil, value.NotKnown(terms, "the number of terms of the lookup "+name)
	}
	flat, err := spread(terms, depth)
	if err != nil || name != "indexed_items" {
		return flat, err
	}
	return indexed(flat), nil
}

func spread(item value.Value, depth int) (value.Value, error) {
	if depth == 0 {
		return value.NewList(item), nil
	}
	switch item := item.(type) {
	case *value.List:
		return flatten(item.Items(), depth-1)
	case *value.Series:
		if depth == 1 || value.IsOfType(item.Sample(), "list", "tuple") == ir.Truth(false) {
			return item, nil
		}
	case value.Data:
	default:
		return value.NewList(item), nil
	}
	whole, err := value.ToData(value.NewList(item))
	if err != nil {
		return nil, err
	}
	return value.ListIn(ir.OpFlatten.Of(whole, ir.Number(depth), ir.Truth(false)), value.SourceOf(item)), nil
}

// concatenate joins lists. Those that are known and stand side by side become one.
func concatenate(parts []value.Value) (value.Value, error) {
	var runs []value.Value
	known := value.NewList()
	for _, part := range parts {
		if list, ok := part.(*value.List); ok {
			known.Extend(list)
		} else {
			runs, known = append(runs, known, part), value.NewList()
		}
		if known.Len() > maxItems {
			return nil, errTooMany
		}
	}
	isEmpty := func(run value.Value) bool {
		list, ok := run.(*value.List)
		return ok && list.Len() == 0
	}
	return value.JoinSeries(slices.DeleteFunc(append(runs, known), isEmpty)...)
}

func dictItems(r request) (value.Value, error) {
	entry := func(key, item value.Value) value.Value { return value.NewDict().With("key", key).With("value", item) }
	parts, err := lists.TryMap(r.terms, func(term value.Value) (value.Value, error) {
		if held, ok := value.HeldIfUnlisted(term).(value.Data); ok {
			dict, _ := value.DictOf(held) // The node holds it already.
			return dict.Entries(entry), nil
		} else if term.TypeName() != "dict" {
			return nil, value.Raise("with_dict needs a mapping, not %s", value.AType(term)).WithHint("use loop for a list")
		}
		dict, err := value.AsDict(term)
		if err = cmp.Or(err, value.CheckListable(term)); err != nil {
			return nil, err
		}
		items := value.NewList()
		for key, item := range dict.All() {
			items.Append(entry(key, item))
		}
		return items, nil
	})
	if err != nil {
		return nil, err
	}
	return concatenate(parts)
}

func indexedItems(r request) (value.Value, error) {
	flat, err := itemsOf(r)
	if err != nil {
		return nil, err
	}
	return indexed(flat), nil
}

// indexed puts each item of a List or a Series after its index.
func indexed(flat value.Value) value.Value {
	if series, ok := flat.(*value.Series); ok {
		return &value.Series{Length: series.Length, From: series.From, At: func(index ir.Expr) value.Value {
			return value.NewList(value.FromExpr(index, series.From), series.At(index))
		}}
	}
	items := flat.(*value.List).Items()
	for i, item := range items {
		items[i] = value.NewList(value.Int(i), item)
	}
	return value.NewList(items...)
}

func (r request) lists() ([][]value.Value, error) {
	if len(r.terms) == 0 {
		return nil, value.Raise("this lookup needs at least one list").WithHint("give it lists to combine")
	}
	return lists.TryMap(r.terms, value.Iterate)
}

// flatRow makes one item of a lookup from an item of each of its lists, flattened to a depth.
func flatRow(depth int) func(row []value.Value) (value.Value, error) {
	return func(row []value.Value) (value.Value, error) {
		return value.Across(row, func(row []value.Value) (value.Value, error) { return flatten(row, depth) })
	}
}

func nested(r request) (value.Value, error)    { return product(r, 2) }
func cartesian(r request) (value.Value, error) { return product(r, 1) }

func product(r request, depth int) (value.Value, error) {
	if slices.ContainsFunc(r.terms, isCountedOnNode) {
		factors, err := seriesOf(r.terms)
		if err != nil {
			return nil, err
		}
		return value.Product(factors, flatRow(depth)), nil
	}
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
	return value.TryListOf(combinations, flatRow(depth))
}

func isCountedOnNode(list value.Value) bool {
	_, late := list.(*value.Series)
	return late || value.IsData(list)
}

// seriesOf presents the terms as run-time lists.
func seriesOf(terms []value.Value) ([]*value.Series, error) {
	return lists.TryMap(terms, func(term value.Value) (*value.Series, error) {
		if !isCountedOnNode(term) {
			items, err := value.Iterate(term)
			if term = value.NewList(items...); err != nil {
				return nil, err
			}
		}
		series, _ := value.AsSeries(term)
		return series, nil
	})
}

func zipOnNode(terms []value.Value) (value.Value, error) {
	columns, err := seriesOf(terms)
	if err != nil {
		return nil, err
	}
	longest, from := columns[0].Length, value.SourceOf(terms...)
	for _, column := range columns[1:] {
		longest = ir.Select(value.IntLess(longest, column.Length), column.Length, longest)
	}
	return &value.Series{Length: longest, From: from, At: func(index ir.Expr) value.Value {
		return value.OrInvalid(flatRow(1)(lists.Map(columns, func(column *value.Series) value.Value {
			return value.Choose(value.IntLess(index, column.Length), column.At(index), value.None{}, from)
		})))
	}}, nil
}

func zip(r request) (value.Value, error) {
	if slices.ContainsFunc(r.terms, isCountedOnNode) {
		return zipOnNode(r.terms)
	}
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
	return value.TryListOf(all, flatRow(1))
}
