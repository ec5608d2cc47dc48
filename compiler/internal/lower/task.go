package lower

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// taskRun is one task being lowered: its loop, its conditions and its result.
type taskRun struct {
	*lowerer
	task  *playbook.Task
	frame frame
	from  value.Source
	// step is nil for an include or a meta, whose steps stand beside tasks.
	step *ir.Task
	// perform lowers one item whose conditions hold, and returns its result.
	perform func(*scope) value.Value
	// label names the loop item that is being lowered.
	label string
	// broken is the first error that was reported for the task.
	broken error
	// taskSteps is where the steps go that stand under no condition of the task's own.
	taskSteps *[]ir.Step
	// doomed says that one of its calls always fails.
	doomed bool
	// performing says that perform is under way.
	performing bool
	// current is the scope of the item that is being lowered.
	current *scope
	// excused holds the conditions under which the result says "failed", and yet the task does not fail.
	excused []ir.Expr
	// hides is as hidesAs gives it for that item, and hidAny says that it was no_log for some item.
	hides  string
	hidAny bool
	notifier
}

func (l *lowerer) newTaskRun(task *playbook.Task, f frame) *taskRun {
	from := value.Source{What: "this " + task.ActionName + " task", Pos: task.ActionPos}
	return &taskRun{lowerer: l, task: task, frame: f, from: from}
}

func (l *lowerer) moduleTask(task *playbook.Task, f frame) {
	run := l.newTaskRun(task, f)
	run.perform = run.call
	if run.followsLeader() {
		return
	}
	reached := run.beforeRegister()
	// Roles often write ignore_errors: "{{ ansible_check_mode }}".
	var ignoring value.Value = value.None{}
	if f.settings[playbook.IgnoreErrors] != nil {
		ignoring = l.scope(f).keywordValue(playbook.IgnoreErrors, ignoring)
	}
	run.register(reached, l.cases(ignoring, run.lowerStep))
	if delegate := f.settings[playbook.DelegateTo]; run.broken != nil && delegate != nil && !slices.Contains(localNames, delegate.Raw) {
		l.trace.reachesOut = true
	}
}

func (r *taskRun) lowerStep(ignoring value.Value) value.Value {
	r.excused = nil
	r.step, r.doomed, r.notifier = &ir.Task{Origin: r.origin(), Register: r.task.Register}, false, notifier{}
	if ignoring != (value.None{}) {
		var err error
		if r.step.IgnoreErrors, err = value.Boolean(ignoring); r.needsSecret(err) {
			r.report(r.frame.settings[playbook.IgnoreErrors].Pos, err)
		} else if err != nil {
			r.frame.refused = extended(r.frame.refused, &value.At(r.frame.settings[playbook.IgnoreErrors].Pos, err).Diagnostic)
		}
	}
	var result value.Value
	r.step.Steps = r.collect(func() {
		r.taskSteps = r.out
		result = r.items()
	})
	if r.hidAny && r.Redact {
		r.hideRest()
	}
	if r.step.Secrets = r.read.list(); len(r.step.Steps) == 0 {
		return result
	}
	r.emit(r.step)
	r.notify()
	if !r.step.IgnoreErrors {
		r.stopped = r.stopped || r.doomed
		r.offerToRescue(result)
	}
	return result
}

func (r *taskRun) origin() ir.Origin {
	name, plain := plainName(r.task.Name)
	if !plain {
		name = r.scopeIn(&r.frame).label(r.task.Name)
	}
	origin := ir.Origin{Name: cmp.Or(name, r.task.ActionName), Pos: r.task.Pos}
	if role := r.frame.role; role != nil {
		origin.Role = ir.Role{Name: role.Name, Preload: role.Preload}
	}
	return origin
}

