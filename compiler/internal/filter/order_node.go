package filter

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The node orders and groups a list of keys, and answers with indexes. So the items keep their shapes.

// onSeries makes the form of a filter for items that only the node can go through.
func onSeries(run func(c *jinja.Call, items *value.Series) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		items, err := seriesOf(c.Operand)
		if err != nil {
			return nil, err
		}
		return run(c, items)
	}
}

// seriesOf returns what a loop over v would go through.
func seriesOf(v value.Value) (*value.Series, error) {
	items, err := sequenceOf(v)
	if err != nil {
		return nil, err
	}
	series, _ := value.AsSeries(items)
	if list, ok := items.(*value.List); ok {
		series.From = value.SourceOf(list)
		// Many alternatives for each item would be held anyway, and cost more.
		if list.Len() > value.FewAlternatives || list.Len() == 0 {
			whole, err := value.ToData(list)
			if err != nil {
				return nil, err
			}
			return value.ListIn(whole, series.From), nil
		}
	}
	return series, nil
}

// attributesOf returns the list of what a path leads to from each item, or of the items if it is none.
func attributesOf(c *jinja.Call, items *value.Series, path value.Value) (ir.Expr, error) {
	if path == none {
		return value.ToData(items)
	}
	return items.Collect(ir.Data, func(item value.Value) (ir.Expr, error) {
		found, err := c.Attribute(item, path)
		if err != nil {
			return nil, err
		}
		return value.ToData(found)
	})
}

// keysOf is attributesOf, and heeds the argument case_sensitive.
func keysOf(c *jinja.Call, items *value.Series, path value.Value) (ir.Expr, error) {
	keys, err := attributesOf(c, items, path)
	return foldedUnlessSensitive(c, keys), err
}

func foldedUnlessSensitive(c *jinja.Call, keys ir.Expr) ir.Expr {
	if keys == nil || c.Bool("case_sensitive") {
		return keys
	}
	return ir.OpLowerEach.Of(keys)
}

// compared returns the items of a filter that compares them whole, unless it is given an attribute.
func compared(c *jinja.Call, items *value.Series) *value.Series {
	if c.IsNone("attribute") {
		return items.GatheredForUse()
	}
	return items
}

func sortOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	items = compared(c, items)
	paths, _ := c.Arg("attribute").(value.String)
	keys, err := keysOf(c, items, c.Arg("attribute"))
	if strings.Contains(string(paths), ",") {
		keys, err = items.Collect(ir.Data, func(item value.Value) (ir.Expr, error) {
			parts, err := value.TryListOf(strings.Split(string(paths), ","), func(path string) (value.Value, error) { return c.Attribute(item, value.String(path)) })
			if err != nil {
				return nil, err
			}
			several, err := value.ToData(parts)
			return foldedUnlessSensitive(c, several), err
		})
	}
	if err != nil {
		return nil, err
	}
	return items.Pick(ir.OpSort.Of(keys, ir.Truth(c.Bool("reverse")), ir.Truth(true))), nil
}

func extremeOnNode(direction int) func(*jinja.Call, *value.Series) (value.Value, error) {
	return func(c *jinja.Call, items *value.Series) (value.Value, error) {
		keys, err := keysOf(c, items, c.Arg("attribute"))
		if err != nil {
			return nil, err
		}
		return value.Item(items.Pick(ir.OpSort.Of(keys, ir.Truth(direction > 0), ir.Truth(false))), value.Int(0))
	}
}

func sortDictOnNode(c *jinja.Call, dict value.Data) (value.Value, error) {
	position, err := sortedPosition(c)
	if err != nil {
		return nil, err
	}
	pairs := dict.Entries(func(key, item value.Value) value.Value { return value.NewTuple(key, item) })
	keys, err := keysOf(c, pairs, position)
	if err != nil {
		return nil, err
	}
	return pairs.Pick(ir.OpSort.Of(keys, ir.Truth(c.Bool("reverse")), ir.Truth(false))), nil
}

var errNoMember = value.Raise("a list or dict cannot be a key or a member of a set")

func uniqueOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	items = compared(c, items)
	keys, err := keysOf(c, items, c.Arg("attribute"))
	if err != nil {
		return nil, err
	}
	// Ansible retries what Jinja cannot hash in its own way, which knows no options.
	unhashable, err := exists(value.ListIn(keys, items.From), func(key value.Value) (ir.Expr, error) { return value.IsOfType(key, "list", "dict"), nil })
	if err != nil || items.Sample().TypeName() == "str" {
		return items.Pick(ir.OpFirsts.Of(keys)), err
	}
	whole := value.Abort(errNoMember, ir.Data)
	if c.Arg("case_sensitive") != no && c.IsNone("attribute") {
		whole, _ = value.ToData(items) // The keys were made from it.
	}
	return items.Pick(ir.OpFirsts.Of(ir.Select(unhashable, whole, keys))), nil
}

func groupByOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	keys, err := keysOf(c, items, c.Arg("attribute"))
	if err != nil {
		return nil, err
	}
	return value.ListIn(ir.OpGroups.Of(keys), items.From).Map(func(indexes value.Value) (value.Value, error) {
		members := items.Pick(indexes.(value.Data).Expr)
		name, err := c.Attribute(members.At(ir.Number(0)), c.Arg("attribute"))
		return newGroup(name, members), err
	})
}

func sumOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	terms, err := attributesOf(c, items, c.Arg("attribute"))
	if err != nil {
		return nil, err
	}
	return value.OnNode(ir.OpSum, []value.Value{value.FromExpr(terms, items.From), c.Arg("start")})
}
