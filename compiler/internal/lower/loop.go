package lower

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// items lowers the task for each item of its loop, or once if it has none.
func (r *taskRun) items() value.Value {
	s := r.scopeIn(&r.frame)
	loop := r.task.Loop
	if loop == nil {
		return r.item(s)
	}
	if len(loop.Templated) > 0 {
		if err := r.renderControls(s); err != nil {
			return r.failToLoop(value.At(loop.Over.Pos, err), s)
		}
	}
	if r.step == nil { // Ansible decides on every item of an include before it runs the first.
		s.frozen = r.store.Clone()
	} else if r.setsVariables() {
		s.beforeLoop = r.store.Clone()
	}
	var over value.Value
	var err error
	s.itemMarks = r.tracking(func() { over, err = r.loopValue(s) })
	if err != nil {
		over = faulty(loop.Over.Pos, err)
	}
	over = heldIfMany(over)
	if len(r.frame.when) > 0 && !value.IsSecret(over) { // It may be undefined, if the conditions are false.
		over, _ = value.Exposed(value.Used(over, false))
	}
	result := r.cases(s.withKeysRendered(over), func(over value.Value) value.Value {
		switch over := over.(type) {
		case *value.List:
			return r.unroll(over.Items(), nil, s)
		case *value.Series:
			return r.loopOverSeries(over, s)
		case value.Data:
			if value.IsSecret(over) {
				return r.loopOverSecret(over, s)
			}
			return r.loopOverSeries(over.List(), s)
		}
		err := value.Fault(over)
		if view, ok := over.(*value.View); ok { // One that cannot be listed also stands for the list of its keys.
			_, err = view.Keys()
		}
		if err == nil {
			err = value.Raise("loop needs a list, not %s", value.AType(over)).WithHint("use dict2items for a mapping, and query in place of lookup")
		}
		return r.failToLoop(value.At(loop.Over.Pos, err), s)
	})
	if s.beforeLoop != nil {
		r.withdraw(s.beforeLoop, r.hasFailed(result))
	}
	return result
}

// heldIfMany spares lowering a loop for each of many lists, if it must in any case take items that only the node knows.
func heldIfMany(over value.Value) value.Value {
	isHeld := func(side value.Value) bool {
		series, isSeries := side.(*value.Series)
		return value.IsData(side) || isSeries && series.Whole != nil
	}
	if value.Alternatives(over) > value.FewAlternatives && value.AnySide(over, isHeld) && !value.HoldsSecret(over) {
		return value.Hold(over)
	}
	return over
}

// renderControls gives the task the values of the templates in its loop_control.
func (r *taskRun) renderControls(s *scope) error {
	var rendered []yaml.Pair
	for _, pair := range r.task.Loop.Templated {
		text, err := s.text(pair.Value, pair.Name())
		if err != nil {
			return err
		} else if text == "" {
			return value.At(pair.Value.Pos, value.Raise("%s has no value", pair.Name()).WithHint("give it one: omit does not work here"))
		}
		rendered = append(rendered, yaml.Pair{Key: pair.Key, Value: yaml.FromValue(value.String(text), pair.Value.Pos)})
	}
	task, problems := r.task.Controlled(rendered)
	if len(problems) > 0 {
		return problems[0]
	}
	r.task = task
	return nil
}

func (r *taskRun) setsVariables() bool {
	return r.traits().Sets == module.SetsArguments || r.traits().Sets == module.SetsFromFiles
}

// keepsResults reports whether anything depends on how the loop's items end.
func (r *taskRun) keepsResults() bool {
	return r.task.Register != "" || r.rescue != nil || r.setsVariables() && (r.step.IgnoreErrors || r.interruptible)
}

