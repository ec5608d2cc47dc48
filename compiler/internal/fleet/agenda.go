package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// The agenda is what hosts must do with each other while they run. Each notes its own part in one
// round, and all act on the whole in the next. So a host waits at a task that its own walk never
// comes to, and hands over only those parts of a value that another reads.

// Meeting is a task at which the hosts of a play keep in step, as it acts on another machine than its host, or can fail them all.
type Meeting struct {
	Place  Place
	Origin ir.Origin
	// Delegates names the machines, and Anywhere says that it may be any.
	Delegates []string
	Anywhere  bool
	// OfController says that it is in a play for the controller, which later plays may depend on.
	OfController bool
	// Fatal is as in an ir.Meet.
	Fatal bool
}

// Once is a run_once task.
type Once struct {
	// Acts says that it is more than a computation which every host can repeat.
	Acts bool
	// Sets has the variables that it may set, with the secrets that they depend on.
	Sets map[vars.Slot]marks.Set
}

// Subject is a value that one host hands to others.
type Subject struct {
	// Name is that of a publication, and Host whose it is, or empty for anyone's.
	// For a run_once task, Name is its place, and Host the variable.
	Name, Host string
}

// Want is a part of a Subject that some host's program reads.
type Want struct {
	Subject
	Part string
}

type agenda struct {
	// meetings are in the playbook's order.
	meetings []Meeting
	onces    map[string]Once
	wants    map[Subject][]string
	// around holds the places that have a meeting or a run_once task within them.
	around map[string]bool
	// read holds the names that a host has asked for, and that their owners record only then.
	read []string
}

type onceAt struct {
	place Place
	Once
}

// FactSlot is the slot in which a host records one of its facts, once another has asked for it.
func FactSlot(name string) vars.Slot { return vars.Slot{Level: vars.Internal, Name: factPrefix + name} }

const factPrefix = "fact "

// Meet notes a meeting.
func (l *Link) Meet(m Meeting) {
	m.Place = slices.Clone(m.Place)
	l.meetings = append(l.meetings, m)
}

// Noted counts the meetings that the host has noted.
func (l *Link) Noted() int { return len(l.meetings) }

// NoteOnce notes what the host would do as the one that runs a run_once task.
func (l *Link) NoteOnce(now Place, once Once) {
	l.onces = append(l.onces, onceAt{slices.Clone(now), once})
}

// Want notes that the host's program reads something.
func (l *Link) Want(w Want) { l.wants[w] = true }

// Meetings returns those of all hosts, in order.
func (l *Link) Meetings() []Meeting { return l.fleet.agenda.meetings }

// OnceAt returns what any host would do at a run_once task.
func (l *Link) OnceAt(now Place) Once { return l.fleet.agenda.onces[fmt.Sprint(now)] }

// Wanted returns the parts of a subject that are read, sorted.
func (l *Link) Wanted(s Subject) []string { return l.fleet.agenda.wants[s] }

// Surrounds reports whether hosts must do anything together within a place.
func (l *Link) Surrounds(now Place) bool {
	around := l.fleet.agenda.around
	return len(around) > 0 && around[fmt.Sprint(now)]
}

// IsRead reports whether a host reads a variable of which another's value is not known when compiling.
func (l *Link) IsRead(name string) bool {
	_, found := slices.BinarySearch(l.fleet.agenda.read, name)
	return found
}

// FactsRead lists the facts that hosts read of each other, and that only their owners know.
func (l *Link) FactsRead() (names []string) {
	for _, name := range l.fleet.agenda.read {
		if fact, ok := strings.CutPrefix(name, factPrefix); ok {
			names = append(names, fact)
		}
	}
	return names
}

func agendaOf(links []*Link, asked map[string]bool) agenda {
	a := agenda{onces: map[string]Once{}, wants: map[Subject][]string{}, around: map[string]bool{}}
	read, wants := map[string]bool{}, map[Want]bool{}
	for name := range asked {
		if strings.HasPrefix(name, factPrefix) {
			read[name] = true
		}
	}
	var meetings []Meeting
	for _, link := range links {
		meetings = append(meetings, link.meetings...)
		maps.Copy(wants, link.wants)
		for _, once := range link.onces {
			a.addOnce(once)
		}
		for _, e := range link.events {
			if e.Published != "" && asked[e.Slot.Name] {
				read[e.Slot.Name] = true
			}
		}
	}
	a.addMeetings(meetings)
	for want := range wants {
		a.wants[want.Subject] = append(a.wants[want.Subject], want.Part)
	}
	for _, parts := range a.wants {
		slices.Sort(parts)
	}
	a.read = slices.Sorted(maps.Keys(read))
	return a
}

func (a *agenda) addOnce(own onceAt) {
	key := fmt.Sprint(own.place)
	all, known := a.onces[key]
	if !known {
		all.Sets = map[vars.Slot]marks.Set{}
		a.surround(own.place)
	}
	all.Acts = all.Acts || own.Acts
	for slot, read := range own.Sets {
		all.Sets[slot] = all.Sets[slot].And(read)
	}
	a.onces[key] = all
}

// addMeetings makes one of those at each place.
func (a *agenda) addMeetings(all []Meeting) {
	slices.SortStableFunc(all, func(a, b Meeting) int { return slices.Compare(a.Place, b.Place) })
	for _, m := range all {
		if len(a.meetings) == 0 || !slices.Equal(a.meetings[len(a.meetings)-1].Place, m.Place) {
			a.meetings = append(a.meetings, Meeting{Place: m.Place, Origin: m.Origin})
			a.surround(m.Place)
		}
		last := &a.meetings[len(a.meetings)-1]
		last.Delegates = append(last.Delegates, m.Delegates...)
		last.Anywhere, last.OfController, last.Fatal = last.Anywhere || m.Anywhere, last.OfController || m.OfController, last.Fatal || m.Fatal
	}
	for i := range a.meetings {
		a.meetings[i].Delegates = lists.Distinct(a.meetings[i].Delegates)
	}
}

func (a *agenda) surround(place Place) {
	for depth := range place {
		a.around[fmt.Sprint(place[:depth])] = true
	}
}

func (a agenda) isSame(other agenda) bool {
	sameMeeting := func(a, b Meeting) bool {
		return slices.Equal(a.Place, b.Place) && slices.Equal(a.Delegates, b.Delegates) && a.Origin == b.Origin &&
			a.Anywhere == b.Anywhere && a.OfController == b.OfController && a.Fatal == b.Fatal
	}
	sameOnce := func(a, b Once) bool { return a.Acts == b.Acts && maps.Equal(a.Sets, b.Sets) }
	return slices.EqualFunc(a.meetings, other.meetings, sameMeeting) && maps.EqualFunc(a.onces, other.onces, sameOnce) &&
		maps.EqualFunc(a.wants, other.wants, slices.Equal) && slices.Equal(a.read, other.read)
}

// IsDelegate reports whether a meeting's task may run on a host, or on any that it stands for.
func (f *Fleet) IsDelegate(host *inventory.Host, m Meeting) bool {
	if f.Member.Is(host) {
		return m.Anywhere || slices.ContainsFunc(f.Member.group.Hosts(), func(listed *inventory.Host) bool { return slices.Contains(m.Delegates, listed.Name) })
	}
	return m.Anywhere || slices.Contains(m.Delegates, host.Name)
}
