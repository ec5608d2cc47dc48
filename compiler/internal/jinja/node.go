package jinja

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has the forms of methods for what only the node knows. They are their Function's OnNode.

// methodOf returns a method of a value, which has no Run if there is none. Data has those of every type.
func methodOf(v value.Value, name string) Function {
	kinds := []string{v.TypeName()}
	if _, undecided := v.(*value.Choice); undecided || value.IsData(v) {
		kinds = []string{"dict", "list", "str"}
	}
	for _, kind := range kinds {
		if method, ok := methods[kind][name]; ok {
			if name == "pop" && len(kinds) > 1 { // A list's needs no argument.
				method.Params = []Param{Optional("key", none), Optional("default", none)}
			}
			return method
		}
	}
	return Function{}
}

// onDict makes the form of a method for a dict that the node holds.
func onDict(run func(c *Call, dict value.Data) (value.Value, error)) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		dict, err := value.DictOf(c.Operand)
		if err != nil {
			return nil, err
		}
		return run(c, dict)
	}
}

func getOnNode(c *Call, dict value.Data) (value.Value, error) {
	c.Operand = dict
	return dictGet(c)
}

func keysOnNode(_ *Call, dict value.Data) (value.Value, error) { return dict.Items(), nil }

func valuesOnNode(_ *Call, dict value.Data) (value.Value, error) {
	return dict.Entries(func(_, item value.Value) value.Value { return item }), nil
}

func itemsOnNode(_ *Call, dict value.Data) (value.Value, error) {
	return dict.Entries(func(key, item value.Value) value.Value { return value.NewTuple(key, item) }), nil
}

var emptyDict = ir.OpDict.Of(ir.OpList.Of())

// sliceOfList returns the items before an index, or all if that is none.
func sliceOfList(list value.Data, end ir.Expr) ir.Expr {
	return ir.OpSlice.Of(list.Apply(ir.OpAsList), value.NoneData, end, number(1))
}

// copyOnNode gives another expression than the operand's, so that a change to one is not taken for a change to both.
func copyOnNode(c *Call) (value.Value, error) {
	held, err := value.ToData(c.Operand)
	if err != nil {
		return nil, err
	}
	original := value.Data{Expr: held}
	return c.Result(ir.Select(value.IsOfType(c.Operand, "dict"), ir.OpUpdate.Of(held, emptyDict), sliceOfList(original, value.NoneData))), nil
}

// dictOnNode is dictOf for arguments of which only the node knows the keys.
func dictOnNode(c *Call) (value.Value, error) {
	known, err := dictOf(c)
	if !value.IsNotKnown(err) {
		return known, err
	}
	given, err := value.Across(c.Args, func(args []value.Value) (value.Value, error) {
		pairs, ok := value.AsSeries(args[0])
		if !ok || args[0].TypeName() == "dict" {
			return value.DictOf(args[0])
		}
		dict, err := pairs.Dict(func(pair value.Value) (key, item value.Value, err error) {
			key, err = unpacked(pair, 0, 2)
			item, _ = unpacked(pair, 1, 2)
			return key, item, err
		})
		return value.Choose(value.IsOfType(args[0], "dict"), args[0], dict, pairs.From), err
	})
	if err != nil || c.Named.Len() == 0 {
		return given, err
	}
	return value.OnNode(ir.OpUpdate, []value.Value{given, c.Named})
}

// equalIndexes returns the list of the indexes at which a list has a value.
func equalIndexes(list *value.Series, wanted value.Value) (ir.Expr, error) {
	index := value.NewIndex()
	same, err := value.Equal(list.At(index), wanted)
	return &ir.Collect{Count: list.Length, Index: index, Where: same, Yield: ir.OpData.Of(index)}, err
}

func indexOnNode(list *value.Series, wanted value.Value) (value.Value, error) {
	indexes, err := equalIndexes(list, wanted)
	if err != nil {
		return nil, err
	}
	return value.Unknown{From: list.From, Expr: ir.Select(value.IntLess(number(0), ir.OpCount.Of(indexes)),
		ir.OpAsInt.Of(ir.OpAt.Of(indexes, number(0))), value.Abort(value.Raise("the value is not in the list"), ir.Int))}, nil
}

