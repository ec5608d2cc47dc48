package value

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// Series is a list whose length only the node knows.
type Series struct {
	Length ir.Expr
	// At returns the item at an index from 0 to Length-1.
	At func(index ir.Expr) Value
	// Whole, if set, is all of it as one expression: an ir.List, or ir.Data that is a list.
	Whole ir.Expr
	// Selection, if set, is a cheaper way to visit all the items than At.
	Selection *Selection
	// KeysOf is set if it lists the keys of a View, which can tell more cheaply whether it has one.
	KeysOf *View
	From   Source
	// Written is the list as the playbook has it, if that is known.
	Written string
}

// Selection describes a list as those of a number of candidates that are kept.
type Selection struct {
	Count ir.Expr
	// At returns the candidate at an index from 0 to Count-1, and whether it is kept.
	At func(index ir.Expr) (item Value, kept ir.Expr)
}

func (*Series) TypeName() string { return "list" }

// ListIn returns the Series of an ir.List, or of ir.Data that is a list.
func ListIn(list ir.Expr, from Source) *Series {
	op := map[ir.Type]ir.Op{ir.List: ir.OpItem, ir.Data: ir.OpAt}[list.Type()]
	at := func(index ir.Expr) Value { return FromExpr(op.Of(list, index), from) }
	if list.Type() == ir.Data && ir.IsSecret(list) {
		item := Derive("item", Data{Expr: list})
		at = func(ir.Expr) Value { return item }
	}
	return &Series{Length: ir.OpCount.Of(list), At: at, Whole: list, From: from}
}

// Strings returns the whole of a series that is an ir.List, or else nil.
func (s *Series) Strings() ir.Expr {
	if s.Whole == nil || s.Whole.Type() != ir.List {
		return nil
	}
	return s.Whole
}

// Sample returns an item that stands for all.
func (s *Series) Sample() Value { return s.At(NewIndex()) }

// Candidates returns Selection, or else one that keeps every item.
func (s *Series) Candidates() *Selection {
	if s.Selection != nil {
		return s.Selection
	}
	return &Selection{Count: s.Length, At: func(index ir.Expr) (Value, ir.Expr) { return s.At(index), ir.Truth(true) }}
}

// Collect returns the list of what convert makes of each item, which is of the type ir.String or ir.Data.
// An error that Ansible would raise is left to the node, as there may be no such item.
func (s *Series) Collect(to ir.Type, convert func(Value) (ir.Expr, error)) (ir.Expr, error) {
	candidates, index := s.Candidates(), NewIndex()
	item, kept := candidates.At(index)
	yield, err := convert(Assume(item, kept, true))
	if IsRaised(err) {
		yield = Abort(err, to)
	} else if err != nil {
		return nil, err
	}
	return ir.Shared(&ir.Collect{Count: candidates.Count, Index: index, Where: kept, Yield: yield}), nil
}

func (s *Series) data() (ir.Expr, error) {
	if s.Strings() != nil {
		return ir.OpData.Of(s.Whole), nil
	} else if s.Whole != nil {
		return s.Whole, nil
	}
	items, err := s.Collect(ir.Data, toData)
	if err != nil {
		return nil, err
	}
	return ir.AsWritten(items, s.Written), nil
}

// Map returns the series of what change makes of each item.
func (s *Series) Map(change func(item Value) (Value, error)) (*Series, error) {
	if _, err := change(s.Sample()); err != nil && !IsRaised(err) {
		return nil, err
	}
	return &Series{Length: s.Length, From: s.From, At: func(index ir.Expr) Value { return OrInvalid(change(s.At(index))) }}, nil
}

// OrInvalid returns a value, or else the one that raises its error.
func OrInvalid(v Value, err error) Value {
	if err != nil {
		return Invalid{Err: At(diag.Pos{}, err)}
	}
	return v
}

// Pick returns the items at some indexes, which are ir.Data: a list of integers.
func (s *Series) Pick(indexes ir.Expr) *Series {
	indexes = ir.Shared(indexes)
	picked := &Series{Length: ir.OpCount.Of(indexes), From: s.From, At: func(nth ir.Expr) Value {
		return s.At(ir.OpAsInt.Of(ir.OpAt.Of(indexes, nth)))
	}}
	return picked.Gathered()
}

// Gathered returns a series of plain strings or Data as one list on the node, whose items
// are then cheap to reach and tell the rounds of a loop apart. Any other stays as it is,
// and so does one with items that may be undefined, which is no error until they are used.
func (s *Series) Gathered() *Series {
	if s.Whole == nil && mayLackItem(ownExpr(s.Sample())) {
		return s
	}
	return s.GatheredForUse()
}

