package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// frame holds the variables of one scope, or the state of an object. Whatever
// a template can assign lives in one, so that a branch can undo and merge it.
type frame struct {
	parent   *frame
	born     *branch
	bindings []binding
}

type binding struct {
	name  string
	value value.Value
}

func (f *frame) index(name string) int {
	for i := range f.bindings {
		if f.bindings[i].name == name {
			return i
		}
	}
	return -1
}

func (f *frame) get(name string) (value.Value, bool) {
	for ; f != nil; f = f.parent {
		if i := f.index(name); i >= 0 {
			return f.bindings[i].value, true
		}
	}
	return nil, false
}

func (f *frame) names() []string {
	return lists.Map(f.bindings, func(b binding) string { return b.name })
}

// bind adds a name that a new frame does not have yet.
func (f *frame) bind(name string, v value.Value) { f.bindings = append(f.bindings, binding{name, v}) }

func (r *run) newFrame(parent *frame) *frame { return &frame{parent: parent, born: r.branch} }

// inner returns the site with a new scope.
func (s site) inner() site {
	s.frame = s.run.newFrame(s.frame)
	return s
}

// store sets a name in a frame. unset gives what it read as before it was there.
func (r *run) store(f *frame, name string, v value.Value, unset func(string) value.Value) error {
	i := f.index(name)
	if i < 0 {
		before := v
		if f.born != r.branch {
			before = unset(name)
		}
		i = len(f.bindings)
		f.bind(name, before)
	}
	return r.change(slot{f, i}, v)
}

func (s site) set(name string, v value.Value) error { return s.run.store(s.frame, name, v, s.lookup) }

func (s site) lookup(name string) value.Value {
	if v, ok := s.frame.get(name); ok {
		return v
	}
	if !s.unit.isolated {
		if v, ok := s.run.variable(name); ok {
			return v
		}
	}
	if v, ok := s.run.env.Globals[name]; ok {
		return v
	} else if v, ok := globals[name]; ok {
		return v
	} else if name == "self" {
		return templateSelf{s.unit}
	}
	if v := s.run.host.Sealed(name); v != nil && !s.unit.isolated {
		return v
	}
	return value.Unset(name).Suggesting(func() string { return s.undefinedHint(name) })
}

func (s site) undefinedHint(name string) string {
	if _, hidden := s.run.host.Variable(name); hidden {
		return `add "with context" where this file is imported or included`
	}
	var names []string
	for f := s.frame; f != nil; f = f.parent {
		names = append(names, f.names()...)
	}
	return wording.Hint(name, append(names, s.run.host.Names()...), "set it, or give it a default with | default(...)")
}

func (r *run) variable(name string) (value.Value, bool) {
	if v, ok := r.copied.get(name); ok {
		return v, true
	}
	v, ok := r.host.Variable(name)
	if ok && r.copies {
		v = privateCopy(v)
		r.copied.bind(name, v)
	}
	return v, ok
}

func (s site) assign(to target, v value.Value) error {
	switch {
	case to.parts != nil:
		return s.unpack(to.parts, v)
	case to.attribute == "":
		return s.set(to.name, v)
	}
	switch holder := s.run.branch.narrow(s.lookup(to.name)).(type) {
	case *namespace:
		return s.run.store(holder.frame, to.attribute, v, holder.missing)
	case *value.Choice:
		return value.NotKnown(holder, "which namespace is assigned to")
	case value.Undefined, value.Invalid:
		return value.Fault(holder)
	}
	return value.Raise("only the attributes of a namespace can be set").WithHint("make %s with namespace(), or call its update method", to.name)
}

func (s site) unpack(targets []target, v value.Value) error {
	// Each part is taken from every alternative, and fails in one of the wrong length.
	for i, to := range targets {
		part, err := value.Across([]value.Value{v}, func(sides []value.Value) (value.Value, error) { return unpacked(sides[0], i, len(targets)) })
		if err == nil {
			err = s.assign(to, s.settle(part))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unpacked(v value.Value, i, count int) (value.Value, error) {
	if _, unknown := v.(value.Unknown); value.IsData(v) || unknown && v.TypeName() == "str" {
		v, _ = value.AsSeries(v)
	}
	if series, ok := v.(*value.Series); ok {
		item, err := value.Item(series, value.Int(i))
		mismatch := value.Invalid{Err: value.Raise("expected %d values to unpack", count)}
		return value.Choose(value.IntEqual(series.Length, number(count)), item, mismatch, series.From), err
	}
	items, err := value.Iterate(v)
	if err != nil {
		return nil, err
	} else if len(items) != count {
		return nil, value.Raise("expected %d values to unpack, not %d", count, len(items))
	}
	return items[i], nil
}
