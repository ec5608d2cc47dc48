package value

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Scalar returns a boolean, an integer, a string or any Unknown as an expression.
func Scalar(v Value) (ir.Expr, bool) {
	switch v := v.(type) {
	case Bool:
		return ir.Truth(v), true
	case Int:
		return ir.Number(v), true
	case String:
		return ir.Text(v), true
	case Unknown:
		return v.Expr, true
	}
	return nil, false
}

// Convert turns v into an expression of one type, calling convert for each
// alternative of a Choice. An alternative that raises an error aborts at run time.
func Convert(v Value, to ir.Type, convert func(Value) (ir.Expr, error)) (ir.Expr, error) {
	choice, ok := v.(*Choice)
	if !ok {
		if err := Fault(v); err != nil {
			return nil, err
		}
		return convert(v)
	}
	var sides [2]ir.Expr
	for i, side := range [2]Value{choice.Then, choice.Else} {
		var err error
		sides[i], err = Convert(side, to, convert)
		if IsRaised(err) {
			sides[i] = Abort(err, to)
		} else if err != nil {
			return nil, err
		}
	}
	return ir.Select(choice.If, sides[0], sides[1]), nil
}

// Abort returns the expression that fails with err on the node.
func Abort(err error, of ir.Type) ir.Expr {
	raised := At(diag.Pos{}, err)
	return &ir.Abort{Of: of, Pos: raised.Pos, Message: raised.InAnsiblesWords(), Undefined: raised.Kind == UndefinedUse}
}

// Truth returns whether Python takes v for true. It is an ir.Truth if that is known.
func Truth(v Value) (ir.Expr, error) {
	return Convert(CountAgainst(DictForKeys(v), Int(0)), ir.Bool, func(v Value) (ir.Expr, error) {
		switch v := v.(type) {
		case None, Blank:
			return ir.Truth(false), nil
		case Bool:
			return ir.Truth(v), nil
		case Int:
			return ir.Truth(v != 0), nil
		case Float:
			return ir.Truth(v != 0), nil
		case Duration:
			return ir.Truth(v != 0), nil
		case String:
			return ir.Truth(v != ""), nil
		case *List:
			return ir.Truth(v.Len() > 0), nil
		case *Dict:
			return ir.Truth(v.Len() > 0), nil
		case *View:
			keys, unlisted := v.Keys()
			if unlisted != nil && v.MayBeEmpty {
				return v.Whole().Apply(ir.OpTruth), nil
			}
			return ir.Truth(unlisted != nil || len(keys) > 0), nil
		case *Series:
			return ir.OpIntLess.Of(ir.Number(0), v.Length), nil
		case Unknown:
			return unknownTruth(v.Expr), nil
		case Data:
			return v.Apply(ir.OpTruth), nil
		}
		return ir.Truth(true), nil
	})
}

func unknownTruth(e ir.Expr) ir.Expr {
	switch e.Type() {
	case ir.Int:
		return ir.Not(ir.OpIntEqual.Of(e, ir.Number(0)))
	case ir.Float:
		return ir.Not(ir.OpIntEqual.Of(ir.OpFloatOrder.Of(e, FloatLiteral(0)), ir.Number(0)))
	case ir.String:
		return ir.Not(ir.OpEqual.Of(e, ir.Text("")))
	default:
		return e
	}
}

// Texts returns a List or Series as an ir.List, with each item as by Text.
func Texts(v Value) (ir.Expr, error) {
	return Convert(v, ir.List, func(v Value) (ir.Expr, error) {
		switch v := v.(type) {
		case *List:
			items, err := lists.TryMap(v.items, func(item Value) (ir.Expr, error) { return Text(force(item)) })
			if err != nil {
				return nil, err
			}
			return ir.Items(items), nil
		case *Series:
			if v.Strings() != nil {
				return v.Whole, nil
			}
			return v.Collect(ir.String, Text)
		case Data:
			return Texts(v.List())
		}
		return nil, Raise("expected a list, not %s", v.TypeName())
	})
}

// Defined returns whether v is anything but Undefined. It is an ir.Truth if
// that is known.
func Defined(v Value) (ir.Expr, error) {
	v, _ = Exposed(v)
	answer, err := Across([]Value{v}, func(sides []Value) (Value, error) {
		if invalid, ok := sides[0].(Invalid); ok {
			return nil, invalid.Err
		}
		if own := undefinedIn(sides[0]); own != nil {
			return Unknown{Expr: ir.OpDefined.Of(own)}, nil
		}
		_, undefined := sides[0].(Undefined)
		return Bool(!undefined && sides[0] != Blank{}), nil
	})
	if err != nil {
		return nil, err
	}
	return Truth(answer)
}

// Negated returns the opposite of what a function such as Equal or Truth has returned.
func Negated(e ir.Expr, err error) (ir.Expr, error) {
	if err != nil {
		return nil, err
	}
	return ir.Not(e), nil
}

// NewIndex returns a variable with which the node counts the items of a list.
func NewIndex() *ir.Var { return &ir.Var{Name: "i", Of: ir.Int} }
