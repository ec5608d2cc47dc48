package filter

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// maxCandidates bounds a known list whose items stay known when the node selects from it.
const maxCandidates = 256

// candidate is an item of a list, if kept holds.
type candidate struct {
	item value.Value
	kept ir.Expr
}

// stream is a list on its way through map and select. Those compose into one
// pass over the original list, so the node builds no list in between.
type stream struct {
	// candidates are all of them, if their number is known.
	candidates []candidate
	// selection yields them otherwise.
	selection *value.Selection
	from      value.Source
}

func streamOf(v value.Value) (stream, error) {
	v = listIfHeld(v)
	series, ok := v.(*value.Series)
	if !ok {
		items, err := value.Iterate(v)
		return stream{candidates: lists.Map(items, func(item value.Value) candidate { return candidate{item, ir.Truth(true)} })}, err
	}
	s := stream{selection: series.Candidates(), from: series.From}
	if count, known := s.selection.Count.(ir.Number); known {
		for i := range count {
			item, kept := s.selection.At(i)
			s.candidates = append(s.candidates, candidate{item, kept})
		}
		s.selection = nil
	}
	return s, nil
}

// listIfHeld returns the items of Data, or the keys of a mapping that only the node can list. Any other value stays as it is.
func listIfHeld(v value.Value) value.Value {
	if value.IsData(v) || value.IsUnlisted(v) {
		if series, ok := value.AsSeries(v); ok {
			return series
		}
	}
	return v
}

// step gives the new value of an item, and whether to keep it.
type step func(item value.Value) (value.Value, ir.Expr, error)

// then passes every candidate through a step.
func (s stream) then(next step) (stream, error) {
	if s.selection == nil {
		after := stream{from: s.from}
		for _, before := range s.candidates {
			c, err := before.then(next, before.kept != ir.Truth(true))
			if err != nil {
				return stream{}, err
			} else if c.kept == ir.Truth(false) {
				continue
			}
			after.candidates = append(after.candidates, c)
		}
		return after, nil
	}
	// One sample finds what cannot be compiled, since that depends on no index.
	item, kept := s.selection.At(value.NewIndex())
	if _, err := (candidate{item, kept}).then(next, true); err != nil {
		return stream{}, err
	}
	at := func(index ir.Expr) (value.Value, ir.Expr) {
		item, kept := s.selection.At(index)
		c, err := candidate{item, kept}.then(next, true)
		if err != nil {
			return value.Invalid{Err: value.At(diag.Pos{}, err)}, value.Abort(err, ir.Bool)
		}
		return c.item, c.kept
	}
	return stream{selection: &value.Selection{Count: s.selection.Count, At: at}, from: s.from}, nil
}

// then applies a step. An error for an item that may not be there is left to the node.
func (c candidate) then(next step, uncertain bool) (candidate, error) {
	item, kept, err := next(value.Assume(c.item, c.kept, true))
	if uncertain && value.IsRaised(err) {
		item, kept, err = value.Invalid{Err: value.At(diag.Pos{}, err)}, value.Abort(err, ir.Bool), nil
	}
	if err != nil {
		return candidate{}, err
	}
	return candidate{item, ir.And(c.kept, kept)}, nil
}

// distinct drops each of a known number of strings that has the key of a kept one before it.
func (s stream) distinct(key func(value.Value) (ir.Expr, error)) (stream, error) {
	if s.selection != nil || len(s.candidates) > maxCandidates {
		return stream{}, s.errTooMany()
	}
	after, keys := stream{from: s.from}, make([]value.Value, len(s.candidates))
	for i, c := range s.candidates {
		text, err := key(c.item)
		if err != nil {
			return stream{}, err
		} else if _, known := ir.Known(text); !known {
			return stream{}, s.errTooMany()
		}
		keys[i] = value.FromExpr(text, s.from)
		for j, earlier := range s.candidates[:i] {
			if keys[j] == keys[i] {
				c.kept = ir.And(c.kept, ir.Not(earlier.kept))
			}
		}
		if c.kept != ir.Truth(false) {
			after.candidates = append(after.candidates, c)
		}
	}
	return after, nil
}

// errTooMany has a filter leave its list to the node.
func (s stream) errTooMany() error {
	return value.NotKnown(value.Unknown{From: s.from}, "which items of this list are kept")
}

// list returns the kept items: a List if their number is known, or else a Series.
func (s stream) list() (value.Value, error) {
	if s.selection != nil {
		return value.Selected(s.selection, s.from), nil
	}
	all, length, certain := value.NewList(), ir.Expr(ir.Number(0)), ir.Number(0)
	for _, c := range s.candidates {
		all.Append(c.item)
		if c.kept == ir.Truth(true) {
			certain++
		} else {
			length = value.Offset(length, oneIf(c.kept))
		}
	}
	if int(certain) == all.Len() {
		return all, nil
	} else if all.Len() > maxCandidates {
		return nil, s.errTooMany()
	}
	selection := &value.Selection{Count: ir.Number(all.Len()), At: func(index ir.Expr) (value.Value, ir.Expr) {
		if i, known := index.(ir.Number); known {
			return s.candidates[i].item, s.candidates[i].kept
		}
		kept := make([]ir.Expr, len(s.candidates))
		for i, c := range s.candidates {
			kept[i] = ir.And(value.IntEqual(index, ir.Number(i)), c.kept)
		}
		items, _ := value.AsSeries(all)
		return items.At(index), ir.Or(kept...)
	}}
	if all.Len() > value.FewAlternatives {
		return value.Selected(selection, s.from), nil
	}
	return &value.Series{Length: value.Offset(length, certain), At: s.nthKept, Selection: selection, From: s.from}, nil
}

func oneIf(condition ir.Expr) ir.Expr { return ir.Select(condition, ir.Number(1), ir.Number(0)) }

// nthKept returns the first candidate that brings the number of kept ones past index.
func (s stream) nthKept(index ir.Expr) value.Value {
	reached, before := make([]ir.Expr, len(s.candidates)), ir.Expr(ir.Number(0))
	for i, c := range s.candidates {
		reached[i] = c.kept
		if index != ir.Number(0) {
			reached[i] = ir.And(c.kept, value.IntEqual(before, index))
		}
		before = value.Offset(before, oneIf(c.kept))
	}
	last := len(s.candidates) - 1
	item := s.candidates[last].item
	for i := last - 1; i >= 0; i-- {
		item = value.Choose(reached[i], s.candidates[i].item, item, s.from)
	}
	return item
}

// texts returns str() of each of a known number of candidates that is kept, as an ir.List.
func (s stream) texts() (ir.Expr, error) {
	var list ir.Expr = ir.Items{}
	for i, c := range s.candidates {
		text, err := uncertainText(c.item)
		if err != nil {
			return nil, err
		}
		if part := ir.Select(c.kept, ir.Items{text}, ir.Items{}); i == 0 {
			list = part
		} else {
			list = ir.OpAppend.Of(list, part)
		}
	}
	return list, nil
}

// uncertainText is value.Text for an item that may not be there.
func uncertainText(item value.Value) (ir.Expr, error) {
	text, err := value.Text(item)
	if value.IsRaised(err) {
		return value.Abort(err, ir.String), nil
	}
	return text, err
}
