package lower

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// This file makes a scope a vars.Reader. The rest of that is in magic.go, gathered.go and evaluate.go.

func (s *scope) Layers(level vars.Level) []vars.Layer {
	switch {
	case level == vars.Extra:
		return s.extra
	case level == vars.Inventory:
		return s.inventoryLayers()
	case s.hostOnly:
		return nil
	case level == vars.TaskVars:
		return s.vars
	case level == vars.IncludeParams:
		return s.params
	case s.role != nil && s.role.layers[level] != nil:
		return s.role.layers[level]
	default:
		return s.play.layers[level]
	}
}

func (s *scope) Bindings(at vars.Slot) []vars.Binding {
	switch s.owner {
	case nil:
		return nil
	case s.host:
		bindings := cmp.Or(s.frozen, s.store).Bindings(at)
		if s.oldFacts && at.Level == vars.SetFacts {
			return lists.Map(bindings, func(set vars.Binding) vars.Binding {
				set.Value = asOldFact(set.Value)
				return set
			})
		}
		return bindings
	default:
		return s.theirBindings(at)
	}
}

func (s *scope) SetInLoop(name string) []vars.Binding {
	if s.beforeLoop == nil {
		return nil
	}
	at := vars.Slot{Level: vars.SetFacts, Name: name}
	isOlder := func(set vars.Binding) bool { return slices.Contains(s.beforeLoop.Bindings(at), set) }
	return slices.DeleteFunc(slices.Clone(s.Bindings(at)), isOlder)
}

func (s *scope) Merges() bool                        { return s.Config.MergesMappings }
func (s *scope) Depend(read marks.Set)               { s.mark(read) }
func (s *scope) HideNoLog(v value.Value) value.Value { return s.hide(secrecy.NoLog, v) }

// hostAt is a host in one state of the inventory.
type hostAt struct {
	host      *inventory.Host
	inventory *fleet.Inventory
}

func (s *scope) inventoryLayers() []vars.Layer {
	if s.owner == nil {
		return nil
	}
	key := hostAt{s.owner, s.inventory}
	layers, ok := s.play.hostLayers[key]
	if !ok {
		all, problems := s.inventory.Vars(s.owner, []project.Path{s.play.Dir})
		s.note(problems)
		layers = lists.Map(all, func(nodes yaml.Vars) vars.Layer { return vars.Layer{Nodes: nodes} })
		s.play.hostLayers[key] = layers
	}
	return layers
}
