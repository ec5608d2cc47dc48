package module

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/spell"
)

// Value returns an argument, or nil if it is absent, omitted, none or in error.
// It may be a run-time value, but is never a Choice that could be absent.
func (c *Call) Value(name string) value.Value {
	i := slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == name })
	if i < 0 {
		return nil
	}
	v := c.Args[i].Value
	if err := value.Fault(v); err != nil {
		c.Report(name, err)
		return nil
	}
	if !mayBeAbsent(v) {
		return v
	}
	c.splitOn(v)
	return nil
}

func mayBeAbsent(v value.Value) bool {
	if choice, ok := v.(*value.Choice); ok {
		return mayBeAbsent(choice.Then) || mayBeAbsent(choice.Else)
	}
	return v == value.None{} || v == value.Omit{}
}

// splitOn asks for the call to be lowered again on each side of v, if v has sides.
func (c *Call) splitOn(v value.Value) bool {
	choice, ok := value.Fork(v)
	if ok && c.split == nil {
		c.split = choice
	}
	return ok
}

// Shaped is Value, but never a Choice or a run-time boolean.
func (c *Call) Shaped(name string) value.Value {
	v := c.Value(name)
	if c.splitOn(v) {
		return nil
	}
	return v
}

// Known is Value for an argument that must be known at compile time.
func (c *Call) Known(name string) value.Value {
	v := c.Shaped(name)
	if _, late := value.RunTimeSource(v); late {
		c.Report(name, value.NotKnown(v, fmt.Sprintf("the option %q", name)))
		return nil
	}
	return v
}

// Has reports whether an argument is given. One that is in error counts.
func (c *Call) Has(name string) bool {
	return c.Value(name) != nil ||
		slices.ContainsFunc(c.Args, func(arg Arg) bool { return arg.Name == name && value.Fault(arg.Value) != nil })
}

// Require reports each of these arguments that is not given, and returns
// whether all are given and free of errors.
func (c *Call) Require(names ...string) bool {
	usable := true
	for _, name := range names {
		if !c.Has(name) {
			c.Reject(name, fmt.Sprintf("%s needs the option %q", c.Module.Name, name), fmt.Sprintf("add %q to the task", name+":"))
		}
		usable = usable && c.Value(name) != nil
	}
	return usable
}

// Exclusive reports more than one of these arguments being given.
func (c *Call) Exclusive(names ...string) {
	given := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.Has(name) })
	if len(given) > 1 {
		c.Reject(given[1], fmt.Sprintf("%s takes only one of %q and %q", c.Module.Name, given[0], given[1]), "remove one of them")
	}
}

// Text returns an argument as a String, or nil.
func (c *Call) Text(name string) ir.Expr {
	v := c.Value(name)
	if v == nil {
		return nil
	}
	text, err := value.Text(v)
	if err != nil {
		c.Report(name, err)
		return ir.Text("")
	}
	return text
}

// Path is Text for a path on the node, in which ~ and $NAME are expanded there.
func (c *Call) Path(name string) ir.Expr { return expanded(c.Text(name)) }

func expanded(text ir.Expr) ir.Expr {
	known, ok := ir.Known(text)
	if text == nil || ir.IsSecret(text) || ok && !strings.HasPrefix(known, "~") && !strings.Contains(known, "$") {
		return text
	}
	return ir.OpExpand.Of(text)
}

// String returns a known argument as text, or fallback.
func (c *Call) String(name, fallback string) string {
	v := c.Known(name)
	if v == nil {
		return fallback
	}
	text, err := value.KnownText(v, name)
	c.Report(name, err)
	return text
}

// OneOf returns a known argument that must be among choices, or fallback.
func (c *Call) OneOf(name, fallback string, choices ...string) string {
	text := c.String(name, fallback)
	if text != fallback && !slices.Contains(choices, text) {
		c.Reject(name, fmt.Sprintf("%s of %s cannot be %q", name, c.Module.Name, text),
			spell.Hint(text, choices, "use one of: "+strings.Join(choices, ", ")))
		return fallback
	}
	return text
}

// Switch returns a boolean argument that may be absent.
func (c *Call) Switch(name string) ir.Switch {
	v := c.Known(name)
	if v == nil {
		return ir.Unset
	}
	on, err := value.Boolean(v)
	c.Report(name, err)
	if on {
		return ir.On
	}
	return ir.Off
}

// Bool returns a boolean argument, or fallback.
func (c *Call) Bool(name string, fallback bool) bool {
	setting := c.Switch(name)
	return setting == ir.On || setting == ir.Unset && fallback
}

// Int returns a known integer argument, or fallback.
func (c *Call) Int(name string, fallback int) int {
	text := c.String(name, strconv.Itoa(fallback))
	number, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), ".0"))
	if err != nil {
		c.Reject(name, fmt.Sprintf("%s must be a whole number, not %q", name, text), "write a number such as 30")
		return fallback
	}
	return number
}

// List returns an argument as an ir.List, or nil. As in Ansible, a string is
// split at commas.
func (c *Call) List(name string) ir.Expr {
	switch v := c.Shaped(name).(type) {
	case nil:
		return nil
	case *value.List, *value.Series:
		list, err := value.Texts(v)
		if err != nil {
			c.Report(name, err)
			return ir.Items{}
		}
		return list
	case *value.Dict:
		c.Reject(name, fmt.Sprintf("%s must be a list, not a mapping", name), "write one item a line, each after a dash")
		return ir.Items{}
	}
	text := c.Text(name)
	if known, ok := ir.Known(text); ok {
		return ir.Texts(strings.Split(known, ",")...)
	}
	return ir.OpSplit.Of(text, ir.Text(","))
}

// Strings is List for an argument that must be known.
func (c *Call) Strings(name string) []string {
	if c.Known(name) == nil {
		return nil
	}
	texts, _ := ir.KnownList(c.List(name))
	return texts
}
