package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

// Limits on a snippet, once its aliases are expanded.
const (
	maxNodes = 100_000
	maxDepth = 100
	maxBytes = 64 << 20
)

// ReadSnippet returns the mapping that a snippet holds, with no comments,
// aliases or merge keys. Its scalars keep their spelling, and so their meaning
// in either version of YAML.
func ReadSnippet(snippet ir.Snippet) (*yaml.Node, error) {
	root, err := read(snippet.YAML)
	if err != nil {
		line, message := CutLine(strings.TrimPrefix(err.Error(), "yaml: "))
		return nil, snippet.Place(line, 0, diag.Errorf(snippet.Pos, "cannot read this snippet: %s", message).
			WithHint("a snippet is one YAML mapping, once its variables are filled in"))
	}
	return root, nil
}

// CutLine splits a message of the YAML library into its line, or 0, and the rest.
func CutLine(message string) (line int, rest string) {
	if _, err := fmt.Sscanf(message, "line %d:", &line); err != nil {
		return 0, message
	}
	_, rest, _ = strings.Cut(message, ": ")
	return line, rest
}

// CheckDeliverable refuses a snippet with secrets on a host whose boot config may hold none.
func CheckDeliverable(host ir.Host, snippet ir.Snippet) error {
	if !host.DeliverSecrets || len(snippet.Secrets) == 0 {
		return nil
	}
	problem := diag.Errorf(snippet.Pos, "this snippet uses the secret %s, and is read before any is delivered", snippet.Secrets[0])
	problem.Public = true
	if host.DeliversByDefault {
		return problem.WithNote(host.ProviderPos, "the host has the CA key %s, and any process can read user-data there, so its secrets are delivered after its boot begins", host.AuthorityKey).
			WithHint("do the snippet's work in a task, or set rolec_secrets to embed, which puts that key into user-data too")
	}
	return problem.WithHint("do its work in a task, or set rolec_secrets to embed")
}

func read(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return Mapping(), nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: it holds a second document", second.Line)
	}
	root := first.Content[0]
	if root.Tag == "!!null" {
		return Mapping(), nil
	}
	if root.Kind != yaml.MappingNode {
		return nil, errors.New("it is not a mapping")
	}
	return new(expander).expand(root, 0)
}

type expander struct{ nodes, bytes int }

func (e *expander) expand(node *yaml.Node, depth int) (*yaml.Node, error) {
	e.nodes, e.bytes = e.nodes+1, e.bytes+len(node.Value)
	if e.nodes > maxNodes || e.bytes > maxBytes || depth > maxDepth {
		return nil, fmt.Errorf("it is over the limit of %d values, %d MiB or %d levels", maxNodes, maxBytes>>20, maxDepth)
	}
	if node.Kind == yaml.AliasNode {
		return e.expand(node.Alias, depth+1)
	}
	clone := &yaml.Node{Kind: node.Kind, Style: node.Style &^ yaml.FlowStyle, Tag: node.Tag, Value: node.Value, Line: node.Line, Column: node.Column}
	if node.Tag == "!!str" && (node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 || strings.Contains(node.Value, "\n")) {
		clone.Style = styleOf(node.Value)
	}
	for _, child := range node.Content {
		expanded, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		clone.Content = append(clone.Content, expanded)
	}
	if clone.Kind == yaml.MappingNode {
		return clone, resolveKeys(clone)
	}
	return clone, nil
}

// resolveKeys applies a mapping's merge keys, and refuses a repeated key.
func resolveKeys(mapping *yaml.Node) error {
	var own, inherited []*yaml.Node
	seen := map[string]bool{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		switch {
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			inherited = append(inherited, value.Content...)
		case key.Tag == "!!merge":
			inherited = append(inherited, value)
		case seen[key.Value]:
			return fmt.Errorf("line %d: the key %q is repeated", key.Line, key.Value)
		default:
			own, seen[key.Value] = append(own, key, value), true
		}
	}
	for _, parent := range inherited {
		if parent.Kind != yaml.MappingNode {
			return fmt.Errorf("line %d: only a mapping can be merged", parent.Line)
		}
		for i := 0; i < len(parent.Content); i += 2 {
			if key := parent.Content[i]; !seen[key.Value] {
				own, seen[key.Value] = append(own, key, parent.Content[i+1]), true
			}
		}
	}
	mapping.Content = own
	return nil
}
