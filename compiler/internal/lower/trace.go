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
	events []event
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

// remainingHosts returns the names of the play's hosts, less those that have
// left it by now. It is nil while the hosts are being chosen.
func (l *lowerer) remainingHosts(names *value.List) value.Value {
	if names == nil {
		return nil
	}
	at := leaving(l.play)
	if l.trace.ask(at.name); !l.anyLeaves {
		return names
	}
	remaining := value.NewList()
	for _, name := range names.Items() {
		host := l.Inventory.Host(string(name.(value.String)))
		if left := l.setOn(host, at); left == nil || host == l.host {
			remaining.Append(name)
		} else if value.Fault(left[0].value) != nil {
			return value.Invalid{Err: value.Refuse("only %s will know whether it is still in the play", host.Name).
				WithNote(left[0].from.Pos, "it may leave here").WithHint("use ansible_play_hosts_all")}
		}
	}
	return remaining
}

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
		return mapItems(v, l.exported)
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

// setOn returns what another host has in a slot by now.
func (l *lowerer) setOn(host *inventory.Host, at slot) []binding {
	l.trace.ask(at.name)
	for _, e := range slices.Backward(l.traces[host].events) {
		if e.slot == at && slices.Compare(e.at, l.now) < 0 {
			return []binding{e.binding}
		}
	}
	return nil
}

// leader returns what the first host to reach the current run_once task set
// there, unless this host is the first.
func (l *lowerer) leader() ([]event, bool) {
	if len(l.play.hosts) == 1 {
		return nil, false
	}
	l.trace.ask(onceName)
	l.record(slot{hiddenTier, onceName}, binding{when: ir.Truth(true), value: value.None{}})
	for _, host := range l.play.hosts {
		if host == l.host {
			break
		}
		events := slices.DeleteFunc(slices.Clone(l.traces[host].events), func(e event) bool { return !slices.Equal(e.at, l.now) })
		if len(events) > 0 {
			return slices.DeleteFunc(events, func(e event) bool { return e.slot.tier == hiddenTier }), true
		}
	}
	return nil, false
}

// disagreement returns a variable that some host asked for, and that was not
// set in this round as in the round before.
func disagreement(hosts []*inventory.Host, before, now map[*inventory.Host]trace) (string, bool) {
	asked := map[string]bool{}
	for _, t := range now {
		maps.Copy(asked, t.asked)
	}
	relevant := func(t trace) []event {
		return slices.DeleteFunc(slices.Clone(t.events), func(e event) bool { return !asked[e.slot.name] && !asked[onceName] })
	}
	for _, host := range hosts {
		old, current := relevant(before[host]), relevant(now[host])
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
