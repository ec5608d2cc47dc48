package lower

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/memo"
)

// hindsight is what the hosts did in the round before this one. In the first round it is nil.
type hindsight struct {
	traces map[*inventory.Host]trace
	// names holds those of the variables that any host set.
	names map[string]bool
	// anyLeaves says that some host may leave a play early.
	anyLeaves bool
	// leaders and remaining keep, by a place in the playbook, what it takes a look at every host to find.
	leaders   memo.Values[string, int]
	remaining memo.Values[place, value.Value]
}

type place struct {
	names  *value.List
	moment string
}

func newHindsight(traces map[*inventory.Host]trace) *hindsight {
	h := &hindsight{traces: traces, names: map[string]bool{}}
	for _, t := range traces {
		h.anyLeaves = h.anyLeaves || t.leaves
		for _, e := range t.events {
			h.names[e.slot.name] = true
		}
	}
	return h
}

func (h *hindsight) sets(name string) bool { return h != nil && h.names[name] }

func (h *hindsight) eventsOf(host *inventory.Host) []event {
	if h == nil {
		return nil
	}
	return h.traces[host].events
}

// setOn returns what another host has in a slot by now.
func (l *lowerer) setOn(host *inventory.Host, at slot) []binding {
	l.trace.ask(at.name)
	for _, e := range slices.Backward(l.hindsight.eventsOf(host)) {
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
	if l.hindsight == nil {
		return nil, false
	}
	isNow := func(e event) bool { return slices.Equal(e.at, l.now) }
	first := l.hindsight.leaders.Get(fmt.Sprint(l.now), func() int {
		return slices.IndexFunc(l.play.hosts, func(host *inventory.Host) bool { return slices.ContainsFunc(l.hindsight.eventsOf(host), isNow) })
	})
	if first < 0 || first >= l.play.positions[l.host] {
		return nil, false
	}
	events := slices.Clone(l.hindsight.eventsOf(l.play.hosts[first]))
	return slices.DeleteFunc(events, func(e event) bool { return !isNow(e) || e.slot.tier == hiddenTier }), true
}

// remainingHosts returns the names of the play's hosts, less those that have
// left it by now. It is nil while the hosts are being chosen.
func (l *lowerer) remainingHosts(names *value.List) value.Value {
	if names == nil {
		return nil
	}
	at := leaving(l.play)
	if l.trace.ask(at.name); l.hindsight == nil || !l.hindsight.anyLeaves {
		return names
	} else if l.setOn(l.host, at) != nil { // It has not left after all, which the others cannot tell.
		return l.lessLeavers(names, at)
	}
	return l.hindsight.remaining.Get(place{names, fmt.Sprint(l.now)}, func() value.Value { return l.lessLeavers(names, at) })
}

func (l *lowerer) lessLeavers(names *value.List, at slot) value.Value {
	remaining := value.NewList()
	for i := range names.Len() {
		host := l.stage.Host(string(names.At(i).(value.String)))
		if left := l.setOn(host, at); left == nil || host == l.host {
			remaining.Append(names.At(i))
		} else if value.Fault(left[0].value) != nil {
			return value.Invalid{Err: value.Refuse("only %s will know whether it is still in the play", host.Name).
				WithNote(left[0].from.Pos, "it may leave here").WithHint("use ansible_play_hosts_all")}
		}
	}
	return remaining.Indexed()
}
