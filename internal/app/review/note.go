package review

import (
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// subject is what a summary calls a step.
func subject(site *wiring.Site) string {
	if site.Answer != nil {
		return describe.Answer(site.Answer)
	} else if site.Path != "" {
		return site.Path
	} else if isRun(site) || isReboot(site) {
		return "the task " + strconv.Quote(site.Task.Origin.Name)
	}
	return title(site)
}

// shown returns a path in a step's arguments, unless those are not to be shown.
func shown(site *wiring.Site, path ir.Expr) string {
	if isSensitive(site) {
		return "a path"
	}
	return describe.Argument(path)
}

// noteSealed records a change to steps or variables that only a secret would show.
func (p *predictor) noteSealed(step *pair) {
	sealed, ok := step.latest().Step.(*ir.Withheld)
	if !ok || step.old != nil && step.new != nil && !differs(step.old.Step.(*ir.Withheld).Secret, sealed.Secret) {
		return
	}
	if secret, named := sealed.Secret.(*ir.Secret); named && !slices.ContainsFunc(p.unpredictable, func(c *Caveat) bool { return c.What == secret.Name }) {
		p.unpredictable = append(p.unpredictable, &Caveat{What: secret.Name, Why: "it is not read here, so it may change more than is shown, and restart more"})
	}
}

func (p *predictor) caveat(site *wiring.Site, why string) {
	p.notPickedUp = append(p.notPickedUp, &Caveat{What: subject(site), Why: why})
}

// noteTriggers records what follows from a step that changes the host.
func (p *predictor) noteTriggers(site *wiring.Site, outcome chance) {
	triggers := p.newGraph.Triggers(site)
	for _, effect := range triggers {
		effect.May = effect.May || outcome == may
		p.noteEffect(effect, subject(site))
	}
	for _, next := range p.newGraph.Consequences(site) {
		if next.Handler != nil && isRun(next.Site) && next.Call.ChangedWhen != ir.Truth(false) && len(p.newGraph.Effects(next.Site)) == 0 {
			p.noteCommand(next.Handler.ID.String(), !next.Certain || outcome == may, subject(site))
		}
	}
	for _, read := range p.newGraph.Reads(site) {
		does := func(verb wiring.Verb) bool {
			return slices.ContainsFunc(triggers, func(e wiring.Effect) bool { return (e.Unit == read.Unit || verb == wiring.Reboot) && e.Verb == verb })
		}
		if read.As != wiring.Argument && does(wiring.Reload) && !does(wiring.Restart) && !does(wiring.Reboot) && p.ranBefore(read.Unit) {
			p.caveat(site, read.Unit+" is only reloaded, and has this as "+string(read.As))
		}
	}
	for _, gap := range p.gaps {
		if gap.Site == site && p.ranBefore(gap.Read.Unit) {
			p.caveat(site, "nothing restarts "+gap.Read.Unit+", which reads it when it starts")
		}
	}
}

func (p *predictor) noteCommand(handler string, uncertain bool, because string) {
	at := slices.IndexFunc(p.commands, func(c *Command) bool { return c.Handler == handler })
	if at < 0 {
		at, p.commands = len(p.commands), append(p.commands, &Command{Handler: handler, May: true})
	}
	command := p.commands[at]
	command.May = command.May && uncertain
	command.Because = lists.AppendNew(command.Because, because)
}

// noteOwnEffects records what a step that needs no cause does to units.
func (p *predictor) noteOwnEffects(step *pair) {
	for _, effect := range p.newGraph.Effects(step.new) {
		isNew := step.old == nil || !slices.Contains(p.oldGraph.Effects(step.old), effect)
		effect.May = effect.May || step.new.May()
		if effect.Refreshes() {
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
	if effect.Refreshes() && effect.Verb != wiring.Reboot && !p.ranBefore(effect.Unit) {
		effect.Verb = wiring.Start
	}
	if effect.Verb == wiring.Enable || effect.Verb == wiring.Start && p.wasStarted(effect.Unit) && !p.stops(effect.Unit) {
		return
	}
	at := slices.IndexFunc(p.units, func(u *UnitChange) bool { return u.Unit == effect.Unit && u.Action == effect.Verb })
	if at < 0 {
		at, p.units = len(p.units), append(p.units, &UnitChange{Unit: effect.Unit, Action: effect.Verb, May: true})
	}
	unit := p.units[at]
	unit.May = unit.May && effect.May
	unit.Because = lists.AppendNew(unit.Because, because)
}

func (p *predictor) wasStarted(unit string) bool {
	return p.oldGraph.Does(wiring.Start, unit) || p.oldGraph.Does(wiring.Restart, unit)
}

func (p *predictor) stops(unit string) bool {
	return slices.ContainsFunc(p.units, func(u *UnitChange) bool { return u.Unit == unit && u.Action == wiring.Stop })
}

// dropWeakerUnitChanges leaves out a reload beside a certain restart, and either beside a first start.
func (p *predictor) dropWeakerUnitChanges() {
	all := slices.Clone(p.units)
	certain := func(unit string, verb wiring.Verb) bool {
		return slices.ContainsFunc(all, func(u *UnitChange) bool { return u.Unit == unit && u.Action == verb && !u.May })
	}
	p.units = slices.DeleteFunc(p.units, func(u *UnitChange) bool {
		isNew := certain(u.Unit, wiring.Start) && !certain(u.Unit, wiring.Stop)
		return u.Action == wiring.Reload && (isNew || certain(u.Unit, wiring.Restart)) || u.Action == wiring.Restart && isNew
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
	case *ir.Download:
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
	if _, edits := step.old.Step.(*ir.Edit); edits {
		return // The file was never the roles' own.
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
