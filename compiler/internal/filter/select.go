package filter

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// passesOn suits a filter that hands its items and arguments to another function.
const passesOn = jinja.RunTime | jinja.ChoiceArgs

var selectFilters = table{
	"map":        {Variadic: true, Accepts: passesOn, Run: mapItems},
	"select":     selection{keep: true}.function(),
	"reject":     selection{}.function(),
	"selectattr": selection{keep: true, byAttribute: true}.function(),
	"rejectattr": selection{byAttribute: true}.function(),
}

// through returns the list that a step makes of the operand's items.
func through(c *jinja.Call, next step) (value.Value, error) {
	if truth, _ := value.Truth(c.Operand); truth == ir.Truth(false) {
		return value.NewList(), nil // as Jinja does, even for none
	}
	operand := c.Operand
	if d, ok := operand.(value.Data); ok {
		operand = value.ListIn(d.Apply(ir.OpItems), d.From)
	}
	before, err := streamOf(operand)
	if err != nil {
		return nil, err
	}
	after, err := before.then(func(item value.Value) (value.Value, ir.Expr, error) {
		next, kept, err := next(item)
		if _, known := kept.(ir.Truth); err == nil && !known && before.from == (value.Source{}) {
			before.from = value.SourceOf(append([]value.Value{item}, c.Args...)...)
		}
		return next, kept, err
	})
	if err != nil {
		return nil, err
	}
	after.from = before.from
	return after.list()
}

// onHeld runs a filter again, with the node holding an operand that is too long to keep its items known.
func onHeld(run func(*jinja.Call) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		whole, err := value.ToData(c.Operand)
		if err != nil {
			return nil, err
		}
		c.Operand = value.Data{Expr: whole, From: value.SourceOf(append(c.Args, c.Operand)...)}
		return run(c)
	}
}

func mapItems(c *jinja.Call) (value.Value, error) {
	return through(c, func(item value.Value) (value.Value, ir.Expr, error) {
		mapped, err := mapItem(c, item)
		return mapped, ir.Truth(true), err
	})
}

func mapItem(c *jinja.Call, item value.Value) (value.Value, error) {
	path, byAttribute := c.Named.Get(value.String("attribute"))
	if len(c.Args) > 0 || !byAttribute {
		name, err := functionName(c, c.Args, "filter")
		if err != nil {
			return nil, err
		}
		_, isListed := c.Operand.(*value.List)
		_, isSeeded := c.Named.Get(value.String("seed"))
		if _, draws := randomFilters[strings.TrimPrefix(name, "ansible.builtin.")]; draws && !isListed && !isSeeded {
			return nil, repeatedDraw(name)
		}
		return c.Filter(name, item, c.Args[1:], c.Named)
	}
	fallback := none
	for key, arg := range c.Named.All() {
		if key == value.String("default") {
			fallback = arg
		} else if key != value.String("attribute") {
			return nil, value.Raise("%s has no argument %q", c.Name, key)
		}
	}
	return attributeOr(c, item, path, fallback)
}

// attributeOr follows a path from item. What is not there is fallback, unless that is none.
func attributeOr(c *jinja.Call, item, path, fallback value.Value) (value.Value, error) {
	if fallback == none {
		return c.Attribute(item, path)
	}
	steps := []value.Value{path}
	if text, dotted := path.(value.String); dotted {
		steps = value.Strings(strings.SplitN(string(text), ".", value.MaxDepth)).Items()
	}
	// Jinja falls back at every step, and goes on from there.
	for _, step := range steps {
		found, err := c.Attribute(item, step)
		if err != nil {
			return nil, err
		}
		item, err = c.Filter("default", found, []value.Value{fallback}, nil)
		if err != nil {
			return nil, err
		}
	}
	return item, nil
}

func functionName(c *jinja.Call, args []value.Value, kind string) (string, error) {
	if len(args) == 0 {
		return "", value.Raise("%s needs the name of a %s", c.Name, kind)
	}
	return value.KnownText(args[0], "the name of a "+kind)
}

// selection is select, reject, selectattr or rejectattr.
type selection struct{ keep, byAttribute bool }

func (s selection) function() jinja.Function {
	run := func(c *jinja.Call) (value.Value, error) {
		return through(c, func(item value.Value) (value.Value, ir.Expr, error) {
			passes, err := s.passes(c, item)
			if err == nil && !s.keep {
				passes = ir.Not(passes)
			}
			return item, passes, err
		})
	}
	return jinja.Function{Variadic: true, Accepts: passesOn, Run: run, OnNode: onHeld(run)}
}

func (s selection) passes(c *jinja.Call, subject value.Value) (ir.Expr, error) {
	args := c.Args
	if s.byAttribute {
		if len(args) == 0 {
			return nil, value.Raise("%s needs the name of an attribute", c.Name)
		}
		var err error
		subject, err = c.Attribute(subject, args[0])
		if err != nil {
			return nil, err
		}
		args = args[1:]
	}
	if len(args) > 0 {
		name, err := functionName(c, args, "test")
		if err != nil {
			return nil, err
		}
		subject, err = c.Test(name, subject, args[1:], c.Named)
		if err != nil {
			return nil, err
		}
	}
	return value.Truth(subject)
}
