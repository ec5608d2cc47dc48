package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// Whether a field of Data is there, only the node can tell. Such a value is not a Choice, as
// every use would then have two sides. Its expression fails, which ir.OpDefined can catch.

// ownExpr returns what the node evaluates first of a run-time value, or else nil.
func ownExpr(v Value) ir.Expr {
	switch v := v.(type) {
	case Unknown:
		return v.Expr
	case Data:
		return v.Expr
	case *Series:
		return v.Length
	case *Choice:
		return v.If
	}
	return nil
}

// undefinedIn returns the expression by which the node could find v undefined, or nil.
func undefinedIn(v Value) ir.Expr {
	own := ownExpr(v)
	if own == nil {
		return nil
	}
	from, _ := RunTimeSource(v)
	if from.MayBeUndefined && ir.IsSecret(own) {
		return own
	} else if !mayBeMissing(own, from.Used) {
		return nil
	} else if !mayBeMissing(from.Used, nil) {
		return own
	}
	misused := Abort(Raise("a field or an item of %s is undefined", from.What), from.Used.Type())
	return ir.Replace(own, func(part ir.Expr) ir.Expr {
		if part == from.Used {
			return &ir.Cond{If: ir.OpDefined.Of(part), Then: part, Else: misused}
		}
		return nil
	})
}

// mayBeMissing reports whether e can fail as undefined, in another part than used.
func mayBeMissing(e, used ir.Expr) bool {
	if e == nil || e == used {
		return false
	}
	switch e := e.(type) {
	case *ir.Abort:
		return e.Undefined
	case *ir.Apply:
		if e.Op == ir.OpGet || e.Op == ir.OpDefined {
			return e.Op == ir.OpGet
		}
	case *ir.Cond:
		if test, ok := e.If.(*ir.Apply); ok && test.Op == ir.OpDefined && ir.Same(test.Args[0], e.Then) {
			return mayBeMissing(e.Else, used)
		}
	}
	return slices.ContainsFunc(ir.Parts(e), func(part ir.Expr) bool { return mayBeMissing(part, used) })
}

// Exposed returns a value that the node may find undefined as a Choice that says so, and any other as it is.
func Exposed(v Value) (exposed Value, changed bool) {
	own := undefinedIn(v)
	if own == nil {
		return v, false
	}
	from := SourceOf(v)
	return &Choice{ir.OpDefined.Of(own), withUsed(v, true), Missing("a field or an item of %s is undefined", from.What), from}, true
}

// Used returns v with Source.Used set to all of it, or cleared, in each of its alternatives.
func Used(v Value, used bool) Value {
	if choice, ok := v.(*Choice); ok {
		if then, otherwise := Used(choice.Then, used), Used(choice.Else, used); then != choice.Then || otherwise != choice.Else {
			v = &Choice{choice.If, then, otherwise, choice.From}
		}
	}
	return withUsed(v, used)
}

func withUsed(v Value, used bool) Value {
	var part ir.Expr
	if used {
		part = ownExpr(v)
	}
	mark := func(from Source) Source {
		from.Used, from.MayBeUndefined = part, from.MayBeUndefined && !used
		return from
	}
	switch v := v.(type) {
	case Unknown:
		return Unknown{v.Expr, mark(v.From)}
	case Data:
		return Data{v.Expr, mark(v.From)}
	case *Series:
		if v.From.Used != part {
			marked := *v
			marked.From = mark(v.From)
			return &marked
		}
	case *Choice:
		if v.From.Used != part {
			return &Choice{v.If, v.Then, v.Else, mark(v.From)}
		}
	}
	return v
}
