package pass

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// A loop over a large group is unrolled like any whose items are known, and so reads each host's value by an
// expression of its own. Those differ only in their texts. They become one loop again, over a table of the texts.

const (
	// fewRepeats is the most that stay as they are.
	fewRepeats = 7
	// maxPeriod bounds the pieces of text that one host may have.
	maxPeriod = 64
)

func rollUp(p *ir.Program) {
	if !walk.Any(walk.Plays(p), func(g *ir.Gather) bool { return len(g.Hosts) > fewRepeats }) {
		return
	}
	r := roller{forms: map[string]int{}, vars: map[*ir.Var]int{}}
	for input := range walk.Inputs(walk.Plays(p)) {
		*input = ir.Replace(*input, r.rolled)
	}
}

type roller struct {
	// forms numbers the expressions less their texts, and vars the variables in them.
	forms map[string]int
	vars  map[*ir.Var]int
}

// rolled returns a text or a list with loops for its repeats, or nil if it has none.
func (r *roller) rolled(e ir.Expr) ir.Expr {
	apply, _ := e.(*ir.Apply)
	items, isList := e.(ir.Items)
	switch {
	case isList:
		if parts := r.runs(items, 1, func(rest []ir.Expr) ir.Expr { return ir.Items(rest) }); parts != nil {
			list := parts[0]
			for _, part := range parts[1:] {
				list = ir.OpAppend.Of(list, part)
			}
			return list
		}
	case apply == nil:
		if cond, isCond := e.(*ir.Cond); isCond {
			return r.picked(cond)
		}
	case apply.Op == ir.OpList:
		if parts := r.runs(apply.Args, 1, func(rest []ir.Expr) ir.Expr { return ir.OpList.Of(rest...) }); parts != nil {
			return ir.OpFlatten.Of(ir.OpList.Of(parts...), ir.Number(1), ir.Truth(false))
		}
	case apply.Op == ir.OpConcat:
		if parts := r.runs(apply.Args, maxPeriod, func(rest []ir.Expr) ir.Expr { return ir.Concat(rest...) }); parts != nil {
			for i, part := range parts {
				if part.Type() == ir.List {
					parts[i] = ir.Join(part, "")
				}
			}
			return ir.Concat(parts...)
		}
	}
	return nil
}

// picked is rolled for the item of such a list at an index, which is compared with one number after another.
func (r *roller) picked(first *ir.Cond) ir.Expr {
	test, _ := first.If.(*ir.Apply)
	if test == nil || test.Op != ir.OpIntEqual {
		return nil
	}
	index := test.Args[0]
	start, isNumber := test.Args[1].(ir.Number)
	form := r.form(first.Then)
	var items []ir.Expr
	rest := ir.Expr(first)
	for isNumber {
		cond, isCond := rest.(*ir.Cond)
		if !isCond || !ir.Same(cond.If, ir.OpIntEqual.Of(index, start+ir.Number(len(items)))) || r.form(cond.Then) != form {
			break
		}
		items, rest = append(items, cond.Then), cond.Else
	}
	if len(items) <= fewRepeats {
		return nil
	}
	loop := loopOver(items, 1)
	within := ir.And(ir.OpIntLess.Of(start-1, index), ir.OpIntLess.Of(index, start+ir.Number(len(items))))
	return &ir.Cond{If: within, Then: &ir.With{Name: loop.Index, Value: ir.OpSubtract.Of(index, start), Body: loop.Yield}, Else: ir.Replace(rest, r.rolled)}
}

// runs returns a Collect for each run of repeats, and what plain makes of the items between those. It is nil if there is no run.
func (r *roller) runs(items []ir.Expr, longestPeriod int, plain func([]ir.Expr) ir.Expr) (parts []ir.Expr) {
	if len(items) <= fewRepeats || !slices.ContainsFunc(items, func(item ir.Expr) bool { return len(ir.Parts(item)) > 0 }) {
		return nil
	}
	forms := lists.Map(items, r.form)
	var rest []ir.Expr
	flush := func() {
		if rest != nil {
			parts, rest = append(parts, plain(lists.Map(rest, func(item ir.Expr) ir.Expr { return ir.Replace(item, r.rolled) }))), nil
		}
	}
	for i := 0; i < len(items); {
		period, count := repeats(forms[i:], longestPeriod)
		if count == 0 {
			rest, i = append(rest, items[i]), i+1
			continue
		}
		flush()
		parts, i = append(parts, loopOver(items[i:i+period*count], period)), i+period*count
	}
	if parts != nil {
		flush()
	}
	return parts
}

