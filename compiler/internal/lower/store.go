package lower

import (
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// checkpoint returns a function that undoes what lowering has done to the
// variables, the flow and the diagnostics since.
func (l *lowerer) checkpoint() (undo func()) {
	store, flow, problems, lost := l.store.Clone(), l.flow, len(l.problems), l.lostVariables
	undoRecords, unpublished := l.link.Checkpoint(), slices.Clip(l.unpublished)
	return func() {
		l.store, l.flow, l.problems, l.lostVariables = store.Clone(), flow, l.problems[:problems], lost
		l.unpublished = unpublished
		undoRecords()
	}
}

func (l *lowerer) bind(at vars.Slot, set vars.Binding) {
	set.Marks = set.Marks.And(l.read).And(l.decidedBy)
	if at.Level != vars.Internal && l.changesNothing(at, set) {
		return
	}
	l.store.Bind(at, set)
	if at.Level == vars.SetFacts {
		l.falseTexts.noteSet(at.Name, set.Value)
	}
	if at.Level != vars.Internal {
		l.record(at, set)
	}
}

// changesNothing reports whether a binding that the node may not reach repeats the known value that is
// there for certain. So that stays known, even after a loop on the node.
func (l *lowerer) changesNothing(at vars.Slot, set vars.Binding) bool {
	old := l.store.Bindings(at)
	return set.When != ir.Truth(true) && len(old) == 1 && old[0].When == ir.Truth(true) && old[0].Marks == set.Marks &&
		value.IsKey(set.Value) && value.IsKey(old[0].Value) && value.Identical(old[0].Value, set.Value)
}

// withdraw takes back what has been set since before, if a condition holds. A
// loop in which one item fails keeps nothing of the others.
func (l *lowerer) withdraw(before *vars.Store, cond ir.Expr) {
	if cond == ir.Truth(false) {
		return
	}
	since := l.store
	l.store = before.Clone()
	for _, at := range since.Slots() {
		for _, set := range since.Bindings(at) {
			if at.Level == vars.Internal {
				l.store.Bind(at, set)
			} else if !slices.Contains(before.Bindings(at), set) {
				set.When = ir.And(set.When, ir.Not(cond))
				l.bind(at, set)
			}
		}
	}
}

// assign carries out a module's assignment, if the node gets here.
func (l *lowerer) assign(assignment module.Assignment, from value.Source) {
	settled := map[string]value.Value{}
	if assignment.Facts != nil {
		l.branch(assignment.When, from, func() value.Value {
			for key, v := range assignment.Facts.All() {
				name := string(key.(value.String))
				settled[name] = l.settled(name, v)
			}
			return nil
		}, nothing)
	}
	when := ir.And(l.reached(), assignment.When)
	for _, name := range slices.Sorted(maps.Keys(settled)) {
		set := vars.Binding{When: when, Value: settled[name], From: from}
		l.bind(vars.Slot{Level: vars.SetFacts, Name: name}, set)
		if assignment.Cached {
			l.bind(vars.Slot{Level: vars.Cached, Name: strings.TrimPrefix(name, facts.Prefix)}, set)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(assignment.Included)) {
		node := assignment.Included[name]
		if l.Config.MergesMappings {
			var read marks.Set
			node, read = l.store.MergedWithIncluded(name, node)
			l.mark(read)
		}
		l.bind(vars.Slot{Level: vars.Included, Name: name}, vars.Binding{When: when, Node: node, From: from})
	}
	if assignment.Gathered != nil {
		found := vars.Gathering{When: when, Facts: assignment.Gathered, Prefix: assignment.Prefix, From: from}
		if l.store.Gather(found); !l.withholding {
			l.noteGathered(found, fleet.Event{})
		}
	}
}

// settled has the node compute the run-time parts of v now, as set_fact does,
// and returns v in terms of the results.
func (l *lowerer) settled(name string, v value.Value) value.Value {
	switch v := l.narrowed(v).(type) {
	case value.Unknown:
		return value.FromExpr(l.pinned(name, v.Expr), v.From)
	case value.Data:
		return value.FromExpr(l.pinned(name, v.Expr), v.From)
	case *value.Series:
		return l.settledSeries(name, v)
	case *value.Choice:
		if held := value.Hold(v); value.Alternatives(v) > value.FewAlternatives && held != value.Value(v) {
			return l.settled(name, held)
		}
		alternative := func(v value.Value) side {
			return func() value.Value {
				if err := value.Fault(v); value.IsRaised(err) {
					l.emit(module.Failure(err))
				}
				return l.settled(name, v)
			}
		}
		return l.branch(l.pinned(name, v.If), v.From, alternative(v.Then), alternative(v.Else))
	case *value.List, *value.Dict:
		return value.Rewrite(v, func(item value.Value) value.Value { return l.settled(name, item) })
	default:
		return v
	}
}

// settledSeries leaves a list of results as it is, so that the node need not keep the fields that nothing reads.
func (l *lowerer) settledSeries(name string, series *value.Series) value.Value {
	whole := series.Whole
	if whole == nil && value.HoldsData(series.Sample()) {
		whole, _ = value.ToData(series) // What the node cannot hold is computed where it is used.
	}
	if whole == nil {
		return series
	}
	first := len(*l.out)
	pin := l.pinned(name, whole)
	noteWritten((*l.out)[first:], whole, series.Written)
	return value.FromExpr(pin, series.From)
}
