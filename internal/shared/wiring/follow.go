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

func findFollowers(sites []*Site) map[*ir.Call][]follower {
	followers, flows := map[*ir.Call][]follower{}, map[*ir.Var]causes{}
	for _, site := range sites {
		guarded := causes{}
		for _, enclosure := range site.Within {
			for call, decides := range causesOf(enclosure.Expr, flows) {
				guarded[call] = decides && site.conditions() == 1
			}
		}
		if set, ok := site.Step.(*ir.Set); ok {
			flow := causesOf(set.Value, flows)
			for call, decides := range flow {
				flow[call] = decides && !site.May()
			}
			for call, decides := range guarded {
				flow[call] = decides && set.Value == ir.Truth(true)
			}
			maps.Copy(flow, flows[set.Var])
			flows[set.Var] = flow
			continue
		}
		for call, decides := range guarded {
			followers[call] = append(followers[call], follower{site, decides})
		}
		if site.Call != nil && site.Call.Changed != nil {
			flows[site.Call.Changed] = causes{site.Call: true}
		}
	}
	return followers
}

func causesOf(e ir.Expr, flows map[*ir.Var]causes) causes {
	found := causes{}
	if apply, ok := e.(*ir.Apply); ok && apply.Op == ir.OpOr {
		for _, term := range apply.Args {
			for call, decides := range causesOf(term, flows) {
				found[call] = found[call] || decides
			}
		}
		return found
	}
	for v := range walk.Parts[*ir.Var](e) {
		for call, decides := range flows[v] {
			found[call] = decides && e == v
		}
	}
	return found
}
