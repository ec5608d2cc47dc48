package lower

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// A loop over a list that only the node knows is lowered once, to an ir.Each.
// A variable that its body sets would be read by the next pass, which the body
// knows nothing of. So the body is lowered to see what it sets, and then again
// with each such variable in a carrier that lasts from pass to pass.

// carrier holds a variable between the passes of a loop.
type carrier struct {
	// value is nil if the node cannot hold the variable's values.
	value, isSet *ir.Var
	from         value.Source
	marks        marks.Set
	// withheld, if set, stands for values that depend on a withheld secret.
	withheld value.Value
}

func (r *taskRun) loopOverSeries(series *value.Series, s *scope) value.Value {
	loop := r.task.Loop
	if len(loop.BreakWhen) > 0 {
		return r.fail(value.At(loop.Over.Pos, value.NotKnown(series, "the length of a loop with break_when")))
	}
	if selection := series.Selection; selection != nil && loop.IndexVar == "" && r.task.Register == "" {
		if count, known := selection.Count.(ir.Number); known {
			items, kept := make([]value.Value, count), make([]ir.Expr, count)
			for i := range count {
				items[i], kept[i] = selection.At(i)
			}
			return value.NewDict().With("failed", value.FromExpr(flagIn(r.unroll(items, kept, s), "failed"), r.from))
		}
	}
	carriers := map[vars.Slot]carrier{}
	var entered ir.Expr
	if r.mayLeavePass() {
		entered = r.reached()
	}
	for {
		undo, before := r.checkpoint(), r.store.Clone()
		var result value.Value
		steps := r.collect(func() { result = r.each(series, carriers, s) })
		if r.findCarriers(before, carriers) {
			undo()
			continue
		}
		for _, step := range steps {
			r.emit(step)
		}
		r.store = before
		if entered == nil {
			entered = r.reached()
		}
		r.bindCarriers(carriers, entered)
		return result
	}
}

// mayLeavePass reports whether the run can go on after a failure in the middle of a pass, with what that has set.
func (r *taskRun) mayLeavePass() bool { return r.step == nil && r.interruptible }

// findCarriers adds a carrier for each slot that has been set since before, and makes
// one Data if its values differ in type. It reports whether it has done either.
func (r *taskRun) findCarriers(before *vars.Store, carriers map[vars.Slot]carrier) (changed bool) {
	for _, at := range r.store.Slots() {
		bindings := r.store.Bindings(at)
		last := bindings[len(bindings)-1]
		old := before.Bindings(at)
		if at.Level == vars.Internal || len(old) > 0 && old[len(old)-1] == last {
			continue
		} else if held, isCarried := carriers[at]; isCarried {
			if held.value != nil && !allCarried(bindings, old) {
				held.value = nil
				carriers[at], changed = held, true
			} else if held.value != nil && held.value.Of != ir.Data && !allCarriedAs(held.value.Of, bindings, old) {
				held.value = &ir.Var{Name: at.Name, Of: ir.Data}
				carriers[at], changed = held, true
			}
			continue
		}
		found := carrier{isSet: &ir.Var{Name: at.Name + ".set", Of: ir.Bool}, from: last.From}
		for _, set := range bindings {
			found.marks = found.marks.And(set.Marks)
		}
		if e, fits := carried(last.Value); found.marks.Withheld {
			found.withheld = found.marks.Secret(value.Fingerprint(at.Name, last.Value))
		} else if fits {
			found.value = &ir.Var{Name: at.Name, Of: e.Type()}
		}
		carriers[at], changed = found, true
	}
	return changed
}

func allCarried(bindings, old []vars.Binding) bool {
	return !slices.ContainsFunc(bindings, func(set vars.Binding) bool {
		_, fits := carried(set.Value)
		return !fits && !slices.Contains(old, set)
	})
}

func allCarriedAs(of ir.Type, bindings, old []vars.Binding) bool {
	return !slices.ContainsFunc(bindings, func(set vars.Binding) bool {
		e, fits := carried(set.Value)
		return fits && e.Type() != of && !slices.Contains(old, set)
	})
}

