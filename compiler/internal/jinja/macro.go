package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

// macro is a macro with the scope that it was defined in.
type macro struct {
	*macroLiteral
	home site
}

func (m *macroLiteral) evaluate(s site) (value.Value, error) { return &macro{m, s}, nil }

func (*macro) TypeName() string { return "Macro" }

func (m *macro) attribute(_ site, name string) (value.Value, error) {
	switch name {
	case "name":
		return value.String(m.name), nil
	case "arguments":
		return value.NewTuple(value.Strings(m.params).Items()...), nil
	case "catch_varargs":
		return value.Bool(m.usesVarargs), nil
	case "catch_kwargs":
		return value.Bool(m.usesKwargs), nil
	case "caller":
		return value.Bool(m.usesCaller), nil
	}
	return value.Missing("the macro has no attribute %q", name), nil
}

func (m *macro) call(caller site, args []value.Value, named *value.Dict) (value.Value, error) {
	if err := caller.run.enter(); err != nil {
		return nil, err
	}
	defer caller.run.leave()
	s := m.home
	s.run = caller.run
	s = s.inner()
	if err := m.bind(s, args, named); err != nil {
		return nil, err
	}
	return s.capture(m.body)
}

func (m *macro) bind(s site, args []value.Value, named *value.Dict) error {
	given := make([]value.Value, len(m.params))
	extra := args[copy(given, args):]
	if m.usesVarargs {
		s.frame.bind("varargs", value.NewTuple(extra...))
	} else if len(extra) > 0 {
		return value.Raise("too many arguments for the macro %s: it takes %d, not %d", m.name, len(m.params), len(args))
	}
	if err := m.bindNamed(s, given, named); err != nil {
		return err
	}
	first := len(s.frame.bindings)
	for i, name := range m.params {
		v := given[i]
		if v == nil {
			v = value.Missing("the macro %s was called without the argument %q", m.name, name)
		}
		s.frame.bind(name, v)
	}
	// A default can read the other parameters.
	for i, fallback := range m.defaults {
		if given[i] == nil && fallback != nil {
			v, err := s.eval(fallback)
			if err != nil {
				return err
			}
			s.frame.bindings[first+i].value = v
		}
	}
	return nil
}

func (m *macro) bindNamed(s site, given []value.Value, named *value.Dict) error {
	kwargs := value.NewDict()
	var caller value.Value
	for name, arg := range entries(named) {
		switch i := slices.Index(m.params, name); {
		case i >= 0 && given[i] == nil:
			given[i] = arg
		case name == "caller" && m.usesCaller:
			caller = arg
		case m.usesKwargs:
			kwargs.With(name, arg)
		case i >= 0:
			return value.Raise("the argument %q of the macro %s is given twice", name, m.name)
		default:
			return value.Raise("the macro %s has no argument %q", m.name, name).WithHint("%s", wording.Hint(name, m.params, ""))
		}
	}
	if m.usesKwargs {
		s.frame.bind("kwargs", kwargs)
	}
	if m.usesCaller && !slices.Contains(m.params, "caller") {
		if caller == nil {
			caller = value.Missing("the macro %s has no caller, since no call tag called it", m.name)
		}
		s.frame.bind("caller", caller)
	}
	return nil
}
