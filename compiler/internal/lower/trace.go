package lower

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// moment is a place in the playbook: the play, and then the index of the task
// at each depth. Moments of different hosts can be compared.
type moment []int

// trace is what other hosts can see of one host's walk, and what it asked of theirs.
type trace struct {
	events  []event
	changes []change
	// asked holds the names that it read from other hosts.
	asked map[string]bool
	// leaves says that the host may leave some play early.
	leaves bool
	// reachesOut says that a task which is delegated to another machine was in error.
	reachesOut bool
}

// event is a variable being set.
type event struct {
	at   moment
	slot slot
	binding
}

// onceName names the event of reaching a run_once task. It is no variable's name.
const onceName = "run once"

// leaving is the slot that a host sets when it leaves a play.
func leaving(play *playState) slot { return slot{hiddenTier, fmt.Sprint("end of play ", play.number)} }

func (t *trace) ask(name string) {
	if t.asked == nil {
		t.asked = map[string]bool{}
	}
	t.asked[name] = true
}

// record notes a binding, in a form that every host can read at once.
func (l *lowerer) record(at slot, set binding) {
	if len(l.hosts) == 1 {
		return
	}
	if set.when != ir.Truth(true) {
		set = binding{when: ir.Truth(true), from: set.from, value: l.hiddenOrWithheld(set.value, set.from), marks: set.marks}
	} else if set.value != nil {
		set.value = l.exported(set.value)
	}
	l.trace.events = append(l.trace.events, event{slices.Clone(l.now), at, set})
}

// exported returns a copy of v with nothing left to compute, and with an error
// in place of each part that only this node knows.
func (l *lowerer) exported(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Unknown, *value.Series, *value.Choice:
		from, _ := value.RunTimeSource(v)
		return l.hiddenOrWithheld(v, from)
	case *value.View:
		return l.hidden(value.Source{What: "a mapping that cannot be copied"})
	case *value.List, *value.Dict:
		return value.Rewrite(v, l.exported)
	}
	return v
}

func (l *lowerer) hidden(from value.Source) value.Value {
	return value.Invalid{Err: &value.Error{Diagnostic: diag.Diagnostic{
		Message: "this reads a value that only another host knows, once it runs",
		Notes:   []diag.Note{{Pos: from.Pos, Message: "on " + l.host.Name + " it comes from " + from.What}},
		Hint:    "hosts run apart and cannot ask each other: declare the value in the inventory",
	}}}
}

// disagreement returns a variable that some host asked for, and that was not
// set in this round as in the round before.
func disagreement(hosts []*inventory.Host, before *hindsight, now map[*inventory.Host]trace) (string, bool) {
	asked := map[string]bool{}
	for _, t := range now {
		maps.Copy(asked, t.asked)
	}
	relevant := func(events []event) []event {
		return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !asked[e.slot.name] && !asked[onceName] })
	}
	for _, host := range hosts {
		old, current := relevant(before.eventsOf(host)), relevant(now[host].events)
		for i := range max(len(old), len(current)) {
			if i == len(current) {
				return old[i].slot.name, true
			} else if i == len(old) || !sameEvent(old[i], current[i]) {
				return current[i].slot.name, true
			}
		}
	}
	return "", false
}

func sameEvent(a, b event) bool {
	return slices.Equal(a.at, b.at) && a.slot == b.slot && a.from.Pos == b.from.Pos && a.marks == b.marks && alike(a.value, b.value) &&
		(a.node == nil) == (b.node == nil) && (a.node == nil || a.node.Pos == b.node.Pos)
}

// alike compares exported values.
func alike(a, b value.Value) bool {
	switch a := a.(type) {
	case *value.List:
		if a.IsFlat() {
			return value.Identical(a, b)
		}
		other, ok := b.(*value.List)
		return ok && slices.EqualFunc(a.Items(), other.Items(), alike)
	case *value.Dict:
		other, ok := b.(*value.Dict)
		return ok && slices.Equal(a.Keys(), other.Keys()) && !slices.ContainsFunc(a.Keys(), func(key value.Value) bool {
			x, _ := a.Get(key)
			y, _ := other.Get(key)
			return !alike(x, y)
		})
	case value.Unknown:
		return value.Fingerprint("", a) == value.Fingerprint("", b)
	case value.Undefined, value.Invalid:
		return value.Fault(b) != nil && value.Fault(a).Error() == value.Fault(b).Error()
	}
	return a == b
}
