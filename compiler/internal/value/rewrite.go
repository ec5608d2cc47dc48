package value

import (
	"github.com/rolec/rolec/compiler/ir"
)

// Replaced returns v with ir.Replace applied to each of its expressions.
func Replaced(v Value, replace func(ir.Expr) ir.Expr) Value {
	switch v := v.(type) {
	case Unknown:
		return Unknown{ir.Replace(v.Expr, replace), v.From}
	case Data:
		return Data{ir.Replace(v.Expr, replace), v.From}
	case *Choice:
		return &Choice{ir.Replace(v.If, replace), Replaced(v.Then, replace), Replaced(v.Else, replace), v.From}
	case *Series:
		if v.Whole != nil {
			return ListIn(ir.Replace(v.Whole, replace), v.From)
		}
		return &Series{Length: ir.Replace(v.Length, replace), From: v.From, At: func(index ir.Expr) Value {
			// The index is not the series's own, and stays as it is.
			own := NewIndex()
			return Replaced(v.At(own), func(part ir.Expr) ir.Expr {
				if part == ir.Expr(own) {
					return index
				}
				return replace(part)
			})
		}}
	case *List:
		replaced := Rewrite(v, func(item Value) Value { return Replaced(item, replace) }).(*List)
		replaced.Tuple, replaced.Fields = v.Tuple, v.Fields
		return replaced
	case *Dict:
		return Rewrite(v, func(item Value) Value { return Replaced(item, replace) })
	case *View:
		if o := v.Overlay; o != nil {
			return Overlay{o.Fields.Map(func(field Value) Value { return Replaced(field, replace) }), Replaced(o.Held, replace).(Data), o.Hidden}.View()
		} else if held, ok := HeldIfUnlisted(v).(Data); ok {
			return Replaced(held, replace)
		}
		return Invalid{Err: Refuse("this mapping cannot be kept from a loop over a list that only the node knows").WithHint("read it inside the loop")}
	}
	return v
}

// EachExpr visits every part of the expressions of a value, less those of a View that is no Overlay.
func EachExpr(v Value, visit func(ir.Expr)) {
	switch v := v.(type) {
	case Unknown:
		ir.WalkExpr(v.Expr, visit)
	case Data:
		ir.WalkExpr(v.Expr, visit)
	case *Choice:
		ir.WalkExpr(v.If, visit)
		EachExpr(NewList(v.Then, v.Else), visit)
	case *Series:
		ir.WalkExpr(v.Length, visit)
		EachExpr(v.Sample(), visit)
	case *List:
		for _, item := range v.Items() {
			EachExpr(item, visit)
		}
	case *Dict:
		EachExpr(v.Values(), visit)
	case *View:
		if v.Overlay != nil {
			EachExpr(NewList(v.Overlay.Fields, v.Overlay.Held), visit)
		}
	}
}

// AsWritten returns v with the playbook's words for it, if the node computes it and it has none yet.
func AsWritten(v Value, written string) Value {
	switch v := v.(type) {
	case Unknown:
		return Unknown{ir.AsWritten(v.Expr, written), v.From}
	case Data:
		return Data{ir.AsWritten(v.Expr, written), v.From}
	case *Series:
		if v.Written == "" && written != "" {
			named := *v
			named.Written = written
			if v.Whole != nil {
				named.Whole = ir.AsWritten(v.Whole, written)
			}
			return &named
		}
	case *Choice:
		if then, otherwise := AsWritten(v.Then, written), AsWritten(v.Else, written); then != v.Then || otherwise != v.Else {
			return &Choice{v.If, then, otherwise, v.From}
		}
	}
	return v
}
