package pass

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Lowering leaves the steps of a delegated call in the program, in a call of their own after the
// Delegate. Once they are pruned with the rest, they move into its errand. The variables that they
// read go there as its input, and those that they set come back in its result.

// errand is one that lacks its result.
type errand struct {
	step *ir.Delegate
	call *ir.Call
}

func sendErrands(p *ir.Program) {
	var errands []errand
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		for call := range walk.Each[*ir.Call](task.Steps) {
			errands = append(errands, detach(task, call)...)
		}
		// What is done as root elsewhere needs no sudo here.
		if task.Become && walk.Any(task.Steps, func(*ir.Delegate) bool { return true }) {
			task.Become = walk.Any(task.Steps, func(action ir.Action) bool { return !walk.Is[*ir.Delegate](action) })
		}
	}
	if errands == nil {
		return
	}
	read := map[*ir.Var]bool{}
	for v := range walk.InputParts[*ir.Var](walk.Plays(p)) {
		read[v] = true
	}
	for _, e := range errands {
		e.setResult(read)
	}
}

func detach(task *ir.Task, outer *ir.Call) (errands []errand) {
	for i := 0; i < len(outer.Steps); i++ {
		step, delegates := outer.Steps[i].(*ir.Delegate)
		if !delegates {
			continue
		}
		inner := &ir.Call{} // All of it may have been pruned.
		if i+1 < len(outer.Steps) && walk.Is[*ir.Call](outer.Steps[i+1]) {
			inner = outer.Steps[i+1].(*ir.Call)
			outer.Steps = slices.Delete(outer.Steps, i+1, i+2)
		}
		if outer.Limit == inner.Limit {
			outer.Limit = nil
		}
		inner.Label = outer.Label
		own := step.Errand.Steps[0].(*ir.Task)
		*own = ir.Task{
			Origin: task.Origin, Steps: []ir.Step{inner}, Become: own.Become, IgnoreErrors: true, Check: task.Check, Diff: task.Diff,
			Sensitive: task.Sensitive, Secrets: task.Secrets, SecretArguments: task.SecretArguments, SecretURL: task.SecretURL,
		}
		sendInputs(step, own)
		errands = append(errands, errand{step, inner})
	}
	return errands
}

func sendInputs(step *ir.Delegate, task *ir.Task) {
	input, known := &ir.Var{Name: "input", Of: ir.Data}, walk.Outputs(task.Steps)
	var texts ir.Items
	var steps []ir.Step
	send := func(v *ir.Var, e ir.Expr) {
		steps = append(steps, &ir.Set{Var: v, Value: ir.FromText(ir.OpText.Of(ir.OpAt.Of(input, ir.Number(len(texts)))), v.Of), Safe: true})
		texts, known = append(texts, ir.AsText(e)), append(known, v)
	}
	for operand := range walk.Inputs(task.Steps) {
		*operand = ir.Replace(*operand, func(part ir.Expr) ir.Expr {
			if _, asks := part.(*ir.NewAnswer); !asks { // Only this host knows what is new to it.
				return nil
			}
			v := &ir.Var{Name: "is_new", Of: ir.Bool}
			send(v, part)
			return v
		})
		for _, v := range ir.Reads(*operand) {
			if !slices.Contains(known, v) {
				send(v, v)
			}
		}
	}
	if texts != nil {
		step.Input, step.Errand.Input, step.Errand.Steps = ir.OpData.Of(texts), input, append(steps, task)
	}
}

func (e errand) setResult(read map[*ir.Var]bool) {
	var texts ir.Items
	for _, v := range walk.Outputs(e.call.Steps) {
		if read[v] {
			e.step.Outputs, texts = append(e.step.Outputs, v), append(texts, ir.AsText(v))
		}
	}
	var cells []ir.Expr
	add := func(key string, v ir.Expr) { cells = append(cells, ir.OpData.Of(ir.Text(key)), ir.OpData.Of(v)) }
	outcome := func(key string, of ir.Type) *ir.Var {
		v := &ir.Var{Name: key, Of: of}
		add(key, v)
		return v
	}
	call := e.call
	call.Changed, call.Failed, call.Skipped = outcome("changed", ir.Bool), outcome("failed", ir.Bool), outcome("skipped", ir.Bool)
	call.Aborted, call.Message = outcome("aborted", ir.Bool), outcome("msg", ir.String)
	if complaint := complaintOf(call); complaint != nil {
		add("stderr", ir.Select(call.Failed, complaint, ir.Text("")))
	}
	if texts != nil {
		add("values", texts)
		e.step.Answer = cmp.Or(e.step.Answer, &ir.Var{Name: "answer", Of: ir.Data})
	}
	e.step.Errand.Result = ir.OpDict.Of(ir.OpList.Of(cells...))
}

// complaintOf returns what a call's command has printed on standard error, or nil.
func complaintOf(call *ir.Call) ir.Expr {
	for run := range walk.Each[*ir.Run](call.Steps) {
		if run.Background == nil && !run.Observes {
			run.Stderr = cmp.Or(run.Stderr, &ir.Var{Name: "stderr", Of: ir.String})
			return run.Stderr
		}
	}
	return nil
}

// checkJobs refuses a job that would outlast its errand, which has no state folder to keep it in.
func checkJobs(errand *ir.Program) (problems diag.List) {
	eachAction(errand, func(task *ir.Task, action ir.Action) {
		if run, runs := action.(*ir.Run); runs && run.Background != nil || walk.Is[*ir.JobStatus](action) {
			problems.Add(diag.Errorf(task.Origin.Pos, "rolec cannot leave a job running on a delegate, or ask about one there").Because(diag.Unsupported).
				WithHint(`give the task a "poll" above 0, or move it to a play for that machine`))
		}
	})
	return problems
}
