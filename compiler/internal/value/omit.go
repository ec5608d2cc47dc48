package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// This file has lists and dicts with items of which only the node knows whether they are omit.

func isOmitted(v Value) ir.Expr {
	if choice, ok := v.(*Choice); ok {
		return ir.Select(choice.If, isOmitted(choice.Then), isOmitted(choice.Else))
	}
	return ir.Truth(v == Omit{})
}

func mayBeOmitted(v Value) bool {
	return AnySide(v, func(side Value) bool { return side == Omit{} })
}

// LessOmitted returns a list or a dict without its own items that come to omit.
// That is a Choice between its forms, or past a few of those, Data.
func LessOmitted(v Value) Value {
	var items []Value
	switch v := v.(type) {
	case *Choice:
		if then, otherwise := LessOmitted(v.Then), LessOmitted(v.Else); then != v.Then || otherwise != v.Else {
			return &Choice{v.If, then, otherwise, v.From}
		}
	case *List:
		if !v.IsFlat() {
			items = v.Items()
		}
	case *Dict:
		items = v.Values().Items()
	}
	doubtful := slices.DeleteFunc(slices.Clone(items), func(item Value) bool { return !mayBeOmitted(item) })
	if len(doubtful) == 0 {
		return v
	}
	forms := 1
	for _, item := range doubtful {
		forms = min(forms*Alternatives(item), FewAlternatives+1)
	}
	first, isChoice := doubtful[0].(*Choice)
	if forms > FewAlternatives {
		held, err := ToData(v)
		if err != nil {
			return OrInvalid(nil, err)
		}
		return FromExpr(held, SourceOf(doubtful...))
	}
	form := func(holds bool) Value {
		return LessOmitted(Rewrite(v, func(item Value) Value {
			if isChoice && mayBeOmitted(item) {
				item = Assume(item, first.If, holds)
			}
			if item == (Omit{}) {
				return nil
			}
			return item
		}))
	}
	if !isChoice {
		return form(true)
	}
	return &Choice{first.If, form(true), form(false), first.From}
}
