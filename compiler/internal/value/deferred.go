package value

import "github.com/rolec/rolec/compiler/diag"

// deferred is an element that is computed when it is first read.
type deferred struct {
	compute func() Value
	result  Value
	reread  func()
	// unsupported is set by UnsupportedItem, and is what that makes of its Dict.
	unsupported *partiality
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

// UnsupportedItem returns an element of the result of a task that rolec does not provide. It is an
// error to read it, and also to ask whether the Dict has it.
func UnsupportedItem(task diag.Pos, why func() *Error) Value {
	return &deferred{compute: func() Value { return Invalid{Err: why()} }, unsupported: &partiality{task, true}}
}

// noteLack makes d partial if an item comes from UnsupportedItem.
func (d *Dict) noteLack(item Value) {
	if lazy, ok := item.(*deferred); ok && lazy.unsupported != nil {
		d.partial = lazy.unsupported
	}
}

// Unsupported returns the error for a key whose value comes from UnsupportedItem, or else nil.
func (d *Dict) Unsupported(key Value) error {
	if IsKey(key) {
		if i := d.place(key); i >= 0 {
			if lazy, ok := d.entries[i].value.(*deferred); ok && lazy.unsupported != nil {
				return Fault(force(lazy))
			}
		} else if d.aside != nil {
			return d.aside.Unsupported(key)
		}
	}
	return nil
}

// SetAside gives d the keys of a dict of UnsupportedItems, for whoever asks by name. They do not
// show, and so are no error, where d is listed or printed. It stays partial only if it has other such items.
func (d *Dict) SetAside(unsupported *Dict) {
	for _, e := range unsupported.entries {
		d.Delete(e.key)
	}
	d.aside, d.partial = unsupported, nil
	for _, e := range d.entries {
		d.noteLack(e.value)
	}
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
