package lower

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// assumption is a run-time condition whose outcome is known at some step, and
// leads to those that were known before it. It never changes, and nil is none.
type assumption struct {
	cond    ir.Expr
	holds   bool
	earlier *assumption
}

func (l *lowerer) assume(cond ir.Expr, holds bool) {
	l.assumed = &assumption{cond, holds, l.assumed}
	switch apply, _ := cond.(*ir.Apply); {
	case apply == nil:
	case apply.Op == ir.OpNot:
		l.assume(apply.Args[0], !holds)
	case apply.Op == ir.OpAnd && holds, apply.Op == ir.OpOr && !holds:
		for _, term := range apply.Args {
			l.assume(term, holds)
		}
	}
}

// narrowed returns what v is, given that the node got here.
func (l *lowerer) narrowed(v value.Value) value.Value {
	switch v.(type) {
	case *value.Choice, value.Unknown, value.Data:
		return l.assumed.narrowed(v)
	}
	return v
}

func (a *assumption) narrowed(v value.Value) value.Value {
	if a == nil {
		return v
	}
	return value.Assume(a.earlier.narrowed(v), a.cond, a.holds)
}

// Decided returns cond, or its outcome if that is known here.
func (l *lowerer) Decided(cond ir.Expr) ir.Expr { return l.assumed.decided(cond) }

func (a *assumption) decided(cond ir.Expr) ir.Expr {
	outcome := cond
	for ; a != nil; a = a.earlier {
		if a.cond == cond {
			outcome = ir.Truth(a.holds)
		}
	}
	return outcome
}

// movedTo returns another base with the assumptions that were made since an old one.
func (a *assumption) movedTo(base, old *assumption) *assumption {
	if a == old {
		return base
	}
	return &assumption{a.cond, a.holds, a.earlier.movedTo(base, old)}
}
