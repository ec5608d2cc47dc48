package jinja

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// A list or dict cannot be changed in place if the node holds it, or decides whether it is changed.
// A method such as append then gives its variable a new value, and branches and loops merge
// that as they do any assignment. Another name for the old value would miss the change, so is refused (alias.go).

// reassign calls a method that changes what an expression refers to.
func (s site) reassign(of expression, holder value.Value, method string, args []value.Value, named *value.Dict) (value.Value, error) {
	inputs, names, err := methodOf(holder, method).bind(method, holder, args, named)
	if err != nil {
		return nil, err
	}
	held, err := value.ToData(holder)
	if err = cmp.Or(err, s.run.checkNotAdded(holder)); err != nil {
		return nil, err
	}
	c := Call{Name: method, function: methodOf(holder, method), site: s}
	c.take(inputs, names)
	changed, result, err := changedOnNode(&c, value.Data{Expr: held, From: value.SourceOf(append(inputs, s.run.branch.source())...)})
	if err = cmp.Or(c.err, err); err != nil {
		return nil, err
	}
	switch method {
	case "append", "insert":
		s.run.noteAdded(c.Arg("object"))
	case "update", "extend":
		s.run.noteAdded(value.NewList(args...).Map(itemsOnly), c.Named)
	}
	return result, s.replace(of, holder, changed)
}

// changedOnNode returns what a method makes of a list or dict, and its result.
func changedOnNode(c *Call, old value.Data) (changed, result value.Value, err error) {
	extended := func(items value.Value) (value.Value, value.Value, error) {
		longer, err := c.Operate("+", old, items)
		return longer, none, err
	}
	switch c.Name {
	case "append":
		return extended(value.NewList(c.Arg("object")))
	case "extend":
		items, err := c.Filter("list", c.Arg("iterable"), nil, nil)
		if err != nil {
			return nil, nil, err
		}
		return extended(items)
	case "insert":
		return insertOnNode(old, c.Arg("index"), c.Arg("object"))
	case "update":
		other, err := dictOnNode(c)
		if err == nil {
			changed, err = value.OnNode(ir.OpUpdate, []value.Value{old.To(ir.OpAsDict), other})
		}
		return changed, none, err
	case "setdefault":
		return setDefaultOnNode(old.To(ir.OpAsDict), c.Arg("key"), c.Arg("default"))
	case "sort":
		changed, err = c.Filter("sort", old.List(), []value.Value{c.Arg("reverse"), value.Bool(true)}, nil)
		return changed, none, err
	case "reverse":
		changed, err = value.Slice(old.List(), none, none, value.Int(-1))
		return changed, none, err
	case "clear":
		return c.Result(ir.Select(value.IsOfType(old, "dict"), emptyDict, sliceOfList(old, ir.OpData.Of(number(0))))), none, nil
	case "remove":
		return removeOnNode(c, old)
	case "pop":
		return popOnNode(c, old)
	}
	return nil, nil, value.NotKnown(old, "a list or dict whose method "+c.Name+" is called")
}

func insertOnNode(old value.Data, index, item value.Value) (changed, result value.Value, err error) {
	at, err := value.OnNode(ir.OpAsInt, []value.Value{index})
	if err != nil {
		return nil, nil, err
	}
	head, _ := value.OnNode(ir.OpSlice, []value.Value{old.List(), none, at}, number(1)) // The node holds all three.
	tail, _ := value.OnNode(ir.OpSlice, []value.Value{old.List(), at, none}, number(1))
	changed, err = value.OnNode(ir.OpFlatten, []value.Value{value.NewList(head, value.NewList(item), tail)}, number(1), ir.Truth(false))
	return changed, none, err
}

func setDefaultOnNode(dict, key, fallback value.Value) (changed, result value.Value, err error) {
	has, err := value.Contains(dict, key)
	if err != nil {
		return nil, nil, err
	}
	entry, err := value.DictOnNode([]value.Value{key}, []value.Value{fallback})
	if err != nil {
		return nil, nil, err
	}
	changed, _ = value.OnNode(ir.OpUpdate, []value.Value{dict, value.Choose(has, value.NewDict(), entry, value.SourceOf(dict))})
	result, err = value.Item(changed, key)
	return changed, result, err
}

