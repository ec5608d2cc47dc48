package module

import (
	"strconv"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Describe words any value for a person. Unlike value.Text it takes lists and
// dicts with run-time parts, and leaves out the fields that rolec does not support.
func Describe(v value.Value) (ir.Expr, error) {
	var d describer
	text := d.item(v)
	return text, d.err
}

// maxDescribed bounds the items in a description.
const maxDescribed = 100_000

type describer struct {
	items int
	err   error
}

func (d *describer) describe(v value.Value) ir.Expr {
	d.items++
	if d.items > maxDescribed {
		d.err = value.Refuse("a message cannot show more than %d items", maxDescribed).WithHint("show a part of the value")
		return ir.Text("")
	}
	switch v := v.(type) {
	case value.Undefined:
		return ir.Text("<< " + v.Err.Message + " >>")
	case *value.Choice:
		return ir.Select(v.If, d.describe(v.Then), d.describe(v.Else))
	case *value.View:
		dict, err := v.Dict()
		if err != nil && v.Whole != nil {
			return d.describe(v.Whole())
		} else if err != nil {
			return ir.Text("{...}")
		}
		return d.describe(dict)
	case value.Data:
		return v.Apply(ir.OpShown)
	case *value.Series:
		items, _ := v.Collect(ir.String, func(item value.Value) (ir.Expr, error) { return d.item(item), nil })
		return enclose("[", "]", ir.OpJoin.Of(items, ir.Text(", ")))
	case *value.List:
		var parts []ir.Expr
		for _, item := range v.Items() {
			parts = d.entry(parts, "", item)
		}
		return enclose("[", "]", parts...)
	case *value.Dict:
		var parts []ir.Expr
		for key, item := range v.All() {
			name, _ := ir.Known(d.item(key))
			parts = d.entry(parts, name+": ", item)
		}
		return enclose("{", "}", parts...)
	}
	text, err := value.Text(v)
	if value.IsRaised(err) {
		return value.Abort(err, ir.String)
	} else if err != nil {
		d.err = err
		return ir.Text("")
	}
	return text
}

func (d *describer) entry(parts []ir.Expr, label string, item value.Value) []ir.Expr {
	if _, unsupported := item.(value.Invalid); unsupported || d.err != nil {
		return parts
	}
	if len(parts) > 0 {
		label = ", " + label
	}
	return append(parts, ir.Text(label), d.item(item))
}

// item is describe, with strings in quotes.
func (d *describer) item(v value.Value) ir.Expr {
	if text, ok := v.(value.String); ok {
		return ir.Text(strconv.Quote(string(text)))
	} else if v.TypeName() == "str" {
		return enclose(`"`, `"`, d.describe(v))
	} else if held, ok := v.(value.Data); ok && !value.IsSecret(v) {
		return ir.Select(value.IsOfType(held, "str"), enclose(`"`, `"`, d.describe(v)), d.describe(v))
	}
	return d.describe(v)
}

func enclose(open, end string, parts ...ir.Expr) ir.Expr {
	return ir.Concat(ir.Text(open), ir.Concat(parts...), ir.Text(end))
}

func (c *Call) describe(option string, v value.Value) ir.Expr {
	var d describer
	text := d.describe(v)
	c.Report(option, d.err)
	return text
}
