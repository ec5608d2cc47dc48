package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/controller"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file finds out whether the build reads the output of a task on the controller.

// statusFields say only how a call has ended. To read them is no reason to run it early.
var statusFields = strings.Fields("changed failed rc status")

// probe returns the result of an undecided call, by which later tasks show whether they need it.
func (c *localCall) probe(work controller.Work) value.Value {
	output := c.Withhold(work.Task.Probe(), "").(value.Data)
	if c.task.Module.Sets == module.SetsFacts {
		c.sealFacts(output)
	}
	if work.Observes && c.get() == nil {
		return output
	}
	result := value.NewDict().With("skipped", value.Absent("skipped"))
	for _, name := range statusFields {
		result.With(name, value.Secret(answerPrefix+"a task", value.Fingerprint(string(work.Task)+name)))
	}
	for _, name := range []string{"changed", "failed"} {
		status, _ := result.Get(value.String(name))
		result.With(name, value.FromExpr(value.DeriveAs(ir.Bool, "", status), c.from))
	}
	return value.Overlay{Fields: result, Held: output, Hidden: []string{"skipped"}}.View()
}

// sealFacts stands for the variables that a call may set, as for those of a file that is not opened.
func (c *localCall) sealFacts(unknown value.Data) {
	c.assign(module.Assignment{When: ir.Truth(true), Included: c.Library.YAML.Seal(unknown, c.task.Pos.String(), c.task.Pos)}, c.from)
}

// noteProbesRead notes the undecided tasks whose output goes into this one. To print it is no need, nor is to keep it in a variable.
func (r *taskRun) noteProbesRead() {
	if len(controller.Probed(r.read.Names())) == 0 {
		return
	}
	switch probed, traits := probesIn(r.step.Steps), r.traits(); {
	case traits.MeansToFail:
		r.log.Checked = append(r.log.Checked, probed...)
	case traits.Sets == module.SetsFromFiles || traits.ChangesInventory || !traits.Computes && !r.isLocalWork():
		r.log.Consumed = append(r.log.Consumed, probed...)
	}
	r.probesNoted = append(r.probesNoted, r.step)
}

func (r *taskRun) isLocalWork() bool {
	works := r.log.Works
	return len(works) > 0 && works[len(works)-1].Pos == r.task.Pos && !works[len(works)-1].OfNode
}

// noteProbesBesideTasks is noteProbesRead for includes, and their conditions and loops.
func (l *lowerer) noteProbesBesideTasks(program *ir.Program) {
	if !l.redacted || !l.Plan.HasWork() {
		return
	}
	program.Walk(func(step ir.Step) bool {
		if task, isTask := step.(*ir.Task); isTask && slices.Contains(l.probesNoted, task) {
			return false
		}
		inputs, _ := ir.Operands(step)
		for _, input := range inputs {
			l.log.Consumed = append(l.log.Consumed, probesOf(*input)...)
		}
		return true
	})
}

func probesIn(steps []ir.Step) (tasks []controller.Task) {
	for input := range walk.Inputs(steps) {
		tasks = append(tasks, probesOf(*input)...)
	}
	return tasks
}

func probesOf(e ir.Expr) (tasks []controller.Task) {
	for secret := range walk.Parts[*ir.Secret](e) {
		tasks = append(tasks, controller.Probed(strings.Split(secret.Name, ", "))...)
	}
	return tasks
}
