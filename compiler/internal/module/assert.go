package module

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

func init() {
	register(&Module{
		Name:        "assert",
		Options:     options("that fail_msg|msg success_msg quiet"),
		Expressions: []string{"that"},
		Unsupported: []string{"assertion", "evaluated_to"},
		Traits:      Traits{Computes: true, MeansToFail: true},
		Lower:       lowerAssert,
	})
	register(&Module{Name: "fail", Options: options("msg"), Traits: Traits{Computes: true, MeansToFail: true}, Lower: func(c *Call) {
		c.failWith(c.message("msg", "Failed as requested from task"), c.Pos)
	}})
}

func lowerAssert(c *Call) {
	if !c.Require("that") {
		return
	}
	conditions := []*yaml.Node{c.node("that")}
	if conditions[0].Kind == yaml.Sequence {
		conditions = conditions[0].Items
	}
	for _, node := range conditions {
		holds, err := c.Condition(node)
		standard := "Assertion failed"
		if c.Register == "" { // Only people read it.
			standard += ": " + node.Raw
		}
		message := c.message("fail_msg", standard)
		switch {
		case value.IsRaised(err) && len(c.steps) > 0:
			c.Emit(Failure(err))
			return
		case err != nil:
			c.Abort("that", err)
			return
		case holds == ir.Truth(false):
			c.failWith(message, node.Pos)
			return
		case holds != ir.Truth(true):
			c.Emit(&ir.If{Cond: ir.Not(holds), Then: []ir.Step{&ir.Fail{Message: message}}})
		}
	}
	c.Return("msg", c.Unknown(c.message("success_msg", "All assertions passed")))
}

func (c *Call) message(name, fallback string) ir.Expr {
	if v := c.Value(name); v != nil {
		return c.describe(name, v)
	}
	return ir.Text(fallback)
}

// failWith fails at compile time if the message is known, and otherwise on the node.
func (c *Call) failWith(message ir.Expr, pos diag.Pos) {
	if text, known := ir.Known(message); known {
		stop := value.Raise("%s", text).WithHint("the playbook asks to stop here: change the variables that this %s task checks", c.Module.Name)
		stop.Outline, stop.Public = "the playbook stops here: %s", c.PublicArgs
		c.Report("", value.At(pos, stop))
	} else {
		c.Emit(&ir.Fail{Message: message})
	}
}
