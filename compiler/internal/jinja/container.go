package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

const anyParts = AnyItems | Views

var none value.Value = value.None{}

func params(names ...string) []Param { return lists.Map(names, Required) }

func sequenceMethods() map[string]Function {
	return map[string]Function{
		"index": {Params: []Param{Required("value"), Optional("start", value.Int(0)), Optional("stop", value.Int(value.MaxItems))}, Run: listIndex, OnNode: indexOfOnNode},
		"count": {Params: params("value"), Run: listCount, OnNode: countOnNode},
	}
}

func listMethods() map[string]Function {
	table := sequenceMethods()
	table["copy"] = Function{Accepts: AnyItems, Run: func(c *Call) (value.Value, error) { return c.Operand.(*value.List).Clone(), nil }, OnNode: copyOnNode}
	addMutators(table, listMutators())
	return table
}

func dictMethods() map[string]Function {
	table := map[string]Function{
		"get":      {Params: []Param{Required("key"), Optional("default", none)}, Accepts: anyParts | ChoiceArgs, Run: dictGet, OnNode: onDict(getOnNode), selects: true},
		"keys":     {Accepts: anyParts, Run: dictKeys, OnNode: onDict(keysOnNode)},
		"copy":     {Accepts: AnyItems, Run: func(c *Call) (value.Value, error) { return c.Operand.(*value.Dict).Clone(), nil }, OnNode: copyOnNode},
		"values":   dictReader(onDict(valuesOnNode), func(d *value.Dict) value.Value { return d.Values() }),
		"items":    dictReader(onDict(itemsOnNode), func(d *value.Dict) value.Value { return value.NewList(d.Pairs()...) }),
		"fromkeys": {Params: []Param{Required("iterable"), Optional("value", none)}, Accepts: anyParts | RunTimeArgs, Run: fromKeys},
	}
	addMutators(table, dictMutators())
	return table
}

// dictKeys lets a mapping that cannot be listed stand for its keys, so that "in" still works.
func dictKeys(c *Call) (value.Value, error) {
	if keys, ok := value.PartialKeys(c.Operand); ok {
		return keys, nil
	}
	keys, err := value.Iterate(c.Operand)
	if series, ok := value.AsSeries(c.Operand); ok {
		return series, nil
	} else if err != nil {
		return c.Operand, nil
	}
	return value.NewList(keys...), nil
}

func dictReader(onNode func(*Call) (value.Value, error), read func(*value.Dict) value.Value) Function {
	return Function{Accepts: AnyItems, OnNode: onNode, Run: func(c *Call) (value.Value, error) {
		return read(c.Operand.(*value.Dict)), value.CheckListable(c.Operand)
	}}
}

func dictGet(c *Call) (value.Value, error) {
	fallback := c.Arg("default")
	if err := value.Fault(fallback); err != nil {
		return nil, err
	}
	return value.Across([]value.Value{c.Arg("key")}, func(keys []value.Value) (value.Value, error) {
		has, err := value.Contains(c.Operand, keys[0])
		if err != nil || has == ir.Truth(false) {
			return fallback, err
		}
		found, err := value.Item(c.Operand, keys[0])
		if err != nil || has == ir.Truth(true) {
			return found, err
		}
		return value.Choose(has, withoutUndefined(found), fallback, value.SourceOf(keys[0], found)), nil
	})
}

// withoutUndefined drops the alternatives of an item that stand for its absence.
func withoutUndefined(v value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return v
	}
	sides := [2]value.Value{withoutUndefined(choice.Then), withoutUndefined(choice.Else)}
	for i, side := range sides {
		if _, undefined := side.(value.Undefined); undefined {
			return sides[1-i]
		}
	}
	return value.Choose(choice.If, sides[0], sides[1], choice.From)
}

func fromKeys(c *Call) (value.Value, error) {
	keys, err := value.Iterate(c.Arg("iterable"))
	dict := value.NewDict()
	for _, key := range keys {
		if err := checkKey(key); err != nil {
			return nil, err
		}
		dict.Set(key, c.Arg("value"))
	}
	return dict, err
}

// position returns the index of the first item that equals wanted.
func position(items []value.Value, wanted value.Value) (int, error) {
	for i, item := range items {
		if same, err := value.Same(item, wanted); same || err != nil {
			return i, err
		}
	}
	text, _ := value.Repr(wanted)
	return 0, value.Raise("%s is not in the list", text)
}

// clampIndex places an index, which may count from the end, between 0 and length.
func clampIndex(index, length int) int {
	if index < 0 {
		index += length
	}
	return min(max(index, 0), length)
}

func listIndex(c *Call) (value.Value, error) {
	list := c.Operand.(*value.List)
	if index, ok := list.Place(c.Arg("value")); ok && index >= 0 && !c.Given("start") && !c.Given("stop") {
		return value.Int(index), nil
	}
	items := list.Items()
	start := clampIndex(c.Int("start"), len(items))
	i, err := position(items[start:max(start, clampIndex(c.Int("stop"), len(items)))], c.Arg("value"))
	return value.Int(start + i), err
}

func listCount(c *Call) (value.Value, error) {
	var count value.Int
	for _, item := range c.Operand.(*value.List).Items() {
		if same, err := value.Same(item, c.Arg("value")); err != nil {
			return nil, err
		} else if same {
			count++
		}
	}
	return count, nil
}
