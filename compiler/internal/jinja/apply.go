package jinja

import (
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/spell"
)

func (s site) filter(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return s.applyNamed("filter", s.run.env.Filters, name, operand, args, named)
}

func (s site) test(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return s.applyNamed("test", s.run.env.Tests, name, operand, args, named)
}

func (s site) applyNamed(kind string, table map[string]Function, name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	function, ok := table[name]
	if !ok {
		// The name may be one that a plugin supplies, so this is never left to run time.
		return nil, value.Refuse("there is no %s named %q", kind, name).
			WithHint("%s", spell.Hint(name, slices.Sorted(maps.Keys(table)), "plugins written in Python cannot be compiled"))
	}
	return s.apply(name, function, operand, args, named)
}

// apply calls a function once for each combination of the choices among its inputs.
func (s site) apply(name string, f Function, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	bound, rest, restNamed, err := f.bind(name, args, named)
	if err != nil {
		return nil, err
	}
	inputs := slices.Concat([]value.Value{operand}, bound, rest)
	for _, arg := range restNamed.All() {
		inputs = append(inputs, arg)
	}
	split := len(inputs)
	if f.Accepts&ChoiceArgs != 0 {
		split = 1
	}
	return s.across(inputs[:split], func(chosen []value.Value) (value.Value, error) {
		admitted := slices.Concat(chosen, inputs[split:])
		for i := range split {
			var err error
			if admitted[i], err = f.Accepts.admit(admitted[i], name, i == 0); err != nil {
				return nil, err
			}
		}
		call := &Call{Name: name, Operand: admitted[0], Named: value.NewDict(), function: f, site: s}
		call.bound, admitted = admitted[1:][:len(bound)], admitted[1+len(bound):]
		call.Args = admitted[:len(rest):len(rest)]
		for i, key := range restNamed.Keys() {
			call.Named.Set(key, admitted[len(rest)+i])
		}
		return call.run()
	})
}

func (c *Call) run() (value.Value, error) {
	result, err := c.function.Run(c)
	if c.err != nil {
		err = c.err
	}
	if err != nil {
		return nil, err
	}
	return result, c.site.run.account(result)
}

// admit returns an input as a function may see it, or the reason why it may not.
func (a Accepts) admit(v value.Value, function string, isOperand bool) (value.Value, error) {
	undefined, runTime, what := UndefinedArgs, RunTimeArgs, "an argument of "
	if isOperand {
		undefined, runTime, what = Undefined, RunTime, "the input of "
	}
	switch v := v.(type) {
	case value.Undefined:
		if a&undefined != 0 {
			return v, nil
		}
	case value.Unknown, *value.Series:
		if a&runTime != 0 {
			return v, nil
		}
	case *value.List, *value.Dict:
		if a&(AnyItems|runTime) != 0 {
			return v, nil
		}
	case *value.View:
		if a&Views != 0 {
			return v, nil
		} else if a&(AnyItems|runTime) != 0 {
			return v.Dict()
		}
	}
	return plain(v, what+function)
}

// plain returns v with every View listed, if all of it is known and defined.
func plain(v value.Value, what string) (value.Value, error) {
	switch v := v.(type) {
	case value.Undefined, value.Invalid:
		return nil, value.Fault(v)
	case value.Unknown, *value.Series, *value.Choice:
		return nil, value.NotKnown(v, what)
	case *value.List:
		items := v.Items()
		for i, item := range items {
			var err error
			if items[i], err = plain(item, what); err != nil {
				return nil, err
			}
		}
		list := value.NewList(items...)
		list.Tuple = v.Tuple
		return list, nil
	case *value.Dict, *value.View:
		source, err := value.AsDict(v)
		if err != nil {
			return nil, err
		}
		dict := value.NewDict()
		for key, item := range source.All() {
			if item, err = plain(item, what); err != nil {
				return nil, err
			}
			dict.Set(key, item)
		}
		return dict, nil
	}
	return v, nil
}