// searchOnNode makes the form of index or count, which both a string and a list have.
func searchOnNode(inText func(text, part ir.Expr) ir.Expr, inList func(*value.Series, value.Value) (value.Value, error)) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		wanted, from := c.bound[0], value.SourceOf(c.Operand, c.bound[0])
		if cmp.Or(c.bound[1:]...) != nil {
			return nil, value.NotKnown(c.Operand, "the input of "+c.Name+" with a start or an end")
		}
		return c.site.either(value.IsOfType(c.Operand, "str"), from, func() (value.Value, error) {
			part, ok := value.StringExpr(wanted)
			if !ok {
				return nil, value.Raise("only a string can be looked for in a string, not %s", wanted.TypeName())
			}
			return value.FromExpr(inText(c.operandExpr(), part), from), nil
		}, func() (value.Value, error) {
			list, _ := value.AsSeries(c.Operand)
			if d, ok := c.Operand.(value.Data); ok {
				list = d.List()
			}
			return inList(list, wanted)
		})
	}
}

var (
	indexOfOnNode = searchOnNode(func(text, part ir.Expr) ir.Expr {
		return ir.Select(ir.OpContains.Of(text, part), ir.OpFind.Of(text, part), value.Abort(value.Raise("the part is not in the string"), ir.Int))
	}, indexOnNode)
	countOnNode = searchOnNode(func(text, part ir.Expr) ir.Expr {
		return ir.OpSubtract.Of(ir.OpLength.Of(ir.OpReplace.Of(text, part, ir.Concat(part, ir.Text(".")))), ir.OpLength.Of(text))
	}, func(list *value.Series, wanted value.Value) (value.Value, error) {
		indexes, err := equalIndexes(list, wanted)
		if err != nil {
			return nil, err
		}
		return value.FromExpr(ir.OpCount.Of(indexes), list.From), nil
	})
)

// onText makes the form of a method of str that gives a scalar.
func onText(run func(c *Call, text ir.Expr) ir.Expr) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) { return c.Result(run(c, c.operandExpr())), nil }
}

func textFrom(text, first ir.Expr) ir.Expr {
	return ir.OpSubstring.Of(text, first, ir.OpLength.Of(text))
}

func removePrefixOnNode(c *Call, text ir.Expr) ir.Expr {
	prefix := c.stringExpr("prefix")
	return ir.Select(ir.OpHasPrefix.Of(text, prefix), textFrom(text, ir.OpLength.Of(prefix)), text)
}

func removeSuffixOnNode(c *Call, text ir.Expr) ir.Expr {
	suffix := c.stringExpr("suffix")
	return ir.Select(ir.OpHasSuffix.Of(text, suffix), ir.OpSubstring.Of(text, number(0), ir.OpSubtract.Of(ir.OpLength.Of(text), ir.OpLength.Of(suffix))), text)
}

func capitalizeOnNode(_ *Call, text ir.Expr) ir.Expr {
	first := ir.OpSubstring.Of(text, number(0), number(1))
	return ir.Concat(ir.Select(ir.OpEqual.Of(first, ir.Text("ß")), ir.Text("Ss"), ir.OpUpper.Of(first)), ir.OpLower.Of(textFrom(text, number(1))))
}

// classOnNode makes the form of a test such as isdigit, from the characters of ASCII that pass it.
func classOnNode(has func(rune) bool) func(*Call) (value.Value, error) {
	return onText(func(c *Call, text ir.Expr) ir.Expr {
		var passing []rune
		for r := rune(1); r < 128; r++ {
			if has(r) {
				passing = append(passing, r)
			}
		}
		rest := ir.OpTrimLeft.Of(text, ir.Text(passing))
		beyond := &ir.Abort{Of: ir.Bool, Pos: c.Pos(), Message: "on the node, " + c.Name + " takes only ASCII"}
		return ir.Select(ir.OpLess.Of(rest, ir.Text("\u0080")), ir.And(ir.OpEqual.Of(rest, ir.Text("")), ir.Not(ir.OpEqual.Of(text, ir.Text("")))), beyond)
	})
}

// padded fills a text up to a width: after it for the alignment "<", before it for ">", and after its sign for "=".
func padded(text, width ir.Expr, fill, align string) ir.Expr {
	gap := ir.OpData.Of(ir.OpSubtract.Of(width, ir.OpLength.Of(text)))
	padding := ir.OpAsString.Of(ir.OpOperate.Of(ir.Text("*"), ir.OpData.Of(ir.Text(fill)), gap))
	switch align {
	case "<":
		return ir.Concat(text, padding)
	case ">":
		return ir.Concat(padding, text)
	}
	sign := ir.OpSubstring.Of(text, number(0), number(1))
	return ir.Select(ir.OpHas.Of(ir.Texts("+", "-"), sign), ir.Concat(sign, padding, textFrom(text, number(1))), ir.Concat(padding, text))
}

