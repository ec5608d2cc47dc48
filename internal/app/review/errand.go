package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// This file counts a delegated task on the host where it runs.

// placed is one side's programs, in which each host also has the errands that it does for others.
type placed struct {
	programs []*ir.Program
	// original leads from such a program to the one that was compiled, or to nil for a host that has none.
	original map[*ir.Program]*ir.Program
}

// placeErrands gives a machine that is only a delegate a program on both sides, as it is neither added nor removed.
func placeErrands(old, new []*ir.Program) (before, after placed) {
	var delegates []ir.Host
	for _, program := range slices.Concat(old, new) {
		if program.Host.Controller {
			delegates = append(delegates, program.Host)
		}
		for _, errand := range program.Errands() {
			if errand.Host.Name != "" {
				delegates = append(delegates, errand.Host)
			}
		}
	}
	isListed := func(programs []*ir.Program, name string) bool {
		return slices.ContainsFunc(programs, func(p *ir.Program) bool { return p.Host.Name == name })
	}
	delegates = slices.DeleteFunc(delegates, func(host ir.Host) bool {
		return !host.Controller && (isListed(old, host.Name) || isListed(new, host.Name))
	})
	return place(old, delegates), place(new, delegates)
}

func place(programs []*ir.Program, outsiders []ir.Host) placed {
	side, byName := placed{original: map[*ir.Program]*ir.Program{}}, map[string]*ir.Program{}
	add := func(copied ir.Program, original *ir.Program) {
		if byName[copied.Host.Name] == nil {
			if copied.Host.Controller {
				copied.Host, original = ir.Host{Name: copied.Host.Name, Controller: true}, nil
			}
			side.programs, side.original[&copied], byName[copied.Host.Name] = append(side.programs, &copied), original, &copied
		}
	}
	for _, program := range programs {
		add(*program, program)
	}
	for _, host := range outsiders {
		add(ir.Program{Host: host}, nil)
	}
	seen := map[string]bool{}
	for _, program := range programs {
		if len(program.Errands()) == 0 {
			continue
		}
		for _, site := range liveSites(wiring.Of(program)) {
			step, delegates := site.Step.(*ir.Delegate)
			if !delegates || site.Task.Aside {
				continue
			}
			name, _ := ir.Known(step.To)
			to, play := cmp.Or(byName[name], byName[program.Host.Name]), errandPlay(site, step, byName[name] == nil)
			// Under run_once each host has the errand, and one does it.
			if key := fmt.Sprint(to.Host.Name, site.Task.Origin, spellErrand(step)); !seen[key] {
				seen[key], to.Plays = true, append(slices.Clip(to.Plays), play)
			}
		}
	}
	return side
}

// errandPlay returns an errand as a play of its delegate. The conditions that it has are those of the host that it is for.
func errandPlay(site *wiring.Site, step *ir.Delegate, isAnywhere bool) *ir.Play {
	task := *step.Errand.Steps[len(step.Errand.Steps)-1].(*ir.Task)
	task.IgnoreErrors = false
	steps, written := []ir.Step{&task}, ""
	isDoubtful := func(e wiring.Enclosure) bool {
		v, isVar := e.Expr.(*ir.Var)
		return (&wiring.Site{Within: []wiring.Enclosure{e}}).May() && (!isVar || v.Name != ir.LeadsName)
	}
	if isAnywhere {
		written = "on a delegate that is chosen at run time"
	} else if site.Handler != nil || slices.ContainsFunc(site.Within, isDoubtful) {
		written = "the host that delegates it gets there"
	}
	if written != "" {
		steps = []ir.Step{&ir.If{Cond: &ir.Var{Name: "delegated", Of: ir.Bool}, Written: written, Then: steps}}
	}
	return &ir.Play{Number: site.Play.Number, Name: site.Play.Name, Steps: steps}
}

// spellErrand returns all that there is to compare of one.
func spellErrand(step *ir.Delegate) string {
	var text strings.Builder
	task := step.Errand.Steps[len(step.Errand.Steps)-1:]
	for _, site := range wiring.Of(&ir.Program{Plays: []*ir.Play{{Steps: task}}}).Sites {
		text.WriteString(spell(site, site, ir.HandlerID.String, nil).compared())
	}
	return text.String()
}

// bootConfigs returns a BootConfig for the programs of both sides.
func bootConfigs(of BootConfig, before, after placed) BootConfig {
	return func(p *ir.Program) string {
		if original := cmp.Or(before.original[p], after.original[p]); original != nil {
			return of(original)
		}
		return ""
	}
}
