package value

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/spell"
)

// Iterate returns what Python's for would yield: the items of a list, the keys
// of a dict, the characters of a string. Their number must be known. The
// caller may keep and change the slice.
func Iterate(v Value) ([]Value, error) {
	switch v := v.(type) {
	case *List:
		return v.Items(), nil
	case *Dict:
		return v.Keys(), nil
	case *View:
		keys, err := v.Keys()
		if err != nil {
			return nil, err
		}
		return Strings(keys).items, nil
	case String:
		count := utf8.RuneCountInString(string(v))
		if count > MaxItems {
			return nil, ErrTooLarge
		}
		characters := make([]Value, 0, count)
		for _, r := range v {
			characters = append(characters, String(r))
		}
		return characters, nil
	case Blank:
		return nil, nil
	case Undefined, Invalid:
		return nil, Fault(v)
	}
	if _, runTime := RunTimeSource(v); runTime && !IsNumber(v) {
		return nil, NotKnown(v, "the number of items here")
	}
	return nil, Raise("%s is not iterable", v.TypeName())
}

// Length returns Python's len(v).
func Length(v Value) (Value, error) {
	return Across([]Value{v}, func(operands []Value) (Value, error) {
		switch v := operands[0].(type) {
		case String:
			return Int(utf8.RuneCountInString(string(v))), nil
		case Blank:
			return Int(0), nil
		case *List:
			return Int(v.Len()), nil
		case *Dict:
			return Int(v.Len()), nil
		case *View:
			keys, err := v.Keys()
			return Int(len(keys)), err
		case *Series:
			return FromExpr(v.Length, v.From), nil
		case Unknown:
			if v.Expr.Type() == ir.String {
				return Unknown{ir.OpLength.Of(v.Expr), v.From}, nil
			}
		case Undefined, Invalid:
			return nil, Fault(v)
		}
		return nil, Raise("%s has no length", operands[0].TypeName())
	})
}

// Item returns container[key], or an Undefined if there is no such item. An
// item of an Undefined is that Undefined.
func Item(container, key Value) (Value, error) {
	return Across([]Value{container, key}, func(operands []Value) (Value, error) { return item(operands[0], operands[1]) })
}

func item(container, key Value) (Value, error) {
	for _, operand := range [2]Value{container, key} {
		switch operand := operand.(type) {
		case Undefined:
			return operand, nil
		case Invalid:
			return nil, operand.Err
		}
	}
	if IsSecret(container) || IsSecret(key) {
		return Derive(ir.String, "[]", container, key).Doubted(), nil
	}
	switch container := container.(type) {
	case *Dict:
		return dictItem(container, key)
	case *List:
		if name, ok := key.(String); ok && slices.Contains(container.Fields, string(name)) {
			return container.At(slices.Index(container.Fields, string(name))), nil
		}
	case *View:
		if found := container.find(key); found != nil {
			return found, nil
		}
		dict, err := container.Dict()
		if err != nil {
			return nil, err
		}
		return dictItem(dict, key)
	}
	if index, ok := IntExpr(key); ok {
		if series, ok := AsSeries(container); ok {
			return seriesItem(series, index, container, key), nil
		}
	}
	return noItem(container, key), nil
}

func dictItem(dict *Dict, key Value) (Value, error) {
	if v, ok := dict.Get(key); ok {
		return v, nil
	}
	unknown, ok := key.(Unknown)
	if !ok {
		return noItem(dict, key), nil
	}
	if dict.Len() > maxCases {
		return nil, NotKnown(key, "the key of a dict this large")
	}
	var result Value = noItem(dict, key)
	for _, candidate := range slices.Backward(dict.Keys()) {
		matches, err := Equal(key, candidate)
		if err != nil {
			return nil, err
		}
		v, _ := dict.Get(candidate)
		result = Choose(matches, v, result, unknown.From)
	}
	return result, nil
}

