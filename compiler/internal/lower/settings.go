package lower

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// hostVariables is a scope as the packages settings and connection see it.
type hostVariables struct{ s *scope }

func (v hostVariables) Variable(name string) (value.Value, bool)    { return v.s.Variable(name) }
func (v hostVariables) Node(name string) *yaml.Node                 { return v.s.settingNode(name) }
func (v hostVariables) Pos(name string) diag.Pos                    { return v.s.definition(name) }
func (v hostVariables) Finish(node *yaml.Node) (value.Value, error) { return v.s.finish(node) }
func (v hostVariables) ReadsSecret(read func()) bool                { return v.s.tracking(read).Any() }
func (v hostVariables) Keyword(which playbook.Setting) *yaml.Node   { return v.s.keyword(which) }
func (v hostVariables) Text(node *yaml.Node, what string) (string, error) {
	return v.s.text(node, what)
}

// settingNode returns the written definition of a variable that wins, or nil.
func (s *scope) settingNode(name string) *yaml.Node {
	s.noteRead(name)
	for _, layer := range vars.Layers(s) {
		if node := layer.Nodes[name]; node != nil {
			return node
		}
	}
	return nil
}

func (s *scope) checkSettingNames() {
	for _, layer := range vars.Layers(s) {
		for name, node := range layer.Nodes {
			if err := settings.CheckName(name, node.Pos); err != nil {
				s.report(node.Pos, err)
			}
		}
	}
}

// checkSettingPlaces refuses rolec's settings where they would come too late to count.
func (s *scope) checkSettingPlaces() {
	for _, name := range settings.Names {
		if all := vars.Definitions(s, name); len(all) > 0 && !all[0].IsOfHost() {
			s.report(all[0].Pos, diag.Errorf(all[0].Pos, "%s describes a host, so it cannot be set in %s", name, all[0].Origin).
				WithHint("set it in the inventory, in group_vars or host_vars, or with -e"))
		}
	}
	if all := vars.Definitions(s, settings.Boot); len(all) > 0 {
		s.report(all[0].Pos, diag.Errorf(all[0].Pos, "%s has no effect in %s", settings.Boot, all[0].Origin).
			WithHint("give it in the vars of a task, a block, an include or a handler"))
	}
}

// checkSettingsStay refuses one of rolec's settings that a host gains after it was described.
func (l *lowerer) checkSettingsStay(described *fleet.Inventory) {
	current := l.inventory
	if current == described {
		return
	}
	winners := func(st *fleet.Inventory) (places []diag.Pos) {
		l.inventory = st
		for _, name := range settings.Names {
			places = append(places, l.scope(frame{}).of(l.host).definition(name))
		}
		return places
	}
	before := winners(described)
	for i, pos := range winners(current) {
		if pos != before[i] {
			l.report(pos, diag.Errorf(pos, "%s describes a host, so group_by and add_host cannot change it once the host is in a play", settings.Names[i]).
				WithHint("set it for the host, or for a group that the inventory puts it in"))
		}
	}
}
