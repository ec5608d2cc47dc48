package value

import (
	"slices"
	"unicode/utf8"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// Iterate returns what Python's for would yield: the items of a list, the keys
// of a dict, the characters of a string. Their number must be known. The
// caller may keep and change the slice.
func Iterate(v Value) ([]Value, error) {
	switch v := v.(type) {
	case *List:
		return v.Items(), nil
	case *Dict:
		if err := CheckListable(v); err != nil {
			return nil, err
		}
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
			return v.length(), nil
		case *View:
			if IsUnlisted(v) && v.Whole != nil {
				return Length(v.Whole())
			}
			keys, err := v.Keys()
			return Int(len(keys)), err
		case *Series:
			return FromExpr(v.Length, v.From), nil
		case Unknown:
			if v.Expr.Type() == ir.String {
				return Unknown{ir.OpLength.Of(v.Expr), v.From}, nil
			}
		case Data:
			return v.To(ir.OpSize), nil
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
	if _, isView := container.(*View); IsData(container) || IsData(key) && !isView && !isFewKeys(container) {
		return OnNode(ir.OpGet, []Value{container, key})
	}
	switch container := container.(type) {
	case *Series:
		if container.Whole != nil && container.Strings() == nil {
			return OnNode(ir.OpGet, []Value{container, key})
		}
	case *Dict:
		return dictItem(container, key)
	case *List:
		if name, ok := key.(String); ok && slices.Contains(container.Fields, string(name)) {
			return container.At(slices.Index(container.Fields, string(name))), nil
		}
	case *View:
		if found := container.find(key); found != nil {
			return found, nil
		} else if IsUnlisted(container) {
			return OnNode(ir.OpGet, []Value{container, key})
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

// isFewKeys reports whether v is a dict whose items can be kept apart when the node picks one.
func isFewKeys(v Value) bool {
	dict, ok := v.(*Dict)
	return ok && dict.Len() <= FewAlternatives
}

func dictItem(dict *Dict, key Value) (Value, error) {
	if v, ok := dict.Get(key); ok {
		return v, nil
	}
	from, runTime := RunTimeSource(key)
	if !runTime || key.TypeName() == "tuple" {
		return noItem(dict, key), nil
	} else if dict.Len() > maxCases {
		return OnNode(ir.OpGet, []Value{dict, key})
	}
	var result Value = noItem(dict, key)
	for _, candidate := range slices.Backward(dict.Keys()) {
		matches, err := Equal(key, candidate)
		if err != nil {
			return nil, err
		}
		v, _ := dict.Get(candidate)
		result = Choose(matches, v, result, from)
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
	missing := Missing("the dict has no key %s", name)
	missing.Err.wording = "object of type 'dict' has no attribute " + name
	return missing.Suggesting(func() string {
		var names []string
		for _, key := range dict.Keys() {
			if name, ok := key.(String); ok {
				names = append(names, string(name))
			}
		}
		return wording.Hint(string(text), names, HintUndefined)
	})
}

// AsSeries presents a list, a string, Data or a mapping that only the node can list as a
// Series of what a loop would go through, to be read at an index that only the node knows.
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
	case Data:
		return v.Items(), true
	case *View:
		if IsUnlisted(v) && v.Whole != nil {
			keys := v.Whole().Items()
			keys.KeysOf = v
			return keys, true
		}
	case Unknown:
		if v.Expr.Type() == ir.String {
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
		return Invalid{Err: Raise("the list is empty")}
	} else if list.Len() > maxCases {
		held, err := ToData(list)
		if err != nil {
			return OrInvalid(nil, err)
		}
		return FromExpr(ir.OpAt.Of(held, index), from)
	}
	result := list.At(list.Len() - 1)
	for i := list.Len() - 2; i >= 0; i-- {
		result = Choose(IntEqual(index, ir.Number(i)), list.At(i), result, from)
	}
	return result
}
