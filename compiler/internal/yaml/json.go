package yaml

import (
	"encoding/json"
	"fmt"
	"strings"

	syntax "gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
)

// isJSON reports whether Ansible would read text as JSON, which it tries first.
// The two differ: 1e3 is a number only in JSON.
func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

// readJSON returns valid JSON as a YAML syntax tree with explicit types.
func (b *builder) readJSON() (*syntax.Node, *diag.Diagnostic) {
	text := b.source.Text
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	pos, offset := b.source.PosAt(0), 0
	open := []*syntax.Node{{}}
	for range 2 * maxValues {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\n,:"))
		pos, offset = advance(pos, text[offset:start]), start
		token, err := decoder.Token()
		if err != nil {
			return nil, diag.Errorf(pos, "this is not valid JSON: %v", err)
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			open = open[:len(open)-1]
			if len(open) == 1 {
				return open[0].Content[0], nil
			}
			continue
		}
		node, parent := jsonNode(token), open[len(open)-1]
		node.Line, node.Column = pos.Line, pos.Column
		parent.Content = append(parent.Content, node)
		if node.Kind != syntax.ScalarNode {
			open = append(open, node)
		}
	}
	return nil, tooManyValues(pos)
}

func jsonNode(token json.Token) *syntax.Node {
	node := &syntax.Node{Kind: syntax.ScalarNode}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = syntax.SequenceNode
		if token == '{' {
			node.Kind = syntax.MappingNode
		}
	case string:
		node.Value, node.Style = token, syntax.DoubleQuotedStyle
	case json.Number:
		node.Value = token.String()
		if strings.ContainsAny(node.Value, ".eE") {
			node.Tag, node.Style = "!!float", syntax.TaggedStyle
		}
	case bool:
		node.Value = fmt.Sprint(token)
	}
	return node
}
