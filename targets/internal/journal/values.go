package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// Work that is owed must see what it would have seen had the run gone on. Where
// one of its inputs is saved depends on where that is set:
//
//	by the call that made the change    with the change, as its result
//	before the change                   with the change, which may spoil it for the next run
//	after it, by a call that changes    when that has run, as it may not run again
//	after it, by a call that looks      nowhere, unless that depends on the change too
//	after it, from other variables      when it is computed again, from the saved ones

// keep is values to save with some changes.
type keep struct {
	changes   lists.Set[*change]
	variables lists.Set[*ir.Var]
	// loops are the run-time loops in which it is done.
	loops []*ir.Each
}

// placer decides where the inputs of all work are saved.
type placer struct {
	*planner
	pending []*work
}

func (p *planner) placeValues() {
	pl := placer{planner: p}
	for _, part := range p.parts {
		if part.work != nil {
			pl.pending = append(pl.pending, part.work)
		}
	}
	p.findLoops()
	for len(pl.pending) > 0 {
		w := pl.pending[len(pl.pending)-1]
		pl.pending = pl.pending[:len(pl.pending)-1]
		pl.place(w)
	}
}

func (p *placer) place(w *work) {
	if len(w.changes.Items) == 0 {
		return
	}
	for _, r := range p.readersIn(w) {
		p.placeInputs(r)
	}
}

func (p *placer) placeInputs(r reader) {
	if !slices.ContainsFunc(r.inputs, func(v *ir.Var) bool { return !p.isFlag(v) }) {
		return
	}
	results := p.placeResults(r)
	earliest := slices.MinFunc(r.changes, func(a, b *change) int { return a.order - b.order })
	for _, v := range r.inputs {
		if p.isFlag(v) || len(p.setters[v]) == 0 {
			continue
		}
		recomputed := false
		for _, setter := range p.setters[v] {
			recomputed = p.placeLater(r, v, setter, earliest) || recomputed
		}
		// Each run makes its own temporary files.
		if recomputed || results[v] || is[*ir.Temporary](p.setters[v][0].step) {
			continue
		}
		for _, c := range r.changes {
			if p.setters[v][0].order < c.order {
				c.before.Add(v)
			}
		}
	}
}

// isFlag reports whether a variable is a call's flag, which is false unless its own change says otherwise.
func (p *planner) isFlag(v *ir.Var) bool { return p.flags[v] != nil && p.flags[v].Has(v) }

// placeResults has each change save those inputs that make up its call's result. It returns those that its task sets.
func (p *placer) placeResults(r reader) map[*ir.Var]bool {
	var inputs lists.Set[*ir.Var]
	inputs.Add(r.inputs...)
	results := map[*ir.Var]bool{}
	for _, c := range r.changes {
		for _, v := range p.conditionsOf(c.site) {
			if inputs.Has(v) && !p.isFlag(v) {
				c.conditions.Add(v)
				results[v] = results[v] || slices.ContainsFunc(p.setters[v], c.part.holds)
			}
		}
		for _, v := range outputsOf(c.step) {
			if inputs.Has(v) && v != c.flag {
				c.outputs.Add(v)
				results[v] = true
			}
		}
	}
	return results
}

// conditionsOf returns the variables that tell that a call has run: those that its
// guards read, and those that are set to true under the same guards.
func (p *planner) conditionsOf(call *site) []*ir.Var {
	conditions := readByGuards(call.guards)
	for _, g := range call.guards {
		for _, step := range g.side() {
			set, ok := step.(*ir.Set)
			if ok && set.Value == ir.Truth(true) && p.setters[set.Var][0].order < call.order {
				conditions = append(conditions, set.Var)
			}
		}
	}
	return conditions
}

func (g guard) side() []ir.Step {
	if g.holds {
		return g.step.Then
	}
	return g.step.Else
}

func outputsOf(call ir.Step) []*ir.Var {
	var outputs lists.Set[*ir.Var]
	for step := range walk.Each[ir.Step]([]ir.Step{call}) {
		outputs.Add(setBy(step)...)
	}
	return outputs.Items
}

// placeLater sees to an input that a step may set after one of the work's changes. It reports whether that is computed again.
func (p *placer) placeLater(w reader, v *ir.Var, setter *site, earliest *change) bool {
	ownLoops := setter.loops[commonLoops(setter.loops, w.loops):]
	if len(ownLoops) > 0 && p.redoLoop(w, v, ownLoops[0]) {
		return true
	}
	if setter.order < earliest.order {
		return false
	}
	owner := setter.part
	for owner.within != nil && owner.within != w.part.within && owner.within != w.part {
		owner = owner.within
	}
	if owner == w.part && setter.call == nil {
		return false
	}
	if owner.handler == nil && roleOf(owner) == Computation && owner.within == w.part.within {
		return p.compute(owner, v, w)
	}
	if owner.work != nil && owner.work != w.work {
		owner.work.isRead = true
		w.reads.Add(owner.work)
	}
	kept := false
	if len(ownLoops) == 0 {
		for _, call := range p.callsThatDecide(v, setter) {
			if owner.work != nil || owner.handler != nil || mayChange(call) && !w.hasChangeAt(call) {
				p.keepOf(call).add(v, w, call.order, call.loops)
				kept = true
			}
		}
	}
	if !kept && (owner.handler != nil || owner.work != nil) {
		owner.keep.add(v, w, owner.last, p.loopsAround(owner))
	}
	return false
}

// callsThatDecide returns the call that sets a variable, or else those of its task that run under it.
func (p *planner) callsThatDecide(v *ir.Var, setter *site) []*site {
	if setter.call != nil {
		return []*site{setter.call}
	}
	return slices.DeleteFunc(slices.Clone(setter.part.calls), func(call *site) bool {
		return !slices.Contains(readByGuards(call.guards), v)
	})
}

func (r reader) hasChangeAt(call *site) bool {
	return slices.ContainsFunc(r.changes, func(c *change) bool { return c.site == call })
}

func (p *planner) keepOf(call *site) *keep {
	if p.keeps[call] == nil {
		p.keeps[call] = &keep{}
	}
	return p.keeps[call]
}

func (k *keep) add(v *ir.Var, r reader, order int, loops []*ir.Each) {
	k.loops = loops
	for _, c := range r.changes {
		if c.order < order {
			k.changes.Add(c)
			k.variables.Add(v)
		}
	}
}

// compute makes a part a computation for some work, unless it reads nothing that could differ.
func (p *placer) compute(part *part, v *ir.Var, r reader) bool {
	if part.work == nil {
		inputs := p.inputs(part)
		if len(inputs) == 0 {
			return false
		}
		part.work = &work{role: Computation, part: part, inputs: inputs, loops: p.loopsAround(part)}
	}
	part.work.outputs.Add(v)
	if part.work.changes.Add(r.changes...) && !slices.Contains(p.pending, part.work) {
		p.pending = append(p.pending, part.work)
	}
	return true
}

// commonLoops counts the loops that two steps both stand in.
func commonLoops(a, b []*ir.Each) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
