package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is hash_behaviour = merge.

// merged returns a variable that several sources define as a mapping, and nil for any other.
func (s *scope) merged(name string) value.Value {
	if !s.Config.MergesMappings || len(s.setInLoop(name)) > 0 {
		return nil
	}
	weaker, stronger := s.mergedLayers(name)
	included, facts := s.setIn(includedTier, name), s.setIn(factTier, name)
	mappings := 0
	for _, node := range slices.Concat(weaker, stronger, nodesOf(included), nodesOf(facts)) {
		if node.MayBeMapping() {
			mappings++
		}
	}
	if mappings < 2 {
		return nil
	}
	// Of each tier, one binding counts or none does, and the node may decide which.
	among := func(bindings []binding, with func([]*yaml.Node) value.Value) value.Value {
		outcomes := slices.Clone(bindings)
		for i := range outcomes {
			outcomes[i].value = with(nodesOf(bindings[i : i+1]))
		}
		return s.latest(name, outcomes, func() value.Value { return with(nil) })
	}
	return among(facts, func(fact []*yaml.Node) value.Value {
		return among(included, func(file []*yaml.Node) value.Value {
			if nodes := slices.Concat(weaker, file, fact, stronger); len(nodes) > 0 {
				return s.variable(name, yaml.Merge(nodes...))
			}
			return nil
		})
	})
}

// mergedLayers returns the definitions below and above those that tasks make, the weakest first.
func (s *scope) mergedLayers(name string) (weaker, stronger []*yaml.Node) {
	in := func(layers ...[]layer) (nodes []*yaml.Node) {
		for _, candidate := range slices.Concat(layers...) {
			if candidate.noLog && sets([]layer{candidate}, name) {
				nodes = append(nodes, asWrittenValue(s.valueIn(&candidate, name), value.Source{}))
			} else if node, ok := candidate.nodes[name]; ok {
				nodes = append(nodes, node)
			} else if v, ok := candidate.values[name]; ok {
				s.mark(candidate.marks)
				nodes = append(nodes, asWrittenValue(v, value.Source{}))
			}
		}
		return nodes
	}
	// The vars of blocks, tasks and includes replace each other all the same.
	innermost := func(layers []layer) []*yaml.Node {
		nodes := in(layers)
		return nodes[max(len(nodes)-1, 0):]
	}
	if s.hostOnly {
		return in(s.inventoryLayers()), in(s.extra)
	}
	var role activeRole
	if s.role != nil {
		role = *s.role
	}
	weaker = in(s.play.publicDefaults, role.defaults, s.inventoryLayers(), s.play.vars, s.play.publicVars, role.given, role.vars)
	return append(weaker, innermost(s.vars)...), slices.Concat(in(role.params), innermost(s.params), in(s.extra))
}

func nodesOf(bindings []binding) []*yaml.Node {
	nodes := make([]*yaml.Node, len(bindings))
	for i, set := range bindings {
		if nodes[i] = set.node; set.value != nil {
			nodes[i] = asWrittenValue(set.value, set.from)
		}
	}
	return nodes
}

// asWrittenValue returns a node that evaluates to v, with no text in it rendered again.
func asWrittenValue(v value.Value, from value.Source) *yaml.Node {
	node := &yaml.Node{Pos: from.Pos, Value: v, Unsafe: true}
	if dict, ok := v.(*value.Dict); ok {
		node.Kind, node.Value = yaml.Mapping, nil
		for key, item := range dict.All() {
			node.Pairs = append(node.Pairs, yaml.Pair{Key: asWrittenValue(key, from), Value: asWrittenValue(item, from)})
		}
	}
	return node
}

// mergedWithIncluded returns what an include_vars leaves of a variable that an earlier one may have set.
func (l *lowerer) mergedWithIncluded(name string, node *yaml.Node) *yaml.Node {
	earlier := l.bindings[slot{includedTier, name}]
	switch {
	case !l.Config.MergesMappings || !node.MayBeMapping() || !slices.ContainsFunc(nodesOf(earlier), (*yaml.Node).MayBeMapping):
		return node
	case len(earlier) > 1 || earlier[0].when != ir.Truth(true):
		return yaml.Unmergeable(node)
	}
	l.mark(earlier[0].marks)
	return yaml.Merge(earlier[0].node, node)
}
