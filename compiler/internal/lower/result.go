package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/argspec"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// outcome is one call and what is known of how it ends.
type outcome struct {
	module.Lowered
	call    *ir.Call
	from    value.Source
	module  *module.Module
	retries bool
	// inLoop says that the result is that of an item.
	inLoop bool
	// ofDelegate (Data) is the delegate's answer, if that may say that it cannot be reached.
	ofDelegate *ir.Var
}

func (r *taskRun) newOutcome(call *ir.Call, lowered module.Lowered) *outcome {
	call.Changed, call.Failed = r.outcomeVar("changed", ir.Bool), r.outcomeVar("failed", ir.Bool)
	call.Attempts = r.outcomeVar("attempts", ir.Int)
	if walk.Any(lowered.Steps, r.maySkipCall) {
		call.Skipped = r.outcomeVar("skipped", ir.Bool)
	}
	return &outcome{Lowered: lowered, call: call, from: r.resultSource(), module: r.task.Module, inLoop: r.task.Loop != nil}
}

func (r *taskRun) inCheckMode() ir.Expr {
	if r.step.Check == ir.CheckOnRequest {
		return checking
	}
	return ir.Truth(r.step.Check == ir.CheckAlways)
}

// maySkipCall reports whether check mode, or what is on the node, can make a step's call a skipped one.
func (r *taskRun) maySkipCall(step ir.Action) bool {
	mayCheck := r.step.Check != ir.CheckNever
	switch step := step.(type) {
	case *ir.Run:
		isGuardedScript := step.Script != nil && (step.Creates != nil || step.Removes != nil)
		return isGuardedScript || mayCheck && !step.Observes && step.Background == nil
	case *ir.Unpack:
		return step.Creates != nil || r.step.Check == ir.CheckAlways
	case *ir.Module:
		return true
	case *ir.JobStatus, *ir.Request, *ir.Wait, *ir.Temporary:
		return mayCheck
	}
	return false
}

func (r *taskRun) resultSource() value.Source {
	return value.Source{What: "the result of " + r.from.What, Pos: r.from.Pos}
}

func (r *taskRun) outcomeVar(field string, of ir.Type) *ir.Var {
	return &ir.Var{Name: r.fieldName(field), Of: of}
}

// fieldName names the variable that holds a field of the task's result.
func (r *taskRun) fieldName(field string) string {
	if r.task.Register == "" {
		return field
	}
	return r.task.Register + "." + field
}

func (o *outcome) changed() ir.Expr {
	if o.call.ChangedWhen == ir.Truth(false) || o.call.ChangedWhen == nil && (o.module.Computes && !o.module.ChangesInventory || len(o.Steps) == 0) {
		return ir.Truth(false)
	}
	return o.call.Changed
}

func (o *outcome) alwaysFails() bool {
	if o.call.FailedWhen != nil {
		return o.call.FailedWhen == ir.Truth(true) && o.call.Skipped == nil
	}
	return slices.ContainsFunc(o.Steps, walk.Is[*ir.Fail])
}

func (o *outcome) failed() ir.Expr {
	switch {
	case o.alwaysFails():
		return ir.Truth(true)
	case o.call.ChangedWhen != nil && ir.CanFail(o.call.ChangedWhen):
	case o.call.Retry == nil && (o.call.FailedWhen == ir.Truth(false) || o.call.FailedWhen == nil && len(o.call.Steps)+len(o.Steps) == 0):
		return ir.Truth(false)
	}
	return o.call.Failed
}

// resultSoFar is the result as the call's own conditions see it.
func (o *outcome) resultSoFar() value.Value { return o.fields(o.failed(), false) }

// result is the result as later tasks see it. Unless a failure can be
// survived, they see only success.
func (o *outcome) result(survivable bool) value.Value {
	failed := ir.Expr(ir.Truth(false))
	if survivable {
		failed = o.failed()
	}
	ran := o.fields(failed, true)
	if o.call.GaveUp != nil {
		ran = amended(ran, func(d *value.Dict) { d.With("failed", value.FromExpr(ir.Or(failed, o.call.GaveUp), o.from)) })
	}
	if o.call.Aborted != nil {
		ran = value.Choose(o.call.Aborted, o.abortedResult(), ran, o.from)
	}
	if o.call.Skipped == nil || o.Skipped == nil || o.Answer != nil {
		return ran
	}
	skipped := amended(o.Skipped, func(d *value.Dict) {
		o.partial(d).With("changed", value.Bool(false)).With("skipped", value.Bool(true))
	})
	if o.Arrange != nil {
		skipped = o.Arrange(skipped.(*value.Dict), false)
	}
	return value.Choose(o.call.Skipped, skipped, ran, o.from)
}