// followsLeader gives this host what the first host made of a run_once task,
// and reports whether it did. Such a task only computes: see checkPlace.
func (r *taskRun) followsLeader() bool {
	var once bool
	if r.frame.settings[playbook.RunOnce] != nil {
		s := r.scopeIn(&r.frame)
		var err error
		once, err = s.boolean(s.keyword(playbook.RunOnce), false)
		r.report(r.task.Pos, err)
	}
	if !once && r.task.Module != nil && r.task.Module.FirstHostOnly {
		// Until a round has shown who gets here, take it to be the play's first host, to spare the others the work.
		_, follows := r.leader()
		return follows || r.hindsight == nil && r.play.positions[r.host] > 0
	} else if !once {
		return false
	}
	events, follows := r.leader()
	for _, set := range events {
		set.when = r.reached()
		r.bind(set.slot, set.binding)
	}
	return follows
}

// beforeRegister returns the condition that the task is reached, if it registers
// a result. It comes before the task, since a task that fails has a result too.
func (r *taskRun) beforeRegister() ir.Expr {
	if r.task.Register == "" {
		return nil
	}
	return r.reached()
}

func (r *taskRun) register(reached ir.Expr, result value.Value) {
	if r.task.Register == "" {
		return
	}
	if r.broken != nil || result == nil {
		result = echoOf(r.broken)
	}
	r.bind(slot{factTier, r.task.Register}, binding{when: reached, value: result, from: r.from})
}

// echoOf returns a value whose use repeats an error that is already reported,
// so that one mistake gives one message.
func echoOf(err error) value.Value {
	return value.Invalid{Err: &value.Error{Diagnostic: value.At(diag.Pos{}, err).Diagnostic}}
}

// item lowers the task for one item, or for none, under its conditions.
func (r *taskRun) item(s *scope) value.Value {
	r.current = s
	r.noteHiding(s)
	before := r.read
	deciding := s
	if r.task.Module != nil && r.task.Module.ChangesInventory {
		deciding = s.picking()
	}
	terms, err := deciding.terms(r.frame.when)
	cond := terms.all()
	if err != nil {
		return r.failEarly(err)
	} else if _, known := cond.(ir.Truth); known && r.showsNoCondition() {
		r.read = before
	}
	dead := ir.Never(cond)
	compiled, first, written := cond, len(*r.out), r.inWords(s, cond, terms)
	cond, undecided := r.decide(cond)
	if dead {
		cond = ir.And(cond, ir.Truth(false))
	}
	result := r.branch(cond, r.from, func() value.Value {
		if len(r.frame.refused) > 0 || r.task.Kind == playbook.Unknown {
			return r.refuse()
		}
		if err := r.inheritedOmit(s); err != nil {
			return r.failEarly(err)
		}
		if r.step == nil && r.task.Kind != playbook.Meta {
			r.markRun(r.frame)
		}
		r.performing = true
		defer func() { r.performing = false }()
		return r.perform(s)
	}, func() value.Value { return r.skipped(terms) })
	noteWritten((*r.out)[first:], compiled, written)
	if undecided == nil {
		return result
	}
	return value.Choose(undecided.Failed, r.failedResult(undecided.Message), result, r.from)
}

// decide has the node evaluate a run-time condition once, if the task's result
// depends on it. It returns the call that does so, if that can fail.
func (r *taskRun) decide(cond ir.Expr) (ir.Expr, *ir.Call) {
	if _, known := cond.(ir.Truth); known || ir.IsSecret(cond) {
		return cond, nil
	}
	// Only a task can say that it holds a secret.
	needsTask := r.step == nil && r.read.any()
	ignored := ir.CanFail(cond) && r.ignoresEarlyErrors()
	if !needsTask && !ir.CanFail(cond) || r.step != nil && !r.survivable() && !ignored {
		if r.task.Register == "" {
			return cond, nil
		}
		return r.pinned(r.task.Register+".ran", cond), nil
	}
	pin := &ir.Var{Name: "when", Of: ir.Bool}
	call := &ir.Call{
		Steps:  []ir.Step{&ir.Set{Var: pin, Value: ir.Truth(false)}, &ir.Set{Var: pin, Value: cond}},
		Failed: r.outcomeVar("failed", ir.Bool), Message: r.outcomeVar("msg", ir.String), Ignored: ignored,
	}
	r.emitCall(call)
	if ignored {
		r.excused = append(r.excused, call.Failed)
	} else if r.step == nil && !r.ignoresErrors() {
		if r.rescue != nil {
			r.offer(call.Failed, r.failedResult(call.Message))
		}
		return pin, nil
	}
	return pin, call
}

