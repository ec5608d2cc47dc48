package pass

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// prune drops the steps that have no effect and the variables that nothing
// reads. It marks from the effects outwards, so that variables which only feed
// each other go too.
func prune(p *ir.Program) {
	m := marks{
		parents: map[ir.Step][]ir.Step{},
		setters: map[*ir.Var][]ir.Step{},
		needed:  map[ir.Step]bool{},
		read:    map[*ir.Var]bool{},
	}
	p.Walk(m.index)
	for len(m.pending) > 0 {
		last := len(m.pending) - 1
		step := m.pending[last]
		m.pending = m.pending[:last]
		m.need(step)
	}
	for _, play := range p.Plays {
		play.Steps = m.sweep(play.Steps)
	}
}

type marks struct {
	// parents is plural because flushes may share a handler's steps.
	parents map[ir.Step][]ir.Step
	setters map[*ir.Var][]ir.Step
	needed  map[ir.Step]bool
	read    map[*ir.Var]bool
	// pending holds steps that are needed, but whose own needs are not yet marked.
	pending []ir.Step
}

func (m *marks) index(step ir.Step) bool {
	for _, body := range ir.Bodies(step) {
		for _, child := range *body {
			m.parents[child] = append(m.parents[child], step)
		}
	}
	inputs, outputs := ir.Operands(step)
	for _, output := range outputs {
		m.setters[*output] = append(m.setters[*output], step)
	}
	if call, ok := step.(*ir.Call); ok {
		m.indexOutcome(call)
	}
	if hasEffect(step) || slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return ir.CanFail(*input) }) {
		m.pending = append(m.pending, step)
	}
	return true
}

// indexOutcome notes that a probe which can fail decides how its call ends.
func (m *marks) indexOutcome(call *ir.Call) {
	for _, step := range call.Steps {
		if probe, ok := step.(*ir.Probe); ok && probe.Property == ir.PathType {
			m.setters[call.Failed] = append(m.setters[call.Failed], probe)
			m.setters[call.Message] = append(m.setters[call.Message], probe)
		}
	}
}

// hasEffect reports whether a step matters apart from its variables and the
// steps inside it.
func hasEffect(step ir.Step) bool {
	mayHold := func(cond ir.Expr) bool { return cond != nil && cond != ir.Truth(false) }
	switch step := step.(type) {
	case *ir.Task, *ir.If, *ir.Each, *ir.Try, *ir.Set, *ir.Probe:
		return false
	case *ir.Call:
		return mayHold(step.ChangedWhen) || mayHold(step.FailedWhen) || step.Retry != nil
	case *ir.Flush:
		return len(step.Handlers) > 0
	}
	return true
}

func (m *marks) need(step ir.Step) {
	if m.needed[step] {
		return
	}
	m.needed[step] = true
	m.pending = append(m.pending, m.parents[step]...)
	inputs, _ := ir.Operands(step)
	for _, input := range inputs {
		ir.WalkExpr(*input, func(e ir.Expr) {
			if v, ok := e.(*ir.Var); ok && !m.read[v] {
				m.read[v] = true
				m.pending = append(m.pending, m.setters[v]...)
			}
		})
	}
}

func (m *marks) sweep(steps []ir.Step) []ir.Step {
	var kept []ir.Step
	for _, step := range steps {
		if !m.needed[step] {
			continue
		}
		_, outputs := ir.Operands(step)
		for _, output := range outputs {
			if !m.read[*output] && !isRequired(step, output) {
				*output = nil
			}
		}
		for _, body := range ir.Bodies(step) {
			*body = m.sweep(*body)
		}
		if always, ok := step.(*ir.If); ok && always.Cond == ir.Truth(true) {
			kept = append(kept, always.Then...)
		} else {
			kept = append(kept, step)
		}
	}
	return kept
}

// isRequired reports whether a step would mean something else, or nothing,
// without one of its outputs.
func isRequired(step ir.Step, output **ir.Var) bool {
	switch step := step.(type) {
	case *ir.Set, *ir.Probe:
		return true
	case *ir.Run:
		return step.Observes && output == &step.Status
	}
	return false
}
