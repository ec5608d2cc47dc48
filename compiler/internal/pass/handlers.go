package pass

import (
	"maps"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// placeHandlers sets Handler.Final, and keeps a handler only at the flushes
// where it can run: where this run may owe it, and once in each play where an
// earlier run's debt can be paid. A handler that goes no longer notifies
// others, so the two halves take turns until nothing goes. It counts those that went.
func placeHandlers(p *ir.Program) (total int) {
	for {
		markFinal(p)
		dropped := 0
		owed := handlerSet{}
		for _, play := range p.Plays {
			// A play can be run alone, so it cannot count on what another has paid.
			state := debts{owed: owed, settled: handlerSet{}}
			dropped += state.trim(play.Steps)
		}
		total += dropped
		if dropped == 0 {
			return total
		}
	}
}

type handlerSet map[ir.HandlerID]bool

// addNotified adds the handlers that any of the steps can notify.
func (s handlerSet) addNotified(steps ...ir.Step) {
	for task := range walk.Each[*ir.Task](steps) {
		for _, id := range task.Notify {
			s[id] = true
		}
	}
}

func markFinal(p *ir.Program) {
	later := future{notified: handlerSet{}, flushed: handlerSet{}}
	for i := len(p.Plays) - 1; i >= 0; i-- {
		later.precede(p.Plays[i].Steps)
	}
}

// future is what the rest of the program does with handlers.
type future struct {
	notified, flushed handlerSet
}

// precede goes backwards through steps.
func (f future) precede(steps []ir.Step) {
	for i := len(steps) - 1; i >= 0; i-- {
		switch step := steps[i].(type) {
		case *ir.Task:
			f.notified.addNotified(step)
		case *ir.Flush:
			f.precedeFlush(step)
		case *ir.Each:
			f.notified.addNotified(step) // the next turn comes later too
			f.precede(step.Steps)
		default:
			bodies := ir.Bodies(step)
			for j := len(bodies) - 1; j >= 0; j-- {
				f.precede(*bodies[j])
			}
		}
	}
}

func (f future) precedeFlush(flush *ir.Flush) {
	handlers := make([]*ir.Handler, len(flush.Handlers))
	for i := len(handlers) - 1; i >= 0; i-- {
		handler := *flush.Handlers[i] // flushes may share it
		// Its last place is final whatever follows, or a debt would stay for ever.
		handler.Final = !f.notified[handler.ID] || !f.flushed[handler.ID]
		f.flushed[handler.ID] = true
		f.notified.addNotified(handler.Steps...)
		handlers[i] = &handler
	}
	flush.Handlers = handlers
}

// debts is what is known of the handlers at one point of a play.
type debts struct {
	// owed may have been notified since they last ran. For those in settled, any
	// debt from an earlier run has been paid.
	owed, settled handlerSet
}

// trim drops the handlers that cannot run where they stand, and counts them.
func (d debts) trim(steps []ir.Step) (dropped int) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Task:
			d.owed.addNotified(step)
		case *ir.Flush:
			dropped += d.trimFlush(step)
		default:
			if _, loops := step.(*ir.Each); loops {
				d.owed.addNotified(step)
			}
			// A body may be skipped or cut short: count on none of its flushes.
			for _, body := range ir.Bodies(step) {
				dropped += debts{maps.Clone(d.owed), maps.Clone(d.settled)}.trim(*body)
				d.owed.addNotified(*body...)
			}
		}
	}
	return dropped
}

func (d debts) trimFlush(flush *ir.Flush) (dropped int) {
	var kept []*ir.Handler
	for _, handler := range flush.Handlers {
		if !d.owed[handler.ID] && (!handler.Final || d.settled[handler.ID]) {
			dropped++
			continue
		}
		delete(d.owed, handler.ID)
		if handler.Final {
			d.settled[handler.ID] = true
		}
		d.owed.addNotified(handler.Steps...)
		kept = append(kept, handler)
	}
	flush.Handlers = kept
	return dropped
}
