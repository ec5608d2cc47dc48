package filter

import (
	"math"
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var listFilters = aliased(table{
	"length":  {Accepts: anything | jinja.PartialKeys, Run: func(c *jinja.Call) (value.Value, error) { return value.Length(c.Operand) }},
	"list":    {Accepts: jinja.RunTime | jinja.Views | jinja.PartialKeys, Run: toList},
	"first":   {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return end(c, 0) }},
	"last":    {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return end(c, -1) }},
	"reverse": {Accepts: jinja.RunTime, Run: reverse},
	"join": {
		Params:  params{optional("d", empty), optional("attribute", none)},
		Accepts: runTimeInputs, Run: join,
	},
	"sum": {
		Params:  params{optional("attribute", none), optional("start", value.Int(0))},
		Accepts: jinja.AnyItems, Run: onItems(sum), OnNode: onSeries(sumOnNode),
	},
	"flatten": {
		Params:  params{optional("levels", none), optional("skip_nulls", yes)},
		Accepts: jinja.RunTime, Run: flatten, OnNode: onSeries(flattenOnNode),
	},
	"batch": {Params: params{required("linecount"), optional("fill_with", none)}, Accepts: jinja.AnyItems, Run: onItems(batch), OnNode: onSeries(batchOnNode)},
	"slice": {Params: params{required("slices"), optional("fill_with", none)}, Accepts: jinja.AnyItems, Run: onItems(columns)},
}, map[string]string{"count": "length"})

// sequenceOf returns the items of v as a List, or as a Series if only the node can count them.
func sequenceOf(v value.Value) (value.Value, error) {
	if series, ok := listIfHeld(v).(*value.Series); ok {
		return series, nil
	} else if _, unknown := v.(value.Unknown); unknown && !value.IsNumber(v) {
		characters, _ := value.AsSeries(v)
		return characters, nil
	} else if list, ok := v.(*value.List); ok && !list.Tuple && list.IsFlat() {
		return list.Clone(), nil
	}
	items, err := itemsOf(v)
	return value.NewList(items...), err
}

// toList lets a mapping that not even the node can list stand for its keys, as keys() does.
func toList(c *jinja.Call) (value.Value, error) {
	if keys, ok := value.PartialKeys(c.Operand); ok {
		return keys, nil
	} else if value.IsUnlisted(listIfHeld(c.Operand)) {
		return c.Operand, nil
	}
	return sequenceOf(c.Operand)
}

func end(c *jinja.Call, index value.Int) (value.Value, error) {
	items := c.Operand
	if _, isList := items.(*value.List); !isList {
		var err error
		items, err = sequenceOf(items)
		if err != nil {
			return nil, err
		}
	}
	if list, ok := items.(*value.List); ok && list.Len() == 0 {
		return value.Missing("there is no %s item: the %s is empty", c.Name, c.Operand.TypeName()), nil
	}
	return value.Item(items, index)
}

func reverse(c *jinja.Call) (value.Value, error) {
	items, err := sequenceOf(c.Operand)
	if err != nil {
		return nil, err
	}
	return value.Slice(value.Choose(value.IsOfType(c.Operand, "str"), c.Operand, items, value.SourceOf(c.Operand)), none, none, value.Int(-1))
}

func join(c *jinja.Call) (value.Value, error) {
	separator, err := value.Text(c.Arg("d"))
	if err != nil {
		return nil, err
	}
	items, err := sequenceOf(c.Operand)
	if err == nil && !c.IsNone("attribute") {
		items, err = c.Filter("map", items, nil, value.NewDict().With("attribute", c.Arg("attribute")))
	}
	if err != nil {
		return nil, err
	}
	texts, err := textsOf(items)
	if err != nil {
		return nil, err
	}
	return joinTexts(c, texts, separator)
}

