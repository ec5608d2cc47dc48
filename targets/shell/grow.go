package shell

import "github.com/rolec/rolec/compiler/ir"

// A loop that builds up a list or dict would have awk read all of it in each round.
// The shell joins the two JSON texts instead. A key that then stands twice has its last value.

// growth is a round's part that is added to a whole. Both should start with opening.
type growth struct {
	whole, part ir.Expr
	opening     string
}

// growthIn reports whether x adds something that is computed ahead to Data that the shell has.
func (e *emitter) growthIn(x ir.Expr) (growth, bool) {
	apply, ok := x.(*ir.Apply)
	if !ok {
		return growth{}, false
	}
	var g growth
	switch args := apply.Args; {
	case apply.Op == ir.OpOperate && args[0] == ir.Text("+"):
		g = growth{args[1], args[2], "["}
	case apply.Op == ir.OpCombine && args[1] == ir.Truth(false) && args[2] == ir.Text("replace"):
		dicts, ok := args[0].(*ir.Apply)
		if !ok || dicts.Op != ir.OpList || len(dicts.Args) != 2 {
			return growth{}, false
		}
		g = growth{dicts.Args[0], dicts.Args[1], "{"}
	default:
		return growth{}, false
	}
	return g, len(partsForAwk(g.whole)) == 0 && e.canComputeAhead(g.part)
}

// grown returns the value of x. Operands of another type are left to awk.
func (e *emitter) grown(x ir.Expr, g growth) word {
	result := e.temporary()
	e.ifElse(e.invoke("join_json", quote(g.opening), e.word(g.whole), e.word(g.part)),
		&block{lines: []line{{text: result + "=$r"}}},
		e.capture(func() { e.line(result + "=" + string(e.runAwk(x))) }))
	return expansion(result)
}
