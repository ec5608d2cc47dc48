package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file goes from one shape to another on the node: between dicts and lists, and from lists of lists to one.

// DictOf returns a value that must be a dict as the node holds it.
func DictOf(v Value) (Data, error) {
	if kind := IsOfType(v, "dict"); kind == ir.Truth(false) {
		return Data{}, Raise("expected a dict, not %s", v.TypeName())
	}
	held, err := ToData(v)
	if err != nil {
		return Data{}, err
	}
	return Data{ir.OpAsDict.Of(held), SourceOf(v)}, nil
}

// DictOnNode returns the dict of some keys, which need not be known, and their values.
func DictOnNode(keys, items []Value) (Value, error) {
	cells := NewList(slices.Concat(keys, items)...)
	if err := MeasureWhole(cells).Err(); err != nil {
		return nil, err
	}
	dict, err := dictData(keys, items)
	if err != nil {
		return nil, err
	}
	return FromExpr(dict, SourceOf(cells)), nil
}

// Entries returns the list of what entry makes of each key and value of a dict.
func (d Data) Entries(entry func(key, item Value) Value) *Series {
	keys, items := d.Items(), d.Elements()
	return &Series{Length: keys.Length, From: d.From, At: func(index ir.Expr) Value { return entry(keys.At(index), items.At(index)) }}
}

// Elements returns the items of a list, or the values of a dict.
func (d Data) Elements() *Series { return ListIn(d.Apply(ir.OpElements), d.From) }

// Dict returns the dict that has an entry for each item.
func (s *Series) Dict(entry func(Value) (key, item Value, err error)) (Data, error) {
	pairs, err := s.Collect(ir.Data, func(v Value) (ir.Expr, error) {
		key, item, err := entry(v)
		if err != nil {
			return nil, err
		}
		cells, err := lists.TryMap([]Value{key, item}, toData)
		if err != nil {
			return nil, err
		}
		return ir.OpList.Of(cells...), nil
	})
	if err != nil {
		return Data{}, err
	}
	return Data{ir.OpDict.Of(ir.OpFlatten.Of(pairs, ir.Number(1), ir.Truth(false))), s.From}, nil
}

// FlatMap returns, one after another, the items of the list that each item leads to.
func (s *Series) FlatMap(listOf func(item Value) (Value, error)) (Value, error) {
	outer, inner := NewIndex(), NewIndex()
	size, err := listOf(s.At(outer))
	if err == nil {
		size, err = Length(size)
	}
	if IsRaised(err) {
		size = OrInvalid(nil, err)
	} else if err != nil {
		return nil, err
	}
	count, err := Convert(size, ir.Int, func(size Value) (ir.Expr, error) {
		e, _ := IntExpr(size)
		return e, nil
	})
	if err != nil {
		count = Abort(err, ir.Int)
	}
	pairs := &ir.Collect{Count: count, Index: inner, Where: ir.Truth(true), Yield: ir.OpList.Of(ir.OpData.Of(outer), ir.OpData.Of(inner))}
	places := ir.OpFlatten.Of(ir.Shared(&ir.Collect{Count: s.Length, Index: outer, Where: ir.Truth(true), Yield: pairs}), ir.Number(1), ir.Truth(false))
	flat := &Series{Length: ir.OpCount.Of(places), From: s.From, At: func(index ir.Expr) Value {
		place := func(i ir.Number) ir.Expr { return ir.OpAsInt.Of(ir.OpAt.Of(ir.OpAt.Of(places, index), i)) }
		item := place(1)
		return OrInvalid(Across([]Value{OrInvalid(listOf(s.At(place(0))))}, func(sides []Value) (Value, error) {
			if items, ok := AsSeries(sides[0]); ok {
				return items.At(item), nil
			}
			return sides[0], nil // It has failed, when it was counted.
		}))
	}}
	return flat.Gathered(), nil
}

// MapList returns the list of what change makes of each item of a List, a Series or Data that must be a list.
func MapList(list Value, change func(Value) Value) (Value, error) {
	return Across([]Value{list}, func(sides []Value) (Value, error) {
		switch items := sides[0].(type) {
		case *List:
			return ListOf(items.Items(), change), nil
		case Data:
			return MapList(items.List(), change)
		case *Series:
			return items.Map(func(item Value) (Value, error) { return change(item), nil })
		case Undefined, Invalid:
			return nil, Fault(items)
		}
		return nil, Raise("expected a list, not %s", sides[0].TypeName())
	})
}

// Children returns what a path of keys leads to in a dict. What is missing is an error, or an empty list if it is optional.
func Children(parent Value, path []Value, optional bool) (Value, error) {
	return Across([]Value{parent}, func(sides []Value) (Value, error) {
		if err := Fault(sides[0]); err != nil || len(path) == 0 {
			return sides[0], err
		}
		dict := sides[0]
		if d, ok := dict.(Data); ok {
			dict = d.To(ir.OpAsDict)
		} else if dict.TypeName() != "dict" {
			return nil, Raise("expected a dict, not %s", dict.TypeName())
		}
		has, err := Contains(dict, path[0])
		if err != nil {
			return nil, err
		}
		var missing Value = NewList()
		if name, _ := Repr(path[0]); !optional {
			missing = Invalid{Err: Raise("an item has no %s", name).WithHint("add skip_missing")}
		}
		inner, err := Item(dict, path[0])
		if err != nil || has == ir.Truth(false) {
			return missing, err
		}
		found, err := Children(inner, path[1:], optional)
		return Choose(has, found, missing, SourceOf(dict)), err
	})
}

// Product returns what row makes of each way to take an item from every list. The last varies fastest.
func Product(factors []*Series, row func([]Value) (Value, error)) *Series {
	product := &Series{Length: ir.Number(1)}
	for _, factor := range factors {
		product.Length = ir.OpMultiply.Of(product.Length, factor.Length)
		if product.From == (Source{}) {
			product.From = factor.From
		}
	}
	product.At = func(index ir.Expr) Value {
		items := make([]Value, len(factors))
		for i, factor := range slices.Backward(factors) {
			items[i], index = factor.At(ir.OpModulo.Of(index, factor.Length)), ir.OpFloorDivide.Of(index, factor.Length)
		}
		return OrInvalid(row(items))
	}
	return product
}
