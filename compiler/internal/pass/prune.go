package pass

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// prune drops the steps that have no effect and the variables that nothing
// reads. It marks from the effects outwards, so that variables which only feed
// each other go too.
func prune(p *ir.Program) {
	count := 0
	p.Walk(func(ir.Step) bool {
		count++
		return true
	})
	m := marks{nodes: make(map[ir.Step]*node, count), spare: make([]node, count), setters: map[*ir.Var][]*node{}, read: map[*ir.Var]bool{}}
	for _, play := range p.Plays {
		m.index(play.Steps, nil)
	}
	for len(m.pending) > 0 {
		last := len(m.pending) - 1
		next := m.pending[last]
		m.pending = m.pending[:last]
		m.need(next)
	}
	for _, play := range p.Plays {
		play.Steps = m.sweep(play.Steps)
	}
}

type marks struct {
	nodes map[ir.Step]*node
	// spare holds the nodes that are not in use yet.
	spare   []node
	setters map[*ir.Var][]*node
	read    map[*ir.Var]bool
	// pending holds steps that are needed, but whose own needs are not yet marked.
	pending []*node
}

// node is what is known of one step.
type node struct {
	inputs  []*ir.Expr
	outputs []**ir.Var
	// parents is plural because flushes may share a handler's steps.
	parents []*node
	needed  bool
}

func (m *marks) index(steps []ir.Step, parents []*node) {
	for _, step := range steps {
		if seen := m.nodes[step]; seen != nil {
			seen.parents = slices.Concat(seen.parents, parents)
			continue
		}
		n := &m.spare[0]
		n.parents, m.nodes[step], m.spare = parents, n, m.spare[1:]
		n.inputs, n.outputs = ir.Operands(step)
		for _, output := range n.outputs {
			m.setters[*output] = append(m.setters[*output], n)
		}
		if hasEffect(step) || mayFail(step, n.inputs) {
			m.pending = append(m.pending, n)
		}
		if always, ok := step.(*ir.If); ok && always.Cond == ir.Truth(true) {
			always.Else = nil
		}
		for _, body := range ir.Bodies(step) {
			m.index(*body, []*node{n})
		}
		if call, ok := step.(*ir.Call); ok {
			m.indexOutcome(call)
		}
	}
}

// indexOutcome notes that a probe which can fail decides how its call ends.
func (m *marks) indexOutcome(call *ir.Call) {
	for _, step := range call.Steps {
		if probe, ok := step.(*ir.Probe); ok && probe.Property == ir.PathType {
			m.setters[call.Failed] = append(m.setters[call.Failed], m.nodes[probe])
			m.setters[call.Message] = append(m.setters[call.Message], m.nodes[probe])
		}
	}
}

func mayFail(step ir.Step, inputs []*ir.Expr) bool {
	if set, ok := step.(*ir.Set); ok && set.Safe {
		return false
	}
	return slices.ContainsFunc(inputs, func(input *ir.Expr) bool { return ir.CanFail(*input) })
}

// hasEffect reports whether a step matters apart from its variables and the
// steps inside it.
func hasEffect(step ir.Step) bool {
	mayHold := func(cond ir.Expr) bool { return cond != nil && cond != ir.Truth(false) }
	switch step := step.(type) {
	case *ir.Task, *ir.If, *ir.Each, *ir.Try, *ir.Set, *ir.Probe, *ir.Gather, *ir.Plugin:
		return false
	case *ir.Call:
		return mayHold(step.ChangedWhen) || mayHold(step.FailedWhen) || step.Retry != nil
	case *ir.Flush:
		return len(step.Handlers) > 0
	}
	return true
}

func (m *marks) need(n *node) {
	if n.needed {
		return
	}
	n.needed = true
	m.pending = append(m.pending, n.parents...)
	for _, input := range n.inputs {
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
		n := m.nodes[step]
		if !n.needed {
			continue
		}
		for _, output := range n.outputs {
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
	case *ir.Set, *ir.Probe, *ir.Gather, *ir.Plugin:
		return true
	case *ir.Delegate:
		return output == &step.Answer
	case *ir.Run:
		return step.Observes && output == &step.Status
	}
	return false
}
