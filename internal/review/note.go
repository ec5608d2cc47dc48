package review

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/describe"
	"github.com/rolec/rolec/internal/filetree"
	"github.com/rolec/rolec/internal/wiring"
)

// subject is what a summary calls a step.
func subject(site *wiring.Site) string {
	if site.Path != "" {
		return site.Path
	}
	return title(site)
}

func (p *predictor) caveat(site *wiring.Site, why string) {
	p.notPickedUp = append(p.notPickedUp, &Caveat{What: subject(site), Why: why})
}

// noteTriggers records what follows from a step that changes the host.
func (p *predictor) noteTriggers(site *wiring.Site, outcome chance) {
	for _, effect := range p.newGraph.Triggers(site) {
		effect.May = effect.May || outcome == may
		p.noteEffect(effect, subject(site))
	}
	for _, gap := range p.gaps {
		if gap.Site == site && p.ranBefore(gap.Read.Unit) {
			p.caveat(site, "nothing restarts "+gap.Read.Unit+", which reads it when it starts")
		}
	}
}

// noteOwnEffects records what a step that needs no cause does to units.
func (p *predictor) noteOwnEffects(step *pair) {
	for _, effect := range p.newGraph.Effects(step.new) {
		isNew := step.old == nil || !slices.Contains(p.oldGraph.Effects(step.old), effect)
		if effect.May = effect.May || step.new.May(); effect.Refreshes() {
			p.noteEffect(effect, "a task that does so on every run")
		} else if isNew {
			p.noteEffect(effect, "a new task")
		}
	}
}

func (p *predictor) ranBefore(unit string) bool {
	return p.oldGraph.Starts(unit) || p.oldGraph.Owns(unit) || !p.newGraph.Owns(unit)
}

func (p *predictor) noteEffect(effect wiring.Effect, because string) {
	if effect.Refreshes() && !p.ranBefore(effect.Unit) {
		effect.Verb = wiring.Start
	}
	if effect.Verb == wiring.Enable || effect.Verb == wiring.Start && p.oldGraph.Starts(effect.Unit) && !p.stops(effect.Unit) {
		return
	}
	at := slices.IndexFunc(p.units, func(u *UnitChange) bool { return u.Unit == effect.Unit && u.Action == effect.Verb })
	if at < 0 {
		at, p.units = len(p.units), append(p.units, &UnitChange{Unit: effect.Unit, Action: effect.Verb, May: true})
	}
	unit := p.units[at]
	if unit.May = unit.May && effect.May; !slices.Contains(unit.Because, because) {
		unit.Because = append(unit.Because, because)
	}
}

func (p *predictor) stops(unit string) bool {
	return slices.ContainsFunc(p.units, func(u *UnitChange) bool { return u.Unit == unit && u.Action == wiring.Stop })
}

// dropWeakerUnitChanges leaves out a reload that a certain restart makes no matter.
func (p *predictor) dropWeakerUnitChanges() {
	all := slices.Clone(p.units)
	p.units = slices.DeleteFunc(p.units, func(weak *UnitChange) bool {
		return weak.Action == wiring.Reload && slices.ContainsFunc(all, func(u *UnitChange) bool {
			return u.Unit == weak.Unit && u.Action == wiring.Restart && !u.May
		})
	})
}

func (p *predictor) noteDownload(step *pair) {
	old, new := sourceOf(step.old), sourceOf(step.new)
	if (old == nil) != (new == nil) || old != nil && *old != *new {
		p.downloads = append(p.downloads, &Download{Old: old, New: new})
	}
}

func sourceOf(site *wiring.Site) *Source {
	if site == nil || isSensitive(site) {
		return nil
	}
	var url, checksum ir.Expr
	switch step := site.Step.(type) {
	case *ir.Fetch:
		url, checksum = step.URL, step.Checksum
	case *ir.Unpack:
		url = step.URL
	case *ir.KeyFile:
		url = step.URL
	}
	if url == nil {
		return nil
	}
	source := &Source{URL: describe.Document(url)}
	if checksum != nil {
		source.Checksum = describe.Document(checksum)
	}
	return source
}

func (p *predictor) noteLeftover(step *pair) {
	if step.old == nil || step.old.Path == "" || step.new != nil && step.new.Path == step.old.Path {
		return
	}
	path := step.old.Path
	for _, other := range p.pairs {
		if other.new == nil {
			continue
		}
		if removal, ok := other.new.Step.(*ir.Remove); ok {
			if tree, known := ir.Known(removal.Path); known && filetree.Holds(tree, path) {
				return
			}
		} else if other.new.Path != "" && filetree.Holds(path, other.new.Path) {
			return
		}
	}
	p.unmanaged = append(p.unmanaged, &Leftover{Path: path})
}
