package fleet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Member is the host of a group config. It is in the group and its parents
// and in no other, and so are any number of machines that the inventory does not
// list. What would need a list of them is an error.
//
// It is lowered beside the inventory's hosts, so that it can read what they set.
type Member struct {
	group *inventory.Group
	host  *inventory.Host
	// peer stands for the unlisted machines, and runs a run_once task before host does.
	peer                 *inventory.Host
	name, short, address *ir.Identity
	// read holds the names of the variables that host has looked up.
	read map[string]bool
}

func newMember(chosen Selection) (*Member, error) {
	inv := chosen.Inventory
	group := inv.Group(chosen.Group)
	if group == nil {
		names := lists.Map(inv.Groups(), func(group *inventory.Group) string { return group.Name })
		return nil, diag.Errorf(diag.Pos{}, "the inventory has no group named %q", chosen.Group).
			WithHint("%s", wording.Hint(chosen.Group, names, "add it to the inventory; it may be empty"))
	}
	if chosen.Limit != "" {
		return nil, diag.Errorf(diag.Pos{}, "a group's config serves any member, so it cannot be limited to some").WithHint("give --group or -l, not both")
	}
	m := &Member{
		group: group, host: inv.AnyMember(group), peer: inv.AnyMember(group),
		name:    &ir.Identity{Part: ir.HostName, Never: map[string]bool{}},
		short:   &ir.Identity{Part: ir.ShortHostName, Never: map[string]bool{}},
		address: &ir.Identity{Part: ir.HostAddress},
		read:    map[string]bool{},
	}
	for _, host := range inv.Hosts() {
		m.name.Never[host.Name], m.short.Never[ShortName(host.Name)] = true, true
	}
	for _, host := range group.Hosts() {
		delete(m.name.Never, host.Name)
		delete(m.short.Never, ShortName(host.Name))
	}
	return m, nil
}

// ShortName is inventory_hostname_short for a host of that name.
func ShortName(name string) string {
	if strings.Trim(name, "0123456789.") == "" {
		return name
	}
	short, _, _ := strings.Cut(name, ".")
	return short
}

// Is reports whether a host stands for the group. m may be nil.
func (m *Member) Is(host *inventory.Host) bool {
	return m != nil && (host == m.host || host == m.peer)
}

// Name, ShortName and Address return what a machine finds of itself when it boots.
func (m *Member) Name() value.Unknown      { return m.value(m.name) }
func (m *Member) ShortName() value.Unknown { return m.value(m.short) }
func (m *Member) Address() value.Unknown   { return m.value(m.address) }

func (m *Member) value(identity *ir.Identity) value.Unknown {
	what := string(identity.Part) + ", which a machine with the config of the group " + m.group.Name + " finds when it boots"
	return value.Unknown{Expr: identity, From: value.Source{What: what}}
}

// OpenList stands for a list of hosts that holds the member, the listed ones and
// who knows what others. Only "in" can be asked of it.
func (m *Member) OpenList(what string, listed *value.List) value.Value {
	group := &ir.OpenGroup{What: what, Member: m.name}
	for _, name := range listed.Items() {
		group.Listed = append(group.Listed, string(name.(value.String)))
	}
	return value.FromExpr(group, value.Source{What: what + ", which holds any number of machines with the config of the group " + m.group.Name})
}

// Unlisted returns the error for listing such hosts.
func (m *Member) Unlisted(what string) *value.Error {
	return value.Refuse("%s cannot be listed, as the config of the group %s also serves machines that the inventory lacks", what, m.group.Name).
		WithHint("use a group that %s is no part of, or build for each host, without --group", m.group.Name)
}

// Describe makes a program the group's, if host is the one that stands for it. m may be nil.
// It returns the address that the machine finds when it boots, for the settings to narrow down.
func (m *Member) Describe(host *inventory.Host, described *ir.Host) *ir.Identity {
	if m == nil || host != m.host {
		return &ir.Identity{} // A listed host has its address from the inventory.
	}
	described.Name, described.AnyMember = m.group.Name, true
	return m.address
}

// NoteRead records that a host's config depends on one of its own variables. m may be nil.
func (m *Member) NoteRead(host *inventory.Host, name string) {
	if m != nil && host == m.host {
		m.read[name] = true
	}
}

// join adds the member to a play that is for its group.
func (m *Member) join(play *Play, inv *Inventory, patterns []string) error {
	selected, err := inv.Selects(m.host, patterns...)
	if err != nil {
		return diag.Errorf(play.Hosts.Pos, "%s", err).WithHint("name groups here, or build for each host, without --group")
	}
	if selected {
		play.hosts = append(play.hosts, m.peer, m.host)
		play.Unlimited += 2
	}
	return nil
}

// Match returns the hosts that patterns select, as a host can know them.
func (f *Fleet) Match(inv *Inventory, host *inventory.Host, patterns ...string) ([]*inventory.Host, error) {
	hosts, _, err := inv.Match(patterns...)
	if m := f.Member; err == nil && m.Is(host) {
		if selected, unsure := inv.Selects(m.host, patterns...); selected || unsure != nil {
			return nil, m.Unlisted("the hosts of " + strings.Join(patterns, ","))
		}
	}
	return hosts, err
}