func joinTexts(c *jinja.Call, texts, separator ir.Expr) (value.Value, error) {
	parts, counted := texts.(ir.Items)
	if !counted {
		return c.Result(ir.OpJoin.Of(texts, separator)), nil
	}
	width, _ := ir.Known(separator)
	if err := c.Spend(0, len(parts)*len(width)); err != nil {
		return nil, err
	}
	joined := make([]ir.Expr, 0, 2*len(parts))
	for i, part := range parts {
		if i > 0 {
			joined = append(joined, separator)
		}
		joined = append(joined, part)
	}
	return c.Result(ir.Concat(joined...)), nil
}

// textsOf is value.Texts, but keeps known candidates known.
func textsOf(items value.Value) (ir.Expr, error) {
	series, ok := items.(*value.Series)
	if !ok || series.Selection == nil {
		return value.Texts(items)
	}
	s, err := streamOf(series)
	if err != nil || s.selection != nil {
		return value.Texts(items)
	}
	return s.texts()
}

func sum(c *jinja.Call, items []value.Value) (value.Value, error) {
	total := c.Arg("start")
	if _, isText := total.(value.String); isText {
		return nil, value.Raise("strings cannot be summed").WithHint("use join")
	}
	lost := 0.0 // Python makes up for what adding floats rounds away.
	for _, item := range items {
		var err error
		if !c.IsNone("attribute") {
			item, err = c.Attribute(item, c.Arg("attribute"))
			if err != nil {
				return nil, err
			}
		}
		if before, isFloat := total.(value.Float); isFloat {
			term, _ := value.KnownFloat(item)
			lost += roundingError(float64(before), term)
		}
		total, err = c.Operate("+", total, item)
		if err != nil {
			return nil, err
		}
	}
	if rounded, isFloat := total.(value.Float); isFloat && lost != 0 && isFinite(lost) {
		return rounded + value.Float(lost), nil
	}
	return total, nil
}

func roundingError(a, b float64) float64 {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	return a - (a + b) + b
}

var errEmptyBatch = value.Refuse("a batch must hold at least one item")

func batchOnNode(c *jinja.Call, items *value.Series) (value.Value, error) {
	size := ir.Number(c.Int("linecount"))
	if size < 1 {
		return nil, errEmptyBatch
	}
	return &value.Series{Length: value.StepsBetween(ir.Number(0), items.Length, size), From: items.From, At: func(row ir.Expr) value.Value {
		first := ir.OpMultiply.Of(row, size)
		left := ir.OpSubtract.Of(items.Length, first)
		if c.IsNone("fill_with") {
			return &value.Series{Length: ir.Select(value.IntLess(left, size), left, size), From: items.From, At: func(i ir.Expr) value.Value {
				return items.At(value.Offset(first, i))
			}}
		}
		return &value.Series{Length: size, From: items.From, At: func(i ir.Expr) value.Value {
			return value.Choose(value.IntLess(i, left), items.At(value.Offset(first, i)), c.Arg("fill_with"), items.From)
		}}
	}}, nil
}

func batch(c *jinja.Call, items []value.Value) (value.Value, error) {
	size, rows := c.Int("linecount"), value.NewList()
	if size < 1 {
		return nil, errEmptyBatch
	}
	for row := range slices.Chunk(items, size) {
		if !c.IsNone("fill_with") {
			if err := c.Spend(size, 0); err != nil {
				return nil, err
			}
			row = append(row, slices.Repeat([]value.Value{c.Arg("fill_with")}, size-len(row))...)
		}
		rows.Append(value.NewList(row...))
	}
	return rows, nil
}

// columns deals items into so many lists, of which the first are the longer ones.
func columns(c *jinja.Call, items []value.Value) (value.Value, error) {
	count, all := c.Int("slices"), value.NewList()
	if count == 0 {
		return nil, value.Raise("the number of slices cannot be zero")
	} else if err := c.Spend(max(count, 0), 0); err != nil {
		return nil, err
	}
	size, longer := len(items)/count, len(items)%count
	for i := range count {
		taken := size
		if i < longer {
			taken++
		}
		column := value.NewList(items[:taken:taken]...)
		items = items[taken:]
		if i >= longer && !c.IsNone("fill_with") {
			column.Append(c.Arg("fill_with"))
		}
		all.Append(column)
	}
	return all, nil
}
