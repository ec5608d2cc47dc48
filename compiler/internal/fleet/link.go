package fleet

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
)

// Link is one host's tie to the others, for one round: what they can see of its
// walk through the playbook, and what it has asked of theirs.
type Link struct {
	fleet   *Fleet
	host    *inventory.Host
	events  []Event
	changes []change
	// asked holds the names that it has read from other hosts.
	asked map[string]bool
	// FailedToDelegate says that a task which is delegated to another machine was in error.
	FailedToDelegate bool
	// batches has the host's, by the number of each of its plays.
	batches  map[int]int
	meetings []Meeting
	onces    []onceAt
	wants    map[Want]bool
}

// Event is a variable being set.
type Event struct {
	Moment
	Slot vars.Slot
	vars.Binding
	// Published, if set, says that only the node knows the binding, and hands it over under this name.
	Published string
	// For names the host whose variable it is, if that is another's. ForBatch says that it is each one's of the batch.
	For      string
	ForBatch bool
}

// reachesOnce is the slot that a host sets when it reaches a run_once task. It is no variable's name.
var reachesOnce = vars.Slot{Level: vars.Internal, Name: "run once"}

// FindsFacts is the slot that a host sets when it runs a module whose facts only the node can name.
var FindsFacts = vars.Slot{Level: vars.Internal, Name: "facts of modules"}

// Leaving is the slot that a host sets when it leaves a play early.
func Leaving(play *Play) vars.Slot {
	return vars.Slot{Level: vars.Internal, Name: fmt.Sprint("end of play ", play.Number)}
}

// Link returns a host's, for a new round. host is nil where none is chosen yet.
func (f *Fleet) Link(host *inventory.Host) *Link {
	return &Link{fleet: f, host: host, asked: map[string]bool{}, batches: map[int]int{}, wants: map[Want]bool{}}
}

// Checkpoint returns a function that takes back what has been recorded since.
func (l *Link) Checkpoint() (undo func()) {
	events, changes, meetings, onces := len(l.events), len(l.changes), len(l.meetings), len(l.onces)
	return func() {
		l.events, l.changes, l.meetings, l.onces = l.events[:events], l.changes[:changes], l.meetings[:meetings], l.onces[:onces]
	}
}

// Record shows a binding to the other hosts. They read it at the same time, so it must have nothing left to compute.
func (l *Link) Record(now Place, at vars.Slot, set vars.Binding) {
	l.Add(Event{Moment: Moment{Place: slices.Clone(now)}, Slot: at, Binding: set})
}

// Add is Record for any event. Its Place must stay as it is.
func (l *Link) Add(e Event) {
	e.Moment = l.At(e.Place)
	l.events = append(l.events, e)
}

// SetOn returns what another host has in a slot by now.
func (l *Link) SetOn(host *inventory.Host, at vars.Slot, now Place) []vars.Binding {
	l.asked[at.Name] = true
	for _, e := range slices.Backward(l.fleet.previous.eventsOf(host)) {
		if e.Slot == at && !e.isGift() && e.Compare(l.At(now)) < 0 {
			return []vars.Binding{e.Binding}
		}
	}
	return nil
}

// AnyoneSets reports whether a task of any host sets a name, at any place.
func (l *Link) AnyoneSets(name string) bool {
	l.asked[name] = true // If some host turns out to, there is another round.
	return l.fleet.previous != nil && l.fleet.previous.names[name]
}

// ReadByOthers returns the variables that hosts have read from each other.
func (l *Link) ReadByOthers() []string {
	if l.fleet.previous == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.fleet.previous.asked)), func(name string) bool { return value.CheckName(name) != nil })
}

// Leader returns what the play's first host to reach a task set there, unless this host is the first.
func (l *Link) Leader(play *Play, now Place) (events []Event, follows bool) {
	return l.leader(play, now, anyBatch)
}

// LeaderOfBatch is Leader among the hosts of this one's batch.
func (l *Link) LeaderOfBatch(play *Play, now Place) (events []Event, follows bool) {
	return l.leader(play, now, l.batches[play.Number])
}

const anyBatch = -1

// KnowsLeaders is false in the first round, in which each host takes itself for one.
func (l *Link) KnowsLeaders() bool { return l.fleet.previous != nil }

func (l *Link) leader(play *Play, now Place, batch int) (events []Event, follows bool) {
	if len(play.hosts) == 1 {
		return nil, false
	}
	l.asked[reachesOnce.Name] = true
	l.Record(now, reachesOnce, vars.Binding{When: ir.Truth(true), Value: value.None{}})
	previous := l.fleet.previous
	if previous == nil {
		return nil, false
	}
	isWithin := func(e Event) bool {
		return len(e.Place) >= len(now) && slices.Equal(e.Place[:len(now)], now) && (batch == anyBatch || e.Batch == batch)
	}
	getsHere := func(host *inventory.Host) bool { return slices.ContainsFunc(previous.events[host], isWithin) }
	first := previous.leaders.Get(fmt.Sprint(now, batch), func() int { return slices.IndexFunc(play.hosts, getsHere) })
	if first < 0 || first >= play.positions[l.host] {
		return nil, false
	}
	events = slices.Clone(previous.events[play.hosts[first]])
	return slices.DeleteFunc(events, func(e Event) bool { return !isWithin(e) || e.Slot.Level == vars.Internal || e.isGift() }), true
}

// IsFirst reports whether this host is the first of the play to reach a task. Until a round
// has shown who does, it is taken to be the play's first host, to spare the others the work.
func (l *Link) IsFirst(play *Play, now Place) bool {
	_, follows := l.Leader(play, now)
	return !follows && (l.fleet.previous != nil || play.positions[l.host] == 0)
}

// Remaining returns some names of a play's hosts, less those that have left it by now. It is nil if names is.
func (l *Link) Remaining(names *value.List, play *Play, inv *Inventory, now Place) value.Value {
	if names == nil {
		return nil
	}
	at := Leaving(play)
	if !l.AnyoneSets(at.Name) {
		return names
	}
	lessLeavers := func() value.Value {
		remaining := value.NewList()
		for _, name := range names.Items() {
			host := inv.Host(string(name.(value.String)))
			if left := l.SetOn(host, at, now); left == nil || host == l.host {
				remaining.Append(name)
			} else if value.Fault(left[0].Value) != nil {
				return value.Invalid{Err: value.Refuse("only %s will know whether it is still in the play", host.Name).
					WithNote(left[0].From.Pos, "it may leave here").WithHint("use ansible_play_hosts_all")}
			}
		}
		return remaining.Indexed()
	}
	if l.SetOn(l.host, at, now) != nil { // It has not left after all, which the others cannot tell.
		return lessLeavers()
	}
	return l.fleet.previous.remaining.Get(namesAt{names, fmt.Sprint(l.At(now))}, lessLeavers)
}

// ChangeInventory records what a task does to it, and reports whether that makes any difference.
func (l *Link) ChangeInventory(made inventory.Change, task Place) (altered bool) {
	if made.Name == "" {
		made.Member = l.host
	}
	known, index := l.fleet.altered[l.host], len(l.changes)
	l.changes = append(l.changes, change{made, slices.Clone(task), l.host})
	return index >= len(known) || known[index]
}
