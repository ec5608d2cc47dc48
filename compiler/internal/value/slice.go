package value

import (
	"math"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Slice returns v[from:to:step]. A bound that is left out is None.
func Slice(v, from, to, step Value) (Value, error) {
	return Across([]Value{v, from, to, step}, func(operands []Value) (Value, error) {
		var bounds [3]ir.Expr
		for i, operand := range operands {
			var ok bool
			if err := Fault(operand); err != nil {
				return nil, err
			} else if i == 0 || operand == (None{}) {
				continue
			}
			bounds[i-1], ok = IntExpr(operand)
			if !ok {
				return nil, Raise("the bounds of a slice must be integers, not %s", operand.TypeName())
			}
		}
		stride, known := bounds[2].(ir.Number)
		if bounds[2] == nil {
			stride = 1
		} else if !known {
			return nil, NotKnown(operands[3], "the step of a slice")
		} else if stride == 0 {
			return nil, Raise("the step of a slice cannot be zero")
		}
		return slice(operands, bounds[0], bounds[1], max(min(stride, math.MaxInt32), -math.MaxInt32))
	})
}

func slice(operands []Value, from, to ir.Expr, step ir.Number) (Value, error) {
	v := operands[0]
	series, ok := AsSeries(v)
	if !ok || v.TypeName() == "dict" {
		return nil, Raise("%s cannot be sliced", v.TypeName())
	} else if IsData(v) || IsData(operands[1]) || IsData(operands[2]) {
		return OnNode(ir.OpSlice, operands[:3], step)
	}
	first, count := sliceRange(series.Length, from, to, step)
	text, isText := StringExpr(v)
	if isLiteral(first) && isLiteral(count) && isLiteral(series.Length) {
		return knownSlice(v, int(first.(ir.Number)), int(count.(ir.Number)), int(step)), nil
	}
	source := SourceOf(operands...)
	if isText && step == 1 {
		if from == nil {
			from = ir.Number(0)
		}
		if to == nil {
			to = series.Length
		}
		return Unknown{ir.OpSubstring.Of(text, from, to), source}, nil
	}
	if isText {
		part, err := OnNode(ir.OpSlice, operands[:3], step)
		if err != nil {
			return nil, err
		}
		text, _ = StringExpr(part)
		return Unknown{text, source}, nil
	} else if series.Whole != nil {
		whole, _ := ToData(series) // It is one expression already.
		bounds, err := lists.TryMap(operands[1:3], ToData)
		if err != nil {
			return nil, err
		}
		return series.ofItsKind(ir.OpSlice.Of(whole, bounds[0], bounds[1], step)), nil
	}
	return &Series{Length: count, From: source, At: func(index ir.Expr) Value {
		if step != 1 {
			index = ir.OpMultiply.Of(index, step)
		}
		return series.At(Offset(first, index))
	}}, nil
}

// ofItsKind returns a list that has some of the items of a Whole.
func (s *Series) ofItsKind(items ir.Expr) *Series {
	part := ListIn(items, s.From)
	if s.Strings() != nil {
		texts, _ := part.Collect(ir.String, Text) // Data has a text.
		return ListIn(texts, s.From)
	}
	return part
}

func knownSlice(v Value, first, count, step int) Value {
	if list, ok := v.(*List); ok {
		return &List{items: every(list.items, first, count, step), Tuple: list.Tuple}
	}
	return String(every([]rune(v.(String)), first, count, step))
}

func every[T any](items []T, first, count, step int) []T {
	kept := make([]T, count)
	for i := range kept {
		kept[i] = items[first+i*step]
	}
	return kept
}

// sliceRange returns the index of a slice's first item and how many it has.
func sliceRange(length, from, to ir.Expr, step ir.Number) (first, count ir.Expr) {
	lowest, highest := ir.Expr(ir.Number(0)), length
	if step < 0 {
		lowest, highest = ir.Number(-1), Offset(length, ir.Number(-1))
	}
	clamp := func(bound, absent ir.Expr) ir.Expr {
		if bound == nil {
			return absent
		}
		fromEnd := Offset(length, bound)
		return ir.Select(IntLess(bound, ir.Number(0)),
			ir.Select(IntLess(fromEnd, lowest), lowest, fromEnd),
			ir.Select(IntLess(highest, bound), highest, bound))
	}
	if step > 0 {
		first = clamp(from, lowest)
		return first, StepsBetween(first, clamp(to, highest), step)
	}
	first = clamp(from, highest)
	return first, StepsBetween(clamp(to, lowest), first, -step)
}

// StepsBetween returns how many steps of a positive size, from low, stay below high.
func StepsBetween(low, high ir.Expr, step ir.Number) ir.Expr {
	if isLiteral(low) && isLiteral(high) {
		return max(0, (high.(ir.Number)-low.(ir.Number)+step-1)/step)
	}
	distance := high
	if low != ir.Number(0) {
		distance = ir.OpSubtract.Of(high, low)
	}
	if step > 1 {
		distance = ir.OpFloorDivide.Of(Offset(distance, step-1), step)
	}
	return ir.Select(IntLess(low, high), distance, ir.Number(0))
}
