package module

import (
	"strconv"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{Name: "debug", Options: options("msg var verbosity"), Expressions: []string{"var"}, Computes: true, Lower: lowerDebug})
}

func lowerDebug(c *Call) {
	c.Exclusive("msg", "var")
	if c.Int("verbosity", 0) > 0 {
		c.Return("skipped", value.Bool(true))
		return
	}
	if !c.Has("var") {
		message := c.Value("msg")
		if message == nil {
			message = value.String("Hello world!")
		}
		c.Return("msg", message)
		c.Emit(&ir.Print{Message: c.describe("msg", message)})
		return
	}
	node := c.node("var")
	shown, err := c.Expression(node)
	if value.IsRaised(err) {
		shown = value.Undefined{Err: value.At(node.Pos, err)}
	} else if err != nil {
		c.Report("var", err)
		return
	}
	c.Return(node.Raw, shown)
	c.Emit(&ir.Print{Message: ir.Concat(ir.Text(node.Raw+": "), c.describe("var", shown))})
}

// describe words any value for a person. Unlike value.Text it takes lists and
// dicts with run-time parts, and leaves out the fields that rolec withholds.
func (c *Call) describe(option string, v value.Value) ir.Expr {
	var parts []ir.Expr
	add := func(label string, item value.Value) {
		if _, withheld := item.(value.Invalid); withheld {
			return
		}
		if len(parts) > 0 {
			label = ", " + label
		}
		parts = append(parts, ir.Text(label), c.describeItem(option, item))
	}
	switch v := v.(type) {
	case value.Undefined:
		return ir.Text("<< " + v.Err.Message + " >>")
	case *value.Choice:
		return ir.Select(v.If, c.describe(option, v.Then), c.describe(option, v.Else))
	case *value.View:
		dict, err := v.Dict()
		if err != nil {
			return ir.Text("{...}")
		}
		return c.describe(option, dict)
	case *value.Series:
		index := c.Var("i", ir.Int)
		items := &ir.Collect{Count: v.Length, Index: index, Where: ir.Truth(true), Yield: c.describeItem(option, v.At(index))}
		return enclose("[", "]", ir.OpJoin.Of(items, ir.Text(", ")))
	case *value.List:
		for _, item := range v.Items() {
			add("", item)
		}
		return enclose("[", "]", parts...)
	case *value.Dict:
		for key, item := range v.All() {
			name, _ := ir.Known(c.describeItem(option, key))
			add(name+": ", item)
		}
		return enclose("{", "}", parts...)
	}
	text, err := value.Text(v)
	if value.IsRaised(err) {
		return value.Abort(err, ir.String)
	} else if err != nil {
		c.Report(option, err)
		return ir.Text("")
	}
	return text
}

func (c *Call) describeItem(option string, item value.Value) ir.Expr {
	if text, ok := item.(value.String); ok {
		return ir.Text(strconv.Quote(string(text)))
	} else if item.TypeName() == "str" {
		return enclose(`"`, `"`, c.describe(option, item))
	}
	return c.describe(option, item)
}

func enclose(open, end string, parts ...ir.Expr) ir.Expr {
	return ir.Concat(ir.Text(open), ir.Concat(parts...), ir.Text(end))
}
