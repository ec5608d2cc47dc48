package vars

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// This file is hash_behaviour = merge.

// merged returns a variable that several places define as a mapping, and nil for any other.
func merged(r Reader, name string) value.Value {
	if !r.Merges() || len(r.SetInLoop(name)) > 0 {
		return nil
	}
	weaker, stronger := writtenBetween(r, name, 0, Included), writtenBetween(r, name, SetFacts, Extra)
	included, facts := r.Bindings(Slot{Included, name}), r.Bindings(Slot{SetFacts, name})
	mappings := 0
	for _, node := range slices.Concat(weaker, stronger, nodesOf(included), nodesOf(facts)) {
		if node.MayBeMapping() {
			mappings++
		}
	}
	if mappings < 2 {
		return nil
	}
	// Of each level, one binding counts or none does, and the node may decide which.
	among := func(bindings []Binding, with func([]*yaml.Node) value.Value) value.Value {
		outcomes := slices.Clone(bindings)
		for i := range outcomes {
			outcomes[i].Value = with(nodesOf(bindings[i : i+1]))
		}
		return Latest(r, name, outcomes, func() value.Value { return with(nil) })
	}
	return among(facts, func(fact []*yaml.Node) value.Value {
		return among(included, func(file []*yaml.Node) value.Value {
			if nodes := slices.Concat(weaker, file, fact, stronger); len(nodes) > 0 {
				return r.RenderVariable(name, yaml.Merge(nodes...))
			}
			return nil
		})
	})
}

// writtenBetween returns the definitions in the layers of some levels, weakest first.
func writtenBetween(r Reader, name string, weakest, strongest Level) (all []*yaml.Node) {
	for level := weakest; level <= strongest; level++ {
		var nodes []*yaml.Node
		for _, layer := range r.Layers(level) {
			if node := layer.Nodes[name]; node != nil && !layer.NoLog {
				nodes = append(nodes, node)
			} else if layer.has(name) {
				nodes = append(nodes, asWrittenValue(layer.value(r, name), value.Source{}))
			}
		}
		if len(nodes) > 0 && (level == TaskVars || level == IncludeParams) { // These replace each other all the same.
			nodes = nodes[len(nodes)-1:]
		}
		all = append(all, nodes...)
	}
	return all
}

func nodesOf(bindings []Binding) []*yaml.Node {
	nodes := make([]*yaml.Node, len(bindings))
	for i, set := range bindings {
		nodes[i] = set.Node
		if set.Value != nil {
			nodes[i] = asWrittenValue(set.Value, set.From)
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

// MergedWithIncluded returns what an include_vars leaves of a variable that an
// earlier one may have set, and the marks that it takes over.
func (s *Store) MergedWithIncluded(name string, node *yaml.Node) (*yaml.Node, marks.Set) {
	earlier := s.Bindings(Slot{Included, name})
	switch {
	case !node.MayBeMapping() || !slices.ContainsFunc(nodesOf(earlier), (*yaml.Node).MayBeMapping):
		return node, marks.Set{}
	case len(earlier) > 1 || earlier[0].When != ir.Truth(true):
		return yaml.Unmergeable(node), marks.Set{}
	}
	return yaml.Merge(earlier[0].Node, node), earlier[0].Marks
}
