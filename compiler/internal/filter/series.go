package filter

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// sort, min, max and sum need all of a list at once. For one whose length only
// the node knows, they take strings or integers.

func sortList(c *jinja.Call) (value.Value, error) {
	if series, ok := c.Operand.(*value.Series); ok {
		return sortOnNode(c, series, c.Bool("reverse"))
	}
	sorted, err := onItems(sortItems)(c)
	if list, ok := c.Operand.(*value.List); ok && err != nil && !value.IsRaised(err) && list.Len() <= maxCandidates {
		if from, runTime := value.RunTimeSource(list); runTime {
			series, _ := value.AsSeries(list)
			series.From = from
			return sortOnNode(c, series, c.Bool("reverse"))
		}
	}
	return sorted, err
}

func extremeOf(direction int) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		series, ok := c.Operand.(*value.Series)
		if !ok {
			return onItems(extreme(direction))(c)
		}
		sorted, err := sortOnNode(c, series, direction > 0)
		if err != nil {
			return nil, err
		}
		return value.Item(sorted, value.Int(0))
	}
}

func sumList(c *jinja.Call) (value.Value, error) {
	series, ok := c.Operand.(*value.Series)
	if !ok {
		return onItems(sum)(c)
	}
	terms, kind, err := keysOnNode(c, series)
	if err != nil {
		return nil, err
	} else if kind != "int" || c.Arg("start").TypeName() != "int" {
		return nil, value.NotKnown(series, "a sum of other things than integers")
	}
	return c.Operate("+", c.Result(ir.OpSum.Of(terms)), c.Arg("start"))
}

func sortOnNode(c *jinja.Call, series *value.Series, descending bool) (value.Value, error) {
	keys, kind, err := keysOnNode(c, series)
	if err != nil {
		return nil, err
	}
	isOwnKey, items := kind == "str" && c.IsNone("attribute"), keys
	if !isOwnKey {
		index := value.NewIndex()
		items = &ir.Collect{Count: series.Length, Index: index, Where: ir.Truth(true), Yield: ir.OpIntText.Of(index)}
	}
	if kind == "str" && !c.Bool("case_sensitive") {
		keys = ir.OpLowerEach.Of(keys)
	}
	sorted := ir.OpSort.Of(items, keys, ir.Truth(kind == "int"), ir.Truth(descending))
	if isOwnKey {
		return c.Result(sorted), nil
	}
	return &value.Series{Length: series.Length, From: series.From, At: func(nth ir.Expr) value.Value {
		return series.At(ir.OpToInt.Of(ir.OpItem.Of(sorted, nth), ir.Number(0)))
	}}, nil
}

// keysOnNode returns the text of each item, or of its argument attribute, and their one type.
func keysOnNode(c *jinja.Call, series *value.Series) (keys ir.Expr, kind string, err error) {
	var list value.Value = series
	if path, _ := c.Arg("attribute").(value.String); strings.Contains(string(path), ",") {
		return nil, "", value.NotKnown(series, "a list that is sorted by several attributes")
	} else if !c.IsNone("attribute") {
		list, err = c.Filter("map", series, nil, value.NewDict().With("attribute", c.Arg("attribute")))
		if err != nil {
			return nil, "", err
		}
	}
	sample, _ := value.AsSeries(list)
	_, err = value.Convert(sample.At(value.NewIndex()), ir.Bool, func(key value.Value) (ir.Expr, error) {
		if kind != "" && kind != key.TypeName() || key.TypeName() != "str" && key.TypeName() != "int" {
			return nil, value.NotKnown(series, "a list for "+c.Name+" that is not all strings or all integers")
		}
		kind = key.TypeName()
		return ir.Truth(true), nil
	})
	if err != nil {
		return nil, "", err
	}
	keys, err = textsOf(list)
	return keys, kind, err
}