func removeOnNode(c *Call, old value.Data) (changed, result value.Value, err error) {
	at, err := indexOnNode(old.List(), c.Arg("value"))
	if err != nil {
		return nil, nil, err
	}
	changed, err = value.OnNode(ir.OpWithout, []value.Value{old, at}, ir.Truth(false))
	return changed, none, err
}

// popOnNode serves a list and a dict. The key that a list is given, if any, is its index.
func popOnNode(c *Call, old value.Data) (changed, result value.Value, err error) {
	key := cmp.Or[value.Value](c.bound[0], value.Int(-1))
	result, err = value.Item(old, key)
	if err == nil && len(c.bound) > 1 && c.bound[1] != nil {
		result, err = c.Filter("default", result, c.bound[1:2], nil)
	}
	if err != nil {
		return nil, nil, err
	}
	changed, err = value.OnNode(ir.OpWithout, []value.Value{old, key}, ir.Truth(len(c.bound) > 1 && c.bound[1] != nil))
	return changed, result, err
}

// replace gives a new value to a variable, or to an attribute or item at any depth within one.
func (s site) replace(target expression, old, changed value.Value) error {
	target = asSubscript(target)
	s.run.retired = append(s.run.retired, retired{old, rootOf(target)})
	var of expression
	var key value.Value
	var err error
	switch target := target.(type) {
	case *variable:
		return s.run.change(s.slotOf(target.name, old), changed)
	case *attribute:
		of, key = target.of, target.name
	case *subscript:
		of = target.of
		key, err = s.eval(target.key)
	default:
		return value.NotKnown(changed, "a list or dict that is changed, and is in no variable,").WithHint("put it in one with set")
	}
	if err != nil {
		return err
	}
	outer, err := s.eval(of)
	if err != nil {
		return err
	} else if holder, ok := outer.(*namespace); ok && key.TypeName() == "str" && value.IsKey(key) {
		return s.run.store(holder.frame, string(key.(value.String)), changed, holder.missing)
	}
	updated, err := withEntry(outer, key, changed)
	if err != nil {
		return err
	}
	return s.replace(of, outer, updated)
}

// asSubscript returns d[key] for d.setdefault(key, ...), which it is once that has been called.
func asSubscript(e expression) expression {
	call, ok := e.(*invocation)
	if !ok || len(call.positional) == 0 {
		return e
	} else if method, ok := call.callee.(*attribute); ok && method.name == value.String("setdefault") {
		return &subscript{offset: method.offset, of: method.of, key: call.positional[0]}
	}
	return e
}

func withEntry(dict, key, item value.Value) (value.Value, error) {
	if known, ok := dict.(*value.Dict); ok && value.IsKey(key) {
		return known.Clone().Set(key, item), nil
	}
	held, err := value.ToData(dict)
	if err != nil {
		return nil, err
	}
	entry, err := value.DictOnNode([]value.Value{key}, []value.Value{item})
	if err != nil {
		return nil, err
	}
	return value.OnNode(ir.OpUpdate, []value.Value{value.Data{Expr: held}.To(ir.OpAsDict), entry})
}

// slotOf returns where a variable is kept. One from outside the template gets a place now.
func (s site) slotOf(name string, current value.Value) slot {
	for _, f := range []*frame{s.frame, s.run.copied} {
		for ; f != nil; f = f.parent {
			if i := f.index(name); i >= 0 {
				return slot{f, i}
			}
		}
	}
	s.run.copied.bind(name, current)
	return slot{s.run.copied, len(s.run.copied.bindings) - 1}
}

// rootOf returns the variable that an expression reads from, if it only takes attributes and items.
func rootOf(e expression) string {
	switch e := asSubscript(e).(type) {
	case *variable:
		return e.name
	case *attribute:
		return rootOf(e.of)
	case *subscript:
		return rootOf(e.of)
	}
	return ""
}
