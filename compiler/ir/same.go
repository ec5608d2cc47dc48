package ir

import "slices"

// Same reports whether two expressions are plainly one: the same operators on the same literals and variables.
func Same(a, b Expr) bool {
	switch a := a.(type) {
	case Items:
		other, ok := b.(Items)
		return ok && slices.EqualFunc(a, other, Same)
	case *Apply:
		other, ok := b.(*Apply)
		return ok && (a == other || a.Op == other.Op && slices.EqualFunc(a.Args, other.Args, Same))
	case *Collect:
		other, ok := b.(*Collect)
		return ok && a.Index == other.Index && slices.EqualFunc(a.parts(), other.parts(), Same)
	}
	return a == b
}
