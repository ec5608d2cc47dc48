package shell

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/node"
)

// steps emits steps that stand beside tasks.
func (e *emitter) steps(steps []ir.Step) {
	e.surveyedSteps(steps, func(i int) { e.step(steps[i], steps[i:]) })
}

// step emits the first of the steps that remain.
func (e *emitter) step(step ir.Step, remaining []ir.Step) {
	e.awaitSecretsOf(step)
	if plan := e.journal.Steps[step]; plan != nil {
		e.plannedStep(plan, func() { e.plainStep(step, remaining) })
	} else {
		e.plainStep(step, remaining)
	}
}

func (e *emitter) plainStep(step ir.Step, remaining []ir.Step) {
	switch step := step.(type) {
	case *ir.Task:
		e.task(step)
	case *ir.Try:
		e.try(step)
	case *ir.Flush:
		e.throttledFlush(step, func() { e.flush(step) })
	case *ir.Leave:
		e.call("leave")
	default:
		// An expression that fails out here is blamed on the next task.
		e.current = cmp.Or(firstTask(remaining), e.current)
		e.failingWith(" || "+e.stray(step)+orReturn, func() {
			e.controlBesideTasks(step)
		})
	}
}

// stray returns the command that reports such a failure. Its reason could quote a secret
// of an include's list. Only the tasks inside tell whether there is one, and there may be none left.
func (e *emitter) stray(step ir.Step) string {
	cannotTell := firstTask([]ir.Step{step}) == nil && walk.Any([]ir.Step{step}, func(*ir.Each) bool { return true })
	if len(e.current.Secrets) == 0 && !e.current.Sensitive && !cannotTell {
		return command("stray", e.place(e.current))
	}
	return "{ message='the reason is hidden, as it may hold a secret' && " + command("stray", e.place(e.current)) + "; }"
}

// controlBesideTasks leaves the variables of a loop as they are while a resumed run seeks its place, which is in the pass that they tell.
func (e *emitter) controlBesideTasks(step ir.Step) {
	if loop, ok := step.(*ir.Each); ok {
		e.loop(loop, e.unlessSeeking, e.tasksOnly)
	} else if _, sets := step.(*ir.Set); sets && e.loopsOverTasks {
		e.unlessSeeking(func() { e.control(step, e.tasksOnly) })
	} else if !e.control(step, e.tasksOnly) {
		e.unknown(step)
	}
}

func loopsOverTasks(program *ir.Program) (found bool) {
	program.Walk(func(step ir.Step) bool {
		_, isTask := step.(*ir.Task)
		_, loops := step.(*ir.Each)
		found = found || loops
		return !isTask
	})
	return found
}

func (e *emitter) tasksOnly(steps []ir.Step) { e.failingWith(orReturn, func() { e.steps(steps) }) }

func (e *emitter) failingWith(onFailure string, emit func()) {
	outer := e.onFailure
	e.onFailure = onFailure
	emit()
	e.onFailure = outer
}

// firstTask returns the first task among steps, or nil.
func firstTask(steps []ir.Step) *ir.Task {
	for task := range walk.Each[*ir.Task](steps) {
		return task
	}
	return nil
}

// taskSteps emits steps that stand inside a task or a call.
func (e *emitter) taskSteps(steps []ir.Step) {
	for _, step := range steps {
		if call, ok := step.(*ir.Call); ok {
			e.moduleCall(call)
		} else if emit := actions[reflect.TypeOf(step)]; emit != nil {
			e.requireAccess(step.(ir.Action))
			emit(e, step.(ir.Action))
			e.needs.passed(step.(ir.Action))
		} else if !e.control(step, e.taskSteps) {
			e.unknown(step)
		}
	}
}

func (e *emitter) unknown(node any) {
	e.refuse(fmt.Sprintf("the shell target cannot compile %T here", node), "this is a fault in rolec: please report it")
}

// control emits a step if it is of a kind that may stand at any level.
func (e *emitter) control(step ir.Step, level func([]ir.Step)) bool {
	body := func(steps []ir.Step) *block {
		return e.capture(func() { e.doubting(true, func() { level(steps) }) })
	}
	switch step := step.(type) {
	case *ir.Set:
		e.writtenAs(step.Written, func() { e.assign(e.variable(step.Var), step.Value) })
	case *ir.If:
		cond, then, otherwise := step.Cond, step.Then, step.Else
		if len(then) == 0 {
			cond, then, otherwise = ir.Not(cond), otherwise, nil
		}
		var test string
		e.writtenAs(step.Written, func() { test = e.test(cond) })
		e.ifElse(test, body(then), body(otherwise))
	case *ir.Each:
		e.loop(step, always, level)
	default:
		return false
	}
	return true
}

func (e *emitter) try(try *ir.Try) {
	part := func(option string, steps []ir.Step, doubtful bool) word {
		name := e.unique("in_" + option)
		e.comment(option + ":")
		e.define(name, e.capture(func() { e.doubting(doubtful, func() { e.steps(steps) }) }))
		return word(option + "=" + name)
	}
	parts := []word{part("block", try.Steps, try.Rescues)}
	if try.Rescues {
		parts = append(parts, part("rescue", try.Rescue, true))
	}
	if len(try.Always) > 0 {
		parts = append(parts, part("always", try.Always, false))
	}
	e.call("run_block", parts...)
}

func (e *emitter) flush(flush *ir.Flush) {
	for _, handler := range flush.Handlers {
		debt := word(node.DebtTo(handler.ID))
		e.comment("Handler: " + handler.ID.String())
		name := e.handlerFunction(handler.ID)
		e.define(name, e.capture(func() {
			e.apartFromLoops(func() { e.doubting(true, func() { e.steps(handler.Steps) }) })
			e.keepAfterHandler(handler)
		}))
		notifiesItself := func(task *ir.Task) bool { return slices.Contains(task.Notify, handler.ID) }
		if walk.Any(handler.Steps, notifiesItself) {
			e.enable("self_notify")
		}
		e.call("pay", append([]word{debt, word(name)}, e.handlerChanges(handler)...)...)
	}
}

// handlerFunction names a handler's function after it, unless bytes count.
func (e *emitter) handlerFunction(id ir.HandlerID) string {
	if e.boot {
		return e.unique("handler")
	}
	return e.unique("handler_" + strings.ToLower(id.Name))
}
