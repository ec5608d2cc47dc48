package lower

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// anyMember is the host of a group config. It is in the group and its parents
// and in no other, and so are any number of machines that the inventory does not
// list. What would need a list of them is an error.
//
// It is lowered beside the inventory's hosts, so that it can read what they set.
type anyMember struct {
	group *inventory.Group
	host  *inventory.Host
	// peer stands for the unlisted machines, and runs a run_once task before host does.
	peer                 *inventory.Host
	name, short, address *ir.Identity
	// read holds the names of the variables that host has looked up.
	read map[string]bool
}

// chooseMember returns nil after reporting why there can be no group config.
func (l *lowerer) chooseMember() *anyMember {
	group := l.Inventory.Group(l.Group)
	if group == nil {
		var names []string
		for _, group := range l.Inventory.Groups() {
			names = append(names, group.Name)
		}
		l.report(diag.Pos{}, diag.Errorf(diag.Pos{}, "the inventory has no group named %q", l.Group).
			WithHint("%s", wording.Hint(l.Group, names, "add it to the inventory; it may be empty")))
		return nil
	} else if l.Limit != "" {
		l.report(diag.Pos{}, diag.Errorf(diag.Pos{}, "a group's config serves any member, so it cannot be limited to some").WithHint("give --group or -l, not both"))
		return nil
	}
	m := &anyMember{
		group: group, host: l.Inventory.AnyMember(group), peer: l.Inventory.AnyMember(group),
		name:    &ir.Identity{Part: ir.HostName, Never: map[string]bool{}},
		short:   &ir.Identity{Part: ir.ShortHostName, Never: map[string]bool{}},
		address: &ir.Identity{Part: ir.HostAddress},
		read:    map[string]bool{},
	}
	for _, host := range l.Inventory.Hosts() {
		m.name.Never[host.Name], m.short.Never[shortName(host.Name)] = true, true
	}
	for _, host := range group.Hosts() {
		delete(m.name.Never, host.Name)
		delete(m.short.Never, shortName(host.Name))
	}
	return m
}

// groupsIn returns the variable groups, as the member and its peer see it.
func (m *anyMember) groupsIn(inv *inventory.Inventory) *value.Dict {
	groups := value.NewDict()
	for _, group := range inv.Groups() {
		if names := namesOf(group.Hosts()); inv.IsIn(m.host, group.Name) {
			groups.With(group.Name, m.openList("groups."+group.Name, names))
		} else {
			groups.With(group.Name, names)
		}
	}
	return groups
}

// is reports whether a host stands for the group. m may be nil.
func (m *anyMember) is(host *inventory.Host) bool {
	return m != nil && (host == m.host || host == m.peer)
}

func (m *anyMember) value(identity *ir.Identity) value.Value {
	what := string(identity.Part) + ", which a machine with the config of the group " + m.group.Name + " finds when it boots"
	return value.Unknown{Expr: identity, From: value.Source{What: what}}
}

// openList stands for a list of hosts that holds the member, the listed ones and
// who knows what others. Only "in" can be asked of it.
func (m *anyMember) openList(what string, listed *value.List) value.Value {
	group := &ir.OpenGroup{What: what, Member: m.name}
	for _, name := range listed.Items() {
		group.Listed = append(group.Listed, string(name.(value.String)))
	}
	return value.FromExpr(group, value.Source{What: what + ", which holds any number of machines with the config of the group " + m.group.Name})
}

func (m *anyMember) unlisted(what string) *value.Error {
	return value.Refuse("%s cannot be listed, as the config of the group %s also serves machines that the inventory lacks", what, m.group.Name).
		WithHint("use a group that %s is no part of, or build for each host, without --group", m.group.Name)
}

// joinPlay adds the member to a play that is for its group.
func (l *lowerer) joinPlay(play *sharedPlay, patterns []string) {
	m := l.member
	selected, err := l.stage.Selects(m.host, patterns...)
	if err != nil {
		l.report(play.Hosts.Pos, diag.Errorf(play.Hosts.Pos, "%s", err).WithHint("name groups here, or build for each host, without --group"))
	} else if selected {
		play.hosts, play.unlimited = append(play.hosts, m.peer, m.host), play.unlimited+2
		play.members[m.peer], play.members[m.host] = true, true
	}
}

