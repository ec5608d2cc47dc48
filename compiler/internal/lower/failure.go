package lower

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// This file decides what an error in a task comes to: a compile error, or a step that fails on the node.

func (r *taskRun) refuse() value.Value {
	refusals := lists.Map(r.frame.refused, func(refusal *diag.Diagnostic) error { return refusal })
	if len(refusals) == 0 { // The task could not be read, which is reported already.
		return value.NewDict()
	}
	return r.fail(errors.Join(refusals...))
}

// fail deals with an error in one item, and returns that item's result. If
// Ansible would raise it too, and the node may not get here or may go on
// afterwards, it is a step that fails. Otherwise it stops the build.
func (r *taskRun) fail(err error) value.Value { return r.failOrIgnore(err, false) }

// failEarly is fail for an error in a loop, a condition or a keyword.
func (r *taskRun) failEarly(err error) value.Value {
	return r.failOrIgnore(err, r.ignored() == earlyErrors)
}

func (r *taskRun) failOrIgnore(err error, isIgnored bool) value.Value {
	s := cmp.Or(r.current, r.scopeIn(&r.frame))
	r.noteHiding(s)
	if r.hides != "" {
		r.mark(marks.Of(r.hides))
		err = s.concealed(r.hides, err)
	}
	if step := r.placeholder(s, err, module.Request{}, nil, nil); step != nil {
		r.emitCall(&ir.Call{Steps: []ir.Step{step}})
		return value.FromExpr(step.Secret, r.from)
	}
	if !r.forgives(err, false) {
		return echoOf(r.broken)
	}
	r.expose(r.read)
	failure := module.Failure(err)
	result := r.failedResult(failure.Message)
	if isIgnored {
		r.excused = append(r.excused, r.reached())
		r.emitCall(&ir.Call{Steps: []ir.Step{failure}, Ignored: true})
		return result
	}
	if r.step == nil && r.rescue != nil && !r.ignoresErrors() {
		r.offer(r.reached(), r.explained(result, err))
	}
	r.emitCall(&ir.Call{Steps: []ir.Step{failure}})
	r.doom()
	return result
}

// ignored says which of a task's errors ignore_errors covers.
type ignored uint8

const (
	noErrors ignored = iota
	// earlyErrors are those of failEarly. Ansible has not rendered ignore_errors by then, and
	// takes any template for true. The task's other errors count, so these have ir.Call.Ignored.
	earlyErrors
	// allErrors is ir.Task.IgnoreErrors.
	allErrors
)

func (r *taskRun) ignored() ignored {
	setting, isMeta := r.frame.settings[playbook.IgnoreErrors], r.task.Kind == playbook.Meta
	if setting == nil {
		return noErrors
	}
	ignores := r.step != nil && r.step.IgnoreErrors
	// It does not cover an include whose file cannot be read.
	if r.step == nil && (r.task.ActionName == argspec.Action || !r.performing && !isMeta) {
		on, err := value.Boolean(r.scopeIn(&r.frame).keywordValue(playbook.IgnoreErrors, value.Bool(false)))
		ignores = on && err == nil
	}
	if ignores {
		return allErrors
	}
	isTrue, _ := value.Boolean(setting.Plain()) // What is no boolean is not true.
	if !isMeta && (isTrue || isTemplate(setting)) {
		return earlyErrors
	}
	return noErrors
}

func (r *taskRun) ignoresErrors() bool { return r.ignored() == allErrors }

// mayBeSurvived reports whether a run could succeed though the task is in error.
func (r *taskRun) mayBeSurvived(intended bool) bool {
	return r.ignoresErrors() || r.doubtful || r.rescue != nil || intended && r.frame.handler
}

// forgives reports whether an error is left to the node. It reports the error
// if not, and warns of one that does not look intended.
func (r *taskRun) forgives(err error, intended bool) bool {
	if !value.IsRaised(err) || !r.mayBeSurvived(intended) {
		// A variable may be undefined only because the file that sets it was in error.
		if r.lostVariables != nil && value.At(r.task.ActionPos, err).Kind == value.UndefinedUse {
			err = r.lostVariables // What reads this task's result echoes that.
		} else if r.report(r.task.ActionPos, err); r.lostVariables == nil && r.setsUnnamedVariables() {
			r.lostVariables = value.At(r.task.ActionPos, err)
		}
		r.poisonFacts(err)
		if r.broken == nil {
			r.broken = value.At(r.task.ActionPos, err)
		}
		return false
	}
	if !intended && !r.ignoresErrors() && !r.speculative {
		var found diag.List
		found.Add(value.At(r.task.ActionPos, err))
		warning := *found[0]
		warning.Severity, warning.Name = diag.Warning, "fails-if-reached"
		warning.Outline = "this task fails if the node reaches it: " + cmp.Or(warning.Outline, "%s")
		warning.Message = fmt.Sprintf("this task fails if the node reaches it: %s", warning.Message)
		r.report(warning.Pos, &warning)
	}
	return true
}

// setsUnnamedVariables reports whether the task may set variables that it does not name.
func (r *taskRun) setsUnnamedVariables() bool {
	if r.task.Module == nil {
		return r.task.Kind == playbook.IncludeTasks || r.task.Kind == playbook.IncludeRole || strings.HasSuffix(r.task.ActionName, "_facts")
	}
	return r.task.Module.Sets == module.SetsFromFiles || r.task.Module.Sets == module.SetsFacts
}

// poisonFacts keeps a set_fact that is in error from causing an error at each use.
func (r *taskRun) poisonFacts(err error) {
	if r.traits().Sets != module.SetsArguments {
		return
	}
	for _, pair := range r.task.Args {
		r.bind(vars.Slot{Level: vars.SetFacts, Name: pair.Name()}, vars.Binding{When: ir.Truth(true), Value: echoOf(value.At(r.task.ActionPos, err)), From: r.from})
	}
}

// doom notes that the call just emitted always fails.
func (r *taskRun) doom() {
	if r.step == nil {
		r.stopped = r.stopped || !r.ignoresErrors()
	} else if r.out == r.taskSteps {
		r.doomed = true
	}
}

// offerToRescue tells an enclosing rescue how to see that this task failed.
func (r *taskRun) offerToRescue(result value.Value) {
	if r.rescue == nil || r.broken != nil || !mayFail(r.step.Steps) {
		return
	}
	r.offer(r.hasFailed(result), value.Assume(result, flagIn(result, "failed"), true))
}

func (r *taskRun) hasFailed(result value.Value) ir.Expr {
	return ir.And(flagIn(result, "failed"), ir.Not(ir.Or(r.excused...)))
}

func (r *taskRun) offer(failed ir.Expr, result value.Value) {
	task := value.NewDict().With("name", value.String(r.scopeIn(&r.frame).name(r.task.Name))).With("action", value.String(r.task.ActionName))
	*r.rescue = append(slices.Clip(*r.rescue), failure{failed: failed, task: task, result: result, from: r.from, marks: r.read})
}
