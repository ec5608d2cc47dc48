package describe

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// Wording is the playbook's words that may stand for what they compile to. They do not
// show what their variables were, so they are for readers and not for comparing.
type Wording map[string]bool

// WordingOf returns the words that mean one thing in all of some expressions, and hold no secret.
func WordingOf(exprs ...ir.Expr) Wording {
	wording, meanings := Wording{}, map[string]string{}
	for _, e := range exprs {
		ir.WalkExpr(e, func(part ir.Expr) {
			if written := ir.WrittenOf(part); written == "" {
				return
			} else if meaning, seen := meanings[written]; !seen {
				meanings[written], wording[written] = Expr(part), !holdsSecret(part) && secrecy.Find(written) == nil
			} else if wording[written] {
				wording[written] = meaning == Expr(part)
			}
		})
	}
	return wording
}

func holdsSecret(e ir.Expr) bool {
	return !ir.AllParts(e, func(part ir.Expr) bool {
		_, isSecret := part.(*ir.Secret)
		return !isSecret
	})
}

// Of returns an expression that is described in those words wherever it has them.
func (w Wording) Of(e ir.Expr) ir.Expr {
	if e == nil || len(w) == 0 {
		return e
	}
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		if written := ir.WrittenOf(part); w[written] {
			return &ir.Var{Name: written, Of: part.Type()}
		}
		return nil
	})
}

// AsWritten is Of for an expression that stands alone.
func AsWritten(e ir.Expr) ir.Expr { return WordingOf(e).Of(e) }

// Sources returns the playbook's words for the outermost parts of an expression that have some, each on one line.
func Sources(e ir.Expr) (sources []string) {
	if written := ir.WrittenOf(e); written != "" {
		return []string{strings.Join(strings.Fields(written), " ")}
	} else if e == nil {
		return nil
	}
	for _, part := range ir.Parts(e) {
		sources = append(sources, Sources(part)...)
	}
	return lists.Distinct(sources)
}
