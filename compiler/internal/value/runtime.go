package value

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Source says why a value is not known, for the error when it has to be.
type Source struct {
	// What completes "it comes from ...", as in `the result "probe"`.
	What string
	Pos  diag.Pos
	// MayBeUndefined is set for a withheld secret that need not exist.
	MayBeUndefined bool
	// Used is the part of the value, if any, that an operator has made or a branch has tested.
	// If that has used something undefined it is an error, which default does not catch.
	Used ir.Expr
}

// Unknown is a Bool, Int, Float or String that the node computes.
type Unknown struct {
	Expr ir.Expr
	From Source
}

func (u Unknown) TypeName() string {
	return [...]string{ir.Bool: "bool", ir.Int: "int", ir.String: "str", ir.Float: "float"}[u.Expr.Type()]
}

// Choice is Then if a run-time condition holds, and otherwise Else.
type Choice struct {
	If         ir.Expr
	Then, Else Value
	From       Source
}

func (*Choice) TypeName() string { return "run-time value" }

// FromExpr returns the value of an expression, which is known for a literal.
func FromExpr(e ir.Expr, from Source) Value {
	switch e := e.(type) {
	case ir.Truth:
		return Bool(e)
	case ir.Number:
		return Int(e)
	case ir.Text:
		return String(e)
	case ir.Items:
		return ListOf(e, func(item ir.Expr) Value { return FromExpr(item, from) })
	}
	switch e.Type() {
	case ir.List:
		return ListIn(e, from)
	case ir.Data:
		return withheldIfSecret(Data{e, from})
	default:
		return Unknown{e, from}
	}
}

// Choose returns then if cond holds, and otherwise otherwise.
func Choose(cond ir.Expr, then, otherwise Value, from Source) Value {
	if known, ok := cond.(ir.Truth); ok {
		if known {
			return then
		}
		return otherwise
	}
	if negation, ok := cond.(*ir.Apply); ok && negation.Op == ir.OpNot {
		if from.Used == cond {
			from.Used = negation.Args[0]
		}
		return Choose(negation.Args[0], otherwise, then, from)
	}
	then, otherwise = Assume(then, cond, true), Assume(otherwise, cond, false)
	if then == otherwise && !ir.CanFail(cond) {
		return then
	}
	// Two known strings stay apart, so that any filter can still be applied to
	// them. Nothing is gained by that for booleans, or for unknown values.
	a, aIsScalar := Scalar(then)
	b, bIsScalar := Scalar(otherwise)
	if aIsScalar && bIsScalar && a.Type() == b.Type() && (a.Type() == ir.Bool || !IsKey(then) || !IsKey(otherwise)) {
		return chosen(ir.Select(cond, a, b), then, otherwise, from)
	}
	if (IsData(then) || IsData(otherwise)) && isPlain(then) && isPlain(otherwise) {
		if either, err := toData(&Choice{cond, then, otherwise, from}); err == nil {
			return chosen(either, then, otherwise, from)
		}
	}
	return &Choice{cond, then, otherwise, from}
}

// chosen returns the value of an expression that is one of two values. It may be undefined if one of those may.
func chosen(e ir.Expr, then, otherwise Value, from Source) Value {
	if from.Used != nil && undefinedIn(then) == nil && undefinedIn(otherwise) == nil {
		return Used(FromExpr(e, from), true)
	}
	return FromExpr(e, from)
}

// isPlain reports whether nothing is lost if the node holds v. A module treats none in its own way.
func isPlain(v Value) bool {
	switch v := v.(type) {
	case Bool, Int, Float, String, Unknown:
		return true
	case Data:
		return !IsSecret(v)
	case *Series:
		return v.Whole != nil
	}
	return v != None{} && IsConstant(v)
}

