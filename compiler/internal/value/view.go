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
