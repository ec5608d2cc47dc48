package inventory

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Group returns the group of that name, or nil.
func (inv *Inventory) Group(name string) *Group { return inv.groupNamed[name] }

// AnyMember returns a host that is in the group and its parents, and of which
// nothing else is known. The inventory does not list it.
func (inv *Inventory) AnyMember(group *Group) *Host {
	member := &Host{Name: "any member of " + group.Name, Pos: group.pos, entry: entry{yaml.Vars{}, []string{group.Name}}}
	if group == inv.all {
		member.groups = []string{inv.ungrouped.Name}
	}
	if len(inv.dirs) == 1 {
		member.vars["inventory_dir"] = literalText(inv.dirs[0].Abs(), group.pos)
	}
	return member
}

// IsIn reports whether the host is in the group of that name.
func (inv *Inventory) IsIn(host *Host, group string) bool {
	return group == "all" || slices.Contains(inv.GroupNames(host), group)
}

// Selects reports whether valid patterns select a host that AnyMember made. It
// fails for a term that picks among the group's members by name or by position.
func (inv *Inventory) Selects(member *Host, patterns ...string) (bool, error) {
	hasPlain, named, kept := false, false, true
	for _, pattern := range patterns {
		for _, term := range splitPattern(pattern) {
			holds, err := inv.termSelects(member, strings.TrimLeft(term, "&!"))
			switch {
			case err != nil:
				return false, err
			case term[0] == '&' || term[0] == '!':
				kept = kept && holds == (term[0] == '&')
			default:
				hasPlain, named = true, named || holds
			}
		}
	}
	return (named || !hasPlain) && kept, nil
}

func (inv *Inventory) termSelects(member *Host, term string) (bool, error) {
	if match := subscript.FindStringSubmatch(term); match != nil {
		holds, err := inv.termSelects(member, match[1])
		if holds {
			err = fmt.Errorf("%s picks hosts by position, and %s has none", term, member.Name)
		}
		return false, err
	}
	if !strings.HasPrefix(term, "~") && !strings.ContainsAny(term, "*?[") {
		return inv.IsIn(member, term), nil
	}
	matches, err := matcher(term)
	if err != nil {
		return false, err
	}
	for _, name := range append(inv.GroupNames(member), inv.all.Name) {
		if holds, err := matches(name); holds || err != nil {
			return holds, err
		}
	}
	// A pattern that fits only hosts outside the group is taken to be meant for those.
	hosts, named, err := inv.matchName(term)
	if err == nil && (!named || slices.ContainsFunc(hosts, func(h *Host) bool { return inv.IsIn(h, member.groups[0]) })) {
		err = fmt.Errorf("%s picks hosts by name, and %s learns its name only when it boots", term, member.Name)
	}
	return false, err
}

// Stranger returns a host that the inventory does not list, and that has only the variables of the group all.
func (inv *Inventory) Stranger(name string) *Host {
	return &Host{Name: name, entry: entry{vars: yaml.Vars{}}}
}
