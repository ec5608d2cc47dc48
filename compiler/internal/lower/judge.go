package lower

import (
	"errors"
	"slices"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// judge lowers changed_when, failed_when and until, each of which sees the
// result as those before it leave it. The module has run by then, so an error in
// one fails the call only afterwards.
func (r *taskRun) judge(o *outcome, s *scope) error {
	var problems []error
	verdict := func(conditions []*yaml.Node) ir.Expr {
		if len(conditions) == 0 {
			return nil
		}
		inner := s.withLocals(s.assignedBy(o.Assignments))
		if r.task.Register != "" {
			inner.locals[r.task.Register] = o.resultSoFar()
		}
		cond, err := inner.conditions(conditions)
		if value.IsRaised(err) && r.mayBeSurvived(false) && r.forgives(err, false) {
			r.expose(r.read)
			return value.Abort(err, ir.Bool)
		}
		problems = append(problems, err)
		return cond
	}
	o.retries = len(r.task.Until) > 0 || !r.task.Retries.IsNull() && !s.isOmitted(r.task.Retries)
	o.call.ChangedWhen = verdict(r.task.ChangedWhen)
	if o.call.ChangedWhen == ir.Truth(false) && len(o.Steps) == 0 {
		o.call.ChangedWhen = nil
	}
	o.call.FailedWhen = verdict(r.task.FailedWhen)
	if !o.retries {
		return errors.Join(problems...)
	}
	retry := &ir.Retry{Until: verdict(r.task.Until)}
	if len(r.task.Until) == 0 {
		retry.Until = ir.Not(o.call.Failed)
	}
	if r.step.Check == ir.CheckAlways && o.call.Skipped != nil {
		problems = append(problems, value.Refuse("check_mode skips this task, and Ansible would retry it all the same").
			WithHint("remove until and retries, or check_mode"))
	}
	retries, retriesErr := s.number(r.task.Retries, "retries", 3)
	retry.Retries = int(retries)
	delayErr := r.setDelay(retry, s)
	if retries >= 1 {
		o.call.Retry = retry
		if o.call.FailedWhen != nil {
			o.call.GaveUp = r.outcomeVar("gave_up", ir.Bool)
			r.excused = append(r.excused, o.call.GaveUp)
		}
	} else {
		o.retries = false // With no retries Ansible does not look at until.
	}
	return errors.Join(append(problems, retriesErr, delayErr)...)
}

// setDelay gives a retry its delay. A whole number may be one that only the node knows, such as a random one.
func (r *taskRun) setDelay(retry *ir.Retry, s *scope) error {
	if late, ok := s.evaluate(r.task.Delay).(value.Unknown); ok && late.Expr.Type() == ir.Int && !ir.IsSecret(late.Expr) {
		seconds := r.pinned("delay", late.Expr)
		retry.Delay = r.pinned("delay", ir.Select(value.IntLess(seconds, ir.Number(0)), ir.Number(0), seconds))
		return nil
	}
	delay, err := s.number(r.task.Delay, "delay", 5)
	retry.DelaySeconds = max(delay, 0)
	return err
}

// assignedBy returns the variables that a call sets, which its own conditions already see.
func (s *scope) assignedBy(assignments []module.Assignment) map[string]value.Value {
	assigned := map[string]value.Value{}
	set := func(name string, when ir.Expr, v value.Value) {
		if when != ir.Truth(true) {
			earlier, ok := assigned[name]
			if !ok {
				earlier = s.get(name)
			}
			v = value.Choose(when, v, earlier, value.SourceOf(v))
		}
		assigned[name] = v
	}
	for _, assignment := range assignments {
		for name, node := range assignment.Included {
			set(name, assignment.When, s.evaluate(node))
		}
		if assignment.Facts != nil {
			for key, v := range assignment.Facts.All() {
				set(string(key.(value.String)), assignment.When, v)
			}
		}
	}
	return assigned
}

// isJudged reports whether a call can fail though its steps succeed.
func isJudged(call *ir.Call) bool {
	return call.FailedWhen != nil || call.Retry != nil || call.ChangedWhen != nil && ir.CanFail(call.ChangedWhen)
}

// mayAbort reports whether the node may find an error in a call's arguments, or in its until, or may time it out.
func mayAbort(call *ir.Call) bool {
	aborts := call.Limit != nil && call.Limit.Aborts || call.Retry != nil && ir.CanFail(call.Retry.Until)
	return aborts || walk.Any(call.Steps, walk.Is[*ir.Delegate]) || walk.Any(call.Steps, hasFallibleOperand)
}

func hasFallibleOperand(step ir.Step) bool {
	inputs, _ := ir.Operands(step)
	return slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return ir.CanFail(*input) })
}