func (r *taskRun) loopValue(s *scope) (value.Value, error) {
	loop := r.task.Loop
	if loop.Lookup == "" {
		return s.finish(loop.Over)
	}
	terms, err := s.evaluate(loop.Over), error(nil)
	if loop.Lookup != "first_found" { // It passes over the names that are undefined.
		terms, err = s.finish(loop.Over)
		if err != nil {
			return nil, err
		}
	}
	folder := cmp.Or(r.traits().Folder, "files")
	return value.Across([]value.Value{terms}, func(operands []value.Value) (value.Value, error) {
		if err := value.Fault(operands[0]); err != nil {
			return nil, err
		}
		call := templar.LookupCall{Name: loop.Lookup, Terms: operands, Options: value.NewDict(), Site: templar.Site{Pos: loop.Over.Pos}}
		switch list := operands[0].(type) {
		case *value.List:
			call.Terms = list.Items()
		case *value.Series, value.Data:
			call.Spread = true
		}
		return s.runLookup(call, folder)
	})
}

// failToLoop deals with a loop that cannot be rendered. As in Ansible that is
// no error if the task's conditions are false anyway.
func (r *taskRun) failToLoop(err *value.Error, s *scope) value.Value {
	terms, condErr := s.terms(r.frame.when)
	if condErr != nil || err.Kind == value.Raised {
		return r.failEarly(err)
	}
	return r.branch(terms.all(), r.from, func() value.Value { return r.failEarly(err) }, func() value.Value { return r.skipped(terms) })
}

// unrolled is a loop whose items are known, and what those lowered so far have come to.
type unrolled struct {
	items []value.Value
	// kept, if set, says which of the items the node keeps.
	kept                 []ir.Expr
	results              []value.Value
	changed, failed, ran []ir.Expr
}

// unroll lowers known items one by one.
func (r *taskRun) unroll(items []value.Value, kept []ir.Expr, s *scope) value.Value {
	if len(items) == 0 {
		return value.NewDict().With("changed", value.Bool(false)).With("skipped", value.Bool(true)).
			With("skipped_reason", value.String("No items in the list")).With("results", value.NewList())
	}
	return r.unrollFrom(0, unrolled{items: items, kept: kept}, s)
}

func (r *taskRun) unrollFrom(first int, u unrolled, s *scope) value.Value {
	loop := r.task.Loop
	whole := func() value.Value {
		return r.loopResult(value.NewList(slices.Clone(u.results)...), ir.Or(u.changed...), ir.Or(u.failed...), ir.Or(u.ran...))
	}
	for i := first; i < len(u.items) && r.spend(loop.Over.Pos) && !r.stopped; i++ {
		locals := r.loopVariables(u.items[i], value.Int(i))
		if loop.Extended {
			locals["ansible_loop"] = extendedVariables(value.NewList(slices.Clip(u.items)...), ir.Number(i), !loop.OmitsAllItems)
		}
		var result value.Value
		lower := func() value.Value {
			r.pause(value.Int(i), s)
			r.at(i, func() { result = r.loopItem(s.withLocals(locals), locals) })
			return nil
		}
		if u.kept == nil {
			lower()
		} else {
			r.branch(u.kept[i], r.from, lower, nothing)
			result = value.Choose(u.kept[i], cmp.Or(result, r.skipped(nil)), r.skipped(nil), r.from)
		}
		if r.task.Register != "" {
			s = s.withLocals(map[string]value.Value{r.task.Register: result})
		}
		if r.keepsResults() {
			u.results, u.changed = append(u.results, result), append(u.changed, flagIn(result, "changed"))
			u.failed, u.ran = append(u.failed, flagIn(result, "failed")), append(u.ran, ir.Not(flagIn(result, "skipped")))
		}
		if len(loop.BreakWhen) == 0 || i == len(u.items)-1 || r.broken != nil {
			continue
		}
		breaks, err := s.withLocals(locals).conditions(loop.BreakWhen)
		if err != nil {
			return r.fail(err)
		} else if breaks != ir.Truth(false) {
			return r.branch(r.pinned("breaks", breaks), r.from, whole, func() value.Value { return r.unrollFrom(i+1, u, s) })
		}
	}
	return whole()
}

