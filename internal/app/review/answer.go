package review

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// compareAnswers returns the sites of the prepared answers that the old side has not applied.
func (c *comparison) compareAnswers() (fresh []*wiring.Site) {
	applied, named := map[ir.AnswerID]bool{}, map[string]bool{}
	for _, site := range c.oldGraph.Answers {
		applied[site.Answer.ID()], named[site.Answer.Name] = true, true
	}
	for _, site := range c.newGraph.Answers {
		if applied[site.Answer.ID()] {
			continue
		}
		change, how := &Change{Kind: Changed, Title: describe.Answer(site.Answer)}, " has changed"
		if !named[site.Answer.Name] {
			change.Kind, how = Added, " is new"
		}
		change.Hunks = []*Hunk{{Lines: []string{`\ ` + change.Title + how + ", so that task counts as a change, once"}}}
		c.changes, fresh = append(c.changes, change), append(fresh, site)
	}
	return fresh
}
