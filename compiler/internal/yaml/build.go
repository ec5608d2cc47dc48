package yaml

import (
	"cmp"
	"slices"
	"strings"

	syntax "gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
)

// builder turns the library's syntax tree into Nodes.
type builder struct {
	source   *diag.Source
	textFrom func(diag.Pos) string
	masked   bool
	problems diag.List

	anchored map[*syntax.Node]*built // nil while the node is being built
	anchors  map[string]diag.Pos
	// key names the value being built: by the outermost key in a secret file, and elsewhere by the innermost.
	key string

	// What has been built so far, with aliases written out.
	depth, values, text int
	overLimit           bool
}

// built is a node and what each use of it costs.
type built struct {
	node                 *Node
	height, values, text int
}

func (b *builder) pos(from *syntax.Node) diag.Pos {
	return diag.Pos{Source: b.source, Line: from.Line, Column: from.Column}
}

func (b *builder) report(problem *diag.Diagnostic) { b.problems = append(b.problems, problem) }

func (b *builder) null(from *syntax.Node) built {
	return built{node: &Node{Pos: b.pos(from), Value: value.None{}}}
}

// spend counts a value against the limits, and reports whether they allow it.
func (b *builder) spend(from *syntax.Node, cost built) bool {
	b.values, b.text = b.values+cost.values, b.text+cost.text
	switch {
	case b.overLimit:
	case b.depth+cost.height > MaxDepth:
		b.report(diag.Errorf(b.pos(from), "values are nested deeper than the limit of %d", MaxDepth).WithHint("flatten them"))
	case b.values > maxValues || b.text > maxText:
		b.report(tooManyValues(b.pos(from)))
	default:
		return true
	}
	b.overLimit = true
	return false
}

func (b *builder) build(from *syntax.Node, unsafe bool) built {
	if from.Kind == syntax.AliasNode {
		return b.alias(from)
	}
	values, text := b.values, b.text
	if !b.spend(from, built{values: 1, text: len(from.Value)}) {
		return b.null(from)
	}
	tag := ""
	if from.Style&syntax.TaggedStyle != 0 {
		tag = from.Tag
	}
	result := built{node: &Node{Pos: b.pos(from), Unsafe: unsafe || tag == "!unsafe"}}
	result.node.Encrypted = strings.HasPrefix(tag, "!vault")
	if result.node.Encrypted || b.source.Secret {
		result.node.Secret = cmp.Or(b.key, b.source.Name)
	}
	b.noteAnchor(from)
	if from.Kind == syntax.ScalarNode {
		b.scalar(result.node, from, tag)
	} else {
		result.height = b.collection(result.node, from, tag)
	}
	result.values, result.text = b.values-values, b.text-text
	if from.Anchor != "" {
		b.anchored[from] = new(result)
	}
	return result
}

func (b *builder) noteAnchor(from *syntax.Node) {
	if from.Anchor == "" {
		return
	}
	if first, taken := b.anchors[from.Anchor]; taken {
		b.report(diag.Errorf(b.pos(from), "the anchor &%s is defined twice", from.Anchor).
			WithNote(first, "it is first defined here").WithHint("rename one of them"))
	}
	b.anchors[from.Anchor] = b.pos(from)
}

func (b *builder) alias(from *syntax.Node) built {
	target := b.anchored[from.Alias]
	if target == nil && !b.problems.HasErrors() {
		b.report(diag.Errorf(b.pos(from), "the alias *%s is inside the value that it names", from.Value).WithHint("a value cannot hold itself"))
	}
	if target == nil || !b.spend(from, *target) {
		return b.null(from)
	}
	return *target
}

func (b *builder) scalar(n *Node, from *syntax.Node, tag string) {
	switch {
	case !b.masked:
		n.Raw = from.Value
	case from.Style&syntax.DoubleQuotedStyle != 0:
		n.Raw = unmaskDoubleQuoted.Replace(from.Value)
	default:
		n.Raw = unmaskOther.Replace(from.Value)
	}
	var err error
	switch {
	case tag == "!unsafe", from.Style == 0: // Ansible types an !unsafe scalar even in quotes
		n.Value, err = resolve(n.Raw)
	case tag != "":
		n.Value, err = resolveTagged(tag, n.Raw)
	default:
		n.Value = value.String(n.Raw)
	}
	if err != nil {
		b.report(diag.Errorf(n.Pos, "%v", err).QuotingSource().WithHint("if it is text, put the whole value in quotes"))
		n.Value = value.String(n.Raw)
	}
	switch v := n.Value.(type) {
	case value.Invalid:
		n.Value = value.Invalid{Err: value.At(n.Pos, v.Err)}
	case value.String:
		textFrom, pos := b.textFrom, n.Pos
		n.locate = func(offset int) diag.Pos {
			written := textFrom(pos)
			return advance(pos, written[:locate(written, string(v), offset)])
		}
	}
}

