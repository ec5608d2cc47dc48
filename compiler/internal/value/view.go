package value

import "github.com/rolec/rolec/compiler/ir"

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
	// Whole, if set, returns the mapping as the node holds it, for when Keys cannot
	// list it. MayBeEmpty says that only the node can tell whether it has any key.
	Whole      func() Data
	MayBeEmpty bool
	// Overlay is set for a View that one has made.
	Overlay *Overlay
	// Table may be set if the values are Views too.
	Table Table
}

// Table tells a cache which parts of a View of Views, such as hostvars, it may rely on.
type Table interface {
	// Version returns the same for two tables only if they have the same rows, and the
	// same constants in a field. It is nil if this one cannot vouch for that.
	Version(field string) *TableVersion
	// IsConstant reports whether a row's field is absent or is data, and reading it has no effect.
	IsConstant(row, field string) bool
}

// TableVersion is compared by its address.
type TableVersion struct{ _ byte }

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
	case Data:
		return v.find(key.To(ir.OpAsString))
	}
	return nil
}

// IsUnlisted reports whether v is a mapping, such as the facts, whose keys the compiler cannot list.
func IsUnlisted(v Value) bool {
	view, isView := v.(*View)
	if !isView {
		return false
	}
	_, err := view.Keys()
	return err != nil
}

// HeldIfUnlisted returns such a mapping as the node holds it, if it can, and any other value as it is.
func HeldIfUnlisted(v Value) Value {
	if view, ok := v.(*View); ok && view.Whole != nil && IsUnlisted(v) {
		return view.Whole()
	}
	return v
}

func (v *View) data() (ir.Expr, error) {
	dict, err := v.Dict()
	if err == nil {
		return toData(dict)
	} else if v.Whole == nil {
		return nil, err
	}
	return v.Whole().Expr, nil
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

// AsDict returns a Dict as it is, and a View listed whole.
func AsDict(v Value) (*Dict, error) {
	switch v := v.(type) {
	case *Dict:
		return v, nil
	case *View:
		return v.Dict()
	case *Choice, Data:
		return nil, NotKnown(v, "this dict")
	case Undefined, Invalid:
		return nil, Fault(v)
	}
	return nil, Raise("expected a dict, not %s", v.TypeName())
}
