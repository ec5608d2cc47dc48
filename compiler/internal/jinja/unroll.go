package jinja

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// unrolled is a loop over items whose number is known. Like Jinja it filters
// them no further ahead than it must, for the filter may read what the body sets.
type unrolled struct {
	loop  *loop
	items *value.List
	// read counts the items filtered, and kept holds those that may have passed.
	read    int
	kept    []candidate
	current int
	passed  tally
}

type candidate struct {
	item   value.Value
	passes ir.Expr
}

// tally counts conditions that hold.
type tally struct {
	certain   int
	uncertain ir.Expr
}

func (t *tally) add(cond ir.Expr) {
	if cond == ir.Truth(true) {
		t.certain++
	} else if one := ir.Select(cond, number(1), number(0)); t.uncertain == nil {
		t.uncertain = one
	} else {
		t.uncertain = ir.OpAdd.Of(t.uncertain, one)
	}
}

func (t *tally) total() ir.Expr {
	if t.uncertain == nil {
		return number(t.certain)
	}
	return value.Offset(t.uncertain, number(t.certain))
}

func (l *loop) unroll(items *value.List, out *output) (ran ir.Expr, err error) {
	u := &unrolled{loop: l, items: items}
	for l.round = u; ; u.current++ {
		next, ok, err := u.at(u.current)
		if err != nil || !ok {
			return ir.Or(ir.Truth(u.passed.certain > 0), value.IntLess(number(0), u.passed.total())), err
		}
		if next.passes == ir.Truth(true) {
			err = l.runBody(next.item, out)
		} else {
			err = out.either(l.home, next.passes, l.from, func(out *output) error { return l.runBody(next.item, out) }, printNothing)
		}
		if err != nil {
			return nil, err
		}
		u.passed.add(next.passes)
	}
}

// at returns a candidate, if there are that many.
func (u *unrolled) at(i int) (candidate, bool, error) {
	if u.loop.filter == nil {
		if i < 0 || i >= u.items.Len() {
			return candidate{}, false, nil
		}
		return candidate{u.items.At(i), ir.Truth(true)}, true, nil
	}
	for len(u.kept) <= i && u.read < u.items.Len() {
		item := u.items.At(u.read)
		u.read++
		passes, err := u.filter(item)
		if err != nil {
			return candidate{}, false, err
		} else if passes != ir.Truth(false) {
			u.kept = append(u.kept, candidate{item, passes})
		}
	}
	if i < 0 || i >= len(u.kept) {
		return candidate{}, false, nil
	}
	return u.kept[i], true, nil
}

// filter may be called from a branch in the body, whose condition says nothing of other rounds.
func (u *unrolled) filter(item value.Value) (ir.Expr, error) {
	r := u.loop.home.run
	if inner := r.branch; u.loop.state != nil {
		r.branch = u.loop.state.born
		defer func() { r.branch = inner }()
	}
	return u.loop.passes(item)
}

func (u *unrolled) index() ir.Expr { return u.passed.total() }

func (u *unrolled) length() (ir.Expr, error) {
	if u.loop.filter == nil {
		return number(u.items.Len()), nil
	}
	if _, _, err := u.at(u.items.Len()); err != nil {
		return nil, err
	}
	var all tally
	for _, next := range u.kept {
		all.add(next.passes)
	}
	return all.total(), u.loop.home.run.spend(len(u.kept)/bytesPerStep, 0)
}

// nearby lists the candidates on one side, up to the first that is certain.
func (u *unrolled) nearby(direction int) (found []candidate, err error) {
	for i := u.current + direction; ; i += direction {
		next, ok, err := u.at(i)
		if err != nil || !ok {
			return found, err
		}
		found = append(found, next)
		if next.passes == ir.Truth(true) {
			return found, nil
		}
	}
}

func (u *unrolled) isLast() (ir.Expr, error) {
	later, err := u.nearby(1)
	conditions := lists.Map(later, func(next candidate) ir.Expr { return next.passes })
	return ir.Not(ir.Or(conditions...)), err
}

func (u *unrolled) neighbour(direction int, result value.Value) (value.Value, error) {
	found, err := u.nearby(direction)
	for i := len(found) - 1; i >= 0; i-- {
		result = value.Choose(found[i].passes, found[i].item, result, u.loop.from)
	}
	return result, err
}
