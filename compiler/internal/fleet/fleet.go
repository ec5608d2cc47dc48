// Package fleet says which hosts each play has, and what hosts learn of each other.
//
// Ansible runs hosts in step, so each can read what the others have set so far, and
// group_by and add_host change the inventory for all of them. rolec lowers hosts apart,
// and in parallel. So it works in rounds. In a round each host has a [Link], through
// which it reads what the others did in the round before, and records what it does itself.
// [Fleet.Learn] then compares the two. A round stands once all that was read was also
// what was set, which is at once unless some host reads another's variables.
//
// A Fleet changes only between rounds. The package evaluates nothing: what a
// play's keywords come to is for a [PlayReader] to say.
package fleet

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Place is a place in the playbook: the number of a play, and then the index of the
// task at each depth. The places of different hosts can be compared.
type Place []int

// Selection is an inventory, and what the command line picks of it.
type Selection struct {
	Inventory *inventory.Inventory
	// Limit may name a file, which is looked for in Root.
	Limit string
	Root  project.Path
	// Group asks for one config that serves any member. ExtraVars are the same for all of them.
	Group     string
	ExtraVars yaml.Vars
}

// Fleet is the hosts of one compilation.
type Fleet struct {
	Plays []*Play
	// Hosts are those that some play names, in inventory order.
	Hosts []*inventory.Host
	// Member is set for a group's config, and its host is then the last of Hosts.
	Member *Member

	selection Selection
	timeline
	// rounds counts those that have ended since one stood, and exchanging those of them with news only for the agenda.
	rounds, exchanging int
	// previous is the last of them, or nil.
	previous *round
	agenda   agenda
}

// Play is a play with its hosts.
type Play struct {
	*playbook.Play
	Number int
	// Unlimited counts its hosts with those that the limit leaves out.
	Unlimited int

	hosts []*inventory.Host
	// positions gives each host's index in hosts.
	positions map[*inventory.Host]int
	// leftOut holds the hosts that only the limit keeps from it.
	leftOut map[*inventory.Host]bool
	// names are in the inventory's order, and batch in the play's.
	names, batch *value.List
}

// Size counts the play's hosts.
func (p *Play) Size() int { return len(p.hosts) }

// Has reports whether the play is for a host.
func (p *Play) Has(host *inventory.Host) bool {
	_, ok := p.positions[host]
	return ok
}

// Position returns a host's index in the play's order.
func (p *Play) Position(host *inventory.Host) int { return p.positions[host] }

// Batch returns the names of the hosts in that order. It is nil while they are being chosen.
func (p *Play) Batch() *value.List { return p.batch }

// InBatches reports whether Ansible would take only some of the hosts at a time.
func (p *Play) InBatches() bool { return !p.Serial.IsNull() && len(p.hosts) > 1 }

// PlayReader renders the keywords that choose a play's hosts, and takes the problems with them.
type PlayReader interface {
	// Patterns renders "hosts", and reports whether it could. Order follows it, for the same play.
	Patterns(*Play, *Inventory) ([]string, bool)
	Order() string
	// Report takes an error, which may be nil. IsInDoubt reports whether there
	// was one, also of the playbook, or a play's hosts depend on an answer that is missing.
	Report(diag.Pos, error)
	IsInDoubt() bool
}

// New returns a fleet that has no plays yet.
func New(selection Selection) (*Fleet, error) {
	f := &Fleet{selection: selection}
	f.inventories = []*Inventory{f.newInventory(selection.Inventory, nil)}
	var err error
	if selection.Group != "" {
		f.Member, err = newMember(selection)
	}
	return f, err
}

// Arrange gives each play its hosts. It is called again if Learn says that the inventory has changed.
func (f *Fleet) Arrange(plays []*playbook.Play, r PlayReader) {
	for _, problem := range f.replayChanges() {
		r.Report(problem.Pos, problem)
	}
	f.Plays, f.Hosts = nil, nil
	isSelected, named := f.limit(r), map[*inventory.Host]bool{}
	for i, written := range plays {
		play := &Play{Play: written, Number: i + 1, positions: map[*inventory.Host]int{}}
		f.chooseHosts(play, isSelected, r)
		for position, host := range play.hosts {
			play.positions[host], named[host] = position, true
		}
		f.Plays = append(f.Plays, play)
	}
	read := f.selection.Inventory
	for _, host := range slices.Concat(read.Hosts(), f.lastInventory().Hosts(), []*inventory.Host{read.Host("localhost")}) {
		if named[host] {
			f.Hosts, named[host] = append(f.Hosts, host), false
		}
	}
	var problem *diag.Diagnostic
	switch m := f.Member; {
	case m != nil && named[m.host]:
		f.Hosts = append(f.Hosts, m.peer, m.host)
	case m != nil:
		f.Plays = nil
		problem = diag.Errorf(plays[0].Hosts.Pos, "no play is for the whole group %s", f.selection.Group).WithHint("name it, or a parent of it, in a play's hosts")
	case len(f.Hosts) == 0:
		hint := "check the limit (-l) and each play's hosts"
		if len(read.Hosts()) == 0 {
			hint = "there is no inventory, or it is empty: name one with -i, or with inventory in ansible.cfg"
		}
		problem = diag.Errorf(plays[0].Hosts.Pos, "no play has a host to compile for").WithHint("%s", hint)
	}
	if problem != nil && !r.IsInDoubt() {
		r.Report(problem.Pos, problem)
	}
}