// pause waits before each item but the first, if loop_control asks for that.
func (r *taskRun) pause(index value.Value, s *scope) {
	seconds, err := s.number(r.task.Loop.Pause, "pause", 0)
	r.report(r.task.Pos, err)
	if seconds <= 0 {
		return
	}
	number, _ := value.Scalar(index)
	r.branch(value.IntEqual(number, ir.Number(0)), r.from, nothing, func() value.Value {
		sleep := &ir.Run{Argv: ir.Texts("sleep", strconv.FormatFloat(math.Ceil(seconds), 'f', 0, 64)), Observes: true, IgnoresEnv: true}
		r.emitCall(&ir.Call{Steps: []ir.Step{sleep}})
		return nil
	})
}

func (r *taskRun) loopVariables(item, index value.Value) map[string]value.Value {
	loop := r.task.Loop
	locals := map[string]value.Value{loop.Var: item, "ansible_loop_var": value.String(loop.Var)}
	if loop.IndexVar != "" {
		locals[loop.IndexVar], locals["ansible_index_var"] = index, value.String(loop.IndexVar)
	}
	return locals
}

// extendedVariables returns ansible_loop for an index into a List or a Series.
func extendedVariables(items value.Value, i ir.Expr, withAll bool) value.Value {
	series, _ := value.AsSeries(items)
	length, at, from := series.Length, series.At, series.From
	known := func(e ir.Expr) value.Value { return value.FromExpr(e, from) }
	next, remaining := value.Offset(i, ir.Number(1)), value.Difference(length, i)
	loop := value.NewDict().With("index", known(next)).With("index0", known(i)).
		With("first", known(value.IntEqual(i, ir.Number(0)))).With("last", known(value.IntEqual(next, length))).With("length", known(length)).
		With("revindex", known(remaining)).With("revindex0", known(value.Offset(remaining, ir.Number(-1))))
	if withAll {
		loop.With("allitems", items)
	}
	neighbour := func(name string, exists, index ir.Expr) {
		if exists != ir.Truth(false) {
			loop.With(name, value.Choose(exists, at(index), value.Absent(name), from))
		}
	}
	neighbour("nextitem", value.IntLess(next, length), next)
	neighbour("previtem", value.IntLess(ir.Number(0), i), value.Offset(i, ir.Number(-1)))
	return loop
}

// loopItem lowers one item, and returns its entry in the results.
func (r *taskRun) loopItem(s *scope, locals map[string]value.Value) value.Value {
	loop := r.task.Loop
	read := s.itemMarks
	r.label = itemLabel(locals[loop.Var])
	if loop.Label != nil {
		read = r.apart(func() { r.label = itemLabel(s.evaluate(loop.Label)) })
		if r.task.Register != "" {
			read = read.And(r.read) // The label can see the result of the item before.
		}
	}
	if read.Any() {
		r.label = ""
	}
	result := r.item(s)
	if isTemplate(loop.Label) && r.broken == nil && !r.stopped {
		result = r.checkLabel(result, s)
	}
	return amended(result, func(result *value.Dict) {
		for _, name := range []string{loop.Var, "ansible_loop_var", loop.IndexVar, "ansible_index_var", "ansible_loop"} {
			if v, ok := locals[name]; ok && r.hides == secrecy.NoLog && (name == loop.Var || name == "ansible_loop") {
				result.With(name, s.hide(r.hides, v))
			} else if ok {
				result.With(name, v)
			}
		}
	})
}

// checkLabel fails an item whose label is in error. Ansible renders that once the item has run or been skipped.
func (r *taskRun) checkLabel(result value.Value, s *scope) value.Value {
	if r.task.Register != "" && result != nil {
		s = s.withLocals(map[string]value.Value{r.task.Register: result})
	}
	var err error
	read := r.apart(func() { err = value.Fault(s.evaluate(r.task.Loop.Label)) })
	if !value.IsRaised(err) {
		return result
	}
	r.mark(read)
	r.fail(err)
	message := "Failed to template loop_control.label: " + value.At(r.task.Pos, err).InAnsiblesWords()
	return amended(result, func(d *value.Dict) { d.With("failed", value.Bool(true)).With("msg", value.String(message)) })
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
