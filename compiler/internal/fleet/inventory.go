package fleet

import (
	"cmp"
	"slices"
	"sort"
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/memo"
)

// group_by and add_host change the inventory, for all hosts and from the next task
// on. A round notes their changes. If those are news, the next round starts from
// them: it has an Inventory for each such task, and its plays have the
// hosts that their patterns match by then.

// Inventory is the inventory as one task leaves it.
type Inventory struct {
	*inventory.Inventory
	// after is that task. It is nil for the inventory as it was read.
	after Place
	// groups gives the variable of that name, and memberGroups the same for a group's config.
	groups, memberGroups func() *value.Dict
	// HostNames returns a slice that all hosts share.
	HostNames func() []string
	// playHosts is ansible_play_hosts_all for the rest of that task's play.
	playHosts *value.List
	versions  memo.Values[project.Path, *value.TableVersion]
}

// change is one call of group_by or add_host.
type change struct {
	inventory.Change
	at Place
	by *inventory.Host
}

// timeline is the inventory throughout the playbook.
type timeline struct {
	changes     []change
	inventories []*Inventory
	// altered says, for each of a host's changes, whether it made a difference.
	altered map[*inventory.Host][]bool
}

func (f *Fleet) newInventory(read *inventory.Inventory, after Place) *Inventory {
	return &Inventory{
		Inventory:    read,
		after:        after,
		groups:       sync.OnceValue(func() *value.Dict { return groupsIn(read, nil) }),
		memberGroups: sync.OnceValue(func() *value.Dict { return groupsIn(read, f.Member) }),
		HostNames:    sync.OnceValue(read.HostNames),
	}
}

// groupsIn returns the variable groups, as a member and its peer see it if one is given.
func groupsIn(inv *inventory.Inventory, m *Member) *value.Dict {
	groups := value.NewDict()
	for _, group := range inv.Groups() {
		if names := namesOf(group.Hosts()); m != nil && inv.IsIn(m.host, group.Name) {
			groups.With(group.Name, m.OpenList("groups."+group.Name, names))
		} else {
			groups.With(group.Name, names)
		}
	}
	return groups
}

// Version stands for the variables that the inventory gives its hosts in a play of this folder.
func (inv *Inventory) Version(playDir project.Path) *value.TableVersion {
	return inv.versions.Get(playDir, func() *value.TableVersion { return new(value.TableVersion) })
}

// PlayHosts returns the names in ansible_play_hosts_all. It is nil while they are being chosen.
func (inv *Inventory) PlayHosts(play *Play) *value.List {
	if inv.isMadeIn(play) {
		return inv.playHosts
	}
	return play.names
}

func (inv *Inventory) isMadeIn(play *Play) bool {
	return len(inv.after) > 0 && inv.after[0] == play.Number
}

// Groups returns the variable of that name, as a host sees it in a play. host is nil where none is chosen yet.
func (f *Fleet) Groups(inv *Inventory, play *Play, host *inventory.Host) value.Value {
	isOfThisPlay := func(other *Inventory) bool { return other.isMadeIn(play) }
	switch {
	case play.InBatches() && slices.ContainsFunc(f.inventories, isOfThisPlay):
		return value.Invalid{Err: value.Refuse("groups is not known in a play that has both serial and group_by, as hosts do not boot in batches").
			WithHint("move group_by to an earlier play")}
	case f.Member != nil && (host == nil || f.Member.Is(host)):
		return inv.memberGroups()
	}
	return inv.groups()
}

// replayChanges makes the inventories that come of them, up to the first that cannot be made.
func (f *Fleet) replayChanges() diag.List {
	f.inventories, f.altered = f.inventories[:1:1], map[*inventory.Host][]bool{}
	for changes := f.changes; len(changes) > 0; {
		var together []inventory.Change
		for len(together) < len(changes) && slices.Equal(changes[len(together)].at, changes[0].at) {
			together = append(together, changes[len(together)].Change)
		}
		changed, altered, problems := f.lastInventory().Changed(together)
		if problems.HasErrors() {
			return problems
		}
		for i, made := range altered {
			f.altered[changes[i].by] = append(f.altered[changes[i].by], made)
		}
		f.inventories = append(f.inventories, f.newInventory(changed, changes[0].at))
		changes = changes[len(together):]
	}
	return nil
}

func (t *timeline) lastInventory() *Inventory { return t.inventories[len(t.inventories)-1] }

// InventoryAt returns the inventory as the tasks before a place leave it.
func (t *timeline) InventoryAt(now Place) *Inventory {
	changed := t.inventories[1:]
	return t.inventories[sort.Search(len(changed), func(i int) bool { return slices.Compare(changed[i].after, now) >= 0 })]
}

// listAddedHosts fills in playHosts for the inventories that a play makes. Ansible counts a host that
// add_host names among the play's from then on, though the play does not run on it.
func (t *timeline) listAddedHosts(play *Play) {
	names := play.names
	listed := map[value.Value]bool{}
	for _, c := range t.changes {
		if c.at[0] != play.Number {
			continue
		}
		if len(listed) == 0 {
			for _, name := range names.Items() {
				listed[name] = true
			}
		}
		if name := value.String(c.Name); name != "" && !listed[name] {
			listed[name] = true
			names = value.NewList(append(names.Items(), name)...).Indexed()
		}
		t.InventoryAt(append(slices.Clip(c.at), 0)).playHosts = names
	}
}

// changesIn lists a round's changes in the order in which Ansible makes them.
func (f *Fleet) changesIn(links []*Link) []change {
	var changes []change
	for _, link := range links {
		changes = append(changes, link.changes...)
	}
	position := func(c change) int { return f.Plays[c.at[0]-1].positions[c.by] }
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(slices.Compare(a.at, b.at), position(a)-position(b)) })
	return changes
}

func sameChange(a, b change) bool {
	return a.by == b.by && slices.Equal(a.at, b.at) && a.Equal(b.Change)
}