// memberProblems returns the member's problems. The other hosts' errors count
// only if it has read from them, or if they may be about it.
func (f *fleet) memberProblems(outcomes []hostOutcome) diag.List {
	own := outcomes[len(outcomes)-1]
	for _, other := range outcomes[:len(outcomes)-1] {
		if len(own.trace.asked) > 0 || other.trace.reachesOut || f.budget.exceeded.Load() {
			own.problems = append(own.problems, slices.DeleteFunc(other.problems, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })...)
		}
	}
	for _, problem := range own.problems {
		if i := slices.Index(problem.Hosts, f.member.host.Name); i >= 0 {
			problem.Hosts[i] = f.member.group.Name
		}
	}
	if own.hasProgram {
		own.problems = append(own.problems, f.differences()...)
	}
	return own.problems
}

// differences warns of the listed members whose own config is not the group's.
func (f *fleet) differences() diag.List {
	var found diag.List
	for _, host := range f.member.group.Hosts() {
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
		warning.Hosts = []string{f.member.group.Name}
	}
	return found
}

// difference says why a listed member's own config is not the group's, if it is not.
func (f *fleet) difference(host *inventory.Host) *diag.Diagnostic {
	const kind = "member-differs"
	m := f.member
	for _, play := range f.plays {
		if play.members[host] && !play.members[m.host] {
			return diag.Warnf(kind, play.Hosts.Pos, "this play is for some of the group %s, but is not in the group's config", m.group.Name)
		} else if !play.members[host] && play.members[m.host] {
			return diag.Warnf(kind, play.Hosts.Pos, "this play leaves out some of the group %s, but is in the group's config", m.group.Name)
		} else if !play.members[host] {
			continue
		}
		own, shared := f.inventoryVars(play, host), f.inventoryVars(play, m.host)
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if m.read[name] && own[name] != shared[name] && f.ExtraVars[name] == nil && !slices.Contains(foundAtBoot, name) {
				return diag.Warnf(kind, own[name].Pos, "the config of the group %s does not get this value of %s", m.group.Name, name)
			}
		}
	}
	inv := f.lastStage()
	others := slices.DeleteFunc(inv.GroupNames(host), func(group string) bool { return inv.IsIn(m.host, group) })
	if m.read["group_names"] && len(others) > 0 {
		return diag.Warnf(kind, host.Pos, "in the config of the group %s, group_names lacks %s", m.group.Name, strings.Join(others, ", "))
	}
	return nil
}

// foundAtBoot lists the variables that are each member's own, and need no warning.
var foundAtBoot = []string{"ansible_host", "ansible_ssh_host", "inventory_dir"}

// inventoryVars returns the definition that wins for each of a host's own variables.
func (f *fleet) inventoryVars(play *sharedPlay, host *inventory.Host) yaml.Vars {
	l := &lowerer{fleet: f, host: host, play: newPlayState(play), stage: f.stageAt(moment{play.number + 1})}
	vars := yaml.Vars{}
	for _, layer := range l.scope(frame{}).inventoryLayers() {
		maps.Copy(vars, layer.nodes)
	}
	return vars
}

// noteRead records that the member's config depends on a variable.
func (s *scope) noteRead(name string) {
	if m := s.member; m != nil && s.host == m.host && s.owner == m.host {
		m.read[name] = true
	}
}

// MatchHosts returns the hosts that patterns select, for a lookup.
func (s *scope) MatchHosts(patterns ...string) ([]*inventory.Host, error) {
	hosts, _, err := s.stage.Match(patterns...)
	if m := s.member; err == nil && m.is(s.host) {
		if selected, unsure := s.stage.Selects(m.host, patterns...); selected || unsure != nil {
			return nil, m.unlisted("the hosts of " + strings.Join(patterns, ","))
		}
	}
	return hosts, err
}