// collection fills in a list or mapping, and returns its height.
func (b *builder) collection(n *Node, from *syntax.Node, tag string) (height int) {
	b.depth++
	defer func() { b.depth-- }()
	inBrackets := from.Style&syntax.FlowStyle != 0
	child := func(from *syntax.Node) *Node {
		if inBrackets && from.Kind == syntax.ScalarNode && from.Style == 0 && strings.HasSuffix(from.Value, ":") {
			b.report(diag.Errorf(b.pos(from), "in brackets, a word cannot end with a colon").WithHint("put a space after the colon, or the word in quotes"))
		}
		result := b.build(from, n.Unsafe)
		height = max(height, result.height)
		return result.node
	}
	ownTags := []string{"", "!unsafe", "!!map", "!!python/dict"}
	if from.Kind == syntax.MappingNode {
		n.Kind, n.Pairs = Mapping, b.pairs(from, child)
	} else {
		ownTags = []string{"", "!unsafe", "!!seq"}
		n.Kind, n.Items = Sequence, lists.Map(from.Content, child)
	}
	if !slices.Contains(ownTags, tag) {
		b.report(diag.Errorf(n.Pos, "the YAML tag %s is not supported on %s", tag, n.Describe()).WithHint("remove the tag"))
	}
	return height + 1
}

// pairs returns a mapping's entries: the merged ones, and then its own.
func (b *builder) pairs(from *syntax.Node, child func(*syntax.Node) *Node) []Pair {
	var merged, own []Pair
	for entry := range slices.Chunk(from.Content, 2) {
		bare := entry[0].Kind == syntax.ScalarNode && entry[0].Style == 0
		if bare && entry[0].Value == "<<" {
			merged = append(merged, b.merge(child(entry[1]), b.pos(entry[1]))...)
			continue
		}
		if bare && entry[0].Value == "=" {
			entry[0].Style = syntax.SingleQuotedStyle // it is special only as a value
		}
		outer := b.key
		if outer == "" || !b.source.Secret {
			b.key = entry[0].Value
		}
		pair := Pair{child(entry[0]), child(entry[1])}
		b.key = outer
		switch {
		case b.overLimit:
		case value.IsKey(pair.Key.Value):
			own = append(own, pair)
		case strings.HasPrefix(b.textFrom(b.pos(from)), "{{"):
			b.report(diag.Errorf(b.pos(from), "YAML reads a value that starts with {{ as a mapping").WithHint(quoteTemplate))
		default:
			b.report(diag.Errorf(pair.Key.Pos, "a key cannot be %s", pair.Key.Describe()).WithHint("put it in quotes"))
		}
	}
	own = lastWins(own, func(earlier, later Pair) {
		b.report(diag.Warnf("duplicate-key", later.Key.Pos, "the key %q is given twice, and only the last value counts", later.Name()).
			WithNote(earlier.Key.Pos, "it is first given here").WithHint("remove one of them"))
	})
	if merged == nil {
		return own
	}
	return lastWins(append(merged, own...), func(_, _ Pair) {})
}

// merge returns the entries that a << key brings, the weakest first.
func (b *builder) merge(sources *Node, pos diag.Pos) []Pair {
	mappings := sources.Items
	if sources.Kind != Sequence {
		mappings = []*Node{sources}
	}
	var pairs []Pair
	for _, mapping := range slices.Backward(mappings) {
		if mapping.Kind != Mapping && !b.overLimit {
			b.report(diag.Errorf(pos, "<< merges mappings, and this is %s", mapping.Describe()).WithHint("write <<: *anchor, or <<: [*one, *other]"))
		}
		pairs = append(pairs, mapping.Pairs...)
	}
	return pairs
}

// lastWins keeps each key at its first place, with its last value.
func lastWins(pairs []Pair, repeated func(earlier, later Pair)) []Pair {
	if len(pairs) < 2 {
		return pairs
	}
	places, kept := value.NewDict(), pairs[:0]
	for _, pair := range pairs {
		if place, seen := places.Get(pair.Key.Value); seen {
			earlier := &kept[place.(value.Int)]
			repeated(*earlier, pair)
			earlier.Value = pair.Value
			continue
		}
		places.Set(pair.Key.Value, value.Int(len(kept)))
		kept = append(kept, pair)
	}
	return kept
}
