package value

import (
	"math"
	"slices"
)

// IsConstant reports whether v is a known scalar, or a list or dict of constants with no
// item left to compute. Reading one has no effect, and so hosts can share it.
func IsConstant(v Value) bool {
	switch v := v.(type) {
	case *List:
		return v.IsFlat() || !slices.ContainsFunc(v.items, func(item Value) bool { return !IsConstant(item) })
	case *Dict:
		return v.partial == nil && !slices.ContainsFunc(v.entries, func(e entry) bool { return !IsConstant(e.value) })
	}
	return IsKey(v)
}

// Identical reports whether no template could tell b from a, which must be constant.
// That is stricter than being equal, as 1, 1.0 and true are. It computes no item of b.
func Identical(a, b Value) bool {
	switch a := a.(type) {
	case *List:
		b, ok := b.(*List)
		if !ok || a.Tuple != b.Tuple || !slices.Equal(a.Fields, b.Fields) {
			return false
		}
		return a.index != nil && a.index == b.index || slices.EqualFunc(a.items, b.items, Identical)
	case *Dict:
		b, ok := b.(*Dict)
		same := func(x, y entry) bool { return Identical(x.key, y.key) && Identical(x.value, y.value) }
		return ok && b.partial == nil && (a == b || slices.EqualFunc(a.entries, b.entries, same))
	case Float:
		b, ok := b.(Float)
		return ok && math.Float64bits(float64(a)) == math.Float64bits(float64(b))
	}
	return a == b
}

// MapItems returns a copy of a list or dict, with each item changed. An item
// that is changed to nil is left out.
func MapItems(container Value, change func(Value) Value) Value {
	if list, ok := container.(*List); ok {
		changed := NewList()
		for i := range list.Len() {
			if item := change(list.At(i)); item != nil {
				changed.Append(item)
			}
		}
		return changed
	}
	changed := NewDict().PartialIf(container.(*Dict))
	for key, item := range container.(*Dict).All() {
		item = change(item)
		if item != nil {
			changed.Set(key, item)
		}
	}
	return changed
}

// Rewrite is MapItems for a change that leaves a plain string as it is (see index).
// It takes no time for the names of a large group.
func Rewrite(container Value, change func(Value) Value) Value {
	if list, ok := container.(*List); ok && list.index != nil {
		return list.Clone()
	}
	return MapItems(container, change)
}
