package value

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has partial dicts: results that answer by name as Ansible's do, but that may have
// other keys, or another order. To list or count the keys of one is an error.

// partiality says whose result a partial dict is.
type partiality struct {
	task diag.Pos
	// ofModule says that Ansible's own module would give the whole.
	ofModule bool
}

// Partial marks d as a result of a task, or a dict in one, whose keys are not as Ansible lists them, and returns d.
// ofModule says that Ansible's own module would list them. An UnsupportedItem marks its dict too.
func (d *Dict) Partial(task diag.Pos, ofModule bool) *Dict {
	d.partial = &partiality{task, ofModule}
	return d
}

// PartialIf makes d partial if it is made from a dict that is, and returns d.
func (d *Dict) PartialIf(source *Dict) *Dict {
	if d.partial == nil {
		d.partial = source.partial
	}
	return d
}

// CheckListable returns the error for going through v, if it is a partial dict.
func CheckListable(v Value) error {
	if d, ok := v.(*Dict); ok && d.partial != nil {
		return d.errPartial()
	}
	return nil
}

func (d *Dict) errPartial() *Error {
	err := Refuse("rolec cannot list or count the fields of this result as Ansible does").
		WithNote(d.partial.task, "the result comes from this task").
		WithHint(`read the fields by name, and test for one with "is defined"`)
	if d.partial.ofModule {
		err.LackedBy = d.partial.task
	}
	return err
}

// PartialKeys returns what stands for the keys of v, if it is a partial dict. One can still look for a key among them.
func PartialKeys(v Value) (Value, bool) {
	if d, ok := v.(*Dict); ok && d.partial != nil {
		return Invalid{Err: d.errPartial(), keysOf: d}, true
	}
	return nil, false
}

// length returns the number of keys, or for a partial dict an Invalid that knows how many are certain.
func (d *Dict) length() Value {
	if d.partial == nil {
		return Int(d.Len())
	}
	count := Invalid{Err: d.errPartial()}
	for _, e := range d.entries {
		if item := force(e.value); Fault(item) == nil && isPresent(item) == ir.Truth(true) {
			count.atLeast++
		}
	}
	return count
}

// DictForKeys puts the dict in the place of what PartialKeys has returned, in each alternative of v.
func DictForKeys(v Value) Value {
	return mapInvalid(v, func(side Invalid) Value {
		if side.keysOf != nil {
			return side.keysOf
		}
		return side
	})
}

// CountAgainst puts a number in the place of the length of a partial dict, in each
// alternative of v, if all that it could be compare with other as that one does.
func CountAgainst(v, other Value) Value {
	bound, isKnown := other.(Int)
	if !isKnown {
		return v
	}
	return mapInvalid(v, func(side Invalid) Value {
		if side.atLeast > max(bound, 0) {
			return side.atLeast
		}
		return side
	})
}

func mapInvalid(v Value, change func(Invalid) Value) Value {
	switch v := v.(type) {
	case Invalid:
		return change(v)
	case *Choice:
		if then, otherwise := mapInvalid(v.Then, change), mapInvalid(v.Else, change); then != v.Then || otherwise != v.Else {
			return &Choice{v.If, then, otherwise, v.From}
		}
	}
	return v
}
