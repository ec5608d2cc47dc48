package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
)

// Magic returns a variable that Ansible sets itself, or nil for another name.
func (s *scope) Magic(name string) value.Value {
	s.noteRead(name)
	switch name {
	case "groups":
		return s.fleet.Groups(s.inventory, s.play.Play, s.host)
	case "playbook_dir":
		return value.String(s.play.Dir.Abs())
	case "ansible_version":
		const release = value.String(ir.AnsibleVersion)
		return value.NewDict().With("string", release).With("full", release).
			With("major", value.Int(2)).With("minor", value.Int(20)).With("revision", value.Int(3))
	case "ansible_check_mode":
		return value.Unknown{Expr: checking, From: value.Source{What: "ansible_check_mode, which is whether apply.sh is given --check"}}
	case "ansible_diff_mode":
		return value.Bool(false)
	case "ansible_verbosity":
		return value.Int(0)
	case "ansible_run_tags":
		return value.Strings(s.onlyTags())
	case "ansible_skip_tags":
		return value.Strings(s.SkipTags)
	case "ansible_limit":
		if s.Limit != "" {
			return value.String(s.Limit)
		}
	case "ansible_playbook_python", "ansible_forks", "ansible_config_file", "ansible_inventory_sources":
		return value.Invalid{Err: value.Refuse("%s describes a run of Ansible, and there is none", name).WithHint("use a variable of your own")}
	}
	if v := s.hostMagic(name); v != nil || s.hostOnly {
		return v
	}
	if v := s.playMagic(name); v != nil {
		return v
	}
	return s.roleMagic(name)
}

// checking is one expression, so that conditions on it are seen to be the same.
var checking = ir.OpChecking.Of()

func (s *scope) hostMagic(name string) value.Value {
	if s.owner == nil {
		return nil
	}
	switch name {
	case "inventory_hostname":
		if s.fleet.Member.Is(s.owner) {
			return s.fleet.Member.Name()
		}
		return value.String(s.owner.Name)
	case "inventory_hostname_short":
		if s.fleet.Member.Is(s.owner) {
			return s.fleet.Member.ShortName()
		}
		return value.String(fleet.ShortName(s.owner.Name))
	case "group_names":
		return value.Strings(s.inventory.GroupNames(s.owner))
	case "ansible_facts":
		return s.factsView()
	}
	return nil
}

func (s *scope) remainingHosts(names *value.List) value.Value {
	return s.playHostNames(s.link.Remaining(names, s.play.Play, s.inventory, s.now))
}

// playHostNames returns a list of the play's hosts as this host may see it.
func (s *scope) playHostNames(names value.Value) value.Value {
	if list, ok := names.(*value.List); ok && s.fleet.Member.Is(s.host) {
		return s.fleet.Member.OpenList("the list of the play's hosts", list)
	}
	return names
}

func (s *scope) playMagic(name string) value.Value {
	switch name {
	case "hostvars":
		return s.hostvars()
	case "vars":
		return s.view()
	case "ansible_play_name":
		return value.String(s.play.name)
	case "ansible_play_batch", "play_hosts":
		return s.batchNames()
	case "ansible_play_hosts":
		return s.remainingHosts(s.inventory.PlayHosts(s.play.Play))
	case "ansible_play_hosts_all":
		if names := s.inventory.PlayHosts(s.play.Play); names != nil {
			return s.playHostNames(names)
		}
	case "role_names", "ansible_play_role_names":
		return value.Strings(roleNames(s.play.roles))
	case "ansible_dependent_role_names": // Ansible gives these as sets, in no fixed order.
		return value.Strings(lists.Distinct(roleNames(dependenciesOf(s.play.roles))))
	case "ansible_role_names":
		if s.play.roleNames == nil {
			s.play.roleNames = value.Strings(lists.Distinct(roleNames(slices.Concat(dependenciesOf(s.play.roles), s.play.roles))))
		}
		return s.play.roleNames.Clone()
	case "ansible_search_path":
		return value.Strings(lists.Map(s.searchRoots(), project.Path.Abs))
	}
	return nil
}

func (s *scope) roleMagic(name string) value.Value {
	if s.role == nil {
		return nil
	}
	switch name {
	case "role_name":
		return value.String(s.role.shortName())
	case "ansible_role_name":
		return value.String(s.role.name)
	case "role_path":
		return value.String(s.role.Dir.Abs())
	case "ansible_collection_name":
		if s.role.Collection == "" {
			return value.None{}
		}
		return value.String(s.role.Collection)
	case "ansible_parent_role_names", "ansible_parent_role_paths":
		var parents []string
		for role := s.role; role.parent != nil; role = role.parent {
			if role.included && strings.HasSuffix(name, "paths") {
				parents = append(parents, role.parent.Dir.Abs())
			} else if role.included {
				parents = append(parents, role.parent.name)
			}
		}
		if parents != nil {
			return value.Strings(parents)
		}
	}
	return nil
}

func roleNames(roles []*activeRole) []string {
	return lists.Map(roles, func(role *activeRole) string { return role.name })
}

// Fallback returns the value of a variable that is always defined, but that anything can override.
func (s *scope) Fallback(name string) value.Value {
	isAddress := name == "ansible_host" || name == "ansible_ssh_host"
	addressOr := func(fallback value.Value) value.Value {
		return cmp.Or(vars.Declared(s, "ansible_host"), vars.Declared(s, "ansible_ssh_host"), fallback)
	}
	switch {
	case name == settings.Platform:
		return value.String(cmp.Or(s.savedSetting(name), platform.Default))
	case name == settings.Arch:
		return value.String(cmp.Or(s.savedSetting(name), platform.DefaultArch))
	case isAddress && s.fleet.Member.Is(s.owner):
		return addressOr(s.fleet.Member.Address())
	case s.owner == nil || s.hostOnly:
		return nil
	case s.via != nil && isAddress:
		return addressOr(s.via.variable(name))
	case s.via != nil && slices.Contains(wayVariables, name):
		return s.via.variable(name)
	case isAddress:
		return addressOr(value.String(s.owner.Name))
	case name == "ansible_connection":
		return value.String(cmp.Or(s.play.connection, s.Config.Transport.Text))
	}
	return s.configuredVariable(name)
}

// view returns the scope as a mapping.
func (s *scope) view() *value.View {
	return &value.View{Get: s.get, Lookup: s.computedVariable, Keys: func() ([]string, error) { return s.Names(), nil }}
}
