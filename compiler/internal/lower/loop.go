package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// items lowers the task for each item of its loop, or once if it has none.
func (r *taskRun) items() value.Value {
	s := r.scope(r.frame)
	loop := r.task.Loop
	if loop == nil {
		return r.item(s)
	}
	over, err := r.loopValue(s)
	if err != nil {
		over = faulty(loop.Over.Pos, err)
	}
	return r.cases(over, func(over value.Value) value.Value {
		switch over := over.(type) {
		case *value.List:
			return r.unroll(over.Items(), nil, s)
		case *value.Series:
			return r.loopOverSeries(over, s)
		}
		err := value.Fault(over)
		if err == nil {
			err = value.Raise("loop needs a list, not a %s", over.TypeName()).WithHint("use dict2items for a mapping, and query in place of lookup")
		}
		return r.failToLoop(value.At(loop.Over.Pos, err), s)
	})
}

func (r *taskRun) loopValue(s *scope) (value.Value, error) {
	loop := r.task.Loop
	if loop.Lookup == "" {
		return s.finish(loop.Over)
	}
	terms, err := s.evaluate(loop.Over), error(nil)
	if loop.Lookup != "first_found" { // It passes over the names that are undefined.
		if terms, err = s.finish(loop.Over); err != nil {
			return nil, err
		}
	}
	folder := "files"
	if r.task.Module != nil && r.task.Module.Name == "template" {
		folder = "templates"
	} else if r.task.Module != nil && r.task.Module.Name == "include_vars" {
		folder = "vars"
	}
	return value.Across([]value.Value{terms}, func(operands []value.Value) (value.Value, error) {
		if err := value.Fault(operands[0]); err != nil {
			return nil, err
		}
		if list, ok := operands[0].(*value.List); ok {
			operands = list.Items()
		}
		return lookup.Run(templar.LookupCall{Name: loop.Lookup, Terms: operands, Options: value.NewDict(), Pos: loop.Over.Pos}, lookupContext{s, folder})
	})
}

// failToLoop deals with a loop that cannot be rendered. As in Ansible that is
// no error if the task's conditions are false anyway.
func (r *taskRun) failToLoop(err *value.Error, s *scope) value.Value {
	cond, condErr := s.conditions(r.frame.when)
	if condErr != nil || err.Kind == value.Raised {
		return r.fail(err)
	}
	return r.branch(cond, r.from, func() value.Value { return r.fail(err) }, r.skipped)
}

// unroll lowers known items one by one. kept, if set, says which of them the node keeps.
func (r *taskRun) unroll(items []value.Value, kept []ir.Expr, s *scope) value.Value {
	results := value.NewList()
	if len(items) == 0 {
		return value.NewDict().With("changed", value.Bool(false)).With("skipped", value.Bool(true)).
			With("skipped_reason", value.String("No items in the list")).With("results", results)
	}
	var changed, failed, ran []ir.Expr
	previous := map[string]value.Value{}
	for i, item := range items {
		if !r.spend(r.task.Loop.Over.Pos) || r.stopped {
			break
		}
		locals := r.loopVariables(item, value.Int(i))
		if r.task.Loop.Extended {
			locals["ansible_loop"] = extendedVariables(items, i)
		}
		var result value.Value
		lower := func() value.Value {
			r.at(i, func() { result = r.loopItem(s.withLocals(previous).withLocals(locals), locals) })
			return nil
		}
		if kept == nil {
			lower()
		} else {
			r.branch(kept[i], r.from, lower, nothing)
		}
		if r.task.Register == "" && r.rescue == nil {
			continue
		}
		previous[r.task.Register] = result
		results.Append(result)
		changed, failed, ran = append(changed, flagIn(result, "changed")), append(failed, flagIn(result, "failed")), append(ran, ir.Not(flagIn(result, "skipped")))
	}
	return r.loopResult(results, ir.Or(changed...), ir.Or(failed...), ir.Or(ran...))
}

func (r *taskRun) loopVariables(item, index value.Value) map[string]value.Value {
	loop := r.task.Loop
	locals := map[string]value.Value{loop.Var: item, "ansible_loop_var": value.String(loop.Var)}
	if loop.IndexVar != "" {
		locals[loop.IndexVar], locals["ansible_index_var"] = index, value.String(loop.IndexVar)
	}
	return locals
}

func extendedVariables(items []value.Value, i int) value.Value {
	number := func(n int) value.Value { return value.Int(n) }
	loop := value.NewDict().With("index", number(i+1)).With("index0", number(i)).
		With("first", value.Bool(i == 0)).With("last", value.Bool(i == len(items)-1)).With("length", number(len(items))).
		With("revindex", number(len(items)-i)).With("revindex0", number(len(items)-i-1)).With("allitems", value.NewList(slices.Clip(items)...))
	if i+1 < len(items) {
		loop.With("nextitem", items[i+1])
	}
	if i > 0 {
		loop.With("previtem", items[i-1])
	}
	return loop
}

// loopItem lowers one item, and returns its entry in the results.
func (r *taskRun) loopItem(s *scope, locals map[string]value.Value) value.Value {
	loop := r.task.Loop
	r.label = itemLabel(locals[loop.Var])
	if loop.Label != nil {
		r.label = itemLabel(s.evaluate(loop.Label))
	}
	return amended(r.item(s), func(result *value.Dict) {
		for _, name := range []string{loop.Var, "ansible_loop_var", loop.IndexVar, "ansible_index_var", "ansible_loop"} {
			if v, ok := locals[name]; ok {
				result.With(name, v)
			}
		}
	})
}

const maxLabel = 60

// itemLabel names an item in reports. One that only the node knows has no name.
func itemLabel(item value.Value) string {
	text, err := value.KnownText(item, "")
	if runes := []rune(text); err == nil && len(runes) > maxLabel {
		return string(runes[:maxLabel]) + "..."
	}
	return text
}
