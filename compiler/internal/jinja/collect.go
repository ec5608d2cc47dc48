package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// collected is a loop over a Series. Its body is evaluated once, for an index
// that the node counts.
type collected struct {
	loop    *loop
	series  *value.Series
	current *ir.Var
	// filtered says that the series has only the items that pass the loop's filter.
	filtered bool
}

func (l *loop) collect(series *value.Series, out *output) (ran ir.Expr, err error) {
	c := &collected{loop: l, series: series, current: value.NewIndex()}
	l.round, l.from = c, series.From
	l.home.run.openLoops++
	defer func() { l.home.run.openLoops-- }()
	if l.usesLoop {
		if err := c.filterFirst(); err != nil {
			return nil, err
		}
	}
	state, count := newLoopState(), c.series.Candidates().Count
	passes, body, err := c.carrying(state, out)
	if err != nil || passes == ir.Truth(false) {
		return passes, err
	}
	inRound, err := state.finish(l.home.run, c.current, count, passes, l.from)
	if err != nil {
		return nil, err
	}
	rounds := ir.Collect{Count: count, Index: c.current, Where: inRound(passes)}
	all, err := c.join(rounds, body, inRound, out.textual)
	if err != nil {
		return nil, err
	}
	return value.IntLess(number(0), countOf(rounds)), out.add(l.home, l.home.asWritten(all, l.source))
}

// filterFirst leaves out what does not pass, so that the variable loop can count the rest.
func (c *collected) filterFirst() error {
	unfiltered := *c
	if _, _, err := unfiltered.candidate(value.NewIndex()); err != nil {
		return err
	}
	passing := *value.Selected(&value.Selection{Count: c.series.Candidates().Count, At: func(index ir.Expr) (value.Value, ir.Expr) {
		item, passes, _ := unfiltered.candidate(index) // Whether it fails does not depend on the index.
		return item, passes
	}}, c.series.From)
	if c.loop.filter != nil || c.series.Selection != nil {
		passing.Selection = nil
		// The body may change what the filter has read, so it is not evaluated again.
		c.series = frozen(&passing)
	}
	c.filtered = true
	return nil
}

// frozen returns a series whose items are made from one sample.
func frozen(series *value.Series) *value.Series {
	index := value.NewIndex()
	sample := series.At(index)
	return &value.Series{Length: series.Length, From: series.From, At: func(other ir.Expr) value.Value {
		return value.Replaced(sample, func(part ir.Expr) ir.Expr {
			if part == ir.Expr(index) {
				return other
			}
			return nil
		})
	}}
}

// carrying evaluates a round again and again, until the state has all that it changes.
func (c *collected) carrying(state *loopState, out *output) (passes ir.Expr, body value.Value, err error) {
	for grew := true; grew && err == nil && passes != ir.Truth(false); {
		leave := state.enter(c.loop.from)
		b := &branch{from: c.loop.from}
		passes, body, err = c.round(b, state, out)
		leave()
		grew = state.note(b.changes)
	}
	return passes, body, err
}

func (c *collected) round(b *branch, state *loopState, out *output) (passes ir.Expr, body value.Value, err error) {
	item, passes, err := c.candidate(c.current)
	if err != nil || passes == ir.Truth(false) {
		return passes, nil, err
	}
	if c.filtered {
		if later, _ := c.passes(item, passes); later != nil && slices.Contains(ir.Reads(later), state.variable) {
			return nil, nil, value.NotKnown(c.series, "the list of a loop that reads the variable loop, and changes what its if reads,")
		}
	}
	b.cond = passes
	body, err = c.loop.home.explore(b, out.side(func(out *output) error { return c.loop.runBody(item, out) }))
	return passes, body, err
}

func (c *collected) candidate(index ir.Expr) (item value.Value, passes ir.Expr, err error) {
	item, kept := c.series.Candidates().At(index)
	if c.filtered {
		return item, kept, nil
	}
	passes, err = c.passes(item, kept)
	return value.Assume(item, kept, true), passes, err
}

func (c *collected) passes(item value.Value, kept ir.Expr) (ir.Expr, error) {
	l := c.loop
	outcome, err := l.home.explore(&branch{cond: kept, from: l.from}, func() (value.Value, error) {
		passes, err := l.passes(item)
		if err != nil {
			return nil, err
		}
		return value.FromExpr(passes, l.from), nil
	})
	if err != nil {
		return nil, err
	}
	passes, err := value.Truth(value.Choose(kept, outcome, value.Bool(false), l.from))
	if value.IsRaised(err) {
		return value.Abort(err, ir.Bool), nil
	}
	return passes, err
}

// join returns the output of all rounds, given that of one.
func (c *collected) join(rounds ir.Collect, body value.Value, inRound func(ir.Expr) ir.Expr, textual bool) (value.Value, error) {
	s, from := c.loop.home, c.series.From
	if body == (value.None{}) {
		return body, nil
	}
	text, err := s.printed(body)
	if value.IsRaised(err) {
		text = value.Abort(err, ir.String)
	} else if err != nil {
		return nil, err
	}
	rounds.Where = ir.And(rounds.Where, ir.Not(inRound(absence(body))))
	texts, natives := rounds, rounds
	texts.Yield = inRound(text)
	var all value.Value = value.Unknown{Expr: ir.OpJoin.Of(&texts, ir.Text("")), From: from}
	if textual {
		return all, s.run.account(all)
	}
	// If only one round prints, what it prints is the result, of whatever type.
	if isNative(body) {
		natives.Yield, err = value.ToData(body)
		if err != nil {
			return nil, err
		}
		natives.Yield = inRound(natives.Yield)
		all = value.Choose(value.IntEqual(countOf(rounds), number(1)), value.FromExpr(ir.OpAt.Of(&natives, number(0)), from), all, from)
	}
	all = value.Choose(value.IntLess(number(0), countOf(rounds)), all, value.None{}, from)
	return all, s.run.account(all)
}

func countOf(rounds ir.Collect) ir.Expr {
	if rounds.Where == ir.Truth(true) {
		return rounds.Count
	}
	rounds.Yield = ir.Text("")
	return ir.OpCount.Of(&rounds)
}

func (c *collected) index() ir.Expr { return c.current }

func (c *collected) length() (ir.Expr, error) { return c.series.Length, nil }

func (c *collected) isLast() (ir.Expr, error) {
	return value.IntEqual(value.Offset(c.current, number(1)), c.series.Length), nil
}

func (c *collected) neighbour(direction int, absent value.Value) (value.Value, error) {
	index := value.Offset(c.current, number(direction))
	exists := value.IntLess(index, c.series.Length)
	if direction < 0 {
		exists = value.IntLess(number(0), c.current)
	}
	return value.Choose(exists, c.series.At(index), absent, c.series.From), nil
}
