package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/value"
)

func (s *scope) hostvars() *value.View {
	views := map[*inventory.Host]value.Value{}
	return &value.View{
		Get: func(name string) value.Value {
			host := s.stage.Host(name)
			if host == nil {
				return value.Missing("hostvars has no host %q", name)
			}
			if views[host] == nil {
				views[host] = s.of(host).view()
			}
			return views[host]
		},
		Lookup: func(name value.Unknown) value.Value {
			if s.member.is(s.host) && name.Expr == s.member.name {
				return s.of(s.host).view()
			}
			return nil
		},
		Keys: func() ([]string, error) {
			if s.member.is(s.host) {
				return nil, s.member.unlisted("hostvars")
			}
			return s.stage.hostNames(), nil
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
	if t.host == nil || t.member != nil {
		return nil
	}
	own := t.of(t.host)
	setsAnyName := slices.ContainsFunc(t.gathered, func(g gathering) bool { return g.prefix != facts.Prefix })
	if setsAnyName || own.isSetByTask(name) || t.isNamed(name) || len(own.sealedFiles()) > 0 {
		return nil
	}
	if name != "" {
		t.trace.ask(name) // If some host turns out to set it, there is another round.
	}
	if t.hindsight.sets(name) {
		return nil
	}
	return t.stage.versions.Get(t.play.Dir, func() *value.TableVersion { return new(value.TableVersion) })
}

// IsConstant implements value.Table.
func (t inventoryTable) IsConstant(host, name string) bool {
	theirs := t.of(t.stage.Host(host))
	if _, problems := t.stage.Vars(theirs.owner, t.playbookDirs()); len(problems) > 0 {
		return false // Each reader must report them.
	}
	if theirs.magic(name) != nil {
		return name == "inventory_hostname" || name == "inventory_hostname_short" || name == "group_names"
	}
	if found := theirs.holder(name); found.layer != nil {
		return isLiteral(found.nodes[name])
	}
	return !strings.HasPrefix(name, facts.Prefix) && len(theirs.sealedFiles()) == 0
}
