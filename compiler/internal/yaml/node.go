// Package yaml reads YAML and JSON as Ansible does, into trees in which every
// value keeps its position. Scalars follow YAML 1.1: yes is true, 0644 is 420.
package yaml

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// Kind is the shape of a Node.
type Kind uint8

// The kinds of Node. Aliases and merge keys are resolved while reading.
const (
	Scalar Kind = iota
	Sequence
	Mapping
)

// Node is one value in a file. Nodes are shared, so they are never changed.
// A nil Node is a value that is absent, and reads as null.
type Node struct {
	Kind Kind
	Pos  diag.Pos
	// Value is a scalar's value. It is a value.Invalid where rolec cannot hold
	// the value (a huge integer, a !vault), so that only using it is an error.
	Value value.Value
	// Raw is a scalar's text before it was given a type: "0644" for 420.
	Raw   string
	Items []*Node
	Pairs []Pair
	// Unsafe is set at and below an !unsafe tag: the text is not a template.
	Unsafe bool
	// Beside holds the plain variables that are withheld along with a sealed file, and are not in its fingerprint.
	Beside *value.Dict
	// Secret is the name of the secret that the node is, or is a part of.
	Secret string
	// Encrypted marks a !vault scalar, whose vault is in Raw.
	Encrypted bool

	locate func(offset int) diag.Pos
}

// Pair is one entry of a mapping. Its key is a scalar.
type Pair struct{ Key, Value *Node }

// Name returns the key as text.
func (p Pair) Name() string {
	if text, ok := p.Key.Text(); ok {
		return text
	}
	return p.Key.Raw
}

// Get returns the value of a key, or nil if n is not a mapping that has it.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, pair := range n.Pairs {
		if pair.Name() == key {
			return pair.Value
		}
	}
	return nil
}

// Text returns the value of n, if it is a string.
func (n *Node) Text() (string, bool) {
	if n == nil {
		return "", false
	}
	text, ok := n.Value.(value.String)
	return string(text), ok
}

// IsNull reports whether n is null or absent.
func (n *Node) IsNull() bool { return n == nil || n.Value == value.None{} }

// Describe names the type of n for a message: "a list".
func (n *Node) Describe() string {
	switch {
	case n.IsNull():
		return "nothing"
	case n.Encrypted:
		return "an encrypted value"
	case n.Kind == Sequence:
		return "a list"
	case n.Kind == Mapping:
		return "a mapping"
	}
	switch n.Value.(type) {
	case value.String:
		return "text"
	case value.Bool:
		return "a boolean"
	case value.Int, value.Float:
		return "a number"
	}
	return "a value that rolec cannot read"
}

// PosAt returns the place in the file of a byte of a string's value.
func (n *Node) PosAt(offset int) diag.Pos {
	switch {
	case n == nil:
		return diag.Pos{}
	case n.locate == nil:
		return n.Pos
	}
	return n.locate(offset)
}

// Slice returns a string node for text, which stands at offset in n's value.
func (n *Node) Slice(text string, offset int) *Node {
	return n.Derive(text, func(i int) int { return offset + i })
}

// Derive returns a string node for text that was made from n's value. origin
// maps an offset into text to the offset into n's value that it came from.
func (n *Node) Derive(text string, origin func(offset int) int) *Node {
	locate := func(offset int) diag.Pos { return n.PosAt(origin(offset)) }
	return &Node{Pos: locate(0), Value: value.String(text), Raw: text, Unsafe: n != nil && n.Unsafe, locate: locate}
}

// Plain returns the value of n, with no template rendered.
func (n *Node) Plain() value.Value {
	switch {
	case n == nil:
		return value.None{}
	case n.Kind == Sequence:
		return value.NewList(lists.Map(n.Items, (*Node).Plain)...)
	case n.Kind == Mapping:
		dict := value.NewDict()
		for _, pair := range n.Pairs {
			dict.Set(pair.Key.Value, pair.Value.Plain())
		}
		return dict
	}
	return n.Value
}

// FromValue returns v as if it had been written at pos.
func FromValue(v value.Value, pos diag.Pos) *Node {
	n := &Node{Pos: pos}
	switch v := v.(type) {
	case *value.List:
		n.Kind = Sequence
		for _, item := range v.Items() {
			n.Items = append(n.Items, FromValue(item, pos))
		}
	case *value.Dict:
		n.Kind = Mapping
		for key, item := range v.All() {
			n.Pairs = append(n.Pairs, Pair{FromValue(key, pos), FromValue(item, pos)})
		}
	case value.String:
		n.Value, n.Raw = v, string(v)
	case value.None, value.Bool, value.Int, value.Float:
		n.Value = v
		n.Raw, _ = value.Repr(v) // known scalars always have one
	default:
		n.Value = v
	}
	return n
}

// FromText returns a string node for text that stands on one line, from pos on.
func FromText(text string, pos diag.Pos) *Node {
	locate := func(offset int) diag.Pos { return advance(pos, text[:min(max(offset, 0), len(text))]) }
	return &Node{Pos: pos, Value: value.String(text), Raw: text, locate: locate}
}
