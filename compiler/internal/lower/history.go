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
		loop.Steps = append(loop.Steps, stores...)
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
	h.lists[loop.Index] = listOf(r.fieldName("index"), asText(loop.Index))
	ir.Walk(slices.Concat(loop.Steps, stores), func(step ir.Step) bool {
		_, outputs := ir.Operands(step)
		for _, output := range outputs {
			if v := *output; h.lists[v] == nil {
				h.lists[v] = listOf(v.Name, asText(v))
			}
		}
		return true
	})
	for _, item := range h.itemsIn(result) {
		own := &ir.Var{Name: r.fieldName("item"), Of: ir.String}
		loop.Steps = slices.Insert(loop.Steps, 0, ir.Step(&ir.Set{Var: own, Value: item, Safe: true}))
		h.items[item] = listOf(own.Name, own)
	}
	count := accumulate(r.fieldName("count"), ir.Number(0), func(soFar *ir.Var) ir.Expr { return ir.OpAdd.Of(soFar, ir.Number(1)) })
	anyPass := func(name string, flag ir.Expr) ir.Expr {
		return accumulate(r.fieldName(name), ir.Truth(false), func(soFar *ir.Var) ir.Expr { return ir.Or(soFar, flag) })
	}
	changed, failed := anyPass("changed", flagIn(result, "changed")), anyPass("failed", flagIn(result, "failed"))
	ran := anyPass("ran", ir.Not(flagIn(result, "skipped")))
	loop.Steps = slices.Concat(loop.Steps, updates, stores)
	r.emit(loop)
	results := &value.Series{Length: count, From: r.resultSource(), At: func(pass ir.Expr) value.Value { return h.recalled(result, h.in(pass)) }}
	return r.loopResult(results, changed, failed, ran)
}

// itemsIn returns the parts of a result that are items of the loop's own lists.
func (h history) itemsIn(result value.Value) (items []*ir.Apply) {
	isSetInLoop := func(part ir.Expr) bool {
		v, isVar := part.(*ir.Var)
		return isVar && h.lists[v] != nil
	}
	h.recalled(result, func(e ir.Expr) ir.Expr {
		ir.WalkExpr(e, func(part ir.Expr) {
			list, isItem := h.loop.ListOf(part)
			if isItem && ir.AllParts(list, func(inner ir.Expr) bool { return !isSetInLoop(inner) }) && !slices.Contains(items, part.(*ir.Apply)) {
				items = append(items, part.(*ir.Apply))
			}
		})
		return e
	})
	return items
}

// listSeparator joins the items of a list that is kept as one text. Each item
// ends with it. It is the ASCII record separator, which no path or name holds.
const listSeparator = ir.Text("\x1e")

func asText(v *ir.Var) ir.Expr {
	switch v.Of {
	case ir.Bool:
		return ir.Select(v, ir.Text("1"), ir.Text(""))
	case ir.Int:
		return ir.OpIntText.Of(v)
	case ir.Float:
		return ir.OpFloatText.Of(v)
	case ir.List:
		index := &ir.Var{Name: "i", Of: ir.Int}
		ended := &ir.Collect{Count: ir.OpCount.Of(v), Index: index, Where: ir.Truth(true), Yield: ir.Concat(ir.OpItem.Of(v, index), listSeparator)}
		return ir.OpJoin.Of(ended, ir.Text(""))
	}
	return v
}

func fromText(text ir.Expr, to ir.Type) ir.Expr {
	switch to {
	case ir.Bool:
		return ir.OpEqual.Of(text, ir.Text("1"))
	case ir.Int:
		return ir.OpToInt.Of(text, ir.Number(0))
	case ir.Float:
		return ir.OpFloat.Of(text)
	case ir.List:
		parts, index := ir.OpSplit.Of(text, listSeparator), &ir.Var{Name: "i", Of: ir.Int}
		return &ir.Collect{Count: ir.OpSubtract.Of(ir.OpCount.Of(parts), ir.Number(1)), Index: index, Where: ir.Truth(true), Yield: ir.OpItem.Of(parts, index)}
	}
	return text
}

// in returns a function that gives an expression as it was in one pass.
func (h history) in(pass ir.Expr) func(ir.Expr) ir.Expr {
	past := map[*ir.Var]ir.Expr{}
	return func(e ir.Expr) ir.Expr {
		return ir.Replace(e, func(part ir.Expr) ir.Expr {
			if item, ok := part.(*ir.Apply); ok && h.items[item] != nil {
				return ir.OpItem.Of(h.items[item], pass)
			}
			v, isVar := part.(*ir.Var)
			if !isVar {
				return nil
			}
			if list := h.lists[v]; list != nil && past[v] == nil {
				past[v] = fromText(ir.OpItem.Of(list, pass), v.Of)
			}
			return past[v]
		})
	}
}

// recalled returns v with recall applied to each of its expressions.
func (h history) recalled(v value.Value, recall func(ir.Expr) ir.Expr) value.Value {
	switch v := v.(type) {
	case value.Unknown:
		return value.Unknown{Expr: recall(v.Expr), From: v.From}
	case *value.Choice:
		return &value.Choice{If: recall(v.If), Then: h.recalled(v.Then, recall), Else: h.recalled(v.Else, recall), From: v.From}
	case *value.Series:
		if v.Strings != nil {
			return value.FromExpr(recall(v.Strings), v.From)
		}
		return &value.Series{Length: recall(v.Length), From: v.From, At: func(index ir.Expr) value.Value { return h.recalled(v.At(index), recall) }}
	case *value.List, *value.Dict:
		return value.Rewrite(v, func(item value.Value) value.Value { return h.recalled(item, recall) })
	case *value.View:
		return value.Invalid{Err: value.Refuse("this field cannot be kept from a loop over a list that only the node knows").WithHint("read it inside the loop")}
	}
	return v
}
