package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// markCalls has each call of some work note its own success, if there are several.
func (p *planner) markCalls(owed *part) {
	calls := slices.DeleteFunc(slices.Clone(owed.calls), func(call *site) bool { return !walk.Any([]ir.Step{call.step}, acts) })
	if owed.work.role != Action || len(calls) == 0 || len(calls) == 1 && len(calls[0].loops) == len(owed.work.loops) {
		return
	}
	byFlag := owed.work.changesByFlag()
	for _, call := range calls {
		changes := p.changesRead(call, byFlag)
		if len(changes) == 0 && owed.handler != nil {
			changes = owed.work.changes.Items
		}
		if len(changes) == 0 {
			continue
		}
		plan := p.planOf(call)
		if plan.Once == nil { // It may also be part of some work inside this.
			plan.Once = p.once(call, owed)
		}
		plan.Once.Keys = append(plan.Once.Keys, p.keys(changes, owed.work.loops)...)
	}
}

func (p *planner) once(call *site, owed *part) *Once {
	identity := owed.work.name + identityOf(call)
	if owed.handler != nil {
		identity += owed.handler.ID.String()
	}
	if !isPrivate(call.task) {
		identity += contentOf(call.step)
	}
	once := &Once{Name: p.uniqueDigest("once", identity), Outputs: outputsOf(call.step)}
	once.Inputs = slices.DeleteFunc(Read(call.step), func(v *ir.Var) bool { return slices.Contains(once.Outputs, v) })
	for _, loop := range call.loops[len(owed.work.loops):] {
		once.Inputs = append(once.Inputs, loop.Index)
	}
	return once
}
