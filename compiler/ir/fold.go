package ir

import "slices"

// The constructors in this file fold what is known, so that a condition or a
// text with no run-time part is always a literal.

// Not negates a Bool.
func Not(e Expr) Expr {
	switch e := e.(type) {
	case Truth:
		return !e
	case *Apply:
		if e.Op == OpNot {
			return e.Args[0]
		}
	}
	return OpNot.Of(e)
}

// And holds if all terms do, and evaluates none after one that does not.
func And(terms ...Expr) Expr { return junction(OpAnd, false, terms) }

// Or holds if any term does, and evaluates none after one that does.
func Or(terms ...Expr) Expr { return junction(OpOr, true, terms) }

func junction(op Op, decisive Truth, terms []Expr) Expr {
	var kept []Expr
	seen := map[Expr]bool{}
	for _, term := range flatten(op, terms) {
		if term == !decisive || seen[term] {
			continue
		}
		seen[term] = true
		if term == decisive && !slices.ContainsFunc(kept, CanFail) {
			return decisive
		}
		kept = append(kept, term)
		if term == decisive {
			break
		}
	}
	switch len(kept) {
	case 0:
		return !decisive
	case 1:
		return kept[0]
	}
	return op.Of(kept...)
}

// Concat joins Strings.
func Concat(parts ...Expr) Expr {
	var kept []Expr
	var pending []byte
	for _, part := range flatten(OpConcat, parts) {
		if text, ok := part.(Text); ok {
			pending = append(pending, text...)
			continue
		}
		if len(pending) > 0 {
			kept, pending = append(kept, Text(pending)), pending[:0]
		}
		kept = append(kept, part)
	}
	if len(pending) > 0 || len(kept) == 0 {
		kept = append(kept, Text(pending))
	}
	if len(kept) == 1 {
		return kept[0]
	}
	return OpConcat.Of(kept...)
}

// Pieces returns the Strings that a text is joined from, or the text alone.
// The slice is the text's own, and must not be changed.
func Pieces(text Expr) []Expr {
	if joined, ok := text.(*Apply); ok && joined.Op == OpConcat {
		return joined.Args
	}
	return []Expr{text}
}

// KnownStart returns as much of the start of a text as is known. The text may be absent.
func KnownStart(text Expr) string {
	if apply, ok := text.(*Apply); ok && (apply.Op == OpConcat || apply.Op == OpExpand) {
		return KnownStart(apply.Args[0])
	}
	start, _ := Known(text)
	return start
}

// KnownEnd returns as much of the end of a text as is known. The text may be absent.
func KnownEnd(text Expr) string {
	pieces := Pieces(text)
	end, _ := Known(pieces[len(pieces)-1])
	return end
}

// Select is then if cond holds, and otherwise otherwise.
func Select(cond, then, otherwise Expr) Expr {
	switch {
	case cond == Truth(true):
		return then
	case cond == Truth(false):
		return otherwise
	case then.Type() != List && then == otherwise && !CanFail(cond):
		return then
	case otherwise == Truth(false):
		return And(cond, then)
	case otherwise == Truth(true):
		return Or(Not(cond), then)
	case then == Truth(true):
		return Or(cond, otherwise)
	case then == Truth(false):
		return And(Not(cond), otherwise)
	}
	return &Cond{If: cond, Then: then, Else: otherwise}
}

// fold returns the result of an operator on a String and a literal, if that is plain, and otherwise nil.
func fold(op Op, args []Expr) Expr {
	if len(args) < 2 {
		return nil
	}
	text, isKnown := args[1].(Text)
	if identity, ok := args[0].(*Identity); ok && isKnown && !slices.ContainsFunc(args, CanFail) {
		return identity.fold(op, string(text))
	} else if (op == OpTrimLeft || op == OpTrimRight) && args[0] == Text("") && isKnown {
		return args[0]
	}
	return nil
}

// Never reports whether a Bool cannot be true: it is false, or else it fails.
func Never(cond Expr) bool { return cannotBe(cond, true) }

func cannotBe(cond Expr, outcome Truth) bool {
	switch cond := cond.(type) {
	case Truth:
		return cond != outcome
	case *Abort:
		return true
	case *Cond:
		return cannotBe(cond.Then, outcome) && cannotBe(cond.Else, outcome)
	case *Apply:
		switch {
		case cond.Op == OpNot:
			return cannotBe(cond.Args[0], !outcome)
		case cond.Op != OpAnd && cond.Op != OpOr:
		case Truth(cond.Op == OpAnd) == outcome: // That takes all the terms.
			return slices.ContainsFunc(cond.Args, func(term Expr) bool { return cannotBe(term, outcome) })
		default:
			return !slices.ContainsFunc(cond.Args, func(term Expr) bool { return !cannotBe(term, outcome) })
		}
	}
	return false
}

// CanFail reports whether evaluating e could be an error in Ansible too, so
// that it must be evaluated even where its value does not matter.
func CanFail(e Expr) bool {
	return !AllParts(e, func(part Expr) bool {
		_, aborts := part.(*Abort)
		apply, applies := part.(*Apply)
		return !aborts && (!applies || !signatures[apply.Op].fails)
	})
}

func flatten(op Op, operands []Expr) []Expr {
	flat := make([]Expr, 0, len(operands))
	for _, operand := range operands {
		if nested, ok := operand.(*Apply); ok && nested.Op == op {
			flat = append(flat, nested.Args...)
		} else {
			flat = append(flat, operand)
		}
	}
	return flat
}

// Join puts a separator between the items of a List.
func Join(list Expr, separator string) Expr {
	items, ok := list.(Items)
	if !ok {
		return OpJoin.Of(list, Text(separator))
	}
	var parts []Expr
	for i, item := range items {
		if i > 0 {
			parts = append(parts, Text(separator))
		}
		parts = append(parts, item)
	}
	return Concat(parts...)
}
