package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// branch is a stretch of a template that runs only if a run-time condition
// holds. It is evaluated all the same; what it assigns is then undone, and
// merged with what the other side assigns.
type branch struct {
	outer   *branch
	cond    ir.Expr
	from    value.Source
	changes []change
}

type slot struct {
	frame *frame
	index int
}

func (s slot) value() *value.Value { return &s.frame.bindings[s.index].value }

type change struct {
	slot
	before, after value.Value
}

func (b *branch) find(at slot) int {
	return slices.IndexFunc(b.changes, func(c change) bool { return c.slot == at })
}

// source returns a value that comes from where the branch's condition does.
func (b *branch) source() value.Value {
	if b == nil {
		return none
	}
	return value.Unknown{Expr: b.cond, From: b.from}
}

func (r *run) change(at slot, v value.Value) error {
	if b := r.branch; b != nil && at.frame.born != b && b.find(at) < 0 {
		b.changes = append(b.changes, change{slot: at, before: *at.value()})
	}
	*at.value() = v
	return nil
}

// explore evaluates a branch and undoes its changes. An error that Ansible
// would raise there is the branch's value.
func (s site) explore(b *branch, evaluate func() (value.Value, error)) (value.Value, error) {
	b.outer, s.run.branch = s.run.branch, b
	v, err := evaluate()
	s.run.branch = b.outer
	for i := range b.changes {
		c := &b.changes[i]
		c.after, *c.value() = *c.value(), c.before
	}
	if value.IsRaised(err) {
		b.changes = nil
		return value.Invalid{Err: s.locate(err)}, nil
	}
	return v, err
}

// either evaluates then if cond holds, otherwise otherwise, and both if only the node can tell.
func (s site) either(cond ir.Expr, from value.Source, then, otherwise func() (value.Value, error)) (value.Value, error) {
	switch s.run.branch.decide(cond) {
	case ir.Truth(true):
		return then()
	case ir.Truth(false):
		return otherwise()
	}
	from.Used = cond
	yes, no := &branch{cond: cond, from: from}, &branch{cond: ir.Not(cond), from: from}
	a, err := s.explore(yes, then)
	if err != nil {
		return nil, err
	}
	b, err := s.explore(no, otherwise)
	if err != nil {
		return nil, err
	}
	if err := s.run.join(yes, no); err != nil {
		return nil, err
	}
	return value.Choose(cond, a, b, from), nil
}

// join makes the changes of both sides of an either, each under its condition.
func (r *run) join(yes, no *branch) error {
	for _, c := range no.changes {
		if yes.find(c.slot) < 0 {
			yes.changes = append(yes.changes, change{c.slot, c.before, c.before})
		}
	}
	for _, c := range yes.changes {
		other := c.before
		if i := no.find(c.slot); i >= 0 {
			other = no.changes[i].after
		}
		v := merge(yes.cond, c.after, other, yes.from)
		if err := r.account(v); err != nil {
			return err
		} else if err := r.change(c.slot, v); err != nil {
			return err
		}
	}
	return nil
}

// each evaluates something for every alternative of v, as a branch of its own.
func (s site) each(v value.Value, evaluate func(value.Value) (value.Value, error)) (value.Value, error) {
	choice, ok := v.(*value.Choice)
	if !ok {
		return evaluate(v)
	}
	return s.either(choice.If, choice.From,
		func() (value.Value, error) { return s.each(choice.Then, evaluate) },
		func() (value.Value, error) { return s.each(choice.Else, evaluate) })
}

// decide returns cond, or its outcome if being in this branch settles that.
func (b *branch) decide(cond ir.Expr) ir.Expr {
	if b == nil {
		return cond
	}
	opposite := ir.Not(cond)
	for ; b != nil; b = b.outer {
		if implies(b.cond, cond) {
			return ir.Truth(true)
		} else if implies(b.cond, opposite) {
			return ir.Truth(false)
		}
	}
	return cond
}

// implies reports whether goal plainly follows from fact.
func implies(fact, goal ir.Expr) bool {
	if ir.Same(fact, goal) {
		return true
	}
	if terms := operandsOf(fact, ir.OpAnd); terms != nil {
		return slices.ContainsFunc(terms, func(term ir.Expr) bool { return implies(term, goal) })
	}
	return slices.ContainsFunc(operandsOf(ir.Not(fact), ir.OpOr), func(term ir.Expr) bool { return implies(ir.Not(term), goal) })
}

func operandsOf(e ir.Expr, op ir.Op) []ir.Expr {
	if apply, ok := e.(*ir.Apply); ok && apply.Op == op {
		return apply.Args
	}
	return nil
}

// narrow returns v less the alternatives that cannot occur in this branch.
func (b *branch) narrow(v value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if b == nil || !ok {
		return v
	}
	switch b.decide(choice.If) {
	case ir.Truth(true):
		return b.narrow(choice.Then)
	case ir.Truth(false):
		return b.narrow(choice.Else)
	}
	if then, otherwise := b.narrow(choice.Then), b.narrow(choice.Else); then != choice.Then || otherwise != choice.Else {
		return value.Choose(choice.If, then, otherwise, choice.From)
	}
	return v
}
