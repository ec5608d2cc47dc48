package boot

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/unitfile"
)

// outlook is what preload must know of steps that it has not reached yet.
type outlook struct {
	// paidAtFirstFlush holds the handlers that are final at their first flush.
	paidAtFirstFlush map[ir.HandlerID]bool
	// leaves says that a play may end early, which cancels its debts.
	leaves bool
	// altered lists the trees that some step removes, edits or writes again. A
	// retry repeats that step, and so must repeat the first write too.
	altered []string
	// switched holds the units that some step enables or disables.
	switched map[string]bool
	// presetsEnable says that the first boot may enable any unit that it finds.
	presetsEnable bool
}

func survey(p *ir.Program) outlook {
	system, known := platform.Find(p.Host.Platform)
	o := outlook{
		paidAtFirstFlush: map[ir.HandlerID]bool{},
		switched:         map[string]bool{},
		// Systems built for Ignition disable what no preset names. Debian enables it.
		presetsEnable: !known || slices.Contains(system.Boot, platform.CloudInit),
	}
	writes := map[string]int{}
	alter := func(path ir.Expr) {
		if name, ok := knownPath(path); ok {
			o.altered = append(o.altered, name)
		}
	}
	p.Walk(func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Flush:
			for _, handler := range step.Handlers {
				if _, seen := o.paidAtFirstFlush[handler.ID]; !seen {
					o.paidAtFirstFlush[handler.ID] = handler.Final
				}
			}
		case *ir.Leave:
			o.leaves = true
		case *ir.File:
			if name, ok := knownPath(step.Path); ok && looksLikeFile(name) {
				if writes[name]++; writes[name] > 1 {
					alter(step.Path)
				}
			}
		case *ir.Remove:
			alter(step.Path)
		case *ir.Edit:
			alter(step.Path)
		case *ir.Unit:
			if name, ok := ir.Known(step.Name); ok && step.Enabled != ir.Unset {
				o.switched[unitfile.FullName(name)] = true
			}
		}
		return true
	})
	return o
}

// withoutIdleHandlers returns a copy of the program and its plays, less the
// handlers that nothing notifies. Those are there for the debts of an earlier
// revision, and a new machine has none.
func withoutIdleHandlers(p *ir.Program) *ir.Program {
	notified := notifiedHandlers(p)
	program := *p
	program.Plays = nil
	for _, original := range p.Plays {
		play := *original
		play.Steps = nil
		for _, step := range original.Steps {
			if flush, ok := step.(*ir.Flush); ok {
				handlers := slices.DeleteFunc(slices.Clone(flush.Handlers), func(h *ir.Handler) bool { return !notified[h.ID] })
				if len(handlers) == 0 {
					continue
				}
				step = &ir.Flush{Handlers: handlers}
			}
			play.Steps = append(play.Steps, step)
		}
		program.Plays = append(program.Plays, &play)
	}
	return &program
}

func notifiedHandlers(p *ir.Program) map[ir.HandlerID]bool {
	notified := map[ir.HandlerID]bool{}
	var visit func(ir.Step) bool
	visit = func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Task:
			for _, id := range step.Notify {
				notified[id] = true
			}
			return false
		case *ir.Flush:
			for _, handler := range step.Handlers {
				if notified[handler.ID] {
					ir.Walk(handler.Steps, visit)
				}
			}
			return false
		}
		return true
	}
	for count := -1; count != len(notified); {
		count = len(notified)
		p.Walk(visit)
	}
	return notified
}
