package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

// regrouped returns a copy of the program in which each part that has a plan is one step, with its guards inside.
func (p *planner) regrouped(original *ir.Program) *ir.Program {
	if !slices.ContainsFunc(p.parts, (*part).needsPlan) {
		return original
	}
	program := *original
	program.Plays = nil
	for _, play := range original.Plays {
		copied := *play
		copied.Steps = p.regroup(play.Steps, nil, new([]ir.Step))
		program.Plays = append(program.Plays, &copied)
	}
	for step, l := range p.notingLoops {
		p.Passes[step] = l.pass
	}
	return &program
}

// regroup returns steps as they are under guards. It adds the work among them to owed, unless that is a rescue's.
func (p *planner) regroup(steps []ir.Step, guards []guard, owed *[]ir.Step) (regrouped []ir.Step) {
	for len(steps) > 0 {
		plain := slices.IndexFunc(steps, func(step ir.Step) bool { return walk.Any([]ir.Step{step}, p.needsPlan) })
		if plain < 0 {
			return append(regrouped, guarded(steps, guards)...)
		}
		regrouped = append(regrouped, guarded(steps[:plain], guards)...)
		regrouped = append(regrouped, p.regroupStep(steps[plain], guards, owed)...)
		steps = steps[plain+1:]
	}
	return regrouped
}

func (p *planner) needsPlan(step ir.Step) bool {
	if flush, ok := step.(*ir.Flush); ok && slices.ContainsFunc(flush.Handlers, func(h *ir.Handler) bool { return p.ofHandler[h].needsPlan() }) {
		return true
	}
	return p.partOf[step] != nil && p.partOf[step].needsPlan()
}

func (p *planner) regroupStep(step ir.Step, guards []guard, owed *[]ir.Step) []ir.Step {
	part := p.partOf[step]
	var inBody []ir.Step
	switch original := step.(type) {
	case *ir.If:
		guards = slices.Clip(guards)
		then := p.regroup(original.Then, append(guards, guard{original, true}), owed)
		return append(then, p.regroup(original.Else, append(guards, guard{original, false}), owed)...)
	case *ir.Try:
		return []ir.Step{&ir.Try{
			Steps: p.regroup(original.Steps, guards, owed), Rescues: original.Rescues,
			Rescue: p.regroup(original.Rescue, guards, new([]ir.Step)), Always: p.regroup(original.Always, guards, owed),
		}}
	case *ir.Each:
		loop := &ir.Each{Count: original.Count, Index: original.Index, Steps: p.regroup(original.Steps, nil, &inBody)}
		if l := p.notingLoops[original]; l != nil {
			p.Passes[loop] = l.pass
		}
		step = loop
	case *ir.Flush:
		flush := &ir.Flush{}
		for _, handler := range original.Handlers {
			copied := &ir.Handler{ID: handler.ID, Final: handler.Final, Steps: p.regroup(handler.Steps, nil, new([]ir.Step))}
			flush.Handlers, p.Handlers[copied] = append(flush.Handlers, copied), p.stepPlan(p.ofHandler[handler], nil)
		}
		step = flush
	}
	step = guarded([]ir.Step{step}, guards)[0]
	p.Steps[step] = p.stepPlan(part, inBody)
	if part.work != nil && part.work.role != Control {
		*owed = append(*owed, step)
	}
	return []ir.Step{step}
}

// guarded returns steps inside an If for each guard.
func guarded(steps []ir.Step, guards []guard) []ir.Step {
	for _, g := range slices.Backward(guards) {
		if len(steps) == 0 {
			break
		} else if g.holds {
			steps = []ir.Step{&ir.If{Cond: g.step.Cond, Then: steps}}
		} else {
			steps = []ir.Step{&ir.If{Cond: g.step.Cond, Else: steps}}
		}
	}
	return steps
}
