package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// The node never changes a list or dict, so what has one under another name, or as an item,
// would miss a change to it (see reassign.go). This file finds and refuses that.

// retired is a value that has been replaced under one name.
type retired struct {
	value value.Value
	name  string
}

func (r *run) noteAdded(items ...value.Value) {
	if r.copies {
		r.added = append(r.added, items...)
	}
}

// itemsOnly returns a value that holds the items of a known list or dict, but is not that.
func itemsOnly(v value.Value) value.Value {
	if !isContainer(v) {
		return none
	}
	return copyWith(v, func(item value.Value) value.Value { return item })
}

// checkNotAdded refuses a change to what has been put into a list or dict on the node.
func (r *run) checkNotAdded(changed value.Value) error {
	if slices.ContainsFunc(r.added, func(item value.Value) bool { return holds(item, changed) }) {
		return value.Refuse("this list or dict has been added to another, which only the node knows, and which would not see the change").
			WithHint("change it first, and add it afterwards").Late()
	}
	return nil
}

// checkCurrent refuses a variable that holds what has been replaced under another name.
func (r *run) checkCurrent(name string, v value.Value) error {
	for _, old := range r.retired {
		if old.name != name && holds(v, old.value) {
			return value.Refuse("%q holds a list or dict that has been changed as %q, and would not see a change that only the node can make", name, old.name).
				WithHint("build a new value with filters such as combine, or use one name for it").Late()
		}
	}
	return nil
}

// holds reports whether part is v, or was taken from it.
func holds(v, part value.Value) bool {
	if v == part {
		return true
	}
	switch v := v.(type) {
	case *value.List:
		return !v.IsFlat() && slices.ContainsFunc(v.Items(), func(item value.Value) bool { return holds(item, part) })
	case *value.Dict:
		return holds(v.Values(), part)
	case *namespace:
		return slices.ContainsFunc(v.frame.bindings, func(b binding) bool { return holds(b.value, part) })
	case *value.Series:
		return v.Whole != nil && holds(value.Data{Expr: v.Whole}, part)
	case *value.Choice:
		return holds(v.Then, part) || holds(v.Else, part)
	case value.Data:
		taken, ok := part.(value.Data)
		return ok && isTakenFrom(taken.Expr, v.Expr, false)
	}
	return false
}

// isTakenFrom reports whether part may be whole, or lie within it. With anItem that is asked
// of the items of part, which a copy shares with its original.
func isTakenFrom(part, whole ir.Expr, anItem bool) bool {
	if ir.Same(part, whole) {
		return true
	}
	switch part := part.(type) {
	case *ir.With:
		return isTakenFrom(part.Body, whole, anItem) || isTakenFrom(part.Body, part.Name, anItem) && isTakenFrom(part.Value, whole, true)
	case *ir.Cond:
		return isTakenFrom(part.Then, whole, anItem) || isTakenFrom(part.Else, whole, anItem)
	case *ir.Collect:
		return anItem && isTakenFrom(part.Yield, whole, true)
	case *ir.Apply:
		switch part.Op {
		case ir.OpGet, ir.OpAt:
			return isTakenFrom(part.Args[0], whole, true)
		case ir.OpAsList, ir.OpAsDict:
			return isTakenFrom(part.Args[0], whole, anItem)
		case ir.OpIterate, ir.OpItems, ir.OpElements, ir.OpSlice, ir.OpFlatten, ir.OpUpdate, ir.OpWithout:
			return anItem && isTakenFrom(part.Args[0], whole, true)
		case ir.OpOperate, ir.OpCombine, ir.OpList:
			return anItem && slices.ContainsFunc(part.Args, func(arg ir.Expr) bool { return isTakenFrom(arg, whole, true) })
		}
	}
	return false
}
