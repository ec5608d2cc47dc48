package pass

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// checkRestarts finds the files that can change with no restart of the unit
// that reads them, and warns of each or adds the restart.
func checkRestarts(p *ir.Program) (problems diag.List) {
	if p.Host.Restarts == ir.RestartsOff {
		return nil
	}
	graph := wiring.Of(p)
	for _, gap := range graph.Gaps() {
		if p.Host.Restarts == ir.RestartsInfer {
			inferRestart(graph, gap)
		} else {
			problems.Add(missingRestart(graph, gap))
		}
	}
	found, _ := platform.Find(p.Host.Platform)
	packagesStart := found == nil || found.OS == nil || found.OS.Packages == platform.Apt
	var shipped []string
	if !packagesStart && found.OS.Packages == platform.NoPackages {
		shipped = []string{"docker", "containerd", "update-engine", "locksmithd", "zincati"}
	}
	for _, orphan := range graph.Orphans(packagesStart, shipped...) {
		problems.Add(diag.Warnf("unstarted-unit", orphan.Task.Origin.Pos, "this restarts %s, which no task enables or starts", orphan.Unit).
			WithHint(`check the name; if it is right, add a task with "enabled: true" and "state: started", or the unit is down after a reboot`))
	}
	return problems
}

func missingRestart(graph *wiring.Graph, gap wiring.Gap) *diag.Diagnostic {
	unit := gap.Read.Unit
	problem := diag.Warnf("missing-restart", gap.Task.Origin.Pos, "%s can change with no restart or reload of %s, which has it as %s", gap.Read.Path, unit, gap.Read.As)
	if handler := restarter(graph, gap); handler != nil {
		return problem.WithHint("add \"notify: %s\", or set rolec_restarts: infer", handler.Name)
	}
	return problem.WithHint("notify a handler that restarts %s, or set rolec_restarts: infer", unit)
}

// restarter returns a handler that is flushed later in the gap's play, and that
// does nothing but restart the unit.
func restarter(graph *wiring.Graph, gap wiring.Gap) *ir.HandlerID {
	restart := wiring.Effect{Unit: gap.Read.Unit, Verb: wiring.Restart}
	for _, site := range graph.Sites[slices.Index(graph.Sites, gap.Site)+1:] {
		if site.Play != gap.Play || site.Handler == nil || site.May() {
			continue
		}
		effects := graph.Effects(site)
		hasOtherSteps := slices.ContainsFunc(graph.Handler(site.Handler.ID), func(other *wiring.Site) bool { return other.Handler == site.Handler && other != site })
		if len(effects) > 0 && effects[0] == restart && !hasOtherSteps {
			return &site.Handler.ID
		}
	}
	return nil
}

func inferRestart(graph *wiring.Graph, gap wiring.Gap) {
	id := restarter(graph, gap)
	if id == nil {
		id = addRestarter(graph, gap)
	}
	gap.Task.Notify = lists.AppendNew(gap.Task.Notify, *id)
}

// inferredRole keeps the added handlers' debts apart from those of any role.
const inferredRole = "(inferred)"

// addRestarter ends the gap's play with a handler for its unit, unless it has done so already.
func addRestarter(graph *wiring.Graph, gap wiring.Gap) *ir.HandlerID {
	unit, play := gap.Read.Unit, gap.Play
	id := ir.HandlerID{Role: inferredRole, Name: "Restart " + unit}
	flush, ok := play.Steps[len(play.Steps)-1].(*ir.Flush)
	if !ok {
		flush = &ir.Flush{}
		play.Steps = append(play.Steps, flush)
	}
	if slices.ContainsFunc(flush.Handlers, func(h *ir.Handler) bool { return h.ID == id }) {
		return &id
	}
	// A unit that no task has started by then must not be started by a restart.
	steps := []ir.Step{&ir.Unit{DaemonReload: true}, &ir.Run{Argv: ir.Texts("systemctl", "try-restart", "--", unit)}}
	if slices.ContainsFunc(graph.Sites, func(site *wiring.Site) bool {
		return site.Play.Number <= play.Number && site.Handler == nil && !site.May() && slices.Contains(graph.Effects(site), wiring.Effect{Unit: unit, Verb: wiring.Start})
	}) {
		steps = []ir.Step{&ir.Unit{Name: ir.Text(unit), State: ir.UnitRestarted}}
	}
	origin := ir.Origin{Role: ir.Role{Name: id.Role}, Name: id.Name, Pos: gap.Task.Origin.Pos}
	task := &ir.Task{Origin: origin, Become: gap.Task.Become, Steps: []ir.Step{&ir.Call{Steps: steps}}}
	flush.Handlers = append(slices.Clip(flush.Handlers), &ir.Handler{ID: id, Steps: []ir.Step{task}})
	return &id
}