func padOnNode(align string) func(*Call) (value.Value, error) {
	return onText(func(c *Call, text ir.Expr) ir.Expr {
		fill := "0"
		if align != "=" {
			fill = c.String("fillchar")
		}
		width, ok := value.IntExpr(c.Arg("width"))
		if !ok || len([]rune(fill)) != 1 {
			return value.Abort(value.Raise("%s takes a width and one character", c.Name), ir.String)
		}
		return padded(text, width, fill, align)
	})
}

// formattedOnNode writes a value that only the node knows with a layout.
func formattedOnNode(arg value.Value, l layout) (ir.Expr, error) {
	var text ir.Expr
	var err error
	whole, isInteger := value.IntExpr(arg)
	number, isNumber := value.FloatExpr(arg)
	switch plain := l.sign == "" && !l.alternate && l.grouping == "" && l.align != "^" && (l.width == 0 || l.verb != 0 && l.verb != 's' || l.align != ""); {
	case plain && l.precision < 0 && (l.verb == 0 || l.verb == 's'):
		text, err = value.Text(arg)
	case plain && l.precision < 0 && l.verb == 'd' && isInteger:
		text = ir.OpIntText.Of(whole)
	case plain && l.precision < 0 && l.verb == 'x' && isInteger:
		text = ir.OpHex.Of(whole)
	case plain && l.verb == 'f' && isNumber && l.precision <= maxPlaces:
		text = ir.OpFixed.Of(number, ir.Number(cmp.Or(max(l.precision+1, 0), 7)-1))
	default:
		return nil, value.NotKnown(arg, "a value with this format")
	}
	if err != nil || l.width == 0 {
		return text, err
	}
	return padded(text, ir.Number(l.width), cmp.Or(l.fill, " "), cmp.Or(l.align, ">")), nil
}

// maxPlaces keeps a float's text within what mawk can format.
const maxPlaces = 100

// partitionOnNode makes the form of partition, or from the right that of rpartition.
func partitionOnNode(fromRight bool) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		text, separator := c.operandExpr(), c.stringExpr("sep")
		parts := value.ListIn(ir.OpSplit.Of(text, separator), value.SourceOf(c.Operand, c.Arg("sep")))
		found := ir.Select(value.IntLess(number(1), parts.Length), separator, ir.Text(""))
		head := ir.OpItem.Of(parts.Whole, number(0))
		tail := textFrom(text, ir.OpLength.Of(ir.Concat(head, found)))
		if fromRight {
			tail = mirrored(ir.OpItem.Of(ir.OpSplit.Of(mirrored(text), mirrored(separator)), number(0)))
			head = ir.OpSubstring.Of(text, number(0), ir.OpSubtract.Of(ir.OpLength.Of(text), ir.OpLength.Of(ir.Concat(found, tail))))
		}
		return value.NewTuple(c.Result(head), c.Result(found), c.Result(tail)), nil
	}
}

func mirrored(text ir.Expr) ir.Expr {
	if known, ok := ir.Known(text); ok {
		return ir.Text(reversed(known))
	}
	return ir.OpAsString.Of(ir.OpSlice.Of(ir.OpData.Of(text), value.NoneData, value.NoneData, number(-1)))
}

func splitFromRightOnNode(c *Call) (value.Value, error) {
	args := []value.Value{c.Arg("sep"), c.Arg("maxsplit")}
	if !c.IsNone("sep") {
		args[0] = c.Result(mirrored(c.stringExpr("sep")))
	}
	parts, err := c.Method("split", c.Result(mirrored(c.operandExpr())), args, nil)
	if err == nil {
		parts, err = value.Slice(parts, none, none, value.Int(-1))
	}
	if err != nil {
		return nil, err
	}
	series, _ := value.AsSeries(parts)
	return series.Map(func(part value.Value) (value.Value, error) {
		text, err := value.Text(part)
		return c.Result(mirrored(cmp.Or[ir.Expr](text, ir.Text("")))), err
	})
}
