package module

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "debug",
		Options:     options("msg var verbosity"),
		Expressions: []string{"var"},
		Traits:      Traits{Computes: true},
		Lower:       lowerDebug,
	})
}

func lowerDebug(c *Call) {
	c.Exclusive("msg", "var")
	if c.Int("verbosity", 0) > 0 {
		c.Return("skipped", value.Bool(true))
		c.Return("skipped_reason", value.String("Verbosity threshold not met."))
		return
	}
	if !c.Has("var") {
		message := cmp.Or[value.Value](c.Value("msg"), value.String("Hello world!"))
		c.Return("msg", message)
		c.Emit(&ir.Print{Message: c.describe("msg", message)})
		return
	}
	node := c.node("var")
	shown, err := c.Expression(node)
	if value.IsRaised(err) && value.At(node.Pos, err).Kind == value.UndefinedUse {
		shown = value.Undefined{Err: value.At(node.Pos, err)}
	} else if err != nil {
		c.Abort("var", err)
		return
	}
	shown, _ = value.Exposed(shown)
	c.Return(node.Raw, asShown(shown))
	c.Emit(&ir.Print{Message: ir.Concat(ir.Text(node.Raw+": "), c.describe("var", shown))})
}

// asShown returns a value as the result has it, with a text for what is undefined.
func asShown(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Undefined:
		return value.String("<< error 1 - " + v.Err.InAnsiblesWords() + " >>")
	case *value.Choice:
		return value.Choose(v.If, asShown(v.Then), asShown(v.Else), v.From)
	}
	return v
}
