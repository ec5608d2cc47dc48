package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// failure is a task that may fail under a rescue, as the rescue would see it.
type failure struct {
	failed       ir.Expr
	task, result value.Value
	from         value.Source
	marks        marks.Set
}

func (l *lowerer) block(block *playbook.Task, f frame) {
	var skip []outvoting // Those of the part before.
	part := func(index int, tasks []*playbook.Task) func() {
		if index > 0 && !l.anySelected(tasks, f) {
			return nil
		}
		inner := f
		inner.always = f.always || index == 2
		return func() {
			own, outer := &blockPart{tasks: tasks}, l.blockPart
			l.blockPart = own
			l.unlessOutvoted(skip, index == 1, func() { l.at(index, func() { l.tasks(tasks, inner) }) })
			l.blockPart, skip = outer, own.outvoted
		}
	}
	l.try(part(0, block.Block), part(1, block.Rescue), part(2, block.Always))
}

// anySelected reports whether the tags leave any of the tasks. A rescue with none rescues nothing.
func (l *lowerer) anySelected(tasks []*playbook.Task, f frame) bool {
	return slices.ContainsFunc(tasks, func(task *playbook.Task) bool {
		switch {
		case task.Kind == playbook.Block:
			return l.anySelected(slices.Concat(task.Block, task.Rescue, task.Always), f.with(&task.Keywords))
		case isImport(task):
			return l.spend(task.Pos) && l.anySelected(l.imported(task, f))
		}
		return task.Kind == playbook.ImportRole || l.selected(f.with(&task.Keywords))
	})
}

// try lowers a body, with what runs if it fails and what runs in any case.
// Either of those may be nil.
func (l *lowerer) try(body, rescue, always func()) {
	if rescue == nil && always == nil {
		body()
		return
	}
	outer := l.flow
	before, foundBefore := l.failuresSoFar(), len(l.found)
	var failures []failure
	l.interruptible = true
	if rescue != nil {
		l.rescue = &failures
	}
	step := &ir.Try{Steps: l.collect(body)}
	l.rescue = outer.rescue
	// What the body learnt holds afterwards only if it cannot have been cut short.
	finished, stopped := l.assumed, l.stopped
	if rescue != nil && mayFail(step.Steps) {
		step.Rescues = true
		certain := stopped && l.play.exits == outer.exitsPassed
		l.resume(outer)
		l.interruptible = outer.interruptible || always != nil
		lower := func() {
			l.guard(l.found[foundBefore:]...) // The failure may be a guard's own.
			l.exposeFailures(failures)
			rescue()
		}
		if certain {
			step.Rescue = l.collect(lower)
			finished, stopped = l.assumed, l.stopped
		} else {
			step.Rescue, _ = l.optionally(func() { l.doubtful, l.reacting = true, true; lower() })
			finished, stopped = outer.assumed, stopped && l.play.left
		}
	}
	l.resume(outer)
	if always != nil && !l.play.left {
		if l.interruptible && len(step.Steps) > 0 {
			l.region = region{optional: true}
		}
		earlier := l.failuresSoFar()
		step.Always = l.collect(func() {
			l.guard(l.found[foundBefore:]...)
			always()
		})
		if l.rescue != nil { // A failure in always comes later, and so hides one that led there.
			all := *l.rescue
			*l.rescue = slices.Concat(all[:before], all[earlier:], all[before:earlier])
		}
	}
	l.assumed = l.assumed.movedTo(finished, outer.assumed)
	l.stopped = stopped || l.stopped
	l.emit(step)
}

func (l *lowerer) failuresSoFar() int {
	if l.rescue == nil {
		return 0
	}
	return len(*l.rescue)
}

// resume goes back to what was known before steps that may have been cut short.
func (l *lowerer) resume(earlier flow) {
	l.flow = earlier
	l.allowForLeaving()
}

func mayFail(steps []ir.Step) bool {
	return walk.Any(steps, func(step ir.Step) bool {
		call, isCall := step.(*ir.Call)
		return walk.Is[ir.Action](step) || isCall && (call.FailedWhen != nil || call.Retry != nil) || hasFallibleOperand(step)
	})
}

// exposeFailures sets the variables that tell a rescue what failed.
func (l *lowerer) exposeFailures(failures []failure) {
	if len(failures) == 0 {
		return
	}
	last := failures[len(failures)-1]
	task, result, read := last.task, last.result, last.marks
	for _, earlier := range slices.Backward(failures[:len(failures)-1]) {
		read = read.And(earlier.marks)
		task = &value.Choice{If: earlier.failed, Then: earlier.task, Else: task, From: earlier.from}
		result = &value.Choice{If: earlier.failed, Then: earlier.result, Else: result, From: earlier.from}
	}
	l.bind(vars.Slot{Level: vars.SetFacts, Name: "ansible_failed_task"}, vars.Binding{When: l.reached(), Value: task, From: last.from, Marks: read})
	l.bind(vars.Slot{Level: vars.SetFacts, Name: "ansible_failed_result"}, vars.Binding{When: l.reached(), Value: result, From: last.from, Marks: read})
}
