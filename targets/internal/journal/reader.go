package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// reader is some of the inputs of some work, and the changes for which it reads them.
type reader struct {
	*work
	inputs  []*ir.Var
	changes []*change
}

// readersIn takes work apart by its calls, so that each item of a loop saves only what its own item reads.
func (p *planner) readersIn(w *work) (readers []reader) {
	var inputs, covered lists.Set[*ir.Var]
	inputs.Add(w.inputs...)
	byFlag := w.changesByFlag()
	if w == w.part.work && len(w.part.calls) > 1 {
		for _, call := range w.part.calls {
			changes := p.changesRead(call, byFlag)
			if len(changes) == 0 {
				changes = w.changes.Items
			}
			own := slices.DeleteFunc(p.readFor(call, w.part), func(v *ir.Var) bool { return !inputs.Has(v) })
			covered.Add(own...)
			readers = append(readers, reader{w, own, changes})
		}
	}
	rest := slices.DeleteFunc(slices.Clone(w.inputs), func(v *ir.Var) bool { return covered.Has(v) })
	return append(readers, reader{w, rest, w.changes.Items})
}

// readFor returns what a call and its conditions read, also through the Sets of a part.
func (p *planner) readFor(call *site, within *part) []*ir.Var {
	var read lists.Set[*ir.Var]
	read.Add(append(readByControl(call), Read(call.step)...)...)
	for i := 0; i < len(read.Items); i++ { //nolint:intrange // The list grows meanwhile.
		for _, setter := range p.setters[read.Items[i]] {
			if within.holds(setter) && setter.call == nil && is[*ir.Set](setter.step) {
				read.Add(append(readByControl(setter), readByOperands(setter.step)...)...)
			}
		}
	}
	return read.Items
}

func (w *work) changesByFlag() map[*ir.Var]*change {
	byFlag := map[*ir.Var]*change{}
	for _, c := range w.changes.Items {
		byFlag[c.flag] = c
	}
	return byFlag
}

// changesRead returns those of some changes that a call depends on.
func (p *planner) changesRead(call *site, byFlag map[*ir.Var]*change) (changes []*change) {
	for _, flag := range p.flagsIn(append(readByControl(call), Read(call.step)...)) {
		if byFlag[flag] != nil {
			changes = append(changes, byFlag[flag])
		}
	}
	return changes
}
