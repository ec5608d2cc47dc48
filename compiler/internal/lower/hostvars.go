package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
)

func (s *scope) hostvars() *value.View {
	views := map[*inventory.Host]value.Value{}
	return &value.View{
		Get: func(name string) value.Value {
			host := s.inventory.Host(name)
			if host == nil {
				return value.Missing("hostvars has no host %q", name)
			}
			if views[host] == nil {
				views[host] = s.of(host).view()
			}
			return views[host]
		},
		Lookup: func(name value.Unknown) value.Value {
			if s.fleet.Member.Is(s.host) && name.Expr == s.fleet.Member.Name().Expr {
				return s.of(s.host).view()
			}
			return nil
		},
		Keys: func() ([]string, error) {
			if s.fleet.Member.Is(s.host) {
				return nil, s.fleet.Member.Unlisted("hostvars")
			}
			return s.inventory.HostNames(), nil
		},
		Table: inventoryTable{s},
	}
}

var noFrame frame

// of returns a host's own variables, as hostvars gives them.
func (s *scope) of(host *inventory.Host) *scope {
	return &scope{lowerer: s.lowerer, frame: &noFrame, owner: host, hostOnly: true, frozen: s.frozen, rendering: s.rendering}
}

// inventoryTable says which parts of hostvars are only what the inventory has written out.
// Those are the same for every host, and so what is made of them can be cached.
type inventoryTable struct{ *scope }

// Version implements value.Table. It is nil for a name that this host's tasks, or any other's, may have set.
func (t inventoryTable) Version(name string) *value.TableVersion {
	if t.host == nil || t.fleet.Member != nil {
		return nil
	}
	own := t.of(t.host)
	setsAnyName := slices.ContainsFunc(t.store.Gathered(), func(g vars.Gathering) bool { return g.Prefix != facts.Prefix })
	if setsAnyName || len(t.found) > 0 || vars.IsSetByTask(own, name) || t.isNamed(name) || len(own.sealedFiles()) > 0 {
		return nil
	}
	if t.link.AnyoneSets(name) || t.link.AnyoneSets(fleet.FindsFacts.Name) {
		return nil
	}
	return t.inventory.Version(t.play.Dir)
}

// IsConstant implements value.Table.
func (t inventoryTable) IsConstant(host, name string) bool {
	theirs := t.of(t.inventory.Host(host))
	if _, problems := t.inventory.Vars(theirs.owner, []project.Path{t.play.Dir}); len(problems) > 0 {
		return false // Each reader must report them.
	}
	if theirs.Magic(name) != nil {
		return name == "inventory_hostname" || name == "inventory_hostname_short" || name == "group_names"
	}
	if found, _ := vars.Written(theirs, name); found != nil {
		return isLiteral(found.Nodes[name])
	}
	return !strings.HasPrefix(name, facts.Prefix) && len(theirs.sealedFiles()) == 0
}

// MatchHosts implements lookup.Context.
func (s *scope) MatchHosts(patterns ...string) ([]*inventory.Host, error) {
	return s.fleet.Match(s.inventory, s.host, patterns...)
}

// noteRead tells a group's config which of its own variables it depends on.
func (s *scope) noteRead(name string) {
	if s.owner == s.host {
		s.fleet.Member.NoteRead(s.host, name)
	}
}
