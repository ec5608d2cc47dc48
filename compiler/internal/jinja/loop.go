package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// loop is one run of a for statement, and the variable loop inside it.
type loop struct {
	*forStatement
	// home is the scope around the statement.
	home  site
	depth int
	round round
	// state holds the arguments of the last call of changed.
	state *frame
	from  value.Source
}

// round says where a loop is among the items that pass its filter.
type round interface {
	// index counts from 0.
	index() ir.Expr
	length() (ir.Expr, error)
	isLast() (ir.Expr, error)
	// neighbour returns the item before (-1) or after (1), or else absent.
	neighbour(direction int, absent value.Value) (value.Value, error)
}

func (f *forStatement) execute(s site, out *output) error {
	items, err := s.eval(f.items)
	if err != nil {
		return err
	}
	return f.over(s, items, 0, out)
}

func (f *forStatement) over(s site, items value.Value, depth int, out *output) error {
	if choice, ok := items.(*value.Choice); ok {
		side := func(items value.Value) func(*output) error {
			return func(out *output) error { return f.over(s, items, depth, out) }
		}
		return out.either(s, choice.If, choice.From, side(choice.Then), side(choice.Else))
	}
	l := &loop{forStatement: f, home: s, depth: depth}
	if f.usesLoop {
		l.state = s.run.newFrame(nil)
		l.state.bind("changed", value.None{})
	}
	ran, err := l.run(items, out)
	if err != nil || f.otherwise == nil {
		return err
	}
	return out.either(s, ran, l.from, printNothing, func(out *output) error { return s.inner().execute(f.otherwise, out) })
}

// run returns whether there was a round.
func (l *loop) run(items value.Value, out *output) (ir.Expr, error) {
	switch items := items.(type) {
	case *value.List:
		return l.unroll(items, out)
	case *value.Series, value.Unknown, value.Data, *value.View:
		if series, ok := value.AsSeries(items); ok {
			return l.collect(series, out)
		}
	}
	if err := l.home.run.read(items); err != nil {
		return nil, err
	}
	known, err := value.Iterate(items)
	if err != nil {
		return nil, err
	}
	return l.unroll(value.NewList(known...), out)
}

// enter returns the scope of one round.
func (l *loop) enter(item value.Value) (site, error) {
	s := l.home.inner()
	if err := s.run.spend(1, 0); err != nil {
		return s, err
	}
	return s, s.assign(l.target, item)
}

// passes returns whether an item passes the filter.
func (l *loop) passes(item value.Value) (ir.Expr, error) {
	if l.filter == nil {
		return ir.Truth(true), nil
	}
	s, err := l.enter(item)
	if err != nil {
		return nil, err
	}
	_, holds, from, err := s.test(l.filter)
	if l.from == (value.Source{}) {
		l.from = from
	}
	return holds, err
}

func (l *loop) runBody(item value.Value, out *output) error {
	s, err := l.enter(item)
	if err != nil {
		return err
	}
	if l.usesLoop {
		s.frame.bind("loop", l)
	}
	return s.execute(l.body, out)
}

func (*loop) TypeName() string { return "LoopContext" }

func (l *loop) attribute(_ site, name string) (value.Value, error) {
	e, err := l.number(name)
	switch {
	case err != nil:
		return nil, err
	case e != nil:
		return value.FromExpr(e, l.from), nil
	case name == "previtem":
		return l.round.neighbour(-1, value.Missing("there is no previous item"))
	case name == "nextitem":
		return l.round.neighbour(1, value.Missing("there is no next item"))
	case name == "cycle":
		return Global(name, Function{Variadic: true, Accepts: ChoiceArgs, Run: l.cycle}), nil
	case name == "changed":
		return Global(name, Function{Variadic: true, Accepts: ChoiceArgs, Run: l.changed}), nil
	}
	return value.Missing("loop has no attribute %q", name), nil
}

// number returns an attribute that is an integer or a boolean, or nil.
func (l *loop) number(name string) (ir.Expr, error) {
	switch name {
	case "index0":
		return l.round.index(), nil
	case "index":
		return value.Offset(l.round.index(), number(1)), nil
	case "first":
		return value.IntEqual(l.round.index(), number(0)), nil
	case "last":
		return l.round.isLast()
	case "length":
		return l.round.length()
	case "revindex":
		return l.remaining(l.round.index())
	case "revindex0":
		return l.remaining(value.Offset(l.round.index(), number(1)))
	case "depth0":
		return number(l.depth), nil
	case "depth":
		return number(l.depth + 1), nil
	}
	return nil, nil
}

func (l *loop) remaining(done ir.Expr) (ir.Expr, error) {
	length, err := l.round.length()
	if err != nil {
		return nil, err
	}
	return value.Difference(length, done), nil
}

func (l *loop) cycle(c *Call) (value.Value, error) {
	if len(c.Args) == 0 {
		return nil, value.Raise("loop.cycle needs items to cycle through")
	}
	index, err := c.Operate("%", value.FromExpr(l.round.index(), l.from), value.Int(len(c.Args)))
	if err != nil {
		return nil, err
	}
	return value.Item(value.NewList(c.Args...), index)
}

func (l *loop) changed(c *Call) (value.Value, error) {
	last, now := slot{l.state, 0}, value.NewTuple(c.Args...)
	if err := c.site.run.walk(now); err != nil {
		return nil, err
	}
	same, err := value.Equal(*last.value(), now)
	if err != nil {
		return nil, err
	}
	return value.FromExpr(ir.Not(same), value.SourceOf(*last.value(), now)), c.site.run.change(last, now)
}

func (l *loop) call(s site, args []value.Value, named *value.Dict) (value.Value, error) {
	if !l.recursive {
		return nil, value.Raise("only a recursive loop can be called").WithHint("add the word recursive to its for tag")
	} else if len(args) != 1 || named != nil {
		return nil, value.Raise("loop takes one argument, the items")
	} else if err := s.run.enter(); err != nil {
		return nil, err
	}
	defer s.run.leave()
	return new(output).gather(func(out *output) error { return l.over(l.home, args[0], l.depth+1, out) })
}

func number(n int) ir.Expr { return ir.Number(n) }
