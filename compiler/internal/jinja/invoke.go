package jinja

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
)

func (a *application) evaluate(s site) (value.Value, error) {
	operand, err := s.eval(a.operand)
	if err != nil {
		return nil, err
	}
	args, named, err := s.arguments(&a.arguments)
	if err != nil {
		return nil, err
	}
	result, err := s.applyNamed(a.isTest, a.name, s.run.handOver(operand), args, named)
	if value.IsRaised(err) {
		// It fails only if it is used, which an argument of ternary may not be.
		return value.Invalid{Err: value.At(diag.Pos{}, err)}, nil
	}
	return result, err
}

func (i *invocation) evaluate(s site) (value.Value, error) {
	if method, ok := i.callee.(*attribute); ok {
		return i.ofMethod(s, method)
	}
	callee, err := s.eval(i.callee)
	if err != nil {
		return nil, err
	}
	var postpones func([]value.Value, string) bool
	if function, ok := callee.(*builtin); ok {
		postpones = function.function.Postpones
	}
	args, named, err := s.argumentsPostponing(&i.arguments, postpones)
	if err != nil {
		return nil, err
	}
	return s.invoke(callee, args, named)
}

func (i *invocation) ofMethod(s site, method *attribute) (value.Value, error) {
	holder, err := s.eval(method.of)
	if err != nil {
		return nil, err
	}
	named := s
	named.at = method.offset
	callee, err := named.member(holder, method.name, forCall)
	if err != nil {
		return nil, named.placed(err)
	}
	args, options, err := s.arguments(&i.arguments)
	if err != nil {
		return nil, err
	}
	result, err := s.invoke(named.settle(s.run.branch.narrow(callee)), args, options)
	if name, _ := method.name.(value.String); value.IsNotKnown(err) && isMutator(string(name)) {
		return s.reassign(method.of, holder, string(name), args, options)
	}
	return result, err
}

func (s site) invoke(callee value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return s.each(callee, func(callee value.Value) (value.Value, error) {
		switch callee := callee.(type) {
		case callable:
			return undefinedIfCaught(callee.call(s, args, named))
		case value.Undefined, value.Invalid:
			return callee, nil
		}
		if value.IsSecret(callee) {
			return value.Derive("()", callee, value.NewList(args...), cmp.Or(named, value.NewDict())), nil
		}
		return nil, value.Raise("%s cannot be called", value.AType(callee))
	})
}

// arguments evaluates the arguments of a call. named is nil if there are none.
func (s site) arguments(a *arguments) (args []value.Value, named *value.Dict, err error) {
	return s.argumentsPostponing(a, nil)
}

func (s site) argumentsPostponing(a *arguments, postpones func([]value.Value, string) bool) (args []value.Value, named *value.Dict, err error) {
	args, err = s.evalAll(a.positional)
	if err != nil {
		return nil, nil, err
	}
	if a.spread != nil {
		more, err := s.eval(a.spread)
		if err != nil {
			return nil, nil, err
		}
		items, err := value.Iterate(more)
		if err != nil {
			return nil, nil, err
		}
		args = slices.Concat(args, items)
	}
	for i, arg := range args {
		args[i] = s.run.handOver(arg)
	}
	if a.names != nil || a.spreadNamed != nil {
		named, err = s.namedArguments(a, func(name string) bool { return postpones != nil && postpones(args, name) })
	}
	return args, named, err
}

func (s site) namedArguments(a *arguments, postpones func(name string) bool) (*value.Dict, error) {
	named := value.NewDict()
	for i, name := range a.names {
		if postpones(name) {
			named.With(name, s.postpone(a.named[i]))
			continue
		}
		v, err := s.eval(a.named[i])
		if err != nil {
			return nil, err
		}
		named.With(name, s.run.handOver(v))
	}
	if a.spreadNamed == nil {
		return named, nil
	}
	more, err := s.eval(a.spreadNamed)
	if err != nil {
		return nil, err
	}
	dict, err := value.AsDict(more)
	if err != nil {
		return nil, err
	}
	for _, key := range dict.Keys() {
		if _, twice := named.Get(key); twice || key.TypeName() != "str" {
			return nil, value.Raise("the keys after ** must be strings that name no other argument")
		}
	}
	return named.Update(dict), nil
}
