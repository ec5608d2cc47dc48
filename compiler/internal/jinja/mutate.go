package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
)

func isMutator(name string) bool {
	switch name {
	case "append", "extend", "insert", "remove", "pop", "clear", "reverse", "sort", "update", "setdefault", "popitem":
		return true
	}
	return false
}

func addMutators(table, mutators map[string]Function) {
	for name, mutator := range mutators {
		change := mutator.Run
		mutator.Accepts, mutator.selects = anyParts|ChoiceArgs, true
		mutator.Run = func(c *Call) (value.Value, error) { return mutate(c, change) }
		table[name] = mutator
	}
}

func mutate(c *Call, change func(*Call) (value.Value, error)) (value.Value, error) {
	r, args := c.site.run, slices.Concat(c.bound, c.Args, c.Named.Values().Items())
	if _, isView := c.Operand.(*value.View); isView {
		return nil, value.Refuse("this dict cannot be changed").WithHint("change a copy, made with .copy()")
	} else if !r.copies {
		return nil, value.Refuse("the method %s can be called only by its name", c.Name).WithHint("write x.%s(...)", c.Name)
	} else if err := value.Fault(args...); err != nil {
		return nil, err
	} else if r.branch != nil && r.origins[c.Operand].branch != r.branch {
		return nil, value.NotKnown(r.branch.source(), "whether "+c.Name+" is called")
	} else if err := r.checkNotAdded(c.Operand); err != nil {
		return nil, err
	}
	result, err := change(c)
	if err != nil {
		return nil, err
	}
	r.mutated = true
	return r.handOver(result), r.account(value.NewList(args...))
}

func onList(change func(c *Call, items []value.Value) (changed []value.Value, result value.Value, err error)) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		list := c.Operand.(*value.List)
		if err := c.Spend(list.Len(), 0); err != nil {
			return nil, err
		}
		changed, result, err := change(c, list.Items())
		if err == nil && c.Err() == nil {
			list.Reset(changed)
		}
		return result, err
	}
}

func listMutators() map[string]Function {
	return map[string]Function{
		"append": {Params: params("object"), Run: func(c *Call) (value.Value, error) {
			c.Operand.(*value.List).Append(c.Arg("object"))
			return none, nil
		}},
		"extend": {Params: params("iterable"), Run: func(c *Call) (value.Value, error) {
			items, err := value.Iterate(c.Arg("iterable"))
			c.Operand.(*value.List).Append(items...)
			return none, err
		}},
		"insert": {Params: params("index", "object"), Run: onList(func(c *Call, items []value.Value) ([]value.Value, value.Value, error) {
			return slices.Insert(items, clampIndex(c.Int("index"), len(items)), c.Arg("object")), none, nil
		})},
		"reverse": {Run: onList(func(_ *Call, items []value.Value) ([]value.Value, value.Value, error) {
			slices.Reverse(items)
			return items, none, nil
		})},
		"clear":  {Run: onList(func(*Call, []value.Value) ([]value.Value, value.Value, error) { return nil, none, nil })},
		"remove": {Params: params("value"), Run: onList(listRemove)},
		"pop":    {Params: []Param{Optional("index", value.Int(-1))}, Run: onList(listPop)},
		"sort":   {Params: []Param{Optional("reverse", value.Bool(false))}, Run: onList(listSort)},
	}
}

func listRemove(c *Call, items []value.Value) ([]value.Value, value.Value, error) {
	if err := c.site.run.walk(c.Operand); err != nil {
		return nil, nil, err
	}
	i, err := position(items, c.Arg("value"))
	if err != nil {
		return nil, nil, err
	}
	return slices.Delete(items, i, i+1), none, nil
}

func listPop(c *Call, items []value.Value) ([]value.Value, value.Value, error) {
	i := c.Int("index")
	if i < -len(items) || i >= len(items) {
		return nil, nil, value.Raise("the list has no item %d to pop", i)
	}
	i = clampIndex(i, len(items))
	popped := items[i]
	return slices.Delete(items, i, i+1), popped, nil
}

func listSort(c *Call, items []value.Value) ([]value.Value, value.Value, error) {
	err, descending := c.site.run.walk(c.Operand), c.Bool("reverse")
	slices.SortStableFunc(items, func(a, b value.Value) (order int) {
		if descending {
			a, b = b, a
		}
		if err == nil {
			order, err = value.Compare(a, b)
		}
		return order
	})
	return items, none, err
}

func dictMutators() map[string]Function {
	keyAndDefault := []Param{Required("key"), Optional("default", none)}
	return map[string]Function{
		"update": {Variadic: true, Run: func(c *Call) (value.Value, error) {
			other, err := dictOf(c)
			if err == nil {
				c.Operand.(*value.Dict).Update(other)
			}
			return none, err
		}},
		"clear": {Run: func(c *Call) (value.Value, error) {
			*c.Operand.(*value.Dict) = *value.NewDict()
			return none, nil
		}},
		"setdefault": {Params: keyAndDefault, Run: dictSetDefault},
		"pop":        {Params: keyAndDefault, Run: dictPop},
		"popitem":    {Run: dictPopItem},
	}
}

func dictSetDefault(c *Call) (value.Value, error) {
	dict, key := c.Operand.(*value.Dict), c.Arg("key")
	if err := checkKey(key); err != nil {
		return nil, err
	} else if found, ok := dict.Get(key); ok {
		return found, nil
	}
	dict.Set(key, c.Arg("default"))
	return c.Arg("default"), nil
}

func dictPop(c *Call) (value.Value, error) {
	dict, key := c.Operand.(*value.Dict), c.Arg("key")
	if err := checkKey(key); err != nil {
		return nil, err
	} else if found, ok := dict.Get(key); ok {
		dict.Delete(key)
		return found, c.Spend(dict.Len(), 0)
	} else if c.Given("default") {
		return c.Arg("default"), nil
	}
	text, _ := value.Repr(key)
	return nil, value.Raise("the dict has no key %s to pop", text)
}

func dictPopItem(c *Call) (value.Value, error) {
	dict := c.Operand.(*value.Dict)
	if dict.Len() == 0 {
		return nil, value.Raise("the dict has no item to pop")
	}
	key := dict.Keys()[dict.Len()-1]
	item, _ := dict.Get(key)
	dict.Delete(key)
	return value.NewTuple(key, item), c.Spend(dict.Len(), 0)
}