// Assume returns what v is when cond has the given outcome. It does not look
// inside lists and dicts.
func Assume(v Value, cond ir.Expr, holds bool) Value {
	switch v := v.(type) {
	case Unknown:
		if v.Expr == cond {
			return Bool(holds)
		} else if v.Expr.Type() == ir.String {
			if narrowed := assumeInText(v.Expr, cond, holds); narrowed != v.Expr {
				return orItsError(FromExpr(narrowed, v.From))
			}
		}
	case Data:
		if either, ok := v.Expr.(*ir.Cond); ok && either.If == cond {
			return Data{ir.Select(ir.Truth(holds), either.Then, either.Else), v.From}
		}
	case *Choice:
		if v.If == cond && holds {
			return v.Then
		} else if v.If == cond {
			return v.Else
		}
		then, otherwise := Assume(v.Then, cond, holds), Assume(v.Else, cond, holds)
		if then != v.Then || otherwise != v.Else {
			return &Choice{v.If, then, otherwise, v.From}
		}
	}
	return v
}

// maxCases bounds the combinations of choices in an operation that the node cannot do.
const maxCases = 256

// Across applies an operation to every combination of the choices among its
// operands, so that it never sees a Choice. An error that Ansible would raise
// in one combination becomes an Invalid there. Past a few, the node holds the operands.
func Across(operands []Value, operation func([]Value) (Value, error)) (Value, error) {
	cases, budget := 1, maxCases
	for _, operand := range operands {
		cases = min(cases*Alternatives(operand), maxCases)
	}
	if cases > FewAlternatives {
		if result, err := across(lists.Map(operands, Hold), operation, &budget); !IsNotKnown(err) {
			return result, err
		}
		budget = maxCases
	}
	return across(operands, operation, &budget)
}

func across(operands []Value, operation func([]Value) (Value, error), budget *int) (Value, error) {
	var choice *Choice
	for i := 0; i < len(operands) && choice == nil; i++ {
		choice, _ = operands[i].(*Choice)
	}
	if choice == nil {
		return operation(operands)
	}
	*budget--
	if *budget < 0 {
		return nil, NotKnown(choice, "this value")
	}
	var sides [2]Value
	for side, holds := range [2]bool{true, false} {
		narrowed := lists.Map(operands, func(operand Value) Value { return Assume(operand, choice.If, holds) })
		result, err := across(narrowed, operation, budget)
		if IsRaised(err) {
			result = Invalid{Err: At(diag.Pos{}, err)}
		} else if err != nil {
			return nil, err
		}
		sides[side] = result
	}
	return Choose(choice.If, sides[0], sides[1], choice.From), nil
}

// RunTimeSource returns where the first run-time part of v comes from. It
// looks inside lists and dicts, as far as the limits of a value allow, and
// reports false if all of that is known.
func RunTimeSource(v Value) (Source, bool) { return runTimeSource(v, &Size{}, 0) }

func runTimeSource(v Value, seen *Size, depth int) (Source, bool) {
	seen.Items++
	seen.Depth = max(seen.Depth, depth)
	switch v := v.(type) {
	case Unknown:
		return v.From, true
	case Data:
		return v.From, true
	case *Series:
		return v.From, true
	case *Choice:
		return v.From, true
	case *View:
		if v.Overlay != nil {
			return v.Overlay.Held.From, true
		}
	case *List:
		for i := 0; i < v.Len() && v.index == nil && seen.Err() == nil; i++ {
			if from, ok := runTimeSource(v.At(i), seen, depth+1); ok {
				return from, true
			}
		}
	case *Dict:
		for i := 0; i < v.Len() && seen.Err() == nil; i++ {
			item, _ := v.Get(v.entries[i].key)
			if from, ok := runTimeSource(item, seen, depth+1); ok {
				return from, true
			}
		}
	}
	return Source{}, false
}

// NotKnown returns the error for using the run-time value v as what, which
// must be known when compiling.
func NotKnown(v Value, what string) *Error {
	from, _ := RunTimeSource(v)
	return Refuse("%s must be known at compile time, but only the node knows it", what).
		WithNote(from.Pos, "it comes from %s", from.What).
		WithHint("set it in the inventory, or do this work on the node in a command").Late()
}
