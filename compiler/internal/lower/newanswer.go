package lower

import (
	"github.com/rolec/rolec/compiler/ir"
)

// This file is about conditions on whether a prepared task has changed, which is one thing to a node and another to the controller.

// controllerGetsHere is false under a condition that a prepared task has changed, if that has changed nothing where it ran.
// Any other condition that only a node knows may hold for some node.
func (l *lowerer) controllerGetsHere() bool {
	for a := l.assumed; a != nil; a = a.earlier {
		if asOnController(a.cond) == ir.Truth(!a.holds) {
			return false
		}
	}
	return true
}

func asOnController(cond ir.Expr) ir.Expr {
	switch cond := cond.(type) {
	case *ir.NewAnswer:
		return ir.Truth(cond.OnController)
	case *ir.Cond:
		return ir.Select(asOnController(cond.If), asOnController(cond.Then), asOnController(cond.Else))
	case *ir.Apply:
		terms := make([]ir.Expr, len(cond.Args))
		for i, term := range cond.Args {
			terms[i] = asOnController(term)
		}
		switch cond.Op {
		case ir.OpAnd:
			return ir.And(terms...)
		case ir.OpOr:
			return ir.Or(terms...)
		case ir.OpNot:
			return ir.Not(terms[0])
		default:
		}
	}
	return cond
}

// isOfAnswers reports whether a condition asks only which answers are new. Any node can then tell it, at any time.
func isOfAnswers(e ir.Expr) bool {
	if _, known := e.(ir.Truth); known || e.Type() != ir.Bool {
		return false
	}
	_, known := asOnController(e).(ir.Truth)
	return known && len(ir.Reads(e)) == 0 && ir.AllParts(e, func(part ir.Expr) bool { return part.Type() == ir.Bool && part != checking })
}
