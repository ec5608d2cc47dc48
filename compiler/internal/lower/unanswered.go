package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file is about a notification that no handler answers. Ansible stops once
// the task has changed something, so that is an error if a new machine comes to it.
// If only the node can tell, the run fails there.

// trap follows a task, and springs if that has changed something. Which handlers
// there are is known only at the next flush. A trap that is then left empty is pruned.
type trap struct {
	step *ir.If
	// certain says that some call is made unconditionally, and changes what is not yet as it should be.
	certain bool
}

// setTrap has a call spring the task's trap, unless handlers are sure to answer all the names.
func (r *taskRun) setTrap(o *outcome, names []string) {
	if !r.Config.NeedsHandlers || o.changed() == ir.Truth(false) || o.call.ChangedWhen == nil && !walk.Any(o.Steps, mayCountAsChange) ||
		!slices.ContainsFunc(names, func(name string) bool { return !r.isPlainlyAnswered(name) }) {
		return
	}
	if r.trap == nil {
		r.trap = &trap{step: &ir.If{Cond: &ir.Var{Name: "notified", Of: ir.Bool}}}
	}
	decided := o.call.ChangedWhen != nil && o.call.ChangedWhen != ir.Truth(true)
	// No rescue catches this in Ansible, and on the node one would.
	r.trap.certain = r.trap.certain || !r.doubtful && !decided || r.interruptible
	sprung := r.trap.step.Cond.(*ir.Var)
	r.emit(&ir.Set{Var: sprung, Value: ir.Or(sprung, o.changed())})
}

// placeTrap comes right after the task's step.
func (r *taskRun) placeTrap() {
	if r.trap != nil {
		r.step.Steps = slices.Insert(r.step.Steps, 0, ir.Step(&ir.Set{Var: r.trap.step.Cond.(*ir.Var), Value: ir.Truth(false)}))
		r.emit(r.trap.step)
	}
}

func (l *lowerer) isPlainlyAnswered(name string) bool {
	isName := func(node *yaml.Node) bool {
		own, plain := plainName(node)
		return plain && own == name
	}
	return slices.ContainsFunc(l.play.handlers, func(h *handler) bool { return name != "" && isName(h.task.Name) || slices.Contains(h.topics, name) })
}

func mayCountAsChange(step ir.Action) bool {
	switch step := step.(type) {
	case *ir.Probe, *ir.Find, *ir.Wait, *ir.Request, *ir.Fail:
		return false
	case *ir.Run:
		return !step.Observes
	case *ir.Unit:
		return step.Name != nil
	}
	return true
}

func (l *lowerer) reportUnanswered(sent notification) {
	var names []string
	for _, h := range l.play.handlers {
		names = append(append(names, h.title), h.topics...)
	}
	problem := diag.Errorf(sent.pos, "no handler is named %q or listens to it", sent.name).
		WithHint("%s", wording.Hint(sent.name, names, "add it to the role's handlers/main.yml, or to the play's handlers"))
	if !sent.trap.certain && sent.secrets == nil {
		failure := &ir.Call{Steps: []ir.Step{module.Failure(problem)}}
		sent.trap.step.Then = []ir.Step{&ir.Task{Origin: sent.task.Origin, Steps: []ir.Step{failure}}}
		problem = diag.Warnf("fails-if-reached", sent.pos, "the run fails if this task changes something: no handler is named %q or listens to it", sent.name).
			WithHint("%s", problem.Hint)
	}
	l.report(sent.pos, problem.Concealed(sent.secrets...))
}
