// Package firstboot works out the part of a program that a new machine needs.
package firstboot

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Program returns p less the work that only a running host needs. It has no plays if
// that is all. The steps that stay as they are, it shares with p.
func Program(p *ir.Program) *ir.Program { return withoutIdleHandlers(withoutSkipped(p)) }

// withoutSkipped returns p less its tasks with [ir.Task.SkipsBoot], and what only they need.
func withoutSkipped(p *ir.Program) *ir.Program {
	if !walk.Any(walk.Plays(p), skipsBoot) {
		return p
	}
	rest := rewritten(p, func(step ir.Step) ir.Step {
		if task, ok := step.(*ir.Task); ok && task.SkipsBoot {
			return nil
		}
		return step
	})
	for dropped := true; dropped; {
		dropped = false
		read := readBy(walk.Plays(rest))
		rest = rewritten(rest, func(step ir.Step) ir.Step {
			if set, ok := step.(*ir.Set); ok && !read[set.Var] {
				dropped = true
				return nil
			}
			return step
		})
	}
	return withoutIdleNotifications(rest)
}

// Unmet returns a task that skips the boot although a step of the boot reads what it sets, or nil.
func Unmet(p *ir.Program) *ir.Task {
	rest := withoutSkipped(p)
	if rest == p {
		return nil
	}
	read := readBy(walk.Plays(rest))
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		if task.SkipsBoot && walk.Any(task.Steps, func(step ir.Step) bool {
			_, outputs := ir.Operands(step)
			return slices.ContainsFunc(outputs, func(output **ir.Var) bool { return read[*output] })
		}) {
			return task
		}
	}
	return nil
}

func skipsBoot(task *ir.Task) bool { return task.SkipsBoot }

func isTask(*ir.Task) bool { return true }

func readBy(steps []ir.Step) map[*ir.Var]bool {
	read := map[*ir.Var]bool{}
	for v := range walk.InputParts[*ir.Var](steps) {
		read[v] = true
	}
	return read
}

// withoutIdleNotifications drops those of the handlers that have gone.
func withoutIdleNotifications(p *ir.Program) *ir.Program {
	stays := map[ir.HandlerID]bool{}
	for flush := range walk.Each[*ir.Flush](walk.Plays(p)) {
		for _, handler := range flush.Handlers {
			stays[handler.ID] = true
		}
	}
	return rewritten(p, func(step ir.Step) ir.Step {
		task, ok := step.(*ir.Task)
		if !ok {
			return step
		}
		own := *task
		own.Notify = slices.DeleteFunc(slices.Clone(task.Notify), func(id ir.HandlerID) bool { return !stays[id] })
		return &own
	})
}

// A rewriter says what becomes of a task, or of a plain step beside tasks. Nil drops it.
type rewriter func(ir.Step) ir.Step

func rewritten(p *ir.Program, rewrite rewriter) *ir.Program {
	program := *p
	program.Plays = nil
	for _, original := range p.Plays {
		play := *original
		play.Steps = rewrite.steps(play.Steps)
		program.Plays = append(program.Plays, &play)
	}
	return &program
}

// steps also drops the flushes that skip the boot, and the branches, loops, blocks and handlers that are left empty.
func (rewrite rewriter) steps(steps []ir.Step) (kept []ir.Step) {
	for _, original := range steps {
		if flush, ok := original.(*ir.Flush); ok && flush.SkipsBoot {
			continue
		}
		step := enclosure(original)
		if step == nil {
			if step = rewrite(original); step != nil {
				kept = append(kept, step)
			}
			continue
		}
		inside := 0
		for _, body := range ir.Bodies(step) {
			*body = rewrite.steps(*body)
			inside += len(*body)
		}
		if flush, ok := step.(*ir.Flush); ok {
			flush.Handlers = slices.DeleteFunc(flush.Handlers, func(handler *ir.Handler) bool { return len(handler.Steps) == 0 })
		}
		// A rescue that is left out must not go on to forgive the failure.
		if try, ok := step.(*ir.Try); ok && walk.Any(original.(*ir.Try).Rescue, skipsBoot) && !walk.Any(try.Rescue, isTask) {
			try.Rescues, try.Rescue = false, nil
		}
		if inside > 0 {
			kept = append(kept, step)
		}
	}
	return kept
}

// enclosure returns a copy of a step that can hold tasks, and nil for any other.
func enclosure(step ir.Step) ir.Step {
	switch step := step.(type) {
	case *ir.If:
		return copyOf(step)
	case *ir.Each:
		return copyOf(step)
	case *ir.Try:
		return copyOf(step)
	case *ir.Flush:
		return &ir.Flush{Handlers: lists.Map(step.Handlers, copyOf)}
	}
	return nil
}

func copyOf[T any](original *T) *T {
	copied := *original
	return &copied
}
