package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/node"
)

func (e *emitter) task(task *ir.Task) {
	if e.boot && e.isIdleAtBoot(task) {
		return
	}
	e.current, e.temporaries = task, 0
	e.comment(task.Origin.Title())
	options := e.taskOptions(task)
	var body word
	e.doubting(task.IgnoreErrors, func() {
		body = e.callable("calls", func() { e.surveyedCalls(task) })
	})
	body = e.throttled(task, body)
	if e.mayPrintMuch(task) {
		e.enable("long_task")
	}
	options = append(options, e.stepOption(task))
	if e.boot {
		e.fallible(command(e.invoke("task", append([]word{e.place(task)}, options...)...), body))
	} else {
		title := quote(wording.Printable(task.Origin.Title()))
		e.line(e.invoke("task", append([]word{title, e.place(task)}, options...)...) + ` \`)
		e.nest(e.capture(func() { e.fallible(string(body)) }))
	}
}

// mayPrintMuch reports whether a task is a long loop, or one of unknown length.
// Where bytes count, only one that prints when all goes well is.
func (e *emitter) mayPrintMuch(task *ir.Task) bool {
	const manyCalls = 100
	loops := len(task.Steps) > manyCalls || walk.Any(task.Steps, func(*ir.Each) bool { return true })
	return loops && (!e.boot || walk.Any(task.Steps, func(*ir.Print) bool { return true }))
}

func (e *emitter) taskOptions(task *ir.Task) []word {
	debts := lists.Map(task.Notify, func(handler ir.HandlerID) string { return string(node.DebtTo(handler)) })
	if task.ReloadsSystemd {
		debts = append(debts, string(node.SystemdReload))
	}
	options := []word{flag("ignore_errors", task.IgnoreErrors), flag("no_log", task.Sensitive), e.secretOption(task)}
	options = append(options, flag("task_live", e.overview.live[task]), flag("task_quiet", task.Aside))
	if len(debts) > 0 {
		options = append(options, "notify="+quote(strings.Join(debts, " ")))
	}
	if task.Diff != ir.Unset && !e.boot {
		options = append(options, "diffing="+truth(task.Diff == ir.On))
	}
	switch task.Check {
	case ir.CheckAlways:
		e.enable("check")
		options = append(options, "check=1")
	case ir.CheckNever:
		options = append(options, "check=")
	case ir.CheckOnRequest:
	}
	if task.Become && !e.boot && becomesRoot(task) {
		e.enable("root")
	}
	return options
}

// becomesRoot reports whether some call of a task names no user, or root.
func becomesRoot(task *ir.Task) bool {
	return walk.Any(task.Steps, func(call *ir.Call) bool {
		return len(call.Steps) > 0 && (call.User == nil || call.User == ir.Text("root"))
	})
}

// place returns what a task's failure is reported under: FILE:LINE. A boot script
// has the task's title instead, so that it stays the same when the task moves.
func (e *emitter) place(task *ir.Task) word {
	if e.boot {
		return quote(wording.Printable(e.titles[task.Origin]))
	}
	return quote(wording.Printable(task.Origin.Pos.File()) + ":" + strconv.Itoa(task.Origin.Pos.Line))
}

// moduleCall emits a call as its steps inside the runtime's wrappers, of which
// each takes the next as its last arguments.
func (e *emitter) moduleCall(call *ir.Call) {
	var inner word
	e.becoming = call.User != nil
	e.doubting(call.FailedWhen != nil || slices.ContainsFunc(call.Env, setsPath), func() {
		inner = e.callable("steps", func() { e.taskSteps(call.Steps) })
	})
	if inner != ":" {
		inner = e.callable("module", func() { e.fallible(string(e.limited(call.Limit, e.surround(call, inner)))) })
	}
	if isOnlyNeverChanged(call) {
		inner = word(e.invoke("never_changed", inner))
	} else if verdict := e.capture(func() { e.verdict(call) }); len(verdict.lines) > 0 || call.Retry != nil {
		e.define("verdict", verdict)
		inner = word(e.invoke("judged", inner))
	}
	if retry := call.Retry; retry != nil {
		e.define("finished", e.capture(func() { e.assign("finished", retry.Until) }))
		delay := e.literal(strconv.FormatFloat(retry.DelaySeconds, 'f', -1, 64))
		if retry.Delay != nil {
			delay = e.word(retry.Delay)
		}
		function := "retry"
		if call.FailedWhen != nil {
			function = "retry_judged"
		}
		inner = word(e.invoke(function, e.word(ir.Number(retry.Retries)), delay, inner))
	}
	inner = e.journaled(call, inner)
	switch {
	case call.Ignored:
		e.call("call_ignored", quote(wording.Printable(call.Label)), inner)
	case call.Label == "":
		e.call("call", inner)
	default:
		e.call("call_for", quote(wording.Printable(call.Label)), inner)
	}
}

// isOnlyNeverChanged reports whether all that a verdict would do is "changed_when: false".
func isOnlyNeverChanged(call *ir.Call) bool {
	_, outputs := ir.Operands(call)
	return call.ChangedWhen == ir.Truth(false) && call.FailedWhen == nil && call.Retry == nil && len(outputs) == 0
}

func setsPath(v ir.EnvVar) bool { return v.Name == "PATH" }

// surround gives steps the call's environment and user.
func (e *emitter) surround(call *ir.Call, steps word) word {
	if call.User != nil {
		steps = word(e.invoke("become", e.word(call.User), steps))
	}
	for _, v := range slices.Backward(call.Env) {
		steps = word(e.invoke("with_env", e.word(ir.Concat(ir.Text(v.Name+"="), v.Value)), steps))
	}
	return steps
}

// verdict emits the function that publishes a call's outcome and overrules it.
func (e *emitter) verdict(call *ir.Call) {
	publish := func(output *ir.Var, from string) {
		if output != nil {
			e.line(e.variable(output) + "=$" + from)
		}
	}
	publish(call.Changed, "changed")
	publish(call.Failed, "failed")
	if call.Message != nil { // A verdict that is asked again leaves the module's message.
		e.enable("wording")
		e.line(`[ "$1" ] || ` + e.variable(call.Message) + "=$message")
	}
	publish(call.Skipped, "skipped")
	publish(call.Aborted, "aborted")
	if call.Retry != nil {
		publish(call.Attempts, "attempts")
		publish(call.GaveUp, "gave_up")
	}
	if call.ChangedWhen == nil && call.FailedWhen == nil {
		return
	}
	e.line(`[ -z "$settled$skipped" ] || return 0`)
	if call.ChangedWhen != nil {
		e.assign("changed", call.ChangedWhen)
		publish(call.Changed, "changed")
	}
	if call.FailedWhen != nil {
		e.enable("failed_when")
		e.assign("failed", call.FailedWhen)
		publish(call.Failed, "failed")
	}
}
