package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has what a host's tasks do to the other hosts. Package fleet carries it to them.

// record notes a binding for the other hosts. What only the node knows is left to publishNews.
func (l *lowerer) record(at vars.Slot, set vars.Binding) {
	switch {
	case len(l.fleet.Hosts) == 1 || l.withholding && at.Level != vars.Internal || set.When == ir.Truth(false) && at.Level != vars.Internal:
	case at.Level == vars.Internal || isPortableBinding(set) && !slices.ContainsFunc(l.unpublished, func(e fleet.Event) bool { return e.Slot == at }):
		l.link.Record(l.now, at, l.portable(set))
	default:
		l.unpublished = append(l.unpublished, fleet.Event{Slot: at, Binding: set})
	}
}

// isPortable reports whether any host can work out a binding, given the secrets.
func isPortableBinding(set vars.Binding) bool {
	return isPortable(set.When) && (set.Value == nil || isPortableWhole(set.Value))
}

func isPortable(e ir.Expr) bool { return e == ir.Truth(true) || ir.IsSecret(e) || isOfAnswers(e) }

func isPortableWhole(v value.Value) bool {
	switch v := v.(type) {
	case value.Unknown:
		return isPortable(v.Expr)
	case *value.Choice:
		return isPortable(v.If) && isPortableWhole(v.Then) && isPortableWhole(v.Else)
	case *value.List:
		return v.IsFlat() || !slices.ContainsFunc(v.Items(), func(item value.Value) bool { return !isPortableWhole(item) })
	case *value.Dict:
		for _, item := range v.All() {
			if !isPortableWhole(item) {
				return false
			}
		}
		return true
	case *value.View:
		if v.Overlay == nil {
			return false
		}
	}
	return !dependsOnNode(v)
}

// portable returns a binding in a form that every host can read at once.
func (l *lowerer) portable(set vars.Binding) vars.Binding {
	read := l.read
	l.read = l.read.And(set.Marks)
	if set.When != ir.Truth(true) && !isOfAnswers(set.When) {
		set = vars.Binding{When: ir.Truth(true), From: set.From, Value: l.hiddenOrWithheld(set.Value, set.From), Marks: set.Marks}
	} else if set.Value != nil {
		set.Value = l.exported(set.Value)
	}
	l.read = read
	return set
}

// exported returns a copy of v with nothing left to compute, and with an error
// in place of each part that only this node knows.
func (l *lowerer) exported(v value.Value) value.Value {
	if unknown, ok := v.(value.Unknown); ok && (isOfAnswers(unknown.Expr) || ir.IsSecret(unknown.Expr)) {
		return v
	} else if choice, ok := v.(*value.Choice); ok && isOfAnswers(choice.If) {
		return &value.Choice{If: choice.If, Then: l.exported(choice.Then), Else: l.exported(choice.Else), From: choice.From}
	}
	switch v := v.(type) {
	case value.Unknown, value.Data, *value.Series, *value.Choice:
		from, _ := value.RunTimeSource(v)
		return l.hiddenOrWithheld(v, from)
	case *value.View:
		if v.Overlay != nil && value.IsSecret(v.Overlay.Held) {
			return value.Overlay{Fields: l.exported(v.Overlay.Fields).(*value.Dict), Held: v.Overlay.Held, Hidden: v.Overlay.Hidden}.View()
		}
		return l.hidden(value.Source{What: "a mapping that cannot be copied"})
	case *value.List, *value.Dict:
		return value.Rewrite(v, l.exported)
	}
	return v
}

func (l *lowerer) hidden(from value.Source) value.Value {
	return value.Invalid{Err: &value.Error{Diagnostic: diag.Diagnostic{
		Message: "this reads a value that only another host knows, once it runs",
		Notes:   []diag.Note{{Pos: from.Pos, Message: "on " + l.host.Name + " it comes from " + from.What}},
		Hint:    "keep what is needed of it with set_fact on that host, or declare it in the inventory",
	}}}
}

// checkInventoryChange refuses a group_by or an add_host whose effect is not the same on every run.
func (r *taskRun) checkInventoryChange() error {
	switch task := r.task; {
	case r.optional:
		return diag.Errorf(task.ActionPos, "only the node would know whether it reaches this %s task, but the inventory is settled when compiling", task.ActionName).
			WithHint("take it out of any handler, rescue or block with a rescue, and give it only conditions that are known when compiling")
	case len(task.FailedWhen)+len(task.Until) > 0:
		return diag.Errorf(task.ActionPos, "rolec does not support failed_when or until on %s", task.ActionName).Because(diag.Unsupported).WithHint("use when, or an assert task")
	case r.frame.settings[playbook.Notify] != nil:
		return diag.Errorf(task.ActionPos, "%s cannot notify: Ansible looks for handlers before it knows of this task's change", task.ActionName).
			WithHint("register the result, and notify from a task after it")
	case task.Module.FirstHostOnly && r.play.InBatches():
		return diag.Errorf(task.ActionPos, "under serial, %s runs once for each batch, but hosts do not boot in batches", task.ActionName).
			WithNote(r.play.Serial.Pos, "serial is set here").WithHint("move the task to a play without serial, and loop over the hosts")
	}
	return nil
}

// ChangeInventory implements module.Context.
func (c moduleContext) ChangeInventory(made inventory.Change) (altered bool) {
	if c.isInDoubt(c.read.And(c.readAround)) {
		for _, name := range slices.Concat([]string{made.Name}, made.Groups, made.Parents) {
			c.Secrets.Doubt("host or group", name, made.Pos)
		}
	}
	return c.link.ChangeInventory(made, c.now[:c.taskDepth])
}
