package fleet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// This file says who has set a host's variables. That may be another host: by delegate_facts, or by gathering facts under run_once.

// Source is an event, and the hosts of which any may have caused it.
type Source struct {
	Event
	By []string
}

// Moment is a place in one batch of its play.
type Moment struct {
	Place Place
	Batch int
}

// Compare orders moments as Ansible comes to them.
func (m Moment) Compare(other Moment) int {
	if len(m.Place) > 0 && len(other.Place) > 0 && m.Place[0] == other.Place[0] && m.Batch != other.Batch {
		return cmp.Compare(m.Batch, other.Batch)
	}
	return slices.Compare(m.Place, other.Place)
}

// EnterPlay says in which batch the host is from now on.
func (l *Link) EnterPlay(play *Play, batch int) { l.batches[play.Number] = batch }

// At returns a place as the host comes to it.
func (l *Link) At(now Place) Moment {
	if len(now) == 0 {
		return Moment{}
	}
	return Moment{now, l.batches[now[0]]}
}

// History returns, oldest first, what may be in a slot of another host by now.
func (l *Link) History(host *inventory.Host, at vars.Slot, now Place) (all []Source) {
	l.asked[at.Name] = true
	previous, moment := l.fleet.previous, l.At(now)
	if previous == nil || !previous.names[at.Name] {
		return nil
	}
	for _, e := range previous.events[host] {
		if e.Slot == at && !e.isGift() && e.Compare(moment) < 0 {
			all = append(all, Source{e, []string{host.Name}})
		}
	}
	for _, gift := range previous.gifts[host.Name] {
		if gift.Slot == at && gift.Compare(moment) < 0 {
			all = append(all, gift)
		}
	}
	slices.SortStableFunc(all, func(a, b Source) int { return a.Compare(b.Moment) })
	for i, source := range slices.Backward(all) {
		if source.When == ir.Truth(true) && source.Published == "" && at != HasModuleFacts {
			return all[i:]
		}
	}
	return all
}

// Gifts returns, oldest first, all that other hosts set for this one.
func (l *Link) Gifts() []Source {
	if l.fleet.previous == nil || l.host == nil {
		return nil
	}
	return l.fleet.previous.gifts[l.host.Name]
}

func (e Event) isGift() bool { return e.For != "" || e.ForBatch }

// giftsIn sorts them by the names of their receivers. Facts are the same whoever gathers them, so those of one task count once.
func giftsIn(links []*Link) map[string][]Source {
	type alike struct {
		moment, receiver string
		slot             vars.Slot
	}
	var all []Source
	seen := map[alike]int{}
	for _, link := range links {
		for _, e := range link.events {
			if !e.isGift() {
				continue
			}
			key := alike{fmt.Sprint(e.Moment), e.For, e.Slot}
			if i, found := seen[key]; found && e.Slot.Level == vars.Internal {
				all[i].By = append(all[i].By, link.host.Name)
			} else {
				seen[key], all = len(all), append(all, Source{e, []string{link.host.Name}})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Source) int { return a.Compare(b.Moment) })
	gifts := map[string][]Source{}
	for _, gift := range all {
		if !gift.ForBatch {
			gifts[gift.For] = append(gifts[gift.For], gift)
			continue
		}
		for _, link := range links {
			if batch, inPlay := link.batches[gift.Place[0]]; inPlay && batch == gift.Batch && (gift.Slot.Level == vars.Internal || !link.takesPart(gift.Place)) {
				gifts[link.host.Name] = append(gifts[link.host.Name], gift)
			}
		}
	}
	return gifts
}

// takesPart reports whether the host has come to the run_once task that ends at a place, and so has its variables already.
func (l *Link) takesPart(end Place) bool {
	return slices.ContainsFunc(l.onces, func(once onceAt) bool { return slices.Equal(once.place, end[:len(end)-1]) })
}

// These slots say that a host has facts. Each event for a module other than setup adds to them, and has their names as its value.
var (
	HasFacts       = vars.Slot{Level: vars.Internal, Name: "has facts"}
	HasModuleFacts = vars.Slot{Level: vars.Internal, Name: "has facts of a module"}
)
