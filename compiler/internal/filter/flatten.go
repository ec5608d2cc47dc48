package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// maxDepth bounds the nesting of data that a filter walks, and so ends data that holds itself.
const maxDepth = 200

var errTooDeep = value.Refuse("the value is nested more than %d deep, or holds itself", maxDepth)

// nulls are the items that flatten and combine leave out.
var nulls = []value.Value{none, value.String("None"), value.String("null")}

type flattener struct {
	call      *jinja.Call
	levels    int
	skipNulls bool
	// done has the lists so far, but for pending. They part at each list of run-time length.
	done    []value.Value
	pending []value.Value
}

func flatten(c *jinja.Call) (value.Value, error) {
	f := flattener{call: c, skipNulls: c.Bool("skip_nulls"), levels: c.IntOr("levels", maxDepth+1)}
	items, err := sequenceOf(c.Operand)
	if err == nil {
		err = f.add(items, 0)
	}
	if err == nil {
		err = f.flush()
	}
	if err != nil {
		return nil, err
	}
	return value.JoinSeries(f.done...)
}

// add takes the items of a List or a Series.
func (f *flattener) add(list value.Value, depth int) error {
	if series, ok := list.(*value.Series); ok {
		if err := f.flush(); err != nil {
			return err
		}
		return f.appendLeaves(series, depth < f.levels)
	}
	items, err := itemsOf(list)
	if err != nil {
		return err
	} else if depth > maxDepth {
		return errTooDeep
	}
	err = f.call.Spend(len(items), 0)
	if len(f.pending) > value.MaxItems {
		return value.ErrTooLarge
	}
	for i := 0; err == nil && i < len(items); i++ {
		if _, undecided := items[i].(*value.Choice); (undecided || value.IsData(items[i])) && depth < f.levels {
			_, err = f.keeps(items[i], true)
		} else if isList(items[i]) && depth < f.levels {
			err = f.add(items[i], depth+1)
			continue
		}
		f.pending = append(f.pending, items[i])
	}
	return err
}

func isList(v value.Value) bool { return v.TypeName() == "list" || v.TypeName() == "tuple" }

func (f *flattener) flush() error {
	pending := value.NewList(f.pending...)
	f.pending = nil
	return f.appendLeaves(pending, false)
}

func (f *flattener) appendLeaves(list value.Value, mustBeFlat bool) error {
	leaves, err := streamOf(list)
	if err != nil {
		return err
	}
	leaves.from = value.SourceOf(list)
	leaves, err = leaves.then(func(item value.Value) (value.Value, ir.Expr, error) {
		kept, err := f.keeps(item, mustBeFlat)
		return item, kept, err
	})
	if err != nil {
		return err
	}
	list, err = leaves.list()
	if err != nil {
		return err
	}
	if truth, _ := value.Truth(list); truth != ir.Truth(false) {
		f.done = append(f.done, list)
	}
	return nil
}

// keeps returns whether a leaf belongs in the flat list.
func (f *flattener) keeps(item value.Value, mustBeFlat bool) (ir.Expr, error) {
	return value.Convert(item, ir.Bool, func(side value.Value) (ir.Expr, error) {
		if mustBeFlat && (isList(side) || value.IsData(side)) {
			return nil, value.NotKnown(f.call.Operand, "the shape of a list that is flattened")
		} else if !f.skipNulls {
			return ir.Truth(true), nil
		}
		return value.Negated(value.Contains(value.NewList(nulls...), side))
	})
}
