// Package placeholder writes out the secrets of a redacted program as text, so
// that a target gives it the shape of the real one.
package placeholder

import (
	"reflect"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Program returns a copy of a redacted program in which texts are as
// known as in the real one, with a placeholder for each secret. Any other
// program is returned as it is.
func Program(p *ir.Program) *ir.Program {
	if !p.Redacted {
		return p
	}
	copied := *p
	copied.Plays = copyOf(reflect.ValueOf(p.Plays)).Interface().([]*ir.Play)
	for input := range walk.Inputs(walk.Plays(&copied)) {
		*input = Expr(*input)
	}
	return &copied
}

// Expr returns e with its secret texts written out as placeholders, and
// with both sides of a branch on a secret.
func Expr(e ir.Expr) ir.Expr {
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		if part.Type() != ir.String {
			return nil
		}
		switch part := part.(type) {
		case *ir.Secret:
			return ir.Text(part.String())
		case *ir.Cond:
			if secret := firstSecret(part.If); secret != nil && ir.IsSecret(part.If) {
				return ir.Concat(ir.Text("<depending on "+secret.String()+", either>"), Expr(part.Then), ir.Text("<or>"), Expr(part.Else), ir.Text("<end>"))
			}
		case *ir.Apply:
			return inApply(part)
		}
		return nil
	})
}

func inApply(apply *ir.Apply) ir.Expr {
	switch apply.Op {
	case ir.OpConcat:
		return ir.Concat(lists.Map(apply.Args, Expr)...)
	case ir.OpJoin:
		if rounds, ok := apply.Args[0].(*ir.Collect); ok && ir.IsSecret(rounds.Count) {
			return ir.Concat(ir.Text("<for each item of "+firstSecret(rounds.Count).String()+">"), Expr(rounds.Yield), ir.Text("<end>"))
		}
	default:
	}
	return nil
}

func firstSecret(e ir.Expr) *ir.Secret {
	for secret := range walk.Parts[*ir.Secret](e) {
		return secret
	}
	return nil
}
