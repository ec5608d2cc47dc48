package lookup

import (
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
	var flat value.Value = value.NewList()
	for _, item := range items {
		part, err := spread(item, depth)
		if err != nil {
			return nil, err
		}
		flat, err = concatenate(flat, part)
		if err != nil {
			return nil, err
		}
	}
	return flat, nil
}

// itemsOf flattens the terms by one level. A run-time list alone is the terms themselves.
func itemsOf(r request) (value.Value, error) {
	if len(r.terms) == 1 {
		if _, late := r.terms[0].(*value.Series); late {
			return flatten(r.terms, 2)
		}
	}
	return flatten(r.terms, 1)
}

func spread(item value.Value, depth int) (value.Value, error) {
	if depth == 0 {
		return value.NewList(item), nil
	}
	switch item := item.(type) {
	case *value.List:
		return flatten(item.Items(), depth-1)
	case *value.Series:
		if depth > 1 && item.At(&ir.Var{Of: ir.Int}).TypeName() == "list" {
			return nil, value.NotKnown(item, "a list of lists that is flattened")
		}
		return item, nil
	}
	return value.NewList(item), nil
}

// concatenate joins two lists, and may change the first.
func concatenate(a, b value.Value) (value.Value, error) {
	first, firstKnown := a.(*value.List)
	if second, ok := b.(*value.List); ok && firstKnown {
		first.Append(second.Items()...)
		if first.Len() > maxItems {
			return nil, errTooMany
		}
		return first, nil
	} else if firstKnown && first.Len() == 0 {
		return b, nil
	}
	return value.JoinSeries(a, b), nil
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
	flat, err := itemsOf(r)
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
	return lists.TryMap(r.terms, value.Iterate)
}

// rows makes a list of each row, flattened by one level.
func rows(all [][]value.Value) (value.Value, error) {
	return value.TryListOf(all, func(row []value.Value) (value.Value, error) { return flatten(row, 1) })
}

func product(r request) (value.Value, error) {
	if slices.ContainsFunc(r.terms, func(term value.Value) bool { _, late := term.(*value.Series); return late }) {
		return productOnNode(r.terms)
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
	return rows(combinations)
}

// productOnNode is product for lists of which some have a run-time length.
func productOnNode(terms []value.Value) (value.Value, error) {
	factors, length := make([]*value.Series, len(terms)), ir.Expr(ir.Number(1))
	for i, term := range terms {
		if _, late := term.(*value.Series); !late {
			items, err := value.Iterate(term)
			term = value.NewList(items...)
			if err != nil || len(items) == 0 {
				return term, err
			}
		}
		factors[i], _ = value.AsSeries(term)
		length = ir.OpMultiply.Of(length, factors[i].Length)
	}
	from := value.SourceOf(terms...)
	return &value.Series{Length: length, From: from, At: func(index ir.Expr) value.Value {
		row := make([]value.Value, len(factors))
		for i, factor := range slices.Backward(factors) {
			row[i], index = factor.At(ir.OpModulo.Of(index, factor.Length)), ir.OpFloorDivide.Of(index, factor.Length)
		}
		flat, err := value.Across(row, func(row []value.Value) (value.Value, error) { return flatten(row, 1) })
		if err != nil {
			return value.Invalid{Err: value.At(from.Pos, err)}
		}
		return flat
	}}, nil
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
