package value

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file hands values over to the node.

// FewAlternatives is how many a value keeps apart before the node holds it.
const FewAlternatives = 32

// Alternatives counts those of a Choice. Any other value is one.
func Alternatives(v Value) int {
	if choice, ok := v.(*Choice); ok {
		return Alternatives(choice.Then) + Alternatives(choice.Else)
	}
	return 1
}

// Hold returns a Choice as one value that the node computes. Any other value
// stays as it is, and so does a Choice with a side that is no data, such as omit.
func Hold(v Value) Value {
	choice, ok := v.(*Choice)
	if !ok {
		return v
	}
	held, err := OneExpr(choice)
	if err != nil {
		return v
	}
	return FromExpr(held, choice.From)
}

// OneExpr returns v as an expression: a scalar if all its alternatives are of one such type, and otherwise Data.
func OneExpr(v Value) (ir.Expr, error) {
	var types []ir.Type
	isScalar := !AnySide(v, func(side Value) bool {
		e, ok := Scalar(side)
		if ok {
			types = append(types, e.Type())
		}
		return !ok && Fault(side) == nil
	})
	if types = lists.Distinct(types); !isScalar || len(types) != 1 {
		return ToData(v)
	}
	return Convert(v, types[0], func(side Value) (ir.Expr, error) {
		e, _ := Scalar(side)
		return e, nil
	})
}

// ToData returns v as an expression of the type ir.Data.
func ToData(v Value) (ir.Expr, error) {
	if err := MeasureWhole(v).Err(); err != nil {
		return nil, err
	}
	return toData(v)
}

func toData(v Value) (ir.Expr, error) {
	return Convert(v, ir.Data, func(v Value) (ir.Expr, error) {
		if e, ok := Scalar(v); ok {
			return ir.OpData.Of(e), nil
		} else if text := new(strings.Builder); writeLiteral(text, v) {
			return ir.OpLiteral.Of(ir.Text(text.String())), nil
		}
		switch v := v.(type) {
		case Data:
			return v.Expr, nil
		case *Series:
			return v.data()
		case *List:
			items, err := partsToData(v.Items(), func(_ int, item ir.Expr) []ir.Expr { return []ir.Expr{item} })
			if err == nil && v.Tuple {
				items = ir.OpTuple.Of(items)
			}
			return items, err
		case *View:
			return v.data()
		case *Dict:
			return dictData(v.Keys(), v.Values().Items())
		}
		return nil, Refuse("the node cannot hold a value of the type %s", v.TypeName()).WithHint("make it text first, with the filter string").Late()
	})
}

func dictData(keys, items []Value) (ir.Expr, error) {
	names, err := lists.TryMap(keys, toData)
	if err != nil {
		return nil, err
	}
	cells, err := partsToData(items, func(i int, item ir.Expr) []ir.Expr { return []ir.Expr{names[i], item} })
	if err != nil {
		return nil, err
	}
	return ir.OpDict.Of(cells), nil
}

// partsToData returns the list of the cells that a container has for its parts, less those that are absent or omitted.
func partsToData(parts []Value, cells func(i int, part ir.Expr) []ir.Expr) (ir.Expr, error) {
	var runs, certain []ir.Expr
	for i, part := range parts {
		e, err := partToData(part)
		if err != nil {
			return nil, err
		}
		switch isThere := ir.And(isPresent(part), ir.Not(isOmitted(part))); isThere {
		case ir.Truth(false):
		case ir.Truth(true):
			certain = append(certain, cells(i, e)...)
		default:
			runs, certain = append(runs, ir.OpList.Of(certain...), ir.Select(isThere, ir.OpList.Of(cells(i, e)...), ir.OpList.Of())), nil
		}
	}
	if runs == nil {
		return ir.OpList.Of(certain...), nil
	}
	return ir.OpFlatten.Of(ir.OpList.Of(append(runs, ir.OpList.Of(certain...))...), ir.Number(1), ir.Truth(false)), nil
}

// partToData leaves the error of a part that rolec cannot give to whoever reads that part.
func partToData(part Value) (ir.Expr, error) {
	switch part := part.(type) {
	case Omit:
		return NoneData, nil
	case Undefined:
		return Abort(part.Err, ir.Data), nil
	case Invalid:
		return ir.OpUnreadable.Of(ir.Text(At(diag.Pos{}, part.Err).InAnsiblesWords())), nil
	case *Choice:
		sides, err := lists.TryMap([]Value{part.Then, part.Else}, partToData)
		if err != nil {
			return nil, err
		}
		return ir.Select(part.If, sides[0], sides[1]), nil
	}
	return toData(part)
}

// writeLiteral writes v for ir.OpLiteral, and reports whether that can hold it.
func writeLiteral(out *strings.Builder, v Value) bool {
	switch v := v.(type) {
	case None:
		out.WriteString("null")
	case Bool, Int:
		text, _ := json.Marshal(v) // These cannot fail.
		out.Write(text)
	case Float:
		out.WriteString(strings.NewReplacer("nan", "NaN", "inf", "Infinity").Replace(v.String()))
	case String:
		text, _ := json.Marshal(v)
		out.Write(text)
		return utf8.ValidString(string(v))
	case *List:
		return !v.Tuple && writeCells(out, "[", ",,", "]", v.Items())
	case *Dict:
		var cells []Value
		for key, item := range v.All() {
			cells = append(cells, key, item)
		}
		return writeCells(out, "{", ",:", "}", cells)
	default:
		return false
	}
	return true
}

// writeCells takes the separators before an even cell and before an odd one.
func writeCells(out *strings.Builder, open, separators, end string, cells []Value) bool {
	out.WriteString(open)
	for i, cell := range cells {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		if !writeLiteral(out, cell) {
			return false
		}
	}
	out.WriteString(end)
	return true
}
