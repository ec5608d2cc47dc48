package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// A call in a run-time loop has one set of variables for all passes, and the next
// run's list may have other items. So its changes are noted for each item, and work
// after the loop sees an inherited change as a further pass, at the end of the results.

// loop is a run-time loop in which changes are noted.
type loop struct {
	step    *ir.Each
	changes set[*change]
	pass    *Pass
	// extra is the further pass, if any work reads what the loop sets.
	extra *work
	sets  []ir.Step
}

// findLoops names the passes of the loops around each change.
func (p *planner) findLoops() {
	for _, c := range p.changes {
		if c.onlyNotifies {
			continue
		}
		var outer *ir.Var
		for _, step := range c.loops {
			l := p.notingLoops[step]
			if l == nil {
				l = &loop{step: step, pass: &Pass{Name: &ir.Var{Name: "pass", Of: ir.String}, Outer: outer, Item: p.itemOf(step)}}
				part := p.loops[step].part
				p.notingLoops[step], part.loops = l, append(part.loops, l)
			}
			l.changes.add(c)
			outer = l.pass.Name
		}
	}
}

// itemOf returns a text that tells a pass of a loop from the others: what it takes from the loop's lists, or else its index.
func (p *planner) itemOf(step *ir.Each) ir.Expr {
	var lists []ir.Expr
	var items []ir.Expr
	ir.Walk(step.Steps, func(inner ir.Step) bool {
		inputs, _ := ir.Operands(inner)
		for _, input := range inputs {
			ir.WalkExpr(*input, func(e ir.Expr) {
				list, ok := step.ListOf(e)
				if ok && !slices.ContainsFunc(lists, func(seen ir.Expr) bool { return sameExpr(seen, list) }) && p.isSetBefore(list, step) {
					lists, items = append(lists, list), append(items, e, ir.Text("\n"))
				}
			})
		}
		return true
	})
	if len(items) == 0 {
		return ir.OpIntText.Of(step.Index)
	}
	return ir.Concat(items...)
}

// sameExpr is true of an expression that is shared. A literal list cannot be compared.
func sameExpr(a, b ir.Expr) bool {
	_, isLiteral := a.(ir.Items)
	return !isLiteral && a == b
}

func (p *planner) isSetBefore(e ir.Expr, step *ir.Each) bool {
	return !slices.ContainsFunc(readBy(e), func(v *ir.Var) bool { return p.isSetIn(v, step) })
}

func (p *planner) isSetIn(v *ir.Var, step *ir.Each) bool {
	return slices.ContainsFunc(p.setters[v], func(at *site) bool { return slices.Contains(at.loops, step) })
}

// addPasses has a loop add to v for the changes that some work inherits from it. It is false if there can be none.
func (p *placer) addPasses(reader *work, v *ir.Var, step *ir.Each) bool {
	l := p.notingLoops[step]
	if l == nil || !slices.ContainsFunc(reader.changes.items, func(c *change) bool { return l.changes.has[c] }) {
		return false
	}
	if l.extra == nil {
		at := p.loops[step]
		l.extra = &work{role: Computation, part: at.part, changes: l.changes, loops: at.loops}
	}
	if l.extra.outputs.add(v) {
		l.sets, l.extra.inputs = p.setsFor(l)
		for _, c := range l.changes.items { // The further pass stands at the end of the innermost loop.
			if len(c.loops) > len(l.extra.loops) {
				l.extra.loops = c.loops
			}
		}
		p.pending = append(p.pending, l.extra)
	}
	return true
}

// setsFor returns the Sets of one pass that its outputs need, under their conditions, and what these read.
func (p *planner) setsFor(l *loop) (steps []ir.Step, inputs []*ir.Var) {
	var needed set[*ir.Var]
	for grew := needed.add(l.extra.outputs.items...); grew; grew = needed.add(Read(steps...)...) {
		steps = p.setsAmong(l.step.Steps, &needed)
	}
	computed := outputsOf(&ir.If{Then: steps})
	return steps, slices.DeleteFunc(Read(steps...), func(v *ir.Var) bool { return slices.Contains(computed, v) })
}

func (p *planner) setsAmong(steps []ir.Step, needed *set[*ir.Var]) (sets []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Set:
			if needed.has[step.Var] {
				sets = append(sets, step)
			}
		case *ir.If:
			then, otherwise := p.setsAmong(step.Then, needed), p.setsAmong(step.Else, needed)
			if len(then)+len(otherwise) > 0 {
				sets = append(sets, &ir.If{Cond: step.Cond, Then: then, Else: otherwise})
			}
		case *ir.Each:
			body := p.setsAmong(step.Steps, needed)
			if p.notingLoops[step] != nil { // A change is one pass of each loop around it.
				sets = append(sets, body...)
			} else if len(body) > 0 {
				sets = append(sets, &ir.Each{Count: step.Count, Index: step.Index, Steps: body})
			}
		case *ir.Try:
			sets = append(sets, p.setsAmong(slices.Concat(step.Steps, step.Always), needed)...)
		case *ir.Task:
			sets = append(sets, p.setsAmong(step.Steps, needed)...)
		case *ir.Call:
			sets = append(sets, p.setsAmong(step.Steps, needed)...)
		}
	}
	return sets
}

// loopPlan returns what follows a loop. owed is the work in its body.
func (p *planner) loopPlan(l *loop, owed []ir.Step) *Loop {
	at := p.loops[l.step]
	plan := &Loop{Keys: p.keys(l.changes.items, at.loops[:len(at.loops)-1]), Owed: owed, Pass: l.pass}
	if l.extra == nil {
		return plan
	}
	plan.Extra = &ir.Task{Origin: at.task.Origin, Steps: l.sets, Secrets: at.task.Secrets}
	ir.Walk(l.step.Steps, func(step ir.Step) bool {
		if task, ok := step.(*ir.Task); ok {
			plan.Extra.Secrets = slices.Concat(plan.Extra.Secrets, task.Secrets)
		}
		return true
	})
	plan.Inputs, plan.Outputs = l.extra.inputs, l.extra.outputs.items
	plan.Cleared = slices.DeleteFunc(slices.Clone(plan.Inputs), func(v *ir.Var) bool { return !p.isSetIn(v, l.step) })
	return plan
}
