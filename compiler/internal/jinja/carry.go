package jinja

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// loopState is what a loop over a Series carries from round to round, such as a
// namespace's attributes. The node holds it as one dict, which lacks what is undefined.
type loopState struct {
	variable *ir.Var
	// carried has the value of each slot before the loop, and after a round.
	carried []change
}

func newLoopState() *loopState { return &loopState{variable: &ir.Var{Name: "state", Of: ir.Data}} }

func (l *loopState) key(i int) value.Value {
	at := l.carried[i].slot
	return value.String(at.frame.bindings[at.index].name + strconv.Itoa(i))
}

func (l *loopState) read(state ir.Expr, i int, from value.Source) value.Value {
	v, _ := value.Item(value.Data{Expr: state, From: from}, l.key(i)) // Data has any key.
	return value.Used(v, false)
}

// enter gives each slot its value at the start of a round.
func (l *loopState) enter(from value.Source) (leave func()) {
	for i := range l.carried {
		c := &l.carried[i]
		c.after = l.read(l.variable, i, from)
		*c.value() = c.after
	}
	return func() {
		for _, c := range l.carried {
			*c.value() = c.before
		}
	}
}

// note takes the changes of a round, and reports whether one is to a slot that was not carried.
func (l *loopState) note(changes []change) (grew bool) {
	for _, c := range changes {
		if i := slices.IndexFunc(l.carried, func(other change) bool { return other.slot == c.slot }); i >= 0 {
			l.carried[i].after = c.after
		} else {
			l.carried, grew = append(l.carried, c), true
		}
	}
	return grew
}

// finish gives each slot its value after the last round. inRound has an expression read the state of its own round.
func (l *loopState) finish(r *run, index *ir.Var, count, passes ir.Expr, from value.Source) (inRound func(ir.Expr) ir.Expr, err error) {
	if len(l.carried) == 0 {
		return func(e ir.Expr) ir.Expr { return e }, nil
	}
	start, next := value.NewDict(), value.NewDict()
	for i, c := range l.carried {
		if _, undefined := c.before.(value.Undefined); undefined {
			isSet, _ := value.Defined(c.after) // An error in it is kept as the value.
			next.Set(l.key(i), value.Choose(cmp.Or[ir.Expr](isSet, ir.Truth(true)), c.after, value.Omit{}, from))
		} else {
			start.Set(l.key(i), c.before)
			next.Set(l.key(i), c.after)
		}
	}
	states := &ir.Scan{Count: count, Index: index, State: l.variable}
	if states.Start, err = value.ToData(start); err != nil {
		return nil, err
	} else if states.Next, err = value.ToData(next); err != nil {
		return nil, err
	}
	states.Next = ir.Select(passes, states.Next, l.variable)
	for i, c := range l.carried {
		if err := r.change(c.slot, l.read(ir.OpAt.Of(states, count), i, from)); err != nil {
			return nil, err
		}
	}
	return func(e ir.Expr) ir.Expr {
		return ir.Replace(e, func(part ir.Expr) ir.Expr {
			if part == ir.Expr(l.variable) {
				return ir.OpAt.Of(states, index)
			}
			return nil
		})
	}, nil
}