func (o *outcome) fields(failed ir.Expr, isFinal bool) value.Value {
	if o.Answer != nil {
		return o.answered(failed, isFinal)
	}
	known := func(e ir.Expr) value.Value { return value.FromExpr(e, o.from) }
	common := amended(o.Fields, func(d *value.Dict) {
		o.partial(d).With("changed", known(o.changed())).With("failed", known(failed))
		if o.call.FailedWhen != nil {
			d.With("failed_when_result", known(failed))
		}
		o.addUnsupportedVerdicts(d)
		if failed != ir.Truth(false) {
			o.addUnsupported(d, "exception")
		}
		if o.inLoop && !o.module.Computes {
			o.addUnsupported(d, "invocation")
		}
		if o.retries {
			d.With("attempts", known(o.call.Attempts))
		}
	})
	if isFinal && o.Arrange != nil {
		return o.whole(common.(*value.Dict), failed)
	} else if o.call.FailedWhen == nil && failed == ir.Truth(false) || len(o.Steps) == 0 {
		return common
	}
	// The message stays when failed_when overrules a failure.
	hasMessage := ir.Not(ir.OpEqual.Of(o.call.Message, ir.Text("")))
	if o.call.FailedWhen == nil {
		hasMessage = failed
	}
	explained := amended(common, func(d *value.Dict) { d.With("msg", known(o.call.Message)) })
	return value.Choose(hasMessage, o.lessUnreached(explained), common, o.from)
}

// whole completes a result of which rolec has every field, so that it can be printed or listed.
func (o *outcome) whole(common *value.Dict, failed ir.Expr) value.Value {
	common.Delete(value.String("exception"))
	common.Delete(value.String(suppressedField))
	traced := func(result value.Value, name string) value.Value {
		return amended(result, func(d *value.Dict) { d.With(name, noTraceback) })
	}
	done := o.Arrange(common, false)
	if isJudged(o.call) {
		done = value.Choose(failed, traced(done, "exception"), done, o.from)
	}
	if o.call.FailedWhen == nil && failed == ir.Truth(false) {
		return done
	}
	explained := o.Arrange(common.Clone().With("msg", value.FromExpr(o.call.Message, o.from)), true)
	broken := traced(explained, "exception")
	if o.call.FailedWhen != nil {
		broken = value.Choose(failed, broken, traced(explained, suppressedField), o.from)
	}
	return value.Choose(ir.OpEqual.Of(o.call.Message, ir.Text("")), done, broken, o.from)
}

// partial keeps a module's result from being listed, unless Arrange then puts it in Ansible's order.
func (o *outcome) partial(result *value.Dict) *value.Dict { return result.Partial(o.from.Pos, true) }

func (o *outcome) addUnsupported(result *value.Dict, name string) {
	result.With(name, o.module.UnsupportedField(name, o.from.Pos))
}

// addUnsupportedVerdicts adds the fields in which Ansible tells more of the call's conditions.
func (o *outcome) addUnsupportedVerdicts(result *value.Dict) {
	if o.call.FailedWhen != nil {
		o.addUnsupported(result, suppressedField)
	}
	if o.call.ChangedWhen != nil && ir.CanFail(o.call.ChangedWhen) {
		o.addUnsupported(result, "changed_when_result")
	}
}

// lessUnreached takes from the result of a failed call what only a module that
// succeeds returns. One that does leaves no message, even if "until" gives up.
func (o *outcome) lessUnreached(result value.Value) value.Value {
	var unreached []value.Value
	amended(o.Fields, func(d *value.Dict) {
		for _, key := range d.Keys() {
			if key != value.String("msg") && d.Unsupported(key) == nil && !slices.Contains(o.module.OnFailure, string(key.(value.String))) {
				unreached = append(unreached, key)
			}
		}
	})
	if len(unreached) == 0 {
		return result
	}
	bare := amended(result, func(d *value.Dict) {
		for _, key := range unreached {
			d.Delete(key)
		}
		if o.Failed != nil {
			d.Update(o.Failed)
		}
	})
	return value.Choose(ir.OpEqual.Of(o.call.Message, ir.Text("")), result, bare, o.from)
}

