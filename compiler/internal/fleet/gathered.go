package fleet

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/vars"
)

// These slots say whose saved facts Ansible would have, and whether they last.
var (
	// Gathers is set by a host that gathers its own facts.
	Gathers = vars.Slot{Level: vars.Internal, Name: "gathers facts"}
	// Renames is set by a host that changes its name.
	Renames = vars.Slot{Level: vars.Internal, Name: "changes its name"}
)

// GathersFor is the slot that a host sets when it gathers the facts of a delegate.
func GathersFor(delegate *inventory.Host) vars.Slot {
	return vars.Slot{Level: vars.Internal, Name: "gathers for " + delegate.Name}
}

// LeavesOut reports whether only the limit keeps a host from the play.
func (p *Play) LeavesOut(host *inventory.Host) bool { return p.leftOut[host] }

// AnyoneHasSet reports whether some host has set a slot before now.
func (l *Link) AnyoneHasSet(at vars.Slot, now Place) bool {
	if !l.AnyoneSets(at.Name) {
		return false
	}
	previous := l.fleet.previous
	previous.findEarliest.Do(func() {
		previous.earliest = map[vars.Slot]Place{}
		for _, events := range previous.events {
			for _, e := range events {
				if first, found := previous.earliest[e.Slot]; !found || slices.Compare(e.Place, first) < 0 {
					previous.earliest[e.Slot] = e.Place
				}
			}
		}
	})
	first, found := previous.earliest[at]
	return found && slices.Compare(first, now) < 0
}
