package value

import "github.com/rolec/rolec/compiler/ir"

// AsChoice returns v as a Choice, if taking sides brings it nearer to being known.
// That holds for a run-time boolean, and for text whose only run-time parts are
// conditions, such as "{{ 'a' if x else 'b' }}.yml".
func AsChoice(v Value) (*Choice, bool) {
	unknown, ok := v.(Unknown)
	if !ok {
		choice, ok := v.(*Choice)
		return choice, ok
	}
	cond := unknown.Expr
	if cond.Type() != ir.Bool {
		cond, ok = firstCondition(unknown.Expr)
		if !ok || cond == nil {
			return nil, false
		}
	}
	return &Choice{cond, Assume(v, cond, true), Assume(v, cond, false), unknown.From}, true
}

// AnySide reports whether v passes a test, or one of its alternatives if it is a Choice.
func AnySide(v Value, passes func(Value) bool) bool {
	if choice, ok := v.(*Choice); ok {
		return AnySide(choice.Then, passes) || AnySide(choice.Else, passes)
	}
	return passes(v)
}

// orItsError returns an Undefined or an Invalid in place of text that is certain to fail.
func orItsError(v Value) Value {
	unknown, _ := v.(Unknown)
	for _, part := range ir.Pieces(unknown.Expr) {
		if abort, ok := part.(*ir.Abort); ok && abort.Undefined {
			return Undefined{At(abort.Pos, Missing("%s", abort.Message).Err)}
		} else if ok {
			return Invalid{Err: At(abort.Pos, Raise("%s", abort.Message))}
		}
	}
	return v
}

// firstCondition returns the first condition in a text, or nil, and whether all
// the rest of the text is known.
func firstCondition(text ir.Expr) (first ir.Expr, known bool) {
	var parts []ir.Expr
	switch text := text.(type) {
	case ir.Text, *ir.Abort:
	case *ir.Cond:
		first, parts = text.If, []ir.Expr{text.Then, text.Else}
	case *ir.Apply:
		parts = text.Args
		if text.Op != ir.OpConcat {
			return nil, false
		}
	default:
		return nil, false
	}
	for _, part := range parts {
		cond, known := firstCondition(part)
		if !known {
			return nil, false
		} else if first == nil {
			first = cond
		}
	}
	return first, true
}

// assumeInText returns what a text is when cond has the given outcome. It is
// the same expression if cond plays no part in it.
func assumeInText(text, cond ir.Expr, holds bool) ir.Expr {
	switch text := text.(type) {
	case *ir.Cond:
		then, otherwise := assumeInText(text.Then, cond, holds), assumeInText(text.Else, cond, holds)
		if text.If == cond {
			return ir.Select(ir.Truth(holds), then, otherwise)
		} else if then != text.Then || otherwise != text.Else {
			return ir.Select(text.If, then, otherwise)
		}
	case *ir.Apply:
		if text.Op != ir.OpConcat {
			break
		}
		parts, changed := make([]ir.Expr, len(text.Args)), false
		for i, part := range text.Args {
			parts[i] = assumeInText(part, cond, holds)
			changed = changed || parts[i] != part
		}
		if changed {
			return ir.Concat(parts...)
		}
	}
	return text
}
