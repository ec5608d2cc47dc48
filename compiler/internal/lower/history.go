package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// history keeps what each variable of a run-time loop held in each pass, as a
// list of texts. The result of one pass is an expression over those variables,
// so that of any pass is the same expression over their lists.
type history struct {
	loop  *ir.Each
	lists map[*ir.Var]*ir.Var
	// items has the same for what the result takes from the loop's lists. So a pass's
	// result depends on nothing outside it, and the node can add those of an earlier run.
	items map[*ir.Apply]*ir.Var
}

// recordResults emits a run-time loop with what it takes to keep its results,
// and returns the task's result. The lists that nothing reads are pruned later.
// stores end each pass, once it is recorded, since they overwrite what it read.
func (r *taskRun) recordResults(loop *ir.Each, stores []ir.Step, result value.Value) value.Value {
	if !r.keepsResults() {
		loop.Steps = r.endedBy(loop.Steps, stores)
		r.emit(loop)
		return value.NewDict()
	}
	h := history{loop, map[*ir.Var]*ir.Var{}, map[*ir.Apply]*ir.Var{}}
	var updates []ir.Step
	accumulate := func(name string, start ir.Expr, next func(*ir.Var) ir.Expr) *ir.Var {
		total := &ir.Var{Name: name, Of: start.Type()}
		r.emit(&ir.Set{Var: total, Value: start})
		updates = append(updates, &ir.Set{Var: total, Value: next(total)})
		return total
	}
	listOf := func(name string, text ir.Expr) *ir.Var {
		return accumulate(name+".all", ir.Items{}, func(list *ir.Var) ir.Expr { return ir.OpAppend.Of(list, ir.Items{text}) })
	}
	h.lists[loop.Index] = listOf(r.fieldName("index"), ir.AsText(loop.Index))
	ir.Walk(slices.Concat(loop.Steps, stores), func(step ir.Step) bool {
		_, outputs := ir.Operands(step)
		for _, output := range outputs {
			if v := *output; h.lists[v] == nil {
				h.lists[v] = listOf(v.Name, ir.AsText(v))
			}
		}
		return true
	})
	for _, item := range h.itemsIn(result) {
		own := &ir.Var{Name: r.fieldName("item"), Of: item.Type()}
		loop.Steps = slices.Insert(loop.Steps, 0, ir.Step(&ir.Set{Var: own, Value: item, Safe: true}))
		h.items[item] = listOf(own.Name, ir.AsText(own))
	}
	count := accumulate(r.fieldName("count"), ir.Number(0), func(soFar *ir.Var) ir.Expr { return ir.OpAdd.Of(soFar, ir.Number(1)) })
	anyPass := func(name string, flag ir.Expr) ir.Expr {
		return accumulate(r.fieldName(name), ir.Truth(false), func(soFar *ir.Var) ir.Expr { return ir.Or(soFar, flag) })
	}
	changed, failed := anyPass("changed", flagIn(result, "changed")), anyPass("failed", flagIn(result, "failed"))
	ran := anyPass("ran", ir.Not(flagIn(result, "skipped")))
	loop.Steps = r.endedBy(slices.Concat(loop.Steps, updates), stores)
	r.emit(loop)
	results := &value.Series{Length: count, From: r.resultSource(), At: func(pass ir.Expr) value.Value { return value.Replaced(result, h.in(pass)) }}
	return r.loopResult(results, changed, failed, ran)
}

// endedBy returns the steps of a pass, and then those that keep what it has set, however it ends.
func (r *taskRun) endedBy(pass, stores []ir.Step) []ir.Step {
	if r.mayLeavePass() && len(stores) > 0 {
		return []ir.Step{&ir.Try{Steps: pass, Always: stores}}
	}
	return append(pass, stores...)
}

// itemsIn returns the parts of a result that are items of the loop's own lists.
func (h history) itemsIn(result value.Value) (items []*ir.Apply) {
	isSetInLoop := func(part ir.Expr) bool {
		v, isVar := part.(*ir.Var)
		return isVar && h.lists[v] != nil
	}
	value.EachExpr(result, func(part ir.Expr) {
		list, isItem := h.loop.ListOf(part)
		isNew := isItem && !slices.ContainsFunc(items, func(item *ir.Apply) bool { return item == part })
		if isNew && ir.AllParts(list, func(inner ir.Expr) bool { return !isSetInLoop(inner) }) {
			items = append(items, part.(*ir.Apply))
		}
	})
	return items
}

// in returns what replaces the parts of an expression, to give it as it was in one pass.
func (h history) in(pass ir.Expr) func(ir.Expr) ir.Expr {
	past := map[*ir.Var]ir.Expr{}
	return func(part ir.Expr) ir.Expr {
		if item, ok := part.(*ir.Apply); ok && h.items[item] != nil {
			return ir.FromText(ir.OpItem.Of(h.items[item], pass), item.Type())
		}
		v, isVar := part.(*ir.Var)
		if !isVar {
			return nil
		}
		if list := h.lists[v]; list != nil && past[v] == nil {
			past[v] = ir.FromText(ir.OpItem.Of(list, pass), v.Of)
		}
		return past[v]
	}
}
