package value

import (
	"cmp"

	"github.com/rolec/rolec/compiler/ir"
)

// Equal returns Python's a == b. It is an ir.Truth if that is known.
func Equal(a, b Value) (ir.Expr, error) { return new(comparer).relate((*comparer).equal, a, b) }

// Less returns Python's a < b. It is an ir.Truth if that is known.
func Less(a, b Value) (ir.Expr, error) { return new(comparer).relate((*comparer).less, a, b) }

// Contains returns Python's item in container. It is an ir.Truth if that is known.
func Contains(container, item Value) (ir.Expr, error) {
	return new(comparer).relate((*comparer).contains, container, item)
}

// Same is Equal for operands that must be known.
func Same(a, b Value) (bool, error) { return decide(Equal, a, b) }

// Compare orders two known values as Python's sorted does: -1, 0 or 1.
func Compare(a, b Value) (int, error) {
	if before, err := decide(Less, a, b); before || err != nil {
		return -1, err
	}
	if after, err := decide(Less, b, a); after || err != nil {
		return 1, err
	}
	return 0, nil
}

func decide(holds func(a, b Value) (ir.Expr, error), a, b Value) (bool, error) {
	answer, err := holds(a, b)
	known, ok := answer.(ir.Truth)
	if err == nil && !ok {
		err = NotKnown(NewList(a, b), "a value that is compared here")
	}
	return bool(known), err
}

// comparer counts the pairs of one comparison, and how deep the current one lies.
type comparer struct{ Size }

// relate applies a relation, which sees neither a Choice nor a fault.
func (c *comparer) relate(holds func(c *comparer, a, b Value) (ir.Expr, error), a, b Value) (ir.Expr, error) {
	c.Depth++
	defer func() { c.Depth-- }()
	return Convert(a, ir.Bool, func(a Value) (ir.Expr, error) {
		return Convert(b, ir.Bool, func(b Value) (ir.Expr, error) {
			c.Items++
			if c.Err() != nil {
				return nil, c.Err()
			}
			return holds(c, a, b)
		})
	})
}

func (c *comparer) equal(a, b Value) (ir.Expr, error) {
	if answer := secretRelation("==", a, b); answer != nil {
		return answer, nil
	}
	if IsNumber(a) && IsNumber(b) {
		return numbersEqual(a, b)
	}
	if x, ok := StringExpr(a); ok {
		if y, ok := StringExpr(b); ok {
			return textsEqual(x, y), nil
		}
	}
	if difference, ok, err := timeBetween(a, b); ok {
		return ir.Truth(difference == 0 && err == nil), nil
	}
	switch a := a.(type) {
	case None, Omit, Blank:
		return ir.Truth(a == b), nil
	case *List:
		return c.listEquals(a, b)
	case *Series:
		if list, ok := b.(*List); ok {
			return c.listEquals(list, a)
		} else if other, ok := b.(*Series); ok {
			return c.seriesEqual(a, other)
		}
	case *Dict, *View:
		if b.TypeName() == "dict" {
			return c.dictsEqual(a, b)
		}
	}
	return ir.Truth(false), nil
}

func textsEqual(a, b ir.Expr) ir.Expr {
	if a == b && !ir.CanFail(a) {
		return ir.Truth(true)
	}
	if isLiteral(a) && isLiteral(b) || cannotBeEqual(a, b) {
		return ir.Truth(false)
	}
	return ir.OpEqual.Of(a, b)
}

func (c *comparer) listEquals(list *List, other Value) (ir.Expr, error) {
	var terms []ir.Expr
	var at func(int) Value
	switch other := other.(type) {
	case *List:
		terms, at = append(terms, ir.Truth(list.Tuple == other.Tuple && list.Len() == other.Len())), other.At
	case *Series:
		terms = append(terms, ir.And(ir.Truth(!list.Tuple), IntEqual(other.Length, ir.Number(list.Len()))))
		at = func(i int) Value { return other.At(ir.Number(i)) }
	default:
		return ir.Truth(false), nil
	}
	for i := 0; i < list.Len() && terms[i] != ir.Truth(false); i++ {
		term, err := c.relate((*comparer).equal, list.At(i), at(i))
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return ir.And(terms...), nil
}

func (c *comparer) seriesEqual(a, b *Series) (ir.Expr, error) {
	differs, err := anyIndex(a.Length, func(index ir.Expr) (ir.Expr, error) {
		same, err := c.relate((*comparer).equal, a.At(index), b.At(index))
		return ir.Not(cmp.Or[ir.Expr](same, ir.Truth(false))), err
	})
	if err != nil {
		return nil, err
	}
	return ir.And(IntEqual(a.Length, b.Length), ir.Not(differs)), nil
}

func (c *comparer) dictsEqual(a, b Value) (ir.Expr, error) {
	x, err := AsDict(a)
	if err != nil {
		return nil, err
	}
	y, err := AsDict(b)
	if err != nil || x.Len() != y.Len() {
		return ir.Truth(false), err
	}
	var terms []ir.Expr
	for key, mine := range x.All() {
		theirs, ok := y.Get(key)
		if !ok {
			return ir.Truth(false), nil
		}
		term, err := c.relate((*comparer).equal, mine, theirs)
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return ir.And(terms...), nil
}

func (c *comparer) less(a, b Value) (ir.Expr, error) {
	if answer := secretRelation("<", a, b); answer != nil {
		return answer, nil
	}
	if IsNumber(a) && IsNumber(b) {
		return numbersLess(a, b)
	}
	if x, ok := StringExpr(a); ok {
		if y, ok := StringExpr(b); ok && isLiteral(x) && isLiteral(y) {
			return ir.Truth(x.(ir.Text) < y.(ir.Text)), nil
		} else if ok {
			return ir.OpLess.Of(x, y), nil
		}
	}
	if difference, ok, err := timeBetween(a, b); ok {
		return ir.Truth(difference < 0), err
	}
	x, xIsList := a.(*List)
	y, yIsList := b.(*List)
	if xIsList && yIsList && x.Tuple == y.Tuple {
		return c.listLess(x, y, 0)
	}
	if a.TypeName() == "list" && b.TypeName() == "list" {
		return nil, NotKnown(NewList(a, b), "a list that is compared with < or >")
	}
	return nil, Raise("%s and %s cannot be compared with < or >", a.TypeName(), b.TypeName())
}

func (c *comparer) listLess(a, b *List, from int) (ir.Expr, error) {
	for i := from; i < min(a.Len(), b.Len()); i++ {
		same, err := c.relate((*comparer).equal, a.At(i), b.At(i))
		if err != nil {
			return nil, err
		} else if same == ir.Truth(true) {
			continue
		}
		before, err := c.relate((*comparer).less, a.At(i), b.At(i))
		if err != nil || same == ir.Truth(false) {
			return before, err
		}
		rest, err := c.listLess(a, b, i+1)
		if err != nil {
			return nil, err
		}
		return ir.Select(same, rest, before), nil
	}
	return ir.Truth(a.Len() < b.Len()), nil
}

// anyIndex returns whether a condition holds for some index below length.
func anyIndex(length ir.Expr, holds func(index ir.Expr) (ir.Expr, error)) (ir.Expr, error) {
	index := NewIndex()
	where, err := holds(index)
	if err != nil || where == ir.Truth(false) {
		return where, err
	}
	found := &ir.Collect{Count: length, Index: index, Where: where, Yield: ir.Text("")}
	return IntLess(ir.Number(0), ir.OpCount.Of(found)), nil
}