// amended returns a copy of a result, changed in each of its alternatives.
func amended(result value.Value, change func(*value.Dict)) value.Value {
	switch result := result.(type) {
	case *value.Choice:
		return &value.Choice{If: result.If, Then: amended(result.Then, change), Else: amended(result.Else, change), From: result.From}
	case *value.Dict:
		copied := result.Clone()
		change(copied)
		return copied
	case *value.View:
		if result.Overlay != nil {
			copied := *result.Overlay
			copied.Fields = amended(copied.Fields, change).(*value.Dict)
			return copied.View()
		}
	}
	return result
}

// flagIn returns whether a result has a true field of that name.
func flagIn(result value.Value, name string) ir.Expr {
	switch result := result.(type) {
	case *value.Choice:
		return ir.Select(result.If, flagIn(result.Then, name), flagIn(result.Else, name))
	case *value.View:
		if result.Overlay != nil {
			return flagIn(result.Overlay.Fields, name)
		}
	case *value.Dict:
		if field, ok := result.Get(value.String(name)); ok {
			return isTrue(field)
		}
	}
	return ir.Truth(false)
}

// isTrue is false for a field that is absent.
func isTrue(field value.Value) ir.Expr {
	if choice, ok := field.(*value.Choice); ok {
		return ir.Select(choice.If, isTrue(choice.Then), isTrue(choice.Else))
	} else if flag, err := value.Truth(field); err == nil {
		return flag
	}
	return ir.Truth(false)
}

func (r *taskRun) skipped(by terms) value.Value {
	return value.NewDict().With("changed", value.Bool(false)).With("skipped", value.Bool(true)).
		With("skip_reason", value.String("Conditional result was False")).With("false_condition", r.firstFalse(by))
}

func (r *taskRun) failedResult(message ir.Expr) *value.Dict {
	return bareFailure(message, r.resultSource())
}

// bareFailure is the result of a task that has failed with nothing from its module.
func bareFailure(message ir.Expr, from value.Source) *value.Dict {
	return value.NewDict().With("failed", value.Bool(true)).With("exception", noTraceback).
		With("msg", value.FromExpr(message, from)).With("changed", value.Bool(false))
}

const (
	noTraceback = value.String("(traceback unavailable)")
	// suppressedField takes the place of "exception" where failed_when overrules a failure.
	suppressedField = "failed_when_suppressed_exception"
)

// explained returns what a rescue sees of a failure that is no module's.
func (r *taskRun) explained(result *value.Dict, err error) value.Value {
	switch {
	case !r.performing:
		return result
	case r.task.ActionName == argspec.Action:
		return result.Clone().Update(argspec.Result(err))
	}
	return value.Invalid{Err: value.Refuse("Ansible gives a rescue no result of an include whose file cannot be read").
		WithNote(r.task.ActionPos, "this one may fail so").WithHint("test for the file before you include it")}
}

// loopResult is the result of a whole loop, given whether any item changed, failed and ran.
func (r *taskRun) loopResult(results value.Value, changed, failed, ran ir.Expr) value.Value {
	from := r.resultSource()
	if !r.ignoresErrors() && (r.step == nil || !r.interruptible) && len(r.excused) == 0 {
		failed = ir.Truth(false)
	}
	// In Ansible the order of these depends on how each item ends.
	whole := value.NewDict().Partial(from.Pos, false).With("results", results).With("changed", value.FromExpr(changed, from)).
		With("skipped", value.FromExpr(ir.Not(ran), from)).
		With("msg", value.Choose(ran, value.String("All items completed"), value.String("All items skipped"), from))
	if r.ignoresUnreachable {
		whole.With("unreachable", r.anyUnreachable(results))
	}
	broken := whole.Clone().With("failed", value.Bool(true)).With("msg", value.String("One or more items failed"))
	return value.Choose(failed, broken, whole, from)
}