// GatheredForUse is Gathered for a caller that uses every item.
func (s *Series) GatheredForUse() *Series {
	var whole ir.Expr
	switch sample := s.Sample(); {
	case s.Whole != nil:
		return s
	case IsData(sample):
		whole, _ = s.Collect(ir.Data, toData) // Neither of these can fail.
	case sample.TypeName() == "str":
		whole, _ = s.Collect(ir.String, Text)
	default:
		return s
	}
	gathered := ListIn(whole, s.From)
	gathered.Selection = s.Selection
	return gathered
}

// mayLackItem reports whether an item can be undefined by itself. What it takes from another list is so only if all of that is.
func mayLackItem(item ir.Expr) bool {
	if item == nil {
		return false
	}
	return mayBeMissing(ir.Replace(item, func(part ir.Expr) ir.Expr {
		if taken, ok := part.(*ir.Apply); ok && (taken.Op == ir.OpAt || taken.Op == ir.OpItem || taken.Op == ir.OpCount) {
			return &ir.Var{Of: part.Type()}
		}
		return nil
	}), nil)
}

// Selected returns the series of the candidates that are kept.
func Selected(candidates *Selection, from Source) *Series {
	all := &Series{Length: candidates.Count, From: from, At: func(index ir.Expr) Value {
		item, kept := candidates.At(index)
		return Assume(item, kept, true)
	}}
	index := NewIndex()
	if _, kept := candidates.At(index); kept != ir.Truth(true) {
		indexes, original := ir.Shared(&ir.Collect{Count: candidates.Count, Index: index, Where: kept, Yield: ir.OpData.Of(index)}), all.At
		all.Length, all.At = ir.OpCount.Of(indexes), func(nth ir.Expr) Value { return original(ir.OpAsInt.Of(ir.OpAt.Of(indexes, nth))) }
	}
	all.Selection = candidates
	return all.Gathered()
}

// fewLists is how many lists JoinSeries keeps apart, so that what is known of their items stays known.
const fewLists = 4

// JoinSeries returns one list after another. Each is a List or a Series, or has only such alternatives.
func JoinSeries(lists ...Value) (Value, error) {
	from := SourceOf(lists...)
	switch all := stringsOf(lists); {
	case len(lists) == 0:
		return NewList(), nil
	case len(lists) == 1:
		return lists[0], nil
	case all != nil:
		return FromExpr(all, from), nil
	case len(lists) > fewLists || slices.ContainsFunc(lists, isSeriesOfData):
		return joinOnNode(lists)
	}
	rest, err := JoinSeries(lists[1:]...)
	if err != nil {
		return nil, err
	}
	return Across([]Value{lists[0], rest}, func(sides []Value) (Value, error) {
		if err := Fault(sides...); err != nil {
			return nil, err
		}
		head, isSeries := AsSeries(sides[0])
		tail, isAlsoSeries := AsSeries(sides[1])
		if !isSeries || !isAlsoSeries {
			return joinOnNode(sides)
		}
		return &Series{Length: Offset(head.Length, tail.Length), From: from, At: func(index ir.Expr) Value {
			return Choose(IntLess(index, head.Length), head.At(index), tail.At(ir.OpSubtract.Of(index, head.Length)), from)
		}}, nil
	})
}

func joinOnNode(lists []Value) (Value, error) {
	held, err := ToData(NewList(lists...))
	if err != nil {
		return nil, err
	}
	return ListIn(ir.OpFlatten.Of(held, ir.Number(1), ir.Truth(false)), SourceOf(lists...)), nil
}

func isSeriesOfData(list Value) bool {
	series, ok := list.(*Series)
	return ok && IsData(series.Sample())
}

// stringsOf returns lists as one ir.List, or nil unless all their items are strings.
func stringsOf(lists []Value) (all ir.Expr) {
	for _, list := range lists {
		var part ir.Expr
		if series, ok := list.(*Series); ok {
			part = series.Strings()
		} else if known, ok := list.(*List); ok && known.hasOnly("str") {
			part, _ = Texts(known)
		}
		if part == nil {
			return nil
		} else if all != nil {
			part = ir.OpAppend.Of(all, part)
		}
		all = part
	}
	return all
}

func (l *List) hasOnly(typeName string) bool {
	for i := range l.Len() {
		if l.At(i).TypeName() != typeName {
			return false
		}
	}
	return true
}
