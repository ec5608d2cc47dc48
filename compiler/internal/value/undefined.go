package value

import "github.com/rolec/rolec/compiler/ir"

// Whether a field of Data is there, only the node can tell. Such a value is not a Choice, as
// every use would then have two sides. Its expression fails, which ir.OpDefined can catch.

// undefinedIn returns the expression by which the node could find v undefined, or nil.
func undefinedIn(v Value) ir.Expr {
	var own ir.Expr
	switch v := v.(type) {
	case Unknown:
		own = v.Expr
	case Data:
		own = v.Expr
	case *Series:
		own = v.Length
	case *Choice:
		own = v.If
	default:
		return nil
	}
	from, _ := RunTimeSource(v)
	if from.MayBeUndefined && ir.IsSecret(own) || !from.Used && mayBeMissing(own) {
		return own
	}
	return nil
}

func mayBeMissing(e ir.Expr) bool {
	switch e := e.(type) {
	case nil:
		return false
	case *ir.Abort:
		return e.Undefined
	case *ir.Apply:
		if e.Op == ir.OpGet || e.Op == ir.OpDefined {
			return e.Op == ir.OpGet
		}
	case *ir.Cond:
		if test, ok := e.If.(*ir.Apply); ok && test.Op == ir.OpDefined && test.Args[0] == e.Then {
			return mayBeMissing(e.Else)
		}
	}
	for _, part := range ir.Parts(e) {
		if mayBeMissing(part) {
			return true
		}
	}
	return false
}

// Exposed returns a value that the node may find undefined as a Choice that says so, and any other as it is.
func Exposed(v Value) (exposed Value, changed bool) {
	own := undefinedIn(v)
	if own == nil {
		return v, false
	}
	from := SourceOf(v)
	return &Choice{ir.OpDefined.Of(own), Used(v, true), Missing("a field or an item of %s is undefined", from.What), from}, true
}

// Used returns v with Source.Used set or cleared.
func Used(v Value, used bool) Value {
	mark := func(from Source) Source {
		from.Used, from.MayBeUndefined = used, from.MayBeUndefined && !used
		return from
	}
	switch v := v.(type) {
	case Unknown:
		return Unknown{v.Expr, mark(v.From)}
	case Data:
		return Data{v.Expr, mark(v.From)}
	case *Series:
		if v.From.Used != used {
			marked := *v
			marked.From = mark(v.From)
			return &marked
		}
	case *Choice:
		if v.From.Used != used {
			return &Choice{v.If, v.Then, v.Else, mark(v.From)}
		}
	}
	return v
}
