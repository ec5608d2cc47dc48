package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// These are the forms of the filters of dicts for those whose keys only the node knows.

func onDict(run func(c *jinja.Call, dict value.Data) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		dict, err := value.DictOf(c.Operand)
		if err != nil {
			return nil, err
		}
		return run(c, dict)
	}
}

func itemsOnNode(c *jinja.Call) (value.Value, error) { return c.Method("items", c.Operand, nil, nil) }

func dictToItemsOnNode(c *jinja.Call, dict value.Data) (value.Value, error) {
	keyName, valueName := c.String("key_name"), c.String("value_name")
	return dict.Entries(func(key, item value.Value) value.Value {
		return value.NewDict().With(keyName, key).With(valueName, item)
	}), nil
}

// listOperand returns an operand that must be a list.
func listOperand(c *jinja.Call) (*value.Series, error) {
	if d, ok := c.Operand.(value.Data); ok {
		return d.List(), nil
	} else if !isList(c.Operand) {
		return nil, wrongOperand(c, "a list")
	}
	return seriesOf(c.Operand)
}

func itemsToDictOnNode(c *jinja.Call) (value.Value, error) {
	items, err := listOperand(c)
	if err != nil {
		return nil, err
	}
	return items.Dict(func(entry value.Value) (key, item value.Value, err error) {
		if key, err = member(entry, c.Arg("key_name")); err == nil {
			item, err = member(entry, c.Arg("value_name"))
		}
		return key, item, err
	})
}

func pairsToDictOnNode(c *jinja.Call, pairs *value.Series) (value.Value, error) {
	return c.Global("dict", pairs)
}

// elementsOnNode returns the items of a list, or the values of a dict.
func elementsOnNode(v value.Value) (*value.Series, error) {
	switch v := v.(type) {
	case value.Data:
		return v.Elements(), nil
	case *value.Dict:
		return seriesOf(v.Values())
	}
	return seriesOf(v)
}

func rekeyOnNode(c *jinja.Call) (value.Value, error) {
	items, err := elementsOnNode(c.Operand)
	if err != nil {
		return nil, err
	}
	dict, err := items.Dict(func(item value.Value) (key, same value.Value, err error) {
		key, err = member(item, c.Arg("key"))
		return key, item, err
	})
	if err != nil || c.String("duplicates") == "overwrite" {
		return dict, err
	}
	repeats := value.Abort(value.Raise("several items have one key"), ir.Data)
	return c.Result(ir.Select(value.IntEqual(dict.Apply(ir.OpSize), items.Length), dict.Expr, repeats)), nil
}

func subelementsOnNode(c *jinja.Call) (value.Value, error) {
	parents, err := elementsOnNode(c.Operand)
	if err != nil {
		return nil, err
	}
	path, skipsMissing := subelementsPath(c), c.Bool("skip_missing")
	return parents.FlatMap(func(parent value.Value) (value.Value, error) {
		children, err := value.Children(parent, path, skipsMissing)
		if err != nil {
			return nil, err
		}
		return value.MapList(children, func(child value.Value) value.Value { return value.NewTuple(parent, child) })
	})
}

func combineOnNode(c *jinja.Call) (value.Value, error) {
	m, err := newMerger(c)
	if err != nil {
		return nil, err
	}
	terms := value.NewList(append([]value.Value{c.Operand}, c.Args...)...)
	return value.OnNode(ir.OpCombine, []value.Value{terms}, ir.Truth(m.recursive), ir.Text(m.lists))
}

func flattenOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	all, err := value.ToData(items)
	if err != nil {
		return nil, err
	}
	return value.ListIn(ir.OpFlatten.Of(all, ir.Number(c.IntOr("levels", maxDepth+1)), ir.Truth(c.Bool("skip_nulls"))), items.From), nil
}

func zipOnNode(c *jinja.Call) (value.Value, error) {
	columns, err := seriesOfAll(c)
	if err != nil {
		return nil, err
	}
	shortest := columns[0].Length
	for _, column := range columns[1:] {
		shortest = ir.Select(value.IntLess(column.Length, shortest), column.Length, shortest)
	}
	return &value.Series{Length: shortest, From: value.SourceOf(append(c.Args, c.Operand)...), At: func(index ir.Expr) value.Value {
		row := value.ListOf(columns, func(column *value.Series) value.Value { return column.At(index) })
		row.Tuple = true
		return row
	}}, nil
}

func productOnNode(c *jinja.Call) (value.Value, error) {
	factors, err := seriesOfAll(c)
	if err != nil {
		return nil, err
	}
	return value.Product(factors, func(row []value.Value) (value.Value, error) { return value.NewTuple(row...), nil }), nil
}

// seriesOfAll returns the lists of a filter that takes any number, and no option.
func seriesOfAll(c *jinja.Call) (all []*value.Series, err error) {
	operands := append([]value.Value{c.Operand}, c.Args...)
	if c.Named.Len() > 0 {
		return nil, value.NotKnown(value.NewList(operands...), "the input of "+c.Name+" with an option")
	}
	for _, operand := range operands {
		series, err := seriesOf(operand)
		if err != nil {
			return nil, err
		}
		all = append(all, series)
	}
	return all, nil
}
