package value

import (
	"iter"
	"maps"
	"math"
	"slices"
)

// deferred is an element that is computed when it is first read.
type deferred struct {
	compute func() Value
	result  Value
	reread  func()
}

func (*deferred) TypeName() string { return "deferred" }

// Defer returns an element for a List or Dict that is computed on first use,
// as Ansible renders the strings inside a variable. The containers never hand
// it out, only its result.
func Defer(compute func() Value) Value { return &deferred{compute: compute} }

// DeferNoting is Defer, and calls reread on each use but the first.
func DeferNoting(compute func() Value, reread func()) Value {
	return &deferred{compute: compute, reread: reread}
}

func force(v Value) Value {
	lazy, ok := v.(*deferred)
	if !ok {
		return v
	}
	if lazy.result == nil {
		lazy.result = lazy.compute()
	} else if lazy.reread != nil {
		lazy.reread()
	}
	return lazy.result
}

// List is a Python list or tuple. Its items may be Undefined or Invalid.
type List struct {
	items []Value
	Tuple bool
	// Fields are the names of the items of a named tuple.
	Fields []string
	// roster is set on a list that is known to be one.
	roster *roster
}

// NewList returns a list that takes over items.
func NewList(items ...Value) *List { return &List{items: items} }

// NewTuple returns a tuple that takes over items.
func NewTuple(items ...Value) *List { return &List{items: items, Tuple: true} }

// Strings returns a list of strings.
func Strings(texts []string) *List {
	items := make([]Value, len(texts))
	for i, text := range texts {
		items[i] = String(text)
	}
	return NewList(items...)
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
func (l *List) Items() []Value {
	items := make([]Value, len(l.items))
	for i := range items {
		items[i] = l.At(i)
	}
	return items
}

// Append adds items. It never writes to storage that a Clone shares.
func (l *List) Append(items ...Value) { l.Reset(append(l.items, items...)) }

// Extend adds the items of other, without computing deferred ones.
func (l *List) Extend(other *List) { l.Append(other.items...) }

// Reset replaces the items.
func (l *List) Reset(items []Value) { l.items, l.roster = items, nil }

// Clone returns a shallow copy, in constant time.
func (l *List) Clone() *List { return &List{slices.Clip(l.items), l.Tuple, l.Fields, l.roster} }

// Map returns a copy with each item changed. That is put off until it is read,
// and left out for known scalars.
func (l *List) Map(change func(Value) Value) *List {
	if l.IsRoster() {
		return l.Clone()
	}
	mapped := *l
	mapped.items = make([]Value, len(l.items))
	for i, item := range l.items {
		mapped.items[i] = changed(item, change)
	}
	return &mapped
}

func changed(item Value, change func(Value) Value) Value {
	if IsKey(item) {
		return item
	}
	return Defer(func() Value { return change(force(item)) })
}

// Dict is a Python dict: it keeps its keys in order. Keys are known scalars.
type Dict struct {
	entries []entry
	// places finds a canonical key among the entries, once there are more than smallDict.
	places map[Value]int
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
	keys := slices.Grow([]Value(nil), len(d.entries))
	for _, e := range d.entries {
		keys = append(keys, e.key)
	}
	return keys
}

// Values returns the values in order, without computing deferred ones.
func (d *Dict) Values() *List {
	items := make([]Value, len(d.entries))
	for i, e := range d.entries {
		items[i] = e.value
	}
	return NewList(items...)
}

// Get returns the value of a key.
func (d *Dict) Get(key Value) (Value, bool) {
	if IsKey(key) {
		if i := d.place(key); i >= 0 {
			return force(d.entries[i].value), true
		}
	}
	return nil, false
}

// Set gives a key a value and returns d. A key that exists keeps its place.
func (d *Dict) Set(key, v Value) *Dict {
	if i := d.place(key); i >= 0 {
		d.entries[i].value = v
		return d
	} else if d.entries == nil {
		d.entries = make([]entry, 0, 4)
	}
	if d.entries = append(d.entries, entry{key, v}); d.places != nil {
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
	return d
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
func (d *Dict) Clone() *Dict { return &Dict{slices.Clone(d.entries), maps.Clone(d.places)} }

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

// View is a mapping that answers by name, because listing it is costly
// (hostvars) or impossible (the node's facts).
type View struct {
	// Get returns the value of a key. For one that does not exist it returns an
	// Undefined, or a Choice with one.
	Get func(key string) Value
	// Keys lists the keys, each once, or says why it cannot. The slice may be shared.
	Keys func() ([]string, error)
	// Lookup, if set, is Get for a key that only the node knows. It returns nil
	// to have the key compared with each of Keys.
	Lookup func(key Unknown) Value
}

func (*View) TypeName() string { return "dict" }

// find returns the value of a key, or nil if that takes the whole mapping.
func (v *View) find(key Value) Value {
	switch key := key.(type) {
	case String:
		return v.Get(string(key))
	case Unknown:
		if v.Lookup != nil && !IsNumber(key) {
			return v.Lookup(key)
		}
	}
	return nil
}

// Dict returns the whole mapping.
func (v *View) Dict() (*Dict, error) {
	keys, err := v.Keys()
	dict := NewDict()
	for _, key := range keys {
		dict.With(key, Defer(func() Value { return v.Get(key) }))
	}
	return dict, err
}
