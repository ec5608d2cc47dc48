package value

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/rolec/rolec/internal/base/lists"
)

// Dict is a Python dict: it keeps its keys in order. Keys are known scalars.
type Dict struct {
	entries []entry
	// places finds a canonical key among the entries, once there are more than smallDict.
	places map[Value]int
	// aside, if set, has keys that can be asked for, but that the dict as a whole lacks. Copies share it.
	aside *Dict
	// partial is set for a result whose keys cannot be listed.
	partial *partiality
}

type entry struct{ key, value Value }

// smallDict is how many keys are found sooner by looking at each than by hashing.
const smallDict = 12

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{} }

func (*Dict) TypeName() string { return "dict" }

// IsKey reports whether v can be a key of a Dict.
func IsKey(v Value) bool {
	switch v.(type) {
	case None, Bool, Int, Float, String:
		return true
	}
	return false
}

// canonical makes 1, 1.0 and True one key, as they are in Python.
func canonical(key Value) Value {
	switch key := key.(type) {
	case Bool:
		if key {
			return Int(1)
		}
		return Int(0)
	case Float:
		if whole := math.Trunc(float64(key)); whole == float64(key) && math.Abs(whole) < math.MaxInt64 {
			return Int(whole)
		}
	}
	return key
}

// place returns the index of a key's entry, or -1.
func (d *Dict) place(key Value) int {
	key = canonical(key)
	if d.places == nil {
		return slices.IndexFunc(d.entries, func(e entry) bool { return canonical(e.key) == key })
	} else if i, ok := d.places[key]; ok {
		return i
	}
	return -1
}

// Len returns the number of keys.
func (d *Dict) Len() int { return len(d.entries) }

// Keys returns the keys in order, in a slice that the caller may keep and change.
func (d *Dict) Keys() []Value {
	return lists.Map(d.entries, func(e entry) Value { return e.key })
}

// Values returns the values in order, without computing deferred ones.
func (d *Dict) Values() *List {
	return ListOf(d.entries, func(e entry) Value { return e.value })
}

// Pairs returns a tuple of each key and its value, in a slice that the caller may keep and change.
func (d *Dict) Pairs() []Value {
	return lists.Map(d.entries, func(e entry) Value { return NewTuple(e.key, force(e.value)) })
}

// Get returns the value of a key.
func (d *Dict) Get(key Value) (Value, bool) {
	if IsKey(key) {
		if i := d.place(key); i >= 0 {
			return force(d.entries[i].value), true
		} else if d.aside != nil {
			return d.aside.Get(key)
		}
	}
	return nil, false
}

// Set gives a key a value and returns d. A key that exists keeps its place.
// The caller checks a key that comes from a user with [IsKey].
func (d *Dict) Set(key, v Value) *Dict {
	d.noteLack(v)
	if i := d.place(key); i >= 0 {
		d.entries[i].value = v
		return d
	} else if d.entries == nil {
		d.entries = make([]entry, 0, 4)
	}
	d.entries = append(d.entries, entry{key, v})
	if d.places != nil {
		d.places[canonical(key)] = len(d.entries) - 1
	} else if len(d.entries) > smallDict {
		d.places = make(map[Value]int, len(d.entries))
		d.placeFrom(0)
	}
	return d
}

func (d *Dict) placeFrom(first int) {
	for i := first; i < len(d.entries) && d.places != nil; i++ {
		d.places[canonical(d.entries[i].key)] = i
	}
}

// With is Set for a key that is a string.
func (d *Dict) With(key string, v Value) *Dict { return d.Set(String(key), v) }

// Update sets every key of other, without computing deferred values, and returns d.
func (d *Dict) Update(other *Dict) *Dict {
	for _, e := range other.entries {
		d.Set(e.key, e.value)
	}
	return d.PartialIf(other)
}

// Delete removes a key.
func (d *Dict) Delete(key Value) {
	if i := d.place(key); i >= 0 {
		delete(d.places, canonical(key))
		d.entries = slices.Delete(d.entries, i, i+1)
		d.placeFrom(i)
	}
}

// Clone returns a shallow copy.
func (d *Dict) Clone() *Dict {
	return &Dict{slices.Clone(d.entries), maps.Clone(d.places), d.aside, d.partial}
}

// Map returns a copy with each value changed, as List.Map does.
func (d *Dict) Map(change func(Value) Value) *Dict {
	mapped := d.Clone()
	for i, e := range d.entries {
		mapped.entries[i].value = changed(e.value, change)
	}
	return mapped
}

// All yields the keys and values in order.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for _, e := range d.entries {
			if !yield(e.key, force(e.value)) {
				return
			}
		}
	}
}
