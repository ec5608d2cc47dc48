package yaml

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
)

// Set gives a variable a value. Under hash_behaviour = merge, a mapping is merged into the one that it had.
func (l *Loader) Set(vars Vars, name string, node *Node) {
	if old := vars[name]; l.Merges && old != nil {
		node = Merge(old, node)
	}
	vars[name] = node
}

// SetAll is Set for each variable in more.
func (l *Loader) SetAll(vars, more Vars) {
	for name, node := range more {
		l.Set(vars, name, node)
	}
}

// Merge merges definitions, the weakest first, at every depth. Only mappings that
// are written out merge: anything else, a template too, replaces what is weaker.
func Merge(nodes ...*Node) *Node {
	last := nodes[len(nodes)-1]
	start := len(nodes)
	for start > 0 && nodes[start-1].Kind == Mapping {
		start--
	}
	switch weaker := nodes[:max(start-1, 0)]; {
	case start == len(nodes) && (!last.MayBeMapping() || !slices.ContainsFunc(weaker, (*Node).MayBeMapping)):
		return last
	case start == len(nodes), start > 0 && nodes[start-1].MayBeMapping():
		return Unmergeable(last)
	case slices.ContainsFunc(weaker, (*Node).MayBeMapping):
		// Ansible merges some sources among themselves first, so that the one between may or may not count.
		refusal := value.Refuse("this mapping is merged with another, and a value that is no mapping comes between them").
			WithHint("under hash_behaviour = merge, write each definition of it as a mapping")
		return &Node{Pos: last.Pos, Value: value.Invalid{Err: value.At(last.Pos, refusal).WithNote(nodes[start-1].Pos, "it is this one")}}
	case start == len(nodes)-1:
		return last
	}
	merged := &Node{Kind: Mapping, Pos: last.Pos}
	definitions := map[value.Value][]*Node{}
	for _, node := range nodes[start:] {
		merged.Secret = cmp.Or(node.Secret, merged.Secret)
		for _, pair := range node.Pairs {
			if definitions[pair.Key.Value] == nil {
				merged.Pairs = append(merged.Pairs, pair)
			}
			definitions[pair.Key.Value] = append(definitions[pair.Key.Value], pair.Value)
		}
	}
	for i, pair := range merged.Pairs {
		merged.Pairs[i].Value = Merge(definitions[pair.Key.Value]...)
	}
	return merged
}

// MayBeMapping reports whether n is a mapping, or a run-time value that may be one.
func (n *Node) MayBeMapping() bool {
	return n.Kind == Mapping || n.Value != nil && value.AnySide(n.Value, func(side value.Value) bool { return side.TypeName() == "dict" })
}

// Unmergeable stands for the merge of n with a mapping, where only the node could make that.
func Unmergeable(n *Node) *Node {
	refusal := value.Refuse("hash_behaviour = merge would merge this with a mapping, and only the node knows one of them").
		WithHint("give it a name of its own, and use the combine filter")
	return &Node{Pos: n.Pos, Value: value.Invalid{Err: value.At(n.Pos, refusal)}}
}
