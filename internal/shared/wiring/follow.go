package wiring

import (
	"maps"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// follower is a site under a condition such as "when: config is changed".
type follower struct {
	site    *Site
	certain bool
}

// causes holds the calls whose "changed" flows into a value. One maps to true
// if its change alone makes the value true.
type causes map[*ir.Call]bool

// flows says where the values of variables, and of prepared answers, come from.
type flows struct {
	variables map[*ir.Var]causes
	answers   map[ir.AnswerID]*ir.Call
}

func (g *Graph) findFollowers(answers map[ir.AnswerID]*ir.Call) map[*ir.Call][]follower {
	followers, known := map[*ir.Call][]follower{}, flows{map[*ir.Var]causes{}, answers}
	for _, site := range g.Sites {
		guarded := causes{}
		for _, enclosure := range site.Within {
			for call, decides := range known.causesOf(enclosure.Expr) {
				guarded[call] = decides && site.conditions() == 1
			}
		}
		if set, ok := site.Step.(*ir.Set); ok {
			flow := known.causesOf(set.Value)
			for call, decides := range flow {
				flow[call] = decides && !site.May()
			}
			for call, decides := range guarded {
				flow[call] = decides && set.Value == ir.Truth(true)
			}
			maps.Copy(flow, known.variables[set.Var])
			known.variables[set.Var] = flow
			continue
		}
		for call, decides := range guarded {
			followers[call] = append(followers[call], follower{site, decides})
		}
		if site.Call == nil {
			continue
		}
		// A call that has changed if an answer is new passes that on, to its handlers and its result.
		changed := causes{site.Call: true}
		for answer := range walk.Parts[*ir.NewAnswer](site.Call.ChangedWhen) {
			cause := answers[answer.ID()]
			changed[cause] = known.causesOf(site.Call.ChangedWhen)[cause] && !site.May()
			for _, id := range site.Task.Notify {
				for _, next := range g.handlers[id] {
					followers[cause] = append(followers[cause], follower{next, changed[cause] && !next.May()})
				}
			}
		}
		if site.Call.Changed != nil {
			known.variables[site.Call.Changed] = changed
		}
	}
	return followers
}

func (f flows) causesOf(e ir.Expr) causes {
	found := causes{}
	if apply, ok := e.(*ir.Apply); ok && apply.Op == ir.OpOr {
		for _, term := range apply.Args {
			for call, decides := range f.causesOf(term) {
				found[call] = found[call] || decides
			}
		}
		return found
	}
	ir.WalkExpr(e, func(part ir.Expr) {
		switch part := part.(type) {
		case *ir.Var:
			for call, decides := range f.variables[part] {
				found[call] = decides && e == part
			}
		case *ir.NewAnswer:
			found[f.answers[part.ID()]] = e == part
		}
	})
	return found
}
