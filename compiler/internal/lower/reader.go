package lower

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// reader is a scope as package vars sees it.
type reader struct{ s *scope }

func (s *scope) reader() reader { return reader{s} }

func (r reader) Layers(level vars.Level) []vars.Layer {
	switch s := r.s; {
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
	case s.role != nil && s.role.layers.At(level) != nil:
		return s.role.layers.At(level)
	default:
		return s.play.layers.At(level)
	}
}

func (r reader) Bindings(at vars.Slot) []vars.Binding {
	switch s := r.s; s.owner {
	case nil:
		return nil
	case s.host:
		return cmp.Or(s.frozen, s.store).Bindings(at)
	default:
		return s.link.SetOn(s.owner, at, s.now)
	}
}

func (r reader) SetInLoop(name string) []vars.Binding {
	if r.s.beforeLoop == nil {
		return nil
	}
	at := vars.Slot{Level: vars.SetFacts, Name: name}
	isOlder := func(set vars.Binding) bool { return slices.Contains(r.s.beforeLoop.Bindings(at), set) }
	return slices.DeleteFunc(slices.Clone(r.Bindings(at)), isOlder)
}

func (r reader) Fact(name string, otherwise func() value.Value) value.Value {
	return r.s.gatheredVariable(name, otherwise)
}

func (r reader) Magic(name string) value.Value                   { return r.s.magic(name) }
func (r reader) Fallback(name string) value.Value                { return r.s.fallback(name) }
func (r reader) Merges() bool                                    { return r.s.Config.MergesMappings }
func (r reader) Render(name string, node *yaml.Node) value.Value { return r.s.variable(name, node) }
func (r reader) Mark(read marks.Set)                             { r.s.mark(read) }
func (r reader) Hide(v value.Value) value.Value                  { return r.s.hide(secrecy.NoLog, v) }
func (r reader) Decided(cond ir.Expr) ir.Expr                    { return r.s.decided(cond) }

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
		all, problems := s.inventory.Vars(s.owner, s.playbookDirs())
		s.note(problems)
		layers = lists.Map(all, func(nodes yaml.Vars) vars.Layer { return vars.Layer{Nodes: nodes} })
		s.play.hostLayers[key] = layers
	}
	return layers
}