// Outcome is what one host's walk has come to.
type Outcome struct {
	Link       *Link
	Problems   diag.List
	HasProgram bool
}

// Problems returns those of a round, given an outcome for each of Hosts. For a group's config, the
// other hosts' errors count only if the member has read from them, if they may be about it, or if they stopped it.
func (f *Fleet) Problems(outcomes []Outcome, stopped bool) (problems diag.List) {
	if f.Member == nil {
		for _, outcome := range outcomes {
			problems = append(problems, outcome.Problems...)
		}
		return problems
	}
	own := outcomes[len(outcomes)-1]
	problems = slices.Clone(own.Problems)
	isNoError := func(d *diag.Diagnostic) bool { return d.Severity != diag.Error }
	for _, other := range outcomes[:len(outcomes)-1] {
		if len(own.Link.asked) > 0 || other.Link.FailedToDelegate || stopped {
			problems = append(problems, slices.DeleteFunc(slices.Clone(other.Problems), isNoError)...)
		}
	}
	problems = append(problems, f.Member.gifts(outcomes)...)
	for _, problem := range problems {
		if i := slices.Index(problem.Hosts, f.Member.host.Name); i >= 0 {
			problem.Hosts[i] = f.Member.group.Name
		}
	}
	if own.HasProgram {
		problems = append(problems, f.differences()...)
	}
	return problems
}

// gifts refuses a variable that another host sets for a listed member, as the group's config would lack it.
func (m *Member) gifts(outcomes []Outcome) (problems diag.List) {
	for _, outcome := range outcomes {
		for _, e := range outcome.Link.events {
			isReceiver := func(listed *inventory.Host) bool { return listed.Name == e.For }
			if e.For != "" && e.Slot.Level != vars.Internal && slices.ContainsFunc(m.group.Hosts(), isReceiver) {
				problems.Add(diag.Errorf(e.From.Pos, "this sets a variable for %s alone, but the config is for any member of %s", e.For, m.group.Name).
					WithHint("set it in group_vars, or build for each host"))
			}
		}
	}
	return problems
}

// differences warns of the listed members whose own config is not the group's.
func (f *Fleet) differences() diag.List {
	var found diag.List
	for _, host := range f.Member.group.Hosts() {
		if warning := f.difference(host); warning != nil {
			warning.Hosts = []string{host.Name}
			found = append(found, warning)
		}
	}
	found = found.Merged()
	for _, warning := range found {
		whom := warning.Hosts[0]
		if len(warning.Hosts) > 1 {
			whom += fmt.Sprintf(" and %d more", len(warning.Hosts)-1)
		}
		warning.Hint = "make that the same for the whole group, or do not boot " + whom + " from the group's config"
		warning.Hosts = []string{f.Member.group.Name}
	}
	return found
}

// difference says why a listed member's own config is not the group's, if it is not.
func (f *Fleet) difference(host *inventory.Host) *diag.Diagnostic {
	const kind = "member-differs"
	m := f.Member
	for _, play := range f.Plays {
		if play.Has(host) && !play.Has(m.host) {
			return diag.Warnf(kind, play.Hosts.Pos, "this play is for some of the group %s, but is not in the group's config", m.group.Name)
		} else if !play.Has(host) && play.Has(m.host) {
			return diag.Warnf(kind, play.Hosts.Pos, "this play leaves out some of the group %s, but is in the group's config", m.group.Name)
		} else if !play.Has(host) {
			continue
		}
		own, shared := f.inventoryVars(play, host), f.inventoryVars(play, m.host)
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if m.read[name] && own[name] != shared[name] && f.selection.ExtraVars[name] == nil && !slices.Contains(foundAtBoot, name) {
				return diag.Warnf(kind, own[name].Pos, "the config of the group %s does not get this value of %s", m.group.Name, name)
			}
		}
	}
	inv := f.lastInventory()
	others := slices.DeleteFunc(inv.GroupNames(host), func(group string) bool { return inv.IsIn(m.host, group) })
	if m.read["group_names"] && len(others) > 0 {
		return diag.Warnf(kind, host.Pos, "in the config of the group %s, group_names lacks %s", m.group.Name, strings.Join(others, ", "))
	}
	return nil
}

// foundAtBoot lists the variables that are each member's own, and need no warning.
var foundAtBoot = []string{"ansible_host", "ansible_ssh_host", "inventory_dir"}

// inventoryVars returns the definition that wins for each of a host's own variables.
func (f *Fleet) inventoryVars(play *Play, host *inventory.Host) yaml.Vars {
	layers, _ := f.InventoryAt(Place{play.Number + 1}).Vars(host, []project.Path{play.Dir}) // The host's own walk reports them.
	winners := yaml.Vars{}
	for _, layer := range layers {
		maps.Copy(winners, layer)
	}
	return winners
}
