package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has what becomes of the other hosts when a run_once task fails on their leader.
//
// Ansible fails them twice. If the task stands directly in a block, that takes them past the block's next
// part, be it a rescue or an always. Blocks further out treat them as any failed host. One that is
// rescued there finishes the play, but takes part in no later one.

type outvotings struct {
	// blockPart is the innermost around the current task, or nil.
	blockPart *blockPart
	// dropped holds once the host has been outvoted under a rescue. It has no Var until that may be.
	dropped outvoting
}

// blockPart is a block's body, rescue or always.
type blockPart struct {
	tasks []*playbook.Task
	// outvoted is for those of the tasks that have run_once.
	outvoted []outvoting
}

// outvoting is a run_once task, and the Bool that says that it has failed on another host.
type outvoting struct {
	*ir.Var
	task ir.Origin
}

// mayBeOutvoted comes before the task.
func (r *taskRun) mayBeOutvoted(outvoted *ir.Var) {
	r.beside(&ir.Set{Var: outvoted, Value: ir.Truth(false)})
	r.mayFailWithOthers(outvoted, "only the host that has done the run_once task has %s")
	// Routing may have copied the task.
	if part := r.blockPart; part != nil && slices.ContainsFunc(part.tasks, func(task *playbook.Task) bool { return task.Pos == r.task.Pos }) {
		part.outvoted = append(part.outvoted, outvoting{outvoted, r.origin()})
	}
}

// mayFailWithOthers tells a rescue of a Bool that says that another host's failure has led there. whyNot takes the name of a variable that it then lacks.
func (l *lowerer) mayFailWithOthers(failed *ir.Var, whyNot string) {
	if l.iteration != nil {
		*l.iteration = append(*l.iteration, &ir.Set{Var: failed, Value: ir.Truth(false)})
	}
	if l.rescue != nil {
		*l.rescue = append(slices.Clip(*l.rescue), failure{
			failed: failed, task: value.Missing(whyNot, "ansible_failed_task"), result: value.Missing(whyNot, "ansible_failed_result"),
			from: value.Source{What: "another host's failure", Pos: l.play.Pos},
		})
	}
}

// notingDrop returns the steps in which a host follows its leader.
func (r *taskRun) notingDrop(outvoted *ir.Var, follow ir.Step) []ir.Step {
	if r.rescue == nil {
		return []ir.Step{follow}
	} else if r.dropped.Var == nil {
		r.dropped = outvoting{&ir.Var{Name: "dropped", Of: ir.Bool}, r.origin()}
	}
	drop := &ir.If{Cond: outvoted, Then: []ir.Step{&ir.Set{Var: r.dropped.Var, Value: ir.Truth(true)}}}
	return []ir.Step{&ir.Try{Steps: []ir.Step{follow}, Always: []ir.Step{drop}}}
}

// unlessOutvoted lowers a part of a block, given the run_once tasks of the part before.
func (l *lowerer) unlessOutvoted(earlier []outvoting, isRescue bool, lower func()) {
	if isRescue || earlier == nil {
		for _, o := range earlier {
			l.emit(o.failing("it has failed on the host that does it for all, and only that host is rescued"))
		}
		lower()
		return
	}
	var outvoted []ir.Expr
	for _, o := range earlier {
		outvoted = append(outvoted, o.Var)
	}
	steps := l.collect(lower)
	l.emit(&ir.If{Cond: ir.Not(ir.Or(outvoted...)), Then: steps})
}

// failIfDropped begins a play.
func (l *lowerer) failIfDropped() {
	if l.dropped.Var != nil {
		l.beside(l.dropped.failing("a run_once task has failed on the host that did it for all, so this host has no part in later plays"))
		l.dropped = outvoting{}
	}
}

func (o outvoting) failing(message string) ir.Step {
	call := &ir.Call{Steps: []ir.Step{&ir.Fail{Message: ir.Text(message)}}}
	return &ir.If{Cond: o.Var, Then: []ir.Step{&ir.Task{Origin: o.task, Aside: true, Steps: []ir.Step{call}}}}
}
