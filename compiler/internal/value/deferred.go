package value

// deferred is an element that is computed when it is first read.
type deferred struct {
	compute  func() Value
	result   Value
	reread   func()
	withheld bool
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

// Withhold returns an element of a Dict that rolec does not provide. It is an
// error to read it, and also to ask whether the Dict has it.
func Withhold(why func() *Error) Value {
	return &deferred{compute: func() Value { return Invalid{why()} }, withheld: true}
}

// Withheld returns the error for a key whose value comes from Withhold, or else nil.
func (d *Dict) Withheld(key Value) error {
	if IsKey(key) {
		if i := d.place(key); i >= 0 {
			if lazy, ok := d.entries[i].value.(*deferred); ok && lazy.withheld {
				return Fault(force(lazy))
			}
		}
	}
	return nil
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

// changed returns what change will make of an item. A known scalar stays as it is.
func changed(item Value, change func(Value) Value) Value {
	if IsKey(item) {
		return item
	}
	return Defer(func() Value { return change(force(item)) })
}
