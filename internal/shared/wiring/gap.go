package wiring

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Gap is a file that can change while its unit keeps running with the old one.
type Gap struct {
	*Site
	// Read names an instance, where the file belongs to a template unit.
	Read Read
}

// Gaps lists the changes that no restart or reload follows.
func (g *Graph) Gaps() []Gap {
	var gaps []Gap
	for _, site := range g.Sites {
		if g.Idle(site) || !site.Acts() || writesOnce(site) {
			continue
		}
		for _, read := range g.Reads(site) {
			for _, unit := range g.running(read.Unit) {
				if !g.refreshed(site, unit) {
					gaps = append(gaps, Gap{site, Read{unit, read.Path, read.As}})
				}
			}
		}
	}
	return gaps
}

func writesOnce(site *Site) bool {
	switch step := site.Step.(type) {
	case *ir.File:
		return step.KeepExisting
	case *ir.Unpack:
		return step.Creates != nil
	}
	return false
}

// running returns a unit, or a template's instances, if there is reason to think
// that they run. A unit that the program only amends is taken to.
func (g *Graph) running(unit string) []string {
	var names []string
	stopped := false
	for _, site := range g.Sites {
		for _, effect := range g.effects[site] {
			if effect.Unit != unit && templateOf(effect.Unit) != unit || g.Idle(site) {
				continue
			}
			if effect.Verb == Stop {
				stopped = true
			} else if !slices.Contains(names, effect.Unit) {
				names = append(names, effect.Unit)
			}
		}
	}
	if len(names) == 0 && !stopped && !strings.Contains(unit, "@.") && (!g.Owns(unit) || g.pulledIn(unit)) {
		return []string{unit}
	}
	return names
}

func (g *Graph) refreshed(site *Site, unit string) bool {
	names := []string{strings.TrimRight(strings.TrimSuffix(templateOf(unit), path.Ext(unit)), "@")}
	for _, read := range g.units().reads {
		if read.Unit == unit && read.As == Program && g.units().writers[read.Path] != nil {
			names = append(names, path.Base(read.Path))
		}
	}
	consequences := g.Consequences(site)
	for _, answer := range g.answersBehind(site) {
		consequences = append(consequences, g.Consequences(answer)...)
	}
	for _, next := range consequences {
		// A command such as "nginx -s reload", or a restart of a unit that only
		// the node can name, gets the benefit of the doubt.
		step, isUnit := next.Step.(*ir.Unit)
		unnamed := isUnit && step.Name != nil && step.State != ir.UnitUntouched && cleanPath(step.Name) == ""
		if unnamed || g.refreshes(next.Site, unit) || len(g.effects[next.Site]) == 0 && reportsChange(next.Site) && mentions(next.Site, names...) {
			return true
		}
	}
	// A task that runs whenever the site does may restart the unit afterwards, or stop it first.
	at := slices.Index(g.Sites, site)
	goesAlong := func(other *Site) bool { return !g.IsFollower(other) && (!other.May() || sameConditions(other, site)) }
	return slices.ContainsFunc(g.Sites[at+1:], func(next *Site) bool { return g.refreshes(next, unit) && goesAlong(next) }) ||
		slices.ContainsFunc(g.Sites[:at], func(earlier *Site) bool {
			return slices.Contains(g.effects[earlier], Effect{Unit: unit, Verb: Stop}) && goesAlong(earlier)
		})
}

func sameConditions(a, b *Site) bool {
	return slices.EqualFunc(a.Within, b.Within, func(x, y Enclosure) bool { return x.Kind == y.Kind && reflect.DeepEqual(x.Expr, y.Expr) })
}

func reportsChange(site *Site) bool {
	return site.Call != nil && site.Call.ChangedWhen != ir.Truth(false)
}

// refreshes counts a stop too, since whatever starts the unit again reads its files.
func (g *Graph) refreshes(site *Site, unit string) bool {
	return slices.ContainsFunc(g.Effects(site), func(e Effect) bool {
		return e.Verb == Reboot || e.Unit == unit && (e.Refreshes() || e.Verb == Stop)
	})
}

// pulledIn reports whether one of the program's own files has systemd start a unit.
func (g *Graph) pulledIn(unit string) bool {
	stem := strings.TrimSuffix(unit, path.Ext(unit))
	for other, settings := range g.units().settings {
		activates := other != unit && slices.Contains([]string{stem + ".socket", stem + ".timer", stem + ".path"}, other)
		wanted := slices.Concat(settings.Words("Unit", "Wants"), settings.Words("Unit", "Requires"), settings.Words("Unit", "BindsTo"),
			settings.Words("Timer", "Unit"), settings.Words("Path", "Unit"), settings.Words("Socket", "Service"))
		if activates || slices.Contains(wanted, unit) {
			return true
		}
	}
	for file := range g.units().writers {
		if folder := path.Dir(file); path.Base(file) == unit && (path.Ext(folder) == ".wants" || path.Ext(folder) == ".requires") {
			return true
		}
	}
	return false
}

// stockUnits run on a machine that no role has touched.
var stockUnits = []string{
	"ssh", "sshd", "cron", "crond", "rsyslog", "chrony", "chronyd", "dbus", "udev", "auditd", "apparmor", "firewalld",
	"networking", "network", "NetworkManager", "procps", "kmod", "unattended-upgrades",
}

// Orphan is a restart of a unit that nothing enables or starts.
type Orphan struct {
	*Site
	Unit string
}

// Orphans lists the restarts of units that would be down after a reboot, or that
// do not exist. packagesStart says that installing a package starts its units,
// and shipped names the services that the platform has besides the usual ones.
func (g *Graph) Orphans(packagesStart bool, shipped ...string) []Orphan {
	installs := slices.ContainsFunc(g.Sites, func(site *Site) bool { return walk.Is[*ir.Package](site.Step) })
	var orphans []Orphan
	for _, site := range g.Sites {
		step, ok := site.Step.(*ir.Unit)
		if !ok || step.State != ir.UnitRestarted || g.Idle(site) || len(g.effects[site]) == 0 {
			continue
		}
		unit := g.effects[site][0].Unit
		stock := strings.HasPrefix(unit, "systemd-") || slices.ContainsFunc(slices.Concat(stockUnits, shipped), func(name string) bool { return unitfile.FullName(name) == unit })
		if supplied := stock || installs && packagesStart; !g.Starts(unit) && !g.pulledIn(unit) && (g.Owns(unit) || !supplied) {
			orphans = append(orphans, Orphan{site, unit})
		}
	}
	return orphans
}

// Starts reports whether some task enables or starts a unit.
func (g *Graph) Starts(unit string) bool { return g.Does(Start, unit) || g.Does(Enable, unit) }

// Does reports whether some task does a thing to a unit.
func (g *Graph) Does(verb Verb, unit string) bool {
	for site, effects := range g.effects {
		if !g.Idle(site) && slices.ContainsFunc(effects, func(e Effect) bool { return e.Unit == unit && e.Verb == verb }) {
			return true
		}
	}
	return false
}
