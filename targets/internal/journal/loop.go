package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// A call in a run-time loop has one set of variables for all passes, and the next
// run's list may have other items. So its changes are noted for each item, and for
// work after the loop, the Sets that gather the results are done again with those.

// loop is a run-time loop in which changes are noted.
type loop struct {
	step    *ir.Each
	changes lists.Set[*change]
	pass    *Pass
	// redo is the work of doing sets again, if any other reads what they set.
	redo *work
	sets []ir.Step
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
				l = &loop{step: step, pass: &Pass{Name: &ir.Var{Name: "pass", Of: ir.String}, Outer: outer, Item: ir.Concat(ir.Text(digest(identityOf(c.site))), p.itemOf(step))}}
				part := p.loops[step].part
				p.notingLoops[step], part.loops = l, append(part.loops, l)
			}
			l.changes.Add(c)
			outer = l.pass.Name
		}
	}
}

// itemOf returns a text that tells a pass of a loop from the others: what it takes from the loop's lists, or else its index.
func (p *planner) itemOf(step *ir.Each) ir.Expr {
	var lists []ir.Expr
	var items []ir.Expr
	for e := range walk.InputParts[ir.Expr](step.Steps) {
		list, ok := step.ListOf(e)
		if ok && !slices.ContainsFunc(lists, func(seen ir.Expr) bool { return ir.Same(seen, list) }) && p.isSetBefore(list, step) {
			lists, items = append(lists, list), append(items, shown(e), ir.Text("\n"))
		}
	}
	if len(items) == 0 {
		return ir.OpIntText.Of(step.Index)
	}
	return ir.Concat(items...)
}

func shown(item ir.Expr) ir.Expr {
	if item.Type() == ir.Data {
		return ir.OpHeld.Of(item)
	}
	return item
}

func (p *planner) isSetBefore(e ir.Expr, step *ir.Each) bool {
	return !slices.ContainsFunc(ir.Reads(e), func(v *ir.Var) bool { return p.isSetIn(v, step) })
}

func (p *planner) isSetIn(v *ir.Var, step *ir.Each) bool {
	return slices.ContainsFunc(p.setters[v], func(at *site) bool { return slices.Contains(at.loops, step) })
}

// redoLoop has a loop set v again for the changes that some work inherits from it. It is false if there can be none.
func (p *placer) redoLoop(r reader, v *ir.Var, step *ir.Each) bool {
	l := p.notingLoops[step]
	if l == nil || !slices.ContainsFunc(r.changes, func(c *change) bool { return l.changes.Has(c) }) {
		return false
	}
	if l.redo == nil {
		at := p.loops[step]
		l.redo = &work{role: Computation, part: at.part, changes: l.changes, loops: at.loops}
	}
	if l.redo.outputs.Add(v) {
		var needed lists.Set[*ir.Var]
		for grew := needed.Add(l.redo.outputs.Items...); grew; grew = needed.Add(Read(l.sets...)...) {
			l.sets = p.setsAmong(step.Steps, &needed, step)
		}
		computed := outputsOf(&ir.If{Then: l.sets})
		l.redo.inputs = slices.DeleteFunc(Read(l.sets...), func(v *ir.Var) bool { return slices.Contains(computed, v) })
		p.pending = append(p.pending, l.redo)
	}
	return true
}

// setsAmong returns the Sets of one pass that give needed variables their values, under their conditions.
func (p *planner) setsAmong(steps []ir.Step, needed *lists.Set[*ir.Var], outer *ir.Each) (sets []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Set:
			if needed.Has(step.Var) && !p.isFound(step, outer) {
				sets = append(sets, step)
			}
		case *ir.If:
			then, otherwise := p.setsAmong(step.Then, needed, outer), p.setsAmong(step.Else, needed, outer)
			if len(then)+len(otherwise) > 0 {
				sets = append(sets, &ir.If{Cond: step.Cond, Then: then, Else: otherwise})
			}
		case *ir.Try:
			sets = append(sets, p.setsAmong(slices.Concat(step.Steps, step.Always), needed, outer)...)
		case *ir.Task:
			sets = append(sets, p.setsAmong(step.Steps, needed, outer)...)
		case *ir.Call:
			sets = append(sets, p.setsAmong(step.Steps, needed, outer)...)
		}
	}
	return sets
}

// isFound reports whether a pass keeps a variable's value instead of computing it again: it is its item, or comes from a loop inside it.
func (p *planner) isFound(set *ir.Set, outer *ir.Each) bool {
	_, isItem := outer.ListOf(set.Value)
	return isItem || slices.ContainsFunc(p.setters[set.Var], func(at *site) bool {
		return slices.Contains(at.loops, outer) && at.loops[len(at.loops)-1] != outer
	})
}

func (p *planner) loopKeys(l *loop) []Key {
	around := p.loops[l.step].loops
	return p.keys(l.changes.Items, around[:len(around)-1])
}

func (p *planner) redoPlan(l *loop) *Redo {
	task := p.loops[l.step].task
	redo := &Redo{
		Keys: p.loopKeys(l), Record: &ir.Var{Name: "passes", Of: ir.String},
		Sets: &ir.Task{Origin: task.Origin, Steps: l.sets, Secrets: task.Secrets}, Outputs: outputsOf(&ir.If{Then: l.sets}),
	}
	for inner := range walk.Each[*ir.Task](l.step.Steps) {
		redo.Sets.Secrets = slices.Concat(redo.Sets.Secrets, inner.Secrets)
	}
	for _, v := range l.redo.inputs {
		if v == l.step.Index {
			redo.Index = v
		}
		if v != l.step.Index && p.isSetIn(v, l.step) {
			redo.Own = append(redo.Own, v)
		} else {
			redo.Others = append(redo.Others, v)
		}
	}
	return redo
}
