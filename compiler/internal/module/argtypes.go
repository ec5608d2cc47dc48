package module

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// This file reads arguments as text, booleans, numbers and lists.

// Text returns an argument as a String, or nil.
func (c *Call) Text(name string) ir.Expr {
	v := c.Value(name)
	if v == nil {
		return nil
	}
	text, err := value.Convert(v, ir.String, func(side value.Value) (ir.Expr, error) {
		if d, ok := side.(value.Data); ok && !value.IsSecret(d) {
			return d.Apply(ir.OpArgument, ir.Text(name)), nil
		}
		return value.Text(side)
	})
	if err != nil {
		c.Report(name, err)
		return ir.Text("")
	}
	return text
}

// textOr is Text with a fallback.
func (c *Call) textOr(name, fallback string) ir.Expr {
	return cmp.Or[ir.Expr](c.Text(name), ir.Text(fallback))
}

// shapedText is Text for an argument whose known alternatives must stay known.
func (c *Call) shapedText(name string) ir.Expr {
	if c.Shaped(name) == nil {
		return nil
	}
	return c.Text(name)
}

// Path is Text for a path on the node, in which ~ and $NAME are expanded there.
func (c *Call) Path(name string) ir.Expr { return expanded(c.Text(name)) }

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
	c.narrow(name, func(text ir.Expr, from value.Source) value.Value {
		var chosen value.Value = value.Invalid{Err: value.Raise("%s of %s must be one of: %s", name, c.Module.Name, strings.Join(choices, ", "))}
		for _, choice := range slices.Backward(choices) {
			chosen = value.Choose(equals(text, choice), value.String(choice), chosen, from)
		}
		return chosen
	})
	text := c.String(name, fallback)
	if text != fallback && !slices.Contains(choices, text) {
		c.Reject(name, fmt.Sprintf("%s of %s cannot be %q", name, c.Module.Name, text),
			wording.Hint(text, choices, "use one of: "+strings.Join(choices, ", ")))
		return fallback
	}
	return text
}

// narrow replaces an argument that the node computes by the few values that the module can tell apart.
func (c *Call) narrow(name string, alternatives func(text ir.Expr, from value.Source) value.Value) {
	v := c.Value(name)
	_, unknown := v.(value.Unknown)
	if _, hasSides := value.AsChoice(v); hasSides || !unknown && !value.IsData(v) || value.HoldsSecret(v) {
		return
	}
	c.Args[slices.IndexFunc(c.Args, func(arg Arg) bool { return arg.Name == name })].Value = alternatives(c.Text(name), value.SourceOf(v))
}

// absent reads a state that is present or absent.
func (c *Call) absent() bool { return c.OneOf("state", "present", "present", "absent") == "absent" }

// Switch returns a boolean argument that may be absent.
func (c *Call) Switch(name string) ir.Switch {
	c.narrow(name, func(text ir.Expr, from value.Source) value.Value {
		return value.FromExpr(value.BooleanOnNode(text), from)
	})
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

// count reads a known number that cannot be negative.
func (c *Call) count(name string, fallback int) int {
	number := c.Int(name, fallback)
	if number < 0 {
		c.Reject(name, fmt.Sprintf("%s cannot be negative", name), "write a number such as 30")
	}
	return number
}

// numeral returns a whole number that may be known only on the node, as a String, or nil.
func (c *Call) numeral(name string) ir.Expr {
	text := c.Text(name)
	if _, known := ir.Known(text); known {
		return ir.Text(strconv.Itoa(c.Int(name, 0)))
	}
	return text
}

// List returns an argument as an ir.List, or nil. As in Ansible, a string is
// split at commas.
func (c *Call) List(name string) ir.Expr { return c.listOr(name, ",") }

// listOr is List, with what a string is split at.
func (c *Call) listOr(name, separator string) ir.Expr {
	switch v := c.Shaped(name).(type) {
	case nil:
		return nil
	case value.Data:
		if value.IsSecret(v) {
			return value.DeriveAs(ir.List, "list", v)
		}
		items, _ := value.Texts(v) // Data has a text.
		return ir.Select(value.IsOfType(v, "str", "int", "float"), ir.OpSplit.Of(c.Text(name), ir.Text(separator)), items)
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
		return ir.Texts(strings.Split(known, separator)...)
	}
	return ir.OpSplit.Of(text, ir.Text(separator))
}

// filledList is List, but nil for an empty one.
func (c *Call) filledList(name string) ir.Expr {
	list := c.List(name)
	if items, ok := list.(ir.Items); ok && (len(items) == 0 || len(items) == 1 && items[0] == ir.Text("")) {
		return nil
	}
	return list
}

// Strings is List for an argument that must be known.
func (c *Call) Strings(name string) []string {
	if c.Known(name) == nil {
		return nil
	}
	texts, _ := ir.KnownList(c.List(name))
	return texts
}
