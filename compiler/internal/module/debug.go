package module

import (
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
