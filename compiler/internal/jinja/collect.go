package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// collected is a loop over a Series. Its body is evaluated once, for an index
// that the node counts.
type collected struct {
	series    *value.Series
	selection value.Selection
	current   *ir.Var
	// counting, if some candidates are left out, has an item for each that is not.
	counting *ir.Collect
}

func (l *loop) collect(series *value.Series, out *output) (ran ir.Expr, err error) {
	c := &collected{series: series, current: value.NewIndex()}
	if series.Selection != nil {
		c.selection = *series.Selection
	} else {
		c.selection = value.Selection{Count: series.Length, At: func(index ir.Expr) (value.Value, ir.Expr) { return series.At(index), ir.Truth(true) }}
	}
	l.round, l.from = c, series.From
	if l.filter != nil || series.Selection != nil {
		c.counting = &ir.Collect{Count: c.selection.Count, Index: value.NewIndex(), Yield: ir.Text("")}
		_, c.counting.Where, err = c.candidate(l, c.counting.Index)
		if err != nil {
			return nil, err
		}
	}
	item, passes, err := c.candidate(l, c.current)
	if err != nil || passes == ir.Truth(false) {
		return passes, err
	}
	body, err := l.home.explore(&branch{cond: passes, from: l.from, repeated: true},
		out.side(func(out *output) error { return l.runBody(item, out) }))
	if err != nil {
		return nil, err
	}
	all, err := c.join(l.home, passes, body, out.textual)
	if err != nil {
		return nil, err
	}
	return value.IntLess(number(0), c.passedBefore(c.selection.Count)), out.add(l.home, all)
}

func (c *collected) candidate(l *loop, index ir.Expr) (value.Value, ir.Expr, error) {
	item, kept := c.selection.At(index)
	outcome, err := l.home.explore(&branch{cond: kept, from: l.from, repeated: true}, func() (value.Value, error) {
		passes, err := l.passes(item)
		if err != nil {
			return nil, err
		}
		return value.FromExpr(passes, l.from), nil
	})
	if err != nil {
		return nil, nil, err
	}
	passes, err := value.Truth(value.Choose(kept, outcome, value.Bool(false), l.from))
	if value.IsRaised(err) {
		return item, value.Abort(err, ir.Bool), nil
	}
	return item, passes, err
}

// join returns the output of all rounds, given that of one.
func (c *collected) join(s site, passes ir.Expr, body value.Value, textual bool) (value.Value, error) {
	if body == (value.None{}) {
		return body, nil
	} else if isNative(body) {
		return nil, value.NotKnown(c.series, "the list of a loop that prints nothing but a number, list or dict").
			WithHint("add | string to what it prints, or use the filters map and select")
	}
	text, err := s.printed(body)
	if value.IsRaised(err) {
		text = value.Abort(err, ir.String)
	} else if err != nil {
		return nil, err
	}
	rounds := &ir.Collect{Count: c.selection.Count, Index: c.current, Where: ir.And(passes, ir.Not(absence(body))), Yield: text}
	var all value.Value = value.Unknown{Expr: ir.OpJoin.Of(rounds, ir.Text("")), From: c.series.From}
	if !textual {
		count := rounds.Count
		if rounds.Where != ir.Truth(true) {
			count = ir.OpCount.Of(&ir.Collect{Count: count, Index: c.current, Where: rounds.Where, Yield: ir.Text("")})
		}
		all = value.Choose(value.IntLess(number(0), count), all, value.None{}, c.series.From)
	}
	return all, s.run.account(all)
}

// passedBefore counts the items among so many candidates.
func (c *collected) passedBefore(candidates ir.Expr) ir.Expr {
	if c.counting == nil {
		return candidates
	}
	first := *c.counting
	first.Count = candidates
	return ir.OpCount.Of(&first)
}

func (c *collected) index() ir.Expr { return c.passedBefore(c.current) }

func (c *collected) length() (ir.Expr, error) { return c.passedBefore(c.selection.Count), nil }

func (c *collected) isLast() (ir.Expr, error) {
	return value.IntEqual(value.Offset(c.index(), number(1)), c.passedBefore(c.selection.Count)), nil
}

func (c *collected) neighbour(direction int, absent value.Value) (value.Value, error) {
	if c.counting != nil {
		return nil, value.NotKnown(c.series, "the list of a loop that leaves items out and reads previtem or nextitem")
	}
	index := value.Offset(c.current, number(direction))
	exists := value.IntLess(index, c.series.Length)
	if direction < 0 {
		exists = value.IntLess(number(0), c.current)
	}
	return value.Choose(exists, c.series.At(index), absent, c.series.From), nil
}
