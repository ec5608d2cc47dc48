package value

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
)

// This file decides what can be known of text that only the node has, such as the name of a group's member.

// cannotBeEqual reports whether two Strings cannot be equal, though one is not known.
func cannotBeEqual(a, b ir.Expr) bool {
	rulesOut := func(a, b ir.Expr) bool {
		identity, isIdentity := a.(*ir.Identity)
		text, known := ir.Known(b)
		return known && (isIdentity && identity.Never[text] || !isIdentity && !canSpell(a, text) && !ir.CanFail(a) && !ir.IsSecret(a))
	}
	return rulesOut(a, b) || rulesOut(b, a)
}

// canSpell reports whether a text has the known pieces of a String, in their order.
func canSpell(e ir.Expr, text string) bool {
	pieces := ir.Pieces(e)
	for i, piece := range pieces {
		part, known := ir.Known(piece)
		at := strings.Index(text, part)
		if !known {
			continue
		} else if at < 0 || i == 0 && at > 0 || i == len(pieces)-1 && !strings.HasSuffix(text, part) {
			return false
		}
		text = text[at+len(part):]
	}
	return true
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
