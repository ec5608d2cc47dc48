package fleet

import (
	"maps"
	"slices"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/internal/base/memo"
)

// maxRounds bounds a chain of variables that hosts set from each other's.
const maxRounds = 16

// maxExchanging does so for a chain of exchanges, each of which takes a few rounds.
const maxExchanging = 4 * maxRounds

// round is what the hosts did in one that has ended.
type round struct {
	events map[*inventory.Host][]Event
	// gifts has those that are for other hosts, by their names.
	gifts map[string][]Source
	// names holds those of the slots that any host set.
	names map[string]bool
	// asked holds the names that any host read from another.
	asked map[string]bool
	// leaders and remaining keep, by a Place, what it takes a look at every host to find.
	leaders   memo.Values[string, int]
	remaining memo.Values[namesAt, value.Value]
	// earliest has the first place at which any host set each slot.
	earliest     map[vars.Slot]Place
	findEarliest sync.Once
}

type namesAt struct {
	names *value.List
	place string
}

func (r *round) eventsOf(host *inventory.Host) []Event {
	if r == nil {
		return nil
	}
	return r.events[host]
}

// News is what a round has shown that it did not start from.
type News uint8

// After any News the round does not stand, and another must follow.
const (
	NoNews       News = iota
	NewValues         // some host has read a variable that another then set otherwise
	NewInventory      // Arrange must be called again too
)

// Learn ends a round, given a link for each of Hosts. The error says that the hosts will never agree.
func (f *Fleet) Learn(links []*Link) (News, error) {
	asked := map[string]bool{}
	for _, link := range links {
		maps.Copy(asked, link.asked)
	}
	name, differs := f.disagreement(links, asked)
	changes := f.changesIn(links)
	regrouped := !slices.EqualFunc(changes, f.changes, sameChange)
	agenda := agendaOf(links, asked)
	if agenda.isSame(f.agenda) {
		f.rounds++
	} else {
		f.exchanging++
	}
	switch {
	case !differs && !regrouped && agenda.isSame(f.agenda):
		f.rounds, f.exchanging = 0, 0 // Other needs may have the hosts start to agree anew.
		return NoNews, nil
	case f.exchanging == maxExchanging:
		return NoNews, diag.Errorf(f.Plays[0].Pos, "what hosts must learn from each other builds on itself too many times over").
			WithHint("put some of those values in the inventory")
	case f.rounds == maxRounds && regrouped:
		return NoNews, diag.Errorf(f.Plays[0].Pos, "group_by and add_host tasks build on each other more than %d times over", maxRounds).
			WithHint("put some of those hosts and groups in the inventory")
	case f.rounds == maxRounds:
		return NoNews, diag.Errorf(f.Plays[0].Pos, "hosts set %q from each other's variables more than %d times over", name, maxRounds).
			WithHint("compute the value from the inventory instead")
	}
	maps.Copy(agenda.around, f.agenda.around) // Places within those change with it, so it must not come and go.
	f.agenda = agenda
	f.previous = &round{gifts: giftsIn(links), events: make(map[*inventory.Host][]Event, len(links)), names: map[string]bool{}, asked: asked}
	for _, link := range links {
		f.previous.events[link.host] = link.events
		for _, e := range link.events {
			f.previous.names[e.Slot.Name] = true
		}
	}
	if regrouped {
		f.changes = changes
		return NewInventory, nil
	}
	return NewValues, nil
}

// disagreement returns a variable that some host asked for, and that was not
// set in this round as in the round before.
func (f *Fleet) disagreement(links []*Link, asked map[string]bool) (string, bool) {
	if f.previous != nil && f.previous.names[FindsFacts.Name] { // Those hosts guard what the others read.
		for _, name := range slices.Sorted(maps.Keys(asked)) {
			if !f.previous.asked[name] {
				return name, true
			}
		}
	}
	relevant := func(events []Event) []Event {
		return slices.DeleteFunc(slices.Clone(events), func(e Event) bool { return !asked[e.Slot.Name] && !asked[reachesOnce.Name] && !e.isGift() })
	}
	for _, link := range links {
		old, current := relevant(f.previous.eventsOf(link.host)), relevant(link.events)
		for i, e := range current {
			if i == len(old) || !sameEvent(old[i], e) {
				return e.Slot.Name, true
			}
		}
		if len(old) > len(current) {
			return old[len(current)].Slot.Name, true
		}
	}
	return "", false
}

func sameEvent(a, b Event) bool {
	sameNode := (a.Node == nil) == (b.Node == nil) && (a.Node == nil || a.Node.Pos == b.Node.Pos)
	sameWay := a.Published == b.Published && a.For == b.For && a.ForBatch == b.ForBatch && (a.When == b.When || alike(value.Unknown{Expr: a.When}, value.Unknown{Expr: b.When}))
	return a.Compare(b.Moment) == 0 && sameWay && a.Slot == b.Slot && a.From.Pos == b.From.Pos && a.Marks == b.Marks && sameNode && alike(a.Value, b.Value)
}

// alike compares recorded values.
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
	case *value.Choice:
		other, ok := b.(*value.Choice)
		return ok && alike(value.Unknown{Expr: a.If}, value.Unknown{Expr: other.If}) && alike(a.Then, other.Then) && alike(a.Else, other.Else)
	case value.Unknown, value.Data, *value.View:
		return value.Fingerprint("", a) == value.Fingerprint("", b)
	case value.Undefined, value.Invalid:
		return value.Fault(b) != nil && value.Fault(a).Error() == value.Fault(b).Error()
	}
	return a == b
}
