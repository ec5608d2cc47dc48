package journal

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// fillPlan turns what the planner has found out about calls into their plans.
func (p *planner) fillPlan() {
	p.flagNotifications()
	var saved lists.Set[*ir.Var]
	for _, c := range p.changes {
		saved.Add(c.flag)
		p.planOf(c.site).Note = p.note(c)
	}
	for call, k := range p.keeps {
		p.planOf(call).Keep = p.keepPlan(k)
	}
	for _, part := range p.parts {
		for _, l := range part.loops {
			if l.redo != nil {
				saved.Add(l.redo.inputs...)
				l.pass.Redo = p.redoPlan(l)
			}
		}
		if part.handler != nil && !part.handler.Final && len(p.changes) > 0 {
			part.later = p.seenLater(part)
		}
		if part.work != nil {
			saved.Add(part.work.inputs...)
			p.markCalls(part)
		}
	}
	for _, v := range p.variables {
		if saved.Has(v) {
			p.tag(v, identityOf(p.setters[v][0]))
		}
	}
	p.listKinds()
}

func (p *planner) note(c *change) *Note {
	call := c.step.(*ir.Call)
	note := &Note{
		Key: p.keys([]*change{c}, c.loops)[0], Judged: call.ChangedWhen != nil,
		Before: c.before.Items, Conditions: c.conditions.Items, Outputs: c.outputs.Items,
	}
	for _, step := range call.Steps {
		if run, ok := step.(*ir.Run); ok && !run.Observes {
			note.Repeats = run.Creates == nil && run.Removes == nil
			note.Printed = slices.DeleteFunc([]*ir.Var{run.Stdout, run.Stderr}, func(v *ir.Var) bool { return !c.outputs.Has(v) })
		}
	}
	return note
}

// flagNotifications makes up a flag for each change of which no work reads the call's own.
func (p *planner) flagNotifications() {
	shared := map[string]*ir.Var{}
	for _, c := range p.changes {
		if c.flag != nil {
			continue
		}
		identity := fmt.Sprint(c.task.Notify)
		if !c.onlyNotifies || len(c.conditions.Items) > 0 {
			c.flag = &ir.Var{Name: "notified", Of: ir.Bool}
			p.tag(c.flag, identityOf(c.site))
			continue
		}
		if shared[identity] == nil {
			shared[identity] = &ir.Var{Name: "notified", Of: ir.Bool}
			p.tag(shared[identity], identity)
		}
		c.flag = shared[identity]
	}
}

func (p *planner) planOf(call *site) *Call {
	step := call.step.(*ir.Call)
	if p.Calls[step] == nil {
		p.Calls[step] = &Call{}
	}
	return p.Calls[step]
}

// keys selects changes from inside some loops. Of a change in one of those, only the present pass counts.
func (p *planner) keys(changes []*change, loops []*ir.Each) []Key {
	var keys lists.Set[Key]
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b *change) int { return a.order - b.order }) {
		key := Key{Flag: c.flag}
		for _, step := range loops[:commonLoops(c.loops, loops)] {
			if l := p.notingLoops[step]; l != nil && l.changes.Has(c) {
				key.Pass = l.pass.Name
			}
		}
		keys.Add(key)
	}
	return keys.Items
}

func (p *planner) keepPlan(k *keep) Keep {
	return Keep{Keys: p.keys(k.changes.Items, k.loops), Variables: k.variables.Items}
}

func (p *planner) listKinds() {
	kinds := map[*ir.Var]*Kind{}
	for _, c := range p.changes {
		if kinds[c.flag] == nil {
			kinds[c.flag] = &Kind{Flag: c.flag}
			p.Kinds = append(p.Kinds, kinds[c.flag])
		}
	}
	for _, part := range p.parts {
		if part.work == nil {
			continue
		}
		for _, c := range part.work.changes.Items {
			kind := kinds[c.flag]
			kind.LastPlay = max(kind.LastPlay, part.play)
			if part.work.name != "" && !part.inRescue {
				kind.Tasks = append(kind.Tasks, part.work.name)
			}
		}
	}
}

// stepPlan returns nil if the part needs nothing. owed is the work in its body, if it is a loop.
func (p *planner) stepPlan(part *part, owed []ir.Step) *Step {
	if !part.needsPlan() {
		return nil
	}
	plan := &Step{Keep: p.keepPlan(&part.keep), Later: p.keys(part.later, nil)}
	if w := part.work; w != nil {
		loops := w.loops
		if part.handler != nil { // It answers for all passes so far.
			loops = nil
		}
		plan.Work = &Work{Role: w.role, Name: w.name, Keys: p.keys(w.changes.Items, loops), Inputs: w.inputs, Outputs: w.outputs.Items, Looks: w.isRead}
		if w.role == Check {
			plan.Work.Judges, plan.Work.Final = p.judgedBy(w)
		}
	}
	for _, l := range part.loops {
		loop := &Loop{Keys: p.loopKeys(l), Pass: l.pass}
		if l.step == part.step {
			loop.Owed = owed
		}
		plan.Loops = append(plan.Loops, loop)
	}
	return plan
}

// judgedBy returns the work whose results a check reads, and whether all else that it reads comes with its changes.
func (p *planner) judgedBy(check *work) (names []string, final bool) {
	for _, w := range check.reads.Items {
		if w.name != "" {
			names = append(names, w.name)
		}
	}
	comesWithChange := func(v *ir.Var) bool {
		return p.flags[v] != nil || slices.ContainsFunc(check.changes.Items, func(c *change) bool { return c.outputs.Has(v) || c.conditions.Has(v) })
	}
	varies := slices.ContainsFunc(check.inputs, func(v *ir.Var) bool { return !comesWithChange(v) })
	looks := walk.Any(check.part.body(), is[*ir.Probe]) || walk.Any(check.part.body(), is[*ir.JobStatus]) || walk.Any(check.part.body(), is[ir.Exchange])
	return names, len(names) == 0 && !varies && !looks
}

func (p *part) needsPlan() bool {
	return p.work != nil || len(p.loops) > 0 || len(p.keep.variables.Items) > 0 || len(p.later) > 0
}

// seenLater returns the changes that notify a handler after one flush, and that it reads at a later one.
func (p *planner) seenLater(handler *part) (later []*change) {
	for _, other := range p.parts {
		if other.handler == nil || other.handler.ID != handler.handler.ID || other.work == nil {
			continue
		}
		for _, c := range other.work.changes.Items {
			if c.order > handler.last && !c.onlyNotifies && slices.Contains(c.task.Notify, handler.handler.ID) {
				later = append(later, c)
			}
		}
	}
	return later
}