// repeats finds the shortest start of forms that comes more than a few times in a row.
func repeats(forms []int, longestPeriod int) (period, count int) {
	for period = 1; period <= longestPeriod && period*(fewRepeats+1) <= len(forms); period++ {
		end := period
		for end < len(forms) && forms[end] == forms[end-period] {
			end++
		}
		if end/period > fewRepeats {
			return period, end / period
		}
	}
	return 0, 0
}

// form is the same for expressions that differ only in texts which the node could compute.
func (r *roller) form(e ir.Expr) int {
	var key []byte
	var bound []*ir.Var
	var write func(e ir.Expr, mayVary bool)
	write = func(e ir.Expr, mayVary bool) {
		partsVary := true
		switch e := e.(type) {
		case ir.Text:
			if key = append(key, 't'); !mayVary {
				key = strconv.AppendQuote(key, string(e))
			}
		case *ir.Var:
			if r.vars[e] == 0 && !slices.Contains(bound, e) {
				r.vars[e] = len(r.vars) + 1
			}
			key = strconv.AppendInt(append(key, 'v'), int64(cmp.Or(-1-slices.Index(bound, e), r.vars[e])), 10)
		case *ir.Apply:
			key, partsVary = append(key, 'a', byte(e.Op)), e.Op == ir.OpConcat || e.Op == ir.OpData || e.Op == ir.OpEqual
		case *ir.Cond:
			key = append(key, '?')
		case ir.Items:
			key = append(key, 'l')
		case *ir.With:
			key, bound = append(key, 'w'), append(bound, e.Name)
		case *ir.Collect:
			key, bound = append(key, 'c'), append(bound, e.Index)
		case *ir.Abort:
			key = strconv.AppendQuote(append(key, '!', byte(e.Of)), e.Message)
		case ir.Truth, ir.Number:
			key = fmt.Append(key, e)
		default:
			key = fmt.Appendf(key, "%p", e)
		}
		for _, part := range ir.Parts(e) {
			write(part, partsVary)
		}
		key = append(key, ')')
	}
	write(e, true)
	if _, seen := r.forms[string(key)]; !seen {
		r.forms[string(key)] = len(r.forms)
	}
	return r.forms[string(key)]
}

// loopOver returns the loop that yields each period of items, which have one form.
func loopOver(items []ir.Expr, period int) *ir.Collect {
	var columns []ir.Items
	for row := range slices.Chunk(items, period) {
		at := 0
		for _, item := range row {
			for text := range walk.Parts[ir.Text](item) {
				if at == len(columns) {
					columns = append(columns, nil)
				}
				columns[at], at = append(columns[at], text), at+1
			}
		}
	}
	loop := &ir.Collect{Count: ir.Number(len(items) / period), Index: &ir.Var{Name: "host", Of: ir.Int}, Where: ir.Truth(true)}
	cells, at := make([]ir.Expr, len(columns)), -1
	row := lists.Map(items[:period], func(item ir.Expr) ir.Expr {
		return ir.Replace(item, func(part ir.Expr) ir.Expr {
			if _, isText := part.(ir.Text); !isText {
				return nil
			}
			at++
			column := columns[at]
			if first := slices.IndexFunc(columns, func(other ir.Items) bool { return slices.Equal(other, column) }); first < at {
				cells[at] = cells[first]
			} else if slices.ContainsFunc(column, func(text ir.Expr) bool { return text != part }) {
				cells[at] = ir.OpItem.Of(column, loop.Index)
			}
			return cells[at]
		})
	})
	if loop.Yield = row[0]; period > 1 {
		loop.Yield = ir.Concat(row...)
	}
	return loop
}
