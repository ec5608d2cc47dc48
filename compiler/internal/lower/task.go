package lower

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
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
	// facts is set if its module may find some. spoilt (Bool) then says that an item has failed, if the run can go on.
	facts  *foundFacts
	spoilt *ir.Var
	// to is the delegate of the call that is being lowered, or nil, and becomes says that the call asks for privileges.
	to      *delegate
	becomes bool
	// once says that the task has run_once, and acts that it does work on some machine during the run.
	once, acts bool
	// ignoresUnreachable says that some call may find its delegate out of reach, and go on.
	ignoresUnreachable bool
	notifier
}

func (l *lowerer) newTaskRun(task *playbook.Task, f frame) *taskRun {
	from := value.Source{What: "this " + task.ActionName + " task", Pos: task.ActionPos}
	l.calls.task = task
	return &taskRun{lowerer: l, task: task, frame: f, from: from}
}

// traits returns those of the task's module. An include or a meta has none.
func (r *taskRun) traits() module.Traits {
	if r.task.Module == nil {
		return module.Traits{}
	}
	return r.task.Module.Traits
}

func (l *lowerer) moduleTask(task *playbook.Task, f frame) {
	run := l.newTaskRun(task, f)
	run.perform = run.callAnywhere
	run.onceOrEach(run.lowerTask)
}

func (r *taskRun) lowerTask() {
	reached := r.beforeRegister()
	// Roles often write ignore_errors: "{{ ansible_check_mode }}".
	var ignoring value.Value = value.None{}
	if r.frame.settings[playbook.IgnoreErrors] != nil {
		ignoring = r.scope(r.frame).keywordValue(playbook.IgnoreErrors, ignoring)
	}
	r.register(reached, r.cases(ignoring, r.lowerStep))
	if delegate := r.frame.settings[playbook.DelegateTo]; r.broken != nil && delegate != nil && !slices.Contains(localNames, delegate.Raw) {
		r.link.FailedToDelegate = true
	}
}

func (r *taskRun) lowerStep(ignoring value.Value) value.Value {
	r.excused, r.facts, r.spoilt = nil, nil, nil
	r.step, r.doomed, r.notifier = &ir.Task{Origin: r.origin(), Register: r.task.Register}, false, notifier{}
	if ignoring != (value.None{}) {
		var err error
		r.step.IgnoreErrors, err = value.Boolean(ignoring)
		if r.needsSecret(err) {
			r.report(r.frame.settings[playbook.IgnoreErrors].Pos, err)
		} else if err != nil {
			r.frame.refused = extended(r.frame.refused, &value.At(r.frame.settings[playbook.IgnoreErrors].Pos, err).Diagnostic)
		}
	}
	var result value.Value
	r.step.Steps = r.collect(func() {
		r.taskSteps, r.inTask = r.out, true
		result = r.items()
		r.inTask = false
	})
	r.withdrawFacts()
	r.noteProbesRead()
	if r.hidAny && r.Redact {
		r.hideRest()
	}
	r.step.Secrets = r.read.Names()
	if len(r.step.Steps) == 0 {
		return result
	}
	r.emit(r.step)
	if r.facts != nil {
		r.guard(r.facts)
	}
	r.notify()
	if !r.step.IgnoreErrors {
		r.meetIfFatal()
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
	r.bind(vars.Slot{Level: vars.SetFacts, Name: r.task.Register}, vars.Binding{When: reached, Value: result, From: r.from})
}

// echoOf returns a value whose use repeats an error that is already reported,
// so that one mistake gives one message.
func echoOf(err error) value.Value {
	own := value.At(diag.Pos{}, err)
	return value.Invalid{Err: &value.Error{Diagnostic: own.Diagnostic, LackedBy: own.LackedBy}}
}

// item lowers the task for one item, or for none, under its conditions.
func (r *taskRun) item(s *scope) value.Value {
	r.current = s
	r.noteHiding(s)
	before := r.read
	deciding := s
	if r.traits().ChangesInventory {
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
		if result, fails := r.failsOnOmit(s); fails {
			return result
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
	if _, known := cond.(ir.Truth); known || ir.IsSecret(cond) || isOfAnswers(cond) {
		return cond, nil
	}
	// Only a task can say that it holds a secret.
	needsTask := r.step == nil && r.read.Any()
	ignored := ir.CanFail(cond) && r.ignored() == earlyErrors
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
	call.Label = cmp.Or(r.label, call.Label)
	if r.step == nil {
		r.emit(&ir.Task{Origin: r.origin(), Steps: []ir.Step{call}, IgnoreErrors: r.ignoresErrors(), Secrets: r.read.Names(), SecretArguments: r.read.Any()})
	} else {
		r.emit(call)
	}
}

// survivable reports whether anything can run, and read the result, after the task fails.
func (r *taskRun) survivable() bool {
	return r.step.IgnoreErrors || r.interruptible || r.task.Loop != nil
}
