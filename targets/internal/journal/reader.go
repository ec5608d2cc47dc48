package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// reader is some of the inputs of some work, and the changes for which it reads them.
type reader struct {
	*work
	inputs  []*ir.Var
	changes []*change
}

// readersIn takes work apart by its calls, so that each item of a loop saves only what its own item reads.
func (p *planner) readersIn(w *work) (readers []reader) {
	var inputs, covered set[*ir.Var]
	inputs.add(w.inputs...)
	byFlag := w.changesByFlag()
	if w == w.part.work && len(w.part.calls) > 1 {
		for _, call := range w.part.calls {
			changes := p.changesRead(call, byFlag)
			if len(changes) == 0 {
				changes = w.changes.items
			}
			own := slices.DeleteFunc(p.readFor(call, w.part), func(v *ir.Var) bool { return !inputs.has[v] })
			covered.add(own...)
			readers = append(readers, reader{w, own, changes})
		}
	}
	rest := slices.DeleteFunc(slices.Clone(w.inputs), func(v *ir.Var) bool { return covered.has[v] })
	return append(readers, reader{w, rest, w.changes.items})
}

// readFor returns what a call and its conditions read, also through the Sets of a part.
func (p *planner) readFor(call *site, within *part) []*ir.Var {
	var read set[*ir.Var]
	read.add(append(readByControl(call), Read(call.step)...)...)
	for i := 0; i < len(read.items); i++ { //nolint:intrange // The list grows meanwhile.
		for _, setter := range p.setters[read.items[i]] {
			if within.holds(setter) && setter.call == nil && is[*ir.Set](setter.step) {
				read.add(append(readByControl(setter), readByOperands(setter.step)...)...)
			}
		}
	}
	return read.items
}

func (w *work) changesByFlag() map[*ir.Var]*change {
	byFlag := map[*ir.Var]*change{}
	for _, c := range w.changes.items {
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
