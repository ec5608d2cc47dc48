package filter

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file lets a query go on where only the node knows a value.

type (
	useOfValue func(value.Value) (value.Value, error)
	lazyValue  func() (value.Value, error)
)

func just(v value.Value) lazyValue { return func() (value.Value, error) { return v, nil } }

// either works out only the side that a known condition picks. If the condition
// is about a run-time value, the error of a side is left to the node.
func either(cond ir.Expr, about value.Value, then, otherwise lazyValue) (value.Value, error) {
	if cond == ir.Truth(true) {
		return then()
	} else if cond == ir.Truth(false) {
		return otherwise()
	}
	var sides [2]value.Value
	for i, side := range [2]lazyValue{then, otherwise} {
		answer, err := side()
		if err != nil && !value.IsRaised(err) {
			return nil, err
		}
		sides[i] = value.OrInvalid(answer, err)
	}
	return value.Choose(cond, sides[0], sides[1], value.SourceOf(about)), nil
}

// eachSide uses each alternative of a value that is no error.
func eachSide(v value.Value, use useOfValue) (value.Value, error) {
	return value.Across([]value.Value{v}, func(sides []value.Value) (value.Value, error) {
		if err := value.Fault(sides[0]); err != nil {
			return nil, err
		}
		return use(sides[0])
	})
}

// settled has the node hold a choice among its data, so that the rest of the query
// is not compiled for each side. It also keeps an expression within the limits.
func (q *query) settled(v value.Value) (value.Value, error) {
	if _, isChoice := v.(*value.Choice); isChoice && value.HoldsData(v) {
		v = value.Hold(v)
	}
	switch v.(type) {
	case value.Data, value.Unknown:
		return v, q.call.Walk(v)
	}
	return v, value.Fault(v)
}

// with evaluates a part of the query for a use that may read it many times, and that sees no Choice.
func (q *query) with(n queryNode, v value.Value, use useOfValue) (value.Value, error) {
	answer, err := q.evaluate(n, v)
	if err != nil {
		return nil, err
	}
	return eachSide(answer, func(side value.Value) (value.Value, error) { return shared(side, use) })
}

// withAll is with for several parts, whose values follow those that are done.
func (q *query) withAll(parts []queryNode, v value.Value, done []value.Value, use func([]value.Value) (value.Value, error)) (value.Value, error) {
	if len(parts) == 0 {
		return use(done)
	}
	return q.with(parts[0], v, func(next value.Value) (value.Value, error) {
		return q.withAll(parts[1:], v, append(slices.Clip(done), next), use)
	})
}

// fewTerms is the size of an expression that is still repeated where it is used.
const fewTerms = 24

// shared gives a variable to a use of large Data. Otherwise each step of a query would multiply its size.
func shared(v value.Value, use useOfValue) (value.Value, error) {
	held, _ := v.(value.Data)
	if series, ok := v.(*value.Series); ok && series.Strings() == nil {
		held = value.Data{Expr: series.Whole, From: series.From}
	}
	terms := 0
	if ir.AllParts(held.Expr, func(ir.Expr) bool { terms++; return terms <= fewTerms }) {
		return use(v)
	}
	variable := &ir.Var{Name: "found", Of: ir.Data}
	answer, err := use(value.Data{Expr: variable, From: held.From})
	if err != nil {
		return nil, err
	}
	next, err := value.ToData(answer)
	if err != nil {
		return nil, err
	}
	once := &ir.Scan{Count: ir.Number(1), Index: value.NewIndex(), State: variable, Start: held.Expr, Next: next}
	return value.Data{Expr: ir.OpAt.Of(once, ir.Number(1)), From: held.From}, nil
}

// keptItems is stream.list, and has the node hold candidates that are too many to stay apart.
func (q *query) keptItems(items stream) (value.Value, error) {
	if slices.ContainsFunc(items.candidates, func(c candidate) bool { return c.kept != ir.Truth(true) }) {
		items.from = value.SourceOf(q.call.Operand)
	}
	list, err := items.list()
	if !value.IsNotKnown(err) {
		return list, err
	}
	runs := value.ListOf(items.candidates, func(c candidate) value.Value {
		return value.Choose(c.kept, value.NewList(c.item), value.NewList(), items.from)
	})
	return value.OnNode(ir.OpFlatten, []value.Value{runs}, ir.Number(1), ir.Truth(false))
}

func (q *query) mappedOnNode(items *value.Selection, p projection) (value.Value, error) {
	index := value.NewIndex()
	item, kept := items.At(index)
	item = value.Assume(item, kept, true)
	if p.where != nil {
		passes, err := q.holds(*p.where, item)
		if passes, err = orAbort(ir.Bool, passes, err); err != nil {
			return nil, err
		}
		kept = ir.And(kept, passes)
	}
	var yield ir.Expr
	answer, err := q.evaluate(p.yield, item)
	if err == nil {
		yield, err = value.ToData(answer)
	}
	if yield, err = orAbort(ir.Data, yield, err); err != nil {
		return nil, err
	}
	var list ir.Expr = &ir.Collect{Count: items.Count, Index: index, Where: kept, Yield: yield}
	if !p.keepsNone {
		list = ir.OpPresent.Of(list)
	}
	return value.ListIn(list, value.SourceOf(q.call.Operand)), nil
}

// orAbort leaves Ansible's error for an item to the node, where there may be no such item.
func orAbort(of ir.Type, e ir.Expr, err error) (ir.Expr, error) {
	if value.IsRaised(err) {
		return value.Abort(err, of), nil
	}
	return e, err
}
