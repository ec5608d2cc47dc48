package lower

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file lowers ignore_unreachable, which only a delegated call can make use of.

func (r *taskRun) allowForUnreachable(o *outcome, s *scope) error {
	if len(o.Steps) == 0 {
		return nil
	}
	step, delegates := o.Steps[0].(*ir.Delegate)
	if !delegates || step.On.Controller {
		return nil
	}
	node := s.keyword(playbook.IgnoreUnreachable)
	if ignores, err := s.boolean(node, false); err != nil || !ignores {
		return err
	} else if fatal, err := s.boolean(s.keyword(playbook.AnyErrorsFatal), false); err != nil || fatal || r.once {
		return err // Ansible says that it ignores it, and then fails all hosts.
	} else if r.traits().Sets != module.SetsNone || r.task.Module.Code != nil || o.OnController != nil {
		return diag.Errorf(r.task.ActionPos, "rolec does not support ignore_unreachable on a delegated %s task", r.task.ActionName).Because(diag.Unsupported).
			WithNote(node.Pos, "it is set here").
			WithHint(`give this task "ignore_unreachable: false", and run it only when a delegated ping before it "is reachable"`)
	}
	o.ofDelegate, o.call.Skipped = r.outcomeVar("answer", ir.Data), r.outcomeVar("skipped", ir.Bool)
	step.IgnoreUnreachable, step.Answer, r.ignoresUnreachable = true, o.ofDelegate, true
	return nil
}

// orUnreachable returns a call's result, given the one that it has if it reaches its machine.
func (o *outcome) orUnreachable(reached value.Value) value.Value {
	if o.ofDelegate == nil {
		return reached
	}
	key := module.Datum("unreachable")
	unreached := value.NewDict().Partial(o.from.Pos, false).With("changed", value.Bool(false)).With("unreachable", value.Bool(true)).
		With("msg", value.FromExpr(ir.OpText.Of(ir.OpField.Of(o.ofDelegate, key)), o.from)).With("exception", noTraceback)
	return value.Choose(ir.And(o.call.Skipped, ir.OpIn.Of(o.ofDelegate, key)), unreached, reached, o.from)
}

// anyUnreachable returns the field "unreachable" of a whole loop's result.
func (r *taskRun) anyUnreachable(results value.Value) value.Value {
	list, isKnown := results.(*value.List)
	if !isKnown {
		return value.Invalid{Err: value.Refuse("rolec cannot tell whether a loop over a run-time list was unreachable as a whole").
			WithNote(r.task.Pos, "this is the loop").WithHint("test each of its results")}
	}
	var flags []ir.Expr
	for _, result := range list.Items() {
		flags = append(flags, flagIn(result, "unreachable"))
	}
	return value.Choose(ir.Or(flags...), value.Bool(true), value.Absent("unreachable"), r.resultSource())
}
