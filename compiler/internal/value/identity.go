package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// This file decides what can be known of a group's member, whose name only the node has.

// cannotBeEqual reports whether two Strings cannot be equal, though one is not known.
func cannotBeEqual(a, b ir.Expr) bool {
	rulesOut := func(a, b ir.Expr) bool {
		identity, isIdentity := a.(*ir.Identity)
		text, known := ir.Known(b)
		return isIdentity && known && identity.Never[text]
	}
	return rulesOut(a, b) || rulesOut(b, a)
}

// listHas holds if a List has a String among its items.
func listHas(list, item ir.Expr) ir.Expr {
	if group, ok := list.(*ir.OpenGroup); ok {
		name, known := ir.Known(item)
		if item == group.Member || known && slices.Contains(group.Listed, name) {
			return ir.Truth(true)
		} else if cannotBeEqual(group.Member, item) {
			return ir.Truth(false)
		}
	}
	return ir.OpHas.Of(list, item)
}
