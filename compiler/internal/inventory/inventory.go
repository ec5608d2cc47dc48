// Package inventory reads Ansible's inventories: which hosts there are,
// their groups, and the variables of both. A loaded Inventory never changes,
// and is safe for concurrent use.
package inventory

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/saved"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/memo"
)

const (
	// MaxHosts bounds the hosts of an inventory, and of one range.
	MaxHosts = 100_000
	// MaxGroupDepth bounds a chain of groups within groups.
	MaxGroupDepth = 100
)

// Inventory is the hosts and groups of all sources.
type Inventory struct {
	loader   *yaml.Loader
	settings *config.Config
	dirs     []project.Path // where group_vars and host_vars may be, one for each source

	hosts          []*Host // in order of first mention
	groups         []*Group
	hostNamed      map[string]*Host
	groupNamed     map[string]*Group
	all, ungrouped *Group
	localhost      *Host
	incomplete     bool
	// rewritten has the entries of the hosts that a Change has touched, and added the hosts that any has made.
	rewritten map[*Host]entry
	added     map[string]*Host
	// groupFiles serves groupVars.
	groupFiles memo.Map[groupInFolder, yaml.Vars, diag.List]
	factFiles  []*saved.File
}

// Host is one machine.
type Host struct {
	// Name is safe to use as the name of a folder.
	Name string
	// Pos is where the host is first mentioned.
	Pos diag.Pos
	// Implicit is set on the localhost of an inventory that lists none.
	Implicit bool
	// Saved is nil unless "rolec facts" has saved its facts. FactFile is where they are or would be, if a source lists it.
	Saved    *saved.Host
	FactFile *saved.File

	entry // as it was read: see Inventory.entry
}

// entry is what an inventory says of a host.
type entry struct {
	vars   yaml.Vars
	groups []string // those that list it
}

func (inv *Inventory) entry(host *Host) entry {
	if rewritten, ok := inv.rewritten[host]; ok {
		return rewritten
	}
	return host.entry
}

// Group is a named set of hosts and other groups.
type Group struct {
	Name string

	pos               diag.Pos
	vars              yaml.Vars
	priority, depth   int
	members           []*Host
	parents, children []*Group
	hosts             func() []*Host
}

// Hosts returns the hosts of the group "all", in Ansible's order. The slice is shared.
func (inv *Inventory) Hosts() []*Host { return inv.all.Hosts() }

// HostNames returns the names of the hosts in order of first mention, as hostvars has them.
func (inv *Inventory) HostNames() []string {
	return lists.Map(inv.hosts, func(host *Host) string { return host.Name })
}

// Groups returns the groups in order of first mention, after "all" and
// "ungrouped". The slice is shared.
func (inv *Inventory) Groups() []*Group { return slices.Clip(inv.groups) }

// Host returns the host of that name, or nil. The names of the local machine
// always have one.
func (inv *Inventory) Host(name string) *Host {
	host := inv.hostNamed[name]
	if host == nil && isLocal(name) {
		return inv.localhost
	}
	return host
}

func isLocal(name string) bool { return name == "localhost" || name == "127.0.0.1" || name == "::1" }

// Names returns the names of all groups and hosts, sorted.
func (inv *Inventory) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(inv.groupNamed)), maps.Keys(inv.hostNamed))
	return lists.Distinct(names)
}

// Hosts returns the group's own hosts, then its children's, level by level.
// The slice is shared.
func (g *Group) Hosts() []*Host { return slices.Clip(g.hosts()) }

func (g *Group) collectHosts() []*Host {
	var hosts lists.Set[*Host]
	for _, group := range relatives([]*Group{g}, func(g *Group) []*Group { return g.children }) {
		hosts.Add(group.members...)
	}
	if g.Name == "all" { // group_by can put the implicit localhost in any other.
		return slices.DeleteFunc(hosts.Items, func(host *Host) bool { return host.Implicit })
	}
	return hosts.Items
}

// GroupNames returns the variable group_names: every group of the host but "all", sorted.
func (inv *Inventory) GroupNames(host *Host) []string {
	return lists.Distinct(lists.Map(inv.ancestry(host), func(group *Group) string { return group.Name }))
}

// ancestry returns every group of the host but "all", the weakest first.
func (inv *Inventory) ancestry(host *Host) []*Group {
	groups := lists.Map(inv.entry(host).groups, inv.Group)
	groups = relatives(groups, func(g *Group) []*Group { return g.parents })
	groups = slices.DeleteFunc(groups, func(g *Group) bool { return g.Name == "all" })
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(a.priority, b.priority), cmp.Compare(a.Name, b.Name))
	})
	return groups
}

// relatives returns the groups that next leads to from start, breadth first.
func relatives(start []*Group, next func(*Group) []*Group) []*Group {
	var found lists.Set[*Group]
	found.Add(start...)
	for i := 0; i < len(found.Items); i++ { //nolint:intrange // The list grows meanwhile.
		found.Add(next(found.Items[i])...)
	}
	return found.Items
}
