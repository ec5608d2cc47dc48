package jinja

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

func (e *Environment) functions(isTest bool) map[string]Function {
	if isTest {
		return e.Tests
	}
	return e.Filters
}

// noFunction is never left to run time: the name may be one that a plugin supplies.
func (e *Environment) noFunction(isTest bool, name string) *value.Error {
	kind, otherKind, otherUse := "filter", "test", "is"
	if isTest {
		kind, otherKind, otherUse = "test", "filter", "|"
	}
	err := value.Refuse("there is no %s named %q", kind, name)
	if _, ok := e.functions(!isTest)[name]; ok {
		return err.WithHint("it is a %s: write x %s %s", otherKind, otherUse, name)
	}
	names := slices.Collect(maps.Keys(e.functions(isTest)))
	last := name[strings.LastIndexByte(name, '.')+1:]
	if slices.Contains(names, last) {
		return err.WithHint("did you mean %q?", last)
	}
	var others []string
	var remedy string
	if e.Plugins != nil {
		others, remedy = e.Plugins.Lack(isTest, name)
	}
	return err.WithHint("%s", wording.Hint(name, names, wording.Hint(last, others, remedy)))
}

func (s site) applyNamed(isTest bool, name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	function, ok := s.run.function(isTest, name)
	if !ok {
		return nil, s.run.env.noFunction(isTest, name)
	}
	if err := s.run.enter(); err != nil {
		return nil, err
	}
	defer s.run.leave()
	result, err := s.apply(name, function, operand, args, named)
	if isTest && value.IsSecret(result) {
		result = value.Unknown{Expr: value.DeriveAs(ir.Bool, name, result), From: value.SourceOf(result)}
	}
	return result, err
}

// apply calls a function once for each combination of the choices among its
// inputs. If it uses an undefined value, the result is undefined.
func (s site) apply(name string, f Function, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	inputs, names, err := f.bind(name, operand, args, named)
	if err != nil {
		return nil, err
	}
	if f.Accepts&Undefined != 0 {
		inputs[0], _ = value.Exposed(inputs[0])
	}
	if f.Accepts&PartialKeys != 0 {
		inputs[0] = value.DictForKeys(inputs[0])
	}
	split := len(inputs)
	if f.Accepts&ChoiceArgs != 0 {
		split = 1
	}
	call := Call{Name: name, function: f, site: s}
	if !slices.ContainsFunc(inputs[:split], isChoice) {
		return undefinedIfCaught(call.run(inputs, split, names))
	}
	return value.Across(inputs[:split], func(chosen []value.Value) (value.Value, error) {
		if invalid, ok := chosen[0].(value.Invalid); ok {
			return nil, invalid.Err // It arose before the call, so not even default catches it.
		} else if _, changed := value.Exposed(chosen[0]); changed && f.Accepts&Undefined != 0 {
			return s.apply(name, f, chosen[0], args, named)
		}
		return undefinedIfCaught(call.run(slices.Concat(chosen, inputs[split:]), split, names))
	})
}

// runAnywhere has the compiler run a function if it can, and otherwise the node.
func (c Call) runAnywhere(inputs []value.Value, admit int, names []value.Value) (value.Value, error) {
	result, err := c.runKnown(slices.Clone(inputs), admit, names)
	if err != nil && value.At(diag.Pos{}, err).Unlistable {
		if held := lists.Map(inputs, value.HeldIfUnlisted); !slices.Equal(held, inputs) {
			return c.runAnywhere(held, admit, names)
		}
	}
	if c.function.OnNode == nil || !value.IsNotKnown(err) {
		return result, err
	} else if err := value.Fault(inputs[:admit]...); err != nil {
		return nil, err
	}
	c.take(inputs, names)
	result, err = c.function.OnNode(&c)
	if err = cmp.Or(c.err, err); err != nil {
		return nil, err
	}
	return result, c.site.run.account(result)
}

// take sorts the inputs, which are as Function.bind returns them.
func (c *Call) take(inputs, names []value.Value) {
	extra, firstNamed := 1+len(c.function.Params), len(inputs)-len(names)
	c.Operand, c.bound, c.Args, c.Named = inputs[0], inputs[1:extra], inputs[extra:firstNamed:firstNamed], value.NewDict()
	for i, name := range names {
		c.Named.Set(name, inputs[firstNamed+i])
	}
}

func (c Call) runKnown(inputs []value.Value, admit int, names []value.Value) (value.Value, error) {
	for i := range admit {
		var err error
		inputs[i], err = c.admit(inputs[i], i == 0)
		if err != nil {
			return nil, err
		}
	}
	c.take(inputs, names)
	result, err := c.function.Run(&c)
	if c.err != nil {
		err = c.err
	}
	err = cmp.Or(err, c.site.run.checkTime())
	if err != nil {
		return nil, err
	}
	if c.function.Markup || c.site.run.isMarkup(c.Operand) {
		c.site.run.mark(result)
	}
	if slices.Contains(inputs, result) || c.function.selects {
		return result, nil
	}
	return result, c.site.run.account(result)
}

// admit returns an input as the function may see it, or the reason why it may not.
func (c *Call) admit(v value.Value, isOperand bool) (value.Value, error) {
	accepts, undefined, runTime := c.function.Accepts, UndefinedArgs, RunTimeArgs
	if isOperand {
		undefined, runTime = Undefined, RunTime
	}
	if err := c.spendForInput(v, isOperand); err != nil {
		return nil, err
	}
	switch v := v.(type) {
	case value.Undefined:
		if accepts&undefined != 0 {
			return v, nil
		}
	case value.Unknown, value.Data, *value.Series:
		if accepts&runTime != 0 {
			return v, nil
		}
	case *value.List, *value.Dict:
		if accepts&(AnyItems|runTime) != 0 {
			return v, nil
		}
	case *value.View:
		if accepts&Views != 0 {
			return v, nil
		} else if accepts&(AnyItems|runTime) != 0 {
			return v.Dict()
		}
	}
	if err := c.site.run.walk(v); err != nil {
		return nil, err
	}
	return plain(v, func(part value.Value) error {
		if isOperand {
			return value.NotKnown(part, "the input of "+c.Name)
		}
		return value.NotKnown(part, "an argument of "+c.Name)
	})
}

func (c *Call) spendForInput(v value.Value, isOperand bool) error {
	if v == nil || isOperand && c.function.selects {
		return nil
	} else if err := c.site.run.recheck(v); err != nil {
		return err
	}
	return c.site.run.read(v)
}

// plain returns v with every View listed, if all of it is known and defined.
func plain(v value.Value, notKnown func(value.Value) error) (value.Value, error) {
	switch v := v.(type) {
	case value.Undefined, value.Invalid:
		return nil, value.Fault(v)
	case value.Unknown, value.Data, *value.Series, *value.Choice:
		return nil, notKnown(v)
	case *value.List:
		if v.IsFlat() {
			return v.Clone(), nil
		}
		items, err := lists.TryMap(v.Items(), func(item value.Value) (value.Value, error) { return plain(item, notKnown) })
		if err != nil {
			return nil, err
		}
		list := v.Clone()
		list.Reset(items)
		return list, nil
	case *value.Dict, *value.View:
		source, err := value.AsDict(v)
		if err != nil {
			return nil, err
		}
		dict := value.NewDict().PartialIf(source)
		for key, item := range source.All() {
			item, err = plain(item, notKnown)
			if err != nil {
				return nil, err
			}
			dict.Set(key, item)
		}
		return dict, nil
	}
	return v, nil
}