func seriesItem(series *Series, index ir.Expr, container, key Value) Value {
	negative := IntLess(index, ir.Number(0))
	fromEnd := Offset(series.Length, index)
	inRange := ir.Select(negative, IntLess(ir.Number(-1), fromEnd), IntLess(index, series.Length))
	if known, ok := index.(ir.Number); ok && known < 0 {
		inRange = IntLess(-(known + 1), series.Length)
	}
	if inRange == ir.Truth(false) {
		return noItem(container, key)
	}
	found := series.At(ir.Select(negative, fromEnd, index))
	if inRange == ir.Truth(true) {
		return found
	}
	return Choose(inRange, found, noItem(container, key), SourceOf(key, container))
}

func noItem(container, key Value) Undefined {
	name, err := Repr(key)
	if err != nil {
		return Missing("the %s has no such item", container.TypeName())
	}
	dict, isDict := container.(*Dict)
	text, isText := key.(String)
	if !isDict || !isText {
		return Missing("the %s has no item %s", container.TypeName(), name)
	}
	return Missing("the dict has no key %s", name).Suggesting(func() string {
		var names []string
		for _, key := range dict.Keys() {
			if name, ok := key.(String); ok {
				names = append(names, string(name))
			}
		}
		return spell.Hint(string(text), names, HintUndefined)
	})
}

// AsSeries presents a list or a string, known or not, as a Series, so that it
// can be read at an index that only the node knows.
func AsSeries(v Value) (*Series, bool) {
	switch v := v.(type) {
	case *Series:
		return v, true
	case *List:
		list := v.Clone()
		return &Series{Length: ir.Number(list.Len()), At: func(index ir.Expr) Value { return pick(list, index) }}, true
	case String:
		characters := []rune(v)
		return &Series{Length: ir.Number(len(characters)), At: func(index ir.Expr) Value {
			if i, ok := index.(ir.Number); ok {
				return String(characters[i])
			}
			return character(ir.Text(v), index, Source{})
		}}, true
	case Unknown:
		if IsSecret(v) {
			return secretSeries(v), true
		} else if v.Expr.Type() == ir.String {
			at := func(index ir.Expr) Value { return character(v.Expr, index, v.From) }
			return &Series{Length: ir.OpLength.Of(v.Expr), At: at, From: v.From}, true
		}
	}
	return nil, false
}

func character(text, index ir.Expr, from Source) Value {
	return Unknown{ir.OpSubstring.Of(text, index, Offset(index, ir.Number(1))), from}
}

// pick returns the item at an index that is within the list.
func pick(list *List, index ir.Expr) Value {
	if i, ok := index.(ir.Number); ok && i >= 0 && int(i) < list.Len() {
		return list.At(int(i))
	}
	from := Source{What: "an index that the node computes"}
	if list.Len() == 0 {
		return Invalid{Raise("the list is empty")}
	} else if list.Len() > maxCases {
		return Invalid{NotKnown(Unknown{index, from}, "the index of a list this long")}
	}
	result := list.At(list.Len() - 1)
	for i := list.Len() - 2; i >= 0; i-- {
		result = Choose(IntEqual(index, ir.Number(i)), list.At(i), result, from)
	}
	return result
}

// Slice returns v[from:to:step]. A bound that is left out is None.
func Slice(v, from, to, step Value) (Value, error) {
	return Across([]Value{v, from, to, step}, func(operands []Value) (Value, error) {
		if slices.ContainsFunc(operands, IsSecret) {
			return Derive(ir.String, "[:]", operands...), nil
		}
		var bounds [3]ir.Expr
		for i, operand := range operands {
			var ok bool
			if err := Fault(operand); err != nil {
				return nil, err
			} else if i == 0 || operand == (None{}) {
				continue
			} else if bounds[i-1], ok = IntExpr(operand); !ok {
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
	if !ok {
		return nil, Raise("%s cannot be sliced", v.TypeName())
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
	part := &Series{Length: count, From: source, At: func(index ir.Expr) Value {
		if step != 1 {
			index = ir.OpMultiply.Of(index, step)
		}
		return series.At(Offset(first, index))
	}}
	if !isText {
		return part, nil
	}
	characters, err := Texts(part)
	if err != nil {
		return nil, err
	}
	return Unknown{ir.OpJoin.Of(characters, ir.Text("")), source}, nil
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
