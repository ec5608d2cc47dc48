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
		all, problems := s.stage.Vars(s.owner, s.playbookDirs())
		s.note(problems)
		layers = make([]layer, 0, len(all))
		for _, vars := range all {
			layers = append(layers, layer{origin: "inventory", nodes: vars})
		}
		s.play.inventory[s.owner] = layers
	}
	return layers
}

func (l *lowerer) layersChanged() {
	l.version++
	l.layersVersion++
}

// A holder is the strongest layer that sets a name, if any does.
type holder struct {
	*layer
	among band
}

// A band is layers between which nothing that a task sets can come.
type band uint8

const (
	noBand band = iota
	overridingBand
	declaredBand
	defaultsBand
)

// holder finds a name's. A role's tasks ask for the same names again and again, so the role remembers.
func (s *scope) holder(name string) holder {
	role := s.role
	if role == nil || sets(s.vars, name) || sets(s.params, name) || s.owner != s.host {
		return s.findHolder(name)
	} else if role.holders == nil {
		role.holders, role.holdersAt = make(map[string]holder, 64), s.layersVersion
	} else if role.holdersAt != s.layersVersion {
		role.holdersAt = s.layersVersion
		clear(role.holders)
	}
	found, ok := role.holders[name]
	if !ok {
		found = s.findHolder(name)
		role.holders[name] = found
	}
	return found
}

func sets(layers []layer, name string) bool {
	return len(layers) > 0 && (&stack{layers}).holder(name) != nil
}

func (s *scope) findHolder(name string) holder {
	layers := s.overriding()
	if found := layers.holder(name); found != nil {
		return holder{found, overridingBand}
	}
	layers = s.declared()
	if found := layers.holder(name); found != nil {
		return holder{found, declaredBand}
	}
	layers = s.defaults()
	if found := layers.holder(name); found != nil {
		return holder{found, defaultsBand}
	}
	return holder{}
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