func (r *taskRun) emitCall(call *ir.Call) {
	if call.Label = cmp.Or(r.label, call.Label); r.step == nil {
		r.emit(&ir.Task{Origin: r.origin(), Steps: []ir.Step{call}, IgnoreErrors: r.ignoresErrors(), Secrets: r.read.list(), SecretArguments: r.read.any()})
	} else {
		r.emit(call)
	}
}

// survivable reports whether anything can run, and read the result, after the task fails.
func (r *taskRun) survivable() bool {
	return r.step.IgnoreErrors || r.interruptible || r.task.Loop != nil
}

func (r *taskRun) refuse() value.Value {
	var refusals []error
	for _, refusal := range r.frame.refused {
		refusals = append(refusals, refusal)
	}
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
	return r.failOrIgnore(err, r.ignoresEarlyErrors())
}

// ignoresEarlyErrors reports whether the errors of failEarly are ignored, though the task's
// others are not. Ansible has not rendered ignore_errors by then, and takes any template for true.
func (r *taskRun) ignoresEarlyErrors() bool {
	setting := r.frame.settings[playbook.IgnoreErrors]
	if setting == nil || r.task.Kind == playbook.Meta || r.ignoresErrors() {
		return false
	}
	isTrue, _ := value.Boolean(setting.Plain()) // What is no boolean is not true.
	return isTrue || isTemplate(setting)
}

func (r *taskRun) failOrIgnore(err error, ignored bool) value.Value {
	s := cmp.Or(r.current, r.scopeIn(&r.frame))
	if r.noteHiding(s); r.hides != "" {
		r.mark(marks{names: r.hides})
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
	if ignored {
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

// ignoresErrors reports whether ignore_errors covers a failure here. It does not
// cover an include whose file cannot be read.
func (r *taskRun) ignoresErrors() bool {
	if r.step != nil {
		return r.step.IgnoreErrors
	} else if r.frame.settings[playbook.IgnoreErrors] == nil || r.task.ActionName != argspec.Action && (r.performing || r.task.Kind == playbook.Meta) {
		return false
	}
	ignores, err := value.Boolean(r.scopeIn(&r.frame).keywordValue(playbook.IgnoreErrors, value.Bool(false)))
	return ignores && err == nil
}

// mayBeSurvived reports whether a run could succeed though the task is in error.
func (r *taskRun) mayBeSurvived(intended bool) bool {
	return r.ignoresErrors() || r.doubtful || r.rescue != nil || intended && r.frame.handler
}

// forgives reports whether an error is left to the node. It reports the error
// if not, and warns of one that does not look intended.
func (r *taskRun) forgives(err error, intended bool) bool {
	if !value.IsRaised(err) || !r.mayBeSurvived(intended) {
		// A variable may be undefined only because the file that sets it was in error.
		if !r.lostVariables || value.At(r.task.ActionPos, err).Kind != value.UndefinedUse {
			r.report(r.task.ActionPos, err)
			r.lostVariables = r.lostVariables || r.setsUnnamedVariables()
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
	return slices.Contains([]string{"include_vars", "getent", "package_facts", "service_facts", "setup"}, r.task.Module.Name)
}

// poisonFacts keeps a set_fact that is in error from causing an error at each use.
func (r *taskRun) poisonFacts(err error) {
	if r.task.Module == nil || r.task.Module.Name != "set_fact" {
		return
	}
	for _, pair := range r.task.Args {
		r.bind(slot{factTier, pair.Name()}, binding{when: ir.Truth(true), value: echoOf(value.At(r.task.ActionPos, err)), from: r.from})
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
	*r.rescue = append(slices.Clip(*r.rescue), failure{failed, task, result, r.from, r.read})
}