func (f *Fleet) chooseHosts(play *Play, isSelected filter, r PlayReader) {
	inv := f.InventoryAt(Place{play.Number})
	var matched []*inventory.Host
	patterns, valid := r.Patterns(play, inv)
	if valid {
		matched, valid = inv.match(r, play.Hosts.Pos, patterns)
	}
	play.Unlimited, play.leftOut = len(matched), map[*inventory.Host]bool{}
	for _, host := range matched {
		if isSelected(inv, host) {
			play.hosts = append(play.hosts, host)
		} else {
			play.leftOut[host] = true
		}
	}
	play.names = namesOf(play.hosts)
	f.listAddedHosts(play)
	r.Report(play.Pos, play.sort(r.Order()))
	play.batch = namesOf(play.hosts)
	if f.Member != nil && valid && patterns != nil {
		r.Report(play.Hosts.Pos, f.Member.join(play, inv, patterns))
	}
}

func (p *Play) sort(order string) error {
	var err error
	switch order {
	case "", "inventory", "reverse_inventory":
	case "sorted", "reverse_sorted":
		slices.SortFunc(p.hosts, func(a, b *inventory.Host) int { return strings.Compare(a.Name, b.Name) })
	default:
		err = diag.Errorf(p.Order.Pos, "rolec cannot put hosts in the order %q", order).Because(diag.Unsupported).
			WithHint("use inventory, reverse_inventory, sorted or reverse_sorted")
	}
	if strings.HasPrefix(order, "reverse") {
		slices.Reverse(p.hosts)
	}
	return err
}

func namesOf(hosts []*inventory.Host) *value.List {
	names := lists.Map(hosts, func(host *inventory.Host) value.Value { return value.String(host.Name) })
	return value.NewList(names...).Indexed()
}

// A filter reports whether -l selects a host, in one state of the inventory.
type filter func(*Inventory, *inventory.Host) bool

func (f *Fleet) limit(r PlayReader) filter {
	everyone := func(*Inventory, *inventory.Host) bool { return true }
	limit := f.selection.Limit
	if limit == "" {
		return everyone
	}
	pos, patterns := (&diag.Source{Name: "<limit>", Text: limit}).PosAt(0), []string{limit}
	if name, inFile := strings.CutPrefix(limit, "@"); inFile {
		source, err := f.selection.Root.Join(name).Read()
		if err != nil {
			r.Report(pos, err)
			return everyone
		}
		pos, patterns = source.PosAt(0), strings.Fields(source.Text)
	}
	f.lastInventory().match(r, pos, patterns) // What names nothing even in the end is a mistake.
	selected := map[*Inventory]map[*inventory.Host]bool{}
	return func(inv *Inventory, host *inventory.Host) bool {
		if selected[inv] == nil {
			selected[inv] = map[*inventory.Host]bool{}
			hosts, _, _ := inv.Match(patterns...)
			for _, host := range hosts {
				selected[inv][host] = true
			}
		}
		return selected[inv][host]
	}
}

// match returns the hosts that patterns name, and whether those are valid.
func (inv *Inventory) match(r PlayReader, pos diag.Pos, patterns []string) ([]*inventory.Host, bool) {
	hosts, unmatched, err := inv.Match(patterns...)
	r.Report(pos, err)
	for _, term := range unmatched {
		r.Report(pos, diag.Warnf("unknown-host", pos, "no host or group is named %q", term).
			WithHint("%s", wording.Hint(term, inv.Names(), "add it to the inventory, if only as an empty group")))
	}
	return hosts, err == nil
}

// IsController reports whether a host is only the machine that compiles, which gets no program.
func (f *Fleet) IsController(host *inventory.Host) bool {
	return host.Implicit && len(f.lastInventory().Hosts()) > 0
}

// GetsProgram is false for the hosts that are lowered only for a group's config to read.
func (f *Fleet) GetsProgram(host *inventory.Host) bool {
	return f.Member == nil || host == f.Member.host
}
