package shell

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/awk"
)

// rounds gathers what a loop's body would ask awk in each round, and that depends
// on nothing that the body sets. One run of awk finds all that before the first.
type rounds struct {
	changing map[*ir.Var]bool
	// withholds is that of the emitter at the loop's start, which may come before the secrets do.
	withholds bool
	columns   []awk.Column
	cells     []word
}

func (e *emitter) canComputeAhead(x ir.Expr) bool {
	r := e.rounds
	if r == nil || r.withholds != e.withholds() || !ir.AllParts(x, awk.Has) {
		return false
	}
	return !slices.ContainsFunc(ir.Reads(x), func(v *ir.Var) bool { return r.changing[v] })
}

// cell returns the word for the present round's cell with the value of x.
func (r *rounds) cell(e *emitter, x ir.Expr) word {
	i := slices.IndexFunc(r.columns, func(column awk.Column) bool { return ir.Same(column.Value, x) })
	if i < 0 {
		i = len(r.columns)
		name := e.unique("cell")
		r.columns, r.cells = append(r.columns, awk.Column{Name: name, Value: x}), append(r.cells, word(name))
	}
	return expansion(string(r.cells[i]))
}

// apartFromLoops emits steps that may run with other values than those of the present round.
func (e *emitter) apartFromLoops(emit func()) {
	outer := e.rounds
	e.rounds = nil
	emit()
	e.rounds = outer
}

func always(emit func()) { emit() }

// loop emits an Each. Its count is taken once, as the body may change it. start says when that is done.
func (e *emitter) loop(loop *ir.Each, start func(emit func()), level func([]ir.Step)) {
	e.beginPasses(loop)
	index := cmp.Or(loop.Index, &ir.Var{Name: "index", Of: ir.Int})
	ahead := &rounds{changing: setWithin(loop), withholds: e.withholds()}
	// The body is compiled first, and must leave the start as it finds it.
	outer, current, needs := e.rounds, e.current, e.needs
	e.rounds = ahead
	body := e.capture(func() {
		e.namePass(loop)
		e.doubting(true, func() { level(loop.Steps) })
		e.recordPass(loop)
	})
	e.rounds, e.current, needs, e.needs = outer, current, e.needs, needs
	e.setWithholding(ahead.withholds)
	e.writtenAs(loop.Written, func() {
		if len(ahead.columns) == 0 {
			e.countedLoop(index, loop.Count, start, body)
		} else {
			e.loopOverRows(index, loop.Count, ahead, start, body)
		}
	})
	needs.programs = e.needs.programs
	e.needs = needs
}

func setWithin(loop *ir.Each) map[*ir.Var]bool {
	set := map[*ir.Var]bool{}
	for step := range walk.Each[ir.Step](loop.Steps) {
		if inner, ok := step.(*ir.Each); ok {
			set[inner.Index] = true
		}
		_, outputs := ir.Operands(step)
		for _, output := range outputs {
			set[*output] = true
		}
	}
	return set
}

func (e *emitter) countedLoop(index *ir.Var, count ir.Expr, start func(emit func()), body *block) {
	counter, limit := e.variable(index), e.variable(&ir.Var{Name: "count", Of: ir.Int})
	start(func() {
		e.assign(limit, count)
		e.line(counter + "=0")
	})
	e.line(fmt.Sprintf(`while [ "$%s" -lt "$%s" ]; do`, counter, limit))
	body.lines = append(body.lines, line{text: fmt.Sprintf("%s=$((%[1]s + 1))", counter)})
	e.nest(body)
	e.line("done")
}

func (e *emitter) loopOverRows(index *ir.Var, count ir.Expr, ahead *rounds, start func(emit func()), body *block) {
	counter, rows := e.variable(index), e.variable(&ir.Var{Name: "rows", Of: ir.String})
	start(func() {
		arguments := e.awkArguments(awk.CompileRounds(index, count, ahead.columns, awkHost{e}))
		e.explain(count)
		e.fallible(command(e.invoke("compute"), arguments...))
		e.line(rows + "=$r")
	})
	e.include("$NOT_TEXT")
	e.line(`[ -z "$` + rows + `" ] || IFS=$NOT_TEXT`)
	e.line("for r in $" + rows + "; do")
	e.nest(e.capture(func() {
		e.line(command(e.invoke("next_round", `"$r"`, word(counter)), ahead.cells...) + " || continue")
		e.splice(body, 0)
	}))
	e.line("done")
}
