package review

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// differ notes a difference in something other than a step, if there is one.
func (c *comparison) differ(change Change, before, after spelling) bool {
	if before.equal(after) {
		return false
	}
	change.Hunks = hunksBetween(before, after)
	c.changes = append(c.changes, &change)
	return true
}

func (c *comparison) compareMachine() {
	spell := func(program *ir.Program, graph *wiring.Graph) (s spelling) {
		host := program.Host
		if slices.ContainsFunc(graph.Sites, func(site *wiring.Site) bool { return site.Task != nil && site.Task.Become }) {
			s.set("apply.sh needs root", "")
		}
		s.set("platform", host.Platform)
		s.set("architecture", host.Arch)
		if host.Provider != "" {
			s.set("provider", host.Provider)
		}
		if host.DeliverSecrets {
			s.set("secrets are kept out of the boot config", "")
		}
		for _, release := range program.Releases {
			s.set("release of "+release.Name, release.Version)
		}
		if program.Expected != nil {
			for _, fact := range program.Expected.Facts {
				s.set("saved "+fact.Name, fact.Saved)
			}
		}
		return s
	}
	c.differ(Change{Kind: Changed, Title: "the machine"}, spell(c.old, c.oldGraph), spell(c.new, c.newGraph))
}

// compareBundled compares the downloads that are no steps, since only a bundle has them.
func (c *comparison) compareBundled() {
	spell := func(program *ir.Program) (s spelling) {
		for _, task := range program.Offline.Downloads {
			for fetch := range walk.Each[*ir.Fetch](task.Steps) {
				dest, _ := ir.Known(fetch.Path)
				s.setExpr(dest, fetch.URL)
				s.setExpr("its checksum", fetch.Checksum)
			}
		}
		return s
	}
	change := Change{Kind: Changed, Title: "files that only a bundle installs"}
	if all := slices.Concat(c.new.Offline.Downloads, c.old.Offline.Downloads); len(all) > 0 {
		change.File, change.Line = all[0].Origin.Pos.File(), all[0].Origin.Pos.Line
	}
	c.differ(change, spell(c.old), spell(c.new))
}

func (c *comparison) compareSnippets(variable string, old, new []ir.Snippet) {
	spell := func(snippets []ir.Snippet) (s spelling) {
		for _, snippet := range snippets {
			s.documents = append(s.documents, document{"content", snippet.YAML})
		}
		return s
	}
	change := Change{Kind: Changed, Title: "snippets in " + variable}
	if all := slices.Concat(new, old); len(all) > 0 {
		change.File, change.Line = all[0].Pos.File(), all[0].Pos.Line
	}
	if c.differ(change, spell(old), spell(new)) {
		c.notPickedUp = append(c.notPickedUp, &Caveat{What: change.Title, Why: "they act only at a machine's first boot"})
	}
}

func present(snippet *ir.Snippet) []ir.Snippet {
	if snippet == nil {
		return nil
	}
	return []ir.Snippet{*snippet}
}
