package jinja

import "github.com/rolec/rolec/compiler/internal/value"

// This file has the objects that keep state from one round of a loop to the next.

type namespace struct{ frame *frame }

func newNamespace(c *Call) (value.Value, error) {
	initial, err := dictOf(c)
	if err != nil {
		return nil, err
	}
	n := &namespace{c.site.run.newFrame(nil)}
	for name, v := range entries(initial) {
		n.frame.bind(name, v)
	}
	return n, nil
}

func (*namespace) TypeName() string { return "Namespace" }

func (*namespace) missing(name string) value.Value {
	return value.Missing("the namespace has no attribute %q", name)
}

func (n *namespace) attribute(_ site, name string) (value.Value, error) {
	if v, ok := n.frame.get(name); ok {
		return v, nil
	}
	return n.missing(name), nil
}

// newState returns a place for an object's state, which branches can merge.
func (r *run) newState(initial value.Value) slot {
	f := r.newFrame(nil)
	f.bind("state", initial)
	return slot{f, 0}
}

type cycler struct {
	items    *value.List
	position slot
}

func newCycler(c *Call) (value.Value, error) {
	if len(c.Args) == 0 {
		return nil, value.Raise("cycler needs items to cycle through")
	}
	return &cycler{value.NewTuple(c.Args...), c.site.run.newState(value.Int(0))}, nil
}

func (*cycler) TypeName() string { return "Cycler" }

func (y *cycler) attribute(_ site, name string) (value.Value, error) {
	switch name {
	case "current":
		return value.Item(y.items, *y.position.value())
	case "items":
		return y.items, nil
	case "pos":
		return *y.position.value(), nil
	case "next":
		return Global(name, Function{Run: y.next}), nil
	case "reset":
		return Global(name, Function{Run: func(c *Call) (value.Value, error) {
			return value.None{}, c.site.run.change(y.position, value.Int(0))
		}}), nil
	}
	return value.Missing("the cycler has no attribute %q", name), nil
}

func (y *cycler) next(c *Call) (value.Value, error) {
	before := *y.position.value()
	after, err := c.Operate("+", before, value.Int(1))
	if err == nil {
		after, err = c.Operate("%", after, value.Int(y.items.Len()))
	}
	if err == nil {
		err = c.site.run.change(y.position, after)
	}
	if err != nil {
		return nil, err
	}
	return value.Item(y.items, before)
}

func newJoiner(c *Call) (value.Value, error) {
	separator, state := c.Arg("sep"), c.site.run.newState(value.Bool(false))
	return Global("the joiner", Function{Run: func(c *Call) (value.Value, error) {
		used, _ := value.Truth(*state.value())
		result := value.Choose(used, separator, value.String(""), value.SourceOf(*state.value()))
		return result, c.site.run.change(state, value.Bool(true))
	}}), nil
}
