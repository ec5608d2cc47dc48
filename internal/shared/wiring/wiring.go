// Package wiring works out what restarts what in a program. It has two halves,
// and the restart warnings are where they disagree:
//
//	what is wanted   which unit reads which managed file, from the unit's own text
//	what is done     which change leads to which restart, by handlers and conditions
//
// Diffs and plans show the same edges.
package wiring

import (
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Graph is a program's sites, and the edges between them and its units.
type Graph struct {
	Sites []*Site
	// Answers has a site for each prepared answer, whose change is that it is new. It is no step of the program.
	Answers []*Site

	handlers map[ir.HandlerID][]*Site
	// notified holds the handlers that some task leads to.
	notified map[ir.HandlerID]bool
	// followers lists the sites that run depending on whether a call changed something.
	followers map[*ir.Call][]follower
	effects   map[*Site][]Effect
	// units reads the unit files when they are first needed, which for the old side of a diff is seldom.
	units func() *units
}

// Of analyses a program.
func Of(p *ir.Program) *Graph {
	g := &Graph{Sites: findSites(p), handlers: map[ir.HandlerID][]*Site{}, notified: map[ir.HandlerID]bool{}, effects: map[*Site][]Effect{}}
	for _, site := range g.Sites {
		if site.Handler != nil {
			g.handlers[site.Handler.ID] = append(g.handlers[site.Handler.ID], site)
		}
		if effects := ownEffects(site); len(effects) > 0 {
			g.effects[site] = effects
		}
	}
	for _, site := range g.Sites {
		if site.Handler == nil {
			g.markNotified(site)
		}
	}
	answers, calls := findAnswers(p)
	g.Answers = answers
	g.followers, g.units = g.findFollowers(calls), sync.OnceValue(func() *units { return readUnits(g.Sites) })
	return g
}

func (g *Graph) markNotified(site *Site) {
	if site.Task == nil {
		return
	}
	for _, id := range site.Task.Notify {
		if !g.notified[id] {
			g.notified[id] = true
			for _, inner := range g.handlers[id] {
				g.markNotified(inner)
			}
		}
	}
}

// Idle reports whether a site is in a handler that only an earlier run can owe.
func (g *Graph) Idle(site *Site) bool { return site.Handler != nil && !g.notified[site.Handler.ID] }

// Handler returns the sites of a handler, at every flush that holds it.
func (g *Graph) Handler(id ir.HandlerID) []*Site { return g.handlers[id] }

// Consequence is a step that runs because another has changed something.
type Consequence struct {
	*Site
	// Certain says that no run-time condition stands in between.
	Certain bool
}

// Consequences lists the steps that run when a site changes something: its
// handlers, those that they notify, and tasks under a condition on its result.
func (g *Graph) Consequences(site *Site) []Consequence {
	var found []Consequence
	var follow func(cause *Site, certain bool)
	reach := func(next *Site, certain bool) {
		at := slices.IndexFunc(found, func(c Consequence) bool { return c.Site == next })
		switch {
		case at < 0:
			found = append(found, Consequence{next, certain})
		case certain && !found[at].Certain:
			found[at].Certain = true
		default:
			return
		}
		follow(next, certain && alwaysChanges(next))
	}
	follow = func(cause *Site, certain bool) {
		if cause.Call == nil || cause.Call.ChangedWhen == ir.Truth(false) {
			return
		}
		certain = certain && (cause.Call.ChangedWhen == nil || cause.Call.ChangedWhen == ir.Truth(true))
		for _, id := range cause.Task.Notify {
			for _, next := range g.handlers[id] {
				reach(next, certain && !next.May())
			}
		}
		for _, next := range g.followers[cause.Call] {
			reach(next.site, certain && next.certain)
		}
	}
	follow(site, true)
	return found
}

// alwaysChanges reports whether a step counts as a change whenever it runs.
func alwaysChanges(site *Site) bool {
	switch step := site.Step.(type) {
	case *ir.Run:
		if step.Creates == nil && step.Removes == nil && !step.Observes {
			return true
		}
	case *ir.Reboot:
		return true
	case *ir.Unit:
		if step.State == ir.UnitRestarted || step.State == ir.UnitReloaded {
			return true
		}
	}
	return site.Call != nil && site.Call.ChangedWhen == ir.Truth(true)
}

// Effects returns what a site itself does to units. A restart reaches those that
// are bound to the unit too.
func (g *Graph) Effects(site *Site) []Effect {
	effects := slices.Clone(g.effects[site])
	for i := 0; i < len(effects); i++ {
		for _, bound := range g.units().boundTo[effects[i].Unit] {
			passed := Effect{Unit: bound, Verb: effects[i].Verb, May: effects[i].May}
			runs := g.units().staysUp(bound) && len(g.running(bound)) > 0
			if (passed.Verb == Restart || passed.Verb == Stop) && runs && !slices.Contains(effects, passed) {
				effects = append(effects, passed)
			}
		}
	}
	return effects
}

// Triggers returns what happens to units when a site changes something.
func (g *Graph) Triggers(site *Site) []Effect {
	var all []Effect
	for _, next := range g.Consequences(site) {
		for _, effect := range g.Effects(next.Site) {
			effect.May = effect.May || !next.Certain
			all = lists.AppendNew(all, effect)
		}
	}
	return all
}

// IsFollower reports whether a site runs only when another has changed something.
func (g *Graph) IsFollower(site *Site) bool {
	for _, followers := range g.followers {
		if slices.ContainsFunc(followers, func(f follower) bool { return f.site == site }) {
			return true
		}
	}
	return site.Handler != nil
}
