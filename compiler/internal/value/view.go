package value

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

// AsDict returns a Dict as it is, and a View listed whole.
func AsDict(v Value) (*Dict, error) {
	switch v := v.(type) {
	case *Dict:
		return v, nil
	case *View:
		return v.Dict()
	case *Choice:
		return nil, NotKnown(v, "this dict")
	case Undefined, Invalid:
		return nil, Fault(v)
	}
	if IsSecret(v) {
		return nil, NotKnown(v, "this dict")
	}
	return nil, Raise("expected a dict, not %s", v.TypeName())
}
