package value

import (
	"github.com/rolec/rolec/compiler/ir"
)

// Equal returns Python's a == b. It is an ir.Truth if that is known.
func Equal(a, b Value) (ir.Expr, error) { return new(comparer).relate((*comparer).equal, a, b) }

// Less returns Python's a < b. It is an ir.Truth if that is known.
func Less(a, b Value) (ir.Expr, error) { return new(comparer).relate((*comparer).less, a, b) }

// Contains returns Python's item in container. It is an ir.Truth if that is known.
func Contains(container, item Value) (ir.Expr, error) {
	return new(comparer).relate((*comparer).contains, DictForKeys(container), item)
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
	if IsData(a) || IsData(b) {
		return dataEqual(a, b)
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
			return relationOnNode(ir.OpSame, a, other)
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

// dataEqual has the node compare values of which one is Data. That is never omit.
func dataEqual(a, b Value) (ir.Expr, error) {
	if a == (Omit{}) || b == (Omit{}) {
		return ir.Truth(false), nil
	}
	return relationOnNode(ir.OpSame, a, b)
}

func relationOnNode(op ir.Op, a, b Value) (ir.Expr, error) {
	holds, err := OnNode(op, []Value{a, b})
	if err != nil {
		return nil, err
	}
	return Truth(holds)
}

func (c *comparer) dictsEqual(a, b Value) (ir.Expr, error) {
	for _, pair := range [2][2]Value{{a, b}, {b, a}} {
		if empty, ok := pair[1].(*Dict); ok && empty.Len() == 0 {
			return Negated(Truth(pair[0]))
		} else if IsUnlisted(pair[0]) {
			return relationOnNode(ir.OpSame, a, b)
		}
	}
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
	if IsData(a) || IsData(b) {
		return relationOnNode(ir.OpBefore, a, b)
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
		return relationOnNode(ir.OpBefore, a, b)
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
