package firstboot

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// withoutIdleHandlers returns a copy of the program and its plays, less the handlers
// that nothing notifies. Those are there for the debts of an earlier revision.
// The plays are counted anew, so that one for other hosts changes nothing.
func withoutIdleHandlers(p *ir.Program) *ir.Program {
	notified := notifiedHandlers(p)
	program := *p
	program.Plays = nil
	for _, original := range p.Plays {
		play := ir.Play{Number: len(program.Plays) + 1}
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
		if len(play.Steps) > 0 {
			program.Plays = append(program.Plays, &play)
		}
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
