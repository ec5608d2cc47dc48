package wiring

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// findAnswers gives each prepared answer a site and a call, so that it can be a cause like any other.
func findAnswers(p *ir.Program) (sites []*Site, calls map[ir.AnswerID]*ir.Call) {
	calls = map[ir.AnswerID]*ir.Call{}
	for _, play := range p.Plays {
		for answer := range walk.InputParts[*ir.NewAnswer](play.Steps) {
			if calls[answer.ID()] == nil {
				call := &ir.Call{}
				calls[answer.ID()] = call
				sites = append(sites, &Site{Step: call, Play: play, Task: &ir.Task{Origin: ir.Origin{Name: answer.Title}}, Call: call, Answer: answer})
			}
		}
	}
	return sites, calls
}

// answersBehind returns the sites of the answers that must be new for a site to be reached.
func (g *Graph) answersBehind(site *Site) []*Site {
	var needed []ir.Expr
	for _, enclosure := range site.Within {
		if all, ok := enclosure.Expr.(*ir.Apply); ok && all.Op == ir.OpAnd {
			needed = append(needed, all.Args...)
		} else {
			needed = append(needed, enclosure.Expr)
		}
	}
	return slices.DeleteFunc(slices.Clone(g.Answers), func(answer *Site) bool {
		return !slices.ContainsFunc(needed, func(cond ir.Expr) bool {
			other, ok := cond.(*ir.NewAnswer)
			return ok && other.ID() == answer.Answer.ID()
		})
	})
}