// carried returns v as one expression, if the node can hold it. A list of strings is one that the shell can add to.
func carried(v value.Value) (ir.Expr, bool) {
	isOther := func(item value.Value) bool { return item.TypeName() != "str" }
	isWords := !value.AnySide(v, func(side value.Value) bool {
		switch side := side.(type) {
		case *value.List:
			return side.Tuple || slices.ContainsFunc(side.Items(), isOther)
		case *value.Series:
			return isOther(side.Sample())
		}
		return value.Fault(side) == nil
	})
	convert := value.OneExpr
	if isWords {
		convert = value.Texts
	}
	e, err := convert(v)
	return e, err == nil
}

func (r *taskRun) bindCarriers(carriers map[vars.Slot]carrier, reached ir.Expr) {
	for _, at := range vars.Sorted(carriers) {
		held := carriers[at]
		v := cmp.Or(held.withheld, r.uncarried(at.Name, held.from))
		if held.value != nil {
			v = value.FromExpr(held.value, held.from)
		}
		r.bind(at, vars.Binding{When: ir.And(reached, held.isSet), Value: v, From: held.from, Marks: held.marks})
	}
}

func (r *taskRun) uncarried(name string, from value.Source) value.Value {
	return value.Invalid{Err: value.Refuse("%q is set in a loop over a list that only the node knows, and cannot be kept from one item to the next", name).
		WithNote(from.Pos, "it is set by %s", from.What).
		WithHint("keep plain data with set_fact, and read a registered result after the loop")}
}

// each emits the loop, and returns its result.
func (r *taskRun) each(series *value.Series, carriers map[vars.Slot]carrier, s *scope) value.Value {
	loop := &ir.Each{Count: series.Length, Index: &ir.Var{Name: "index", Of: ir.Int}}
	if !r.read.Any() {
		loop.Written = series.Written
	}
	for _, at := range vars.Sorted(carriers) {
		r.emit(&ir.Set{Var: carriers[at].isSet, Value: ir.Truth(false)})
	}
	var resets, stores []ir.Step
	var result value.Value
	loop.Steps, _ = r.optionally(func() {
		r.doubtful, r.iteration = true, &resets
		r.bindCarriers(carriers, ir.Truth(true))
		start := r.store.Clone()
		index := value.Unknown{Expr: loop.Index, From: series.From}
		locals := r.loopVariables(series.At(loop.Index), index)
		if r.task.Loop.Extended {
			locals["ansible_loop"] = extendedVariables(series, loop.Index, !r.task.Loop.OmitsAllItems)
		}
		inner := s.withLocals(locals)
		if name := r.task.Register; name != "" {
			inner.locals[name] = r.uncarried(name, r.from)
		}
		r.pause(index, s)
		r.inPass(loop.Index, func() { result = r.loopItem(inner, locals) })
		stores = r.collect(func() { r.storeCarriers(carriers, start) })
	})
	loop.Steps = append(resets, loop.Steps...)
	return r.recordResults(loop, stores, result)
}

// storeCarriers ends a pass by putting what it has set into the carriers.
func (r *taskRun) storeCarriers(carriers map[vars.Slot]carrier, start *vars.Store) {
	for _, at := range vars.Sorted(carriers) {
		held := carriers[at]
		for _, set := range r.store.Bindings(at) {
			if held.value == nil || slices.Contains(start.Bindings(at), set) {
				continue
			}
			e, fits := carried(set.Value)
			if !fits {
				r.report(set.From.Pos, value.Fault(r.uncarried(at.Name, set.From)))
				continue
			} else if held.value.Of == ir.Data && e.Type() != ir.Data {
				e = ir.OpData.Of(e)
			}
			r.emit(&ir.If{Cond: set.When, Then: []ir.Step{&ir.Set{Var: held.value, Value: e}, &ir.Set{Var: held.isSet, Value: ir.Truth(true)}}})
		}
	}
}
