package value

import (
	"slices"

	"github.com/rolec/rolec/internal/base/lists"
)

// List is a Python list or tuple. Its items may be Undefined or Invalid.
type List struct {
	items []Value
	Tuple bool
	// Fields are the names of the items of a named tuple.
	Fields []string
	index  *index
}

// NewList returns a list that takes over items.
func NewList(items ...Value) *List { return &List{items: items} }

// NewTuple returns a tuple that takes over items.
func NewTuple(items ...Value) *List { return &List{items: items, Tuple: true} }

// ListOf returns the list of what convert makes of each item.
func ListOf[T any](items []T, convert func(T) Value) *List {
	return NewList(lists.Map(items, convert)...)
}

// TryListOf is ListOf for work that can go wrong. It stops at the first error.
func TryListOf[T any](items []T, convert func(T) (Value, error)) (Value, error) {
	converted, err := lists.TryMap(items, convert)
	return NewList(converted...), err
}

// Strings returns a list of strings.
func Strings(texts []string) *List {
	return ListOf(texts, func(text string) Value { return String(text) })
}

func (l *List) TypeName() string {
	if l.Tuple {
		return "tuple"
	}
	return "list"
}

// Len returns the number of items.
func (l *List) Len() int { return len(l.items) }

// At returns one item.
func (l *List) At(i int) Value { return force(l.items[i]) }

// Items returns the items, in a slice that the caller may keep and change.
func (l *List) Items() []Value { return lists.Map(l.items, force) }

// Append adds items. It never writes to storage that a Clone shares.
func (l *List) Append(items ...Value) { l.Reset(append(l.items, items...)) }

// Extend adds the items of other, without computing deferred ones.
func (l *List) Extend(other *List) { l.Append(other.items...) }

// Reset replaces the items.
func (l *List) Reset(items []Value) { l.items, l.index = items, nil }

// Clone returns a shallow copy, in constant time.
func (l *List) Clone() *List { return &List{slices.Clip(l.items), l.Tuple, l.Fields, l.index} }

// Map returns a copy with each item changed. That is put off until it is read,
// and left out for known scalars.
func (l *List) Map(change func(Value) Value) *List {
	if l.index != nil {
		return l.Clone()
	}
	mapped := *l
	mapped.items = lists.Map(l.items, func(item Value) Value { return changed(item, change) })
	return &mapped
}
