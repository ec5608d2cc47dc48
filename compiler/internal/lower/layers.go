package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
)

// overriding returns the layers that are stronger than set_fact.
func (s *scope) overriding() stack {
	if s.role == nil {
		return stack{s.params, s.extra}
	}
	return stack{s.role.params, s.params, s.extra}
}

// declared returns the layers from the inventory up to a task's vars.
func (s *scope) declared() stack {
	switch {
	case s.hostOnly:
		return stack{s.inventoryLayers()}
	case s.role == nil:
		return stack{s.inventoryLayers(), s.play.vars, s.play.publicVars, s.vars}
	}
	return stack{s.inventoryLayers(), s.play.vars, s.play.publicVars, s.role.vars, s.vars}
}

// defaults returns the roles' defaults.
func (s *scope) defaults() stack {
	switch {
	case s.hostOnly:
		return stack{}
	case s.role == nil:
		return stack{s.play.publicDefaults}
	}
	return stack{s.play.publicDefaults, s.role.defaults}
}

// layers returns every layer, strongest first.
func (s *scope) layers() []*layer {
	return strongestFirst(s.overriding(), s.declared(), s.defaults())
}

func (s *scope) inventoryLayers() []layer {
	if s.owner == nil {
		return nil
	}
	layers, ok := s.play.inventory[s.owner]
	if !ok {
		all, problems := s.Inventory.Vars(s.owner, s.playbookDirs())
		if len(problems) > 0 && s.trial != nil { // They are for the walk itself to note.
			s.trial.spoil()
			return nil
		}
		s.note(problems)
		layers = make([]layer, 0, len(all))
		for _, vars := range all {
			layers = append(layers, layer{origin: "inventory", nodes: vars})
		}
		s.play.inventory[s.owner] = layers
	}
	return layers
}

// holder returns the strongest layer that sets a name, or nil. A role's tasks
// ask for the same names again and again, so the role remembers.
func (s *scope) holder(name string) *layer {
	role := s.role
	if role == nil || setsAny(s.vars) || setsAny(s.params) || s.owner != s.host || s.trial != nil {
		return s.findHolder(name)
	} else if role.holders == nil {
		role.holders, role.holdersAt = make(map[string]*layer, 64), s.version
	} else if role.holdersAt != s.version {
		role.holdersAt = s.version
		clear(role.holders)
	}
	found, ok := role.holders[name]
	if !ok {
		found = s.findHolder(name)
		role.holders[name] = found
	}
	return found
}

func setsAny(layers []layer) bool {
	return slices.ContainsFunc(layers, func(l layer) bool { return !l.isEmpty() })
}

func (s *scope) findHolder(name string) *layer {
	for _, layers := range [...]stack{s.overriding(), s.declared(), s.defaults()} {
		if found := layers.holder(name); found != nil {
			return found
		}
	}
	return nil
}

// definition returns where a variable's value is written, if anywhere.
func (s *scope) definition(name string) diag.Pos {
	if definitions := s.definitions(name); len(definitions) > 0 {
		return definitions[0].Pos
	}
	return diag.Pos{}
}

// Definition is one place that sets a variable.
type Definition struct {
	Origin string
	Pos    diag.Pos
}

// definitions lists the places that set a variable, strongest first.
func (s *scope) definitions(name string) []Definition {
	var found []Definition
	search := func(layers stack) {
		if layers.holder(name) == nil {
			return
		}
		for _, candidate := range strongestFirst(layers) {
			if node, ok := candidate.nodes[name]; ok && !slices.ContainsFunc(found, func(d Definition) bool { return d.Pos == node.Pos }) {
				found = append(found, Definition{candidate.origin, node.Pos})
			}
		}
	}
	search(s.overriding())
	for _, set := range slices.Backward(s.setIn(factTier, name)) {
		found = append(found, Definition{strings.TrimPrefix(set.from.What, "this "), set.from.Pos})
	}
	for _, set := range slices.Backward(s.setIn(includedTier, name)) {
		if set.node != nil {
			found = append(found, Definition{"include_vars", set.node.Pos})
		}
	}
	search(s.declared())
	search(s.defaults())
	return found
}
