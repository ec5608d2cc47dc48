package answers

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/base/lists"
)

// This file writes JSON as YAML, in which a change is a readable diff. Keys keep their order, and numbers their digits.

// text is a string that is written as lines only where they read back the same.
type text string

// MarshalYAML implements yaml.Marshaler.
func (t text) MarshalYAML() (any, error) {
	if !utf8.ValidString(string(t)) {
		return string(t), nil // The library writes it in base64.
	}
	return textNode(string(t)), nil
}

// linesTag marks the list of a text's lines, for a text that YAML has no block for.
const linesTag = "!lines"

func textNode(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	isOdd := func(r rune) bool { return (!unicode.IsPrint(r) || r > 0xffff) && r != '\n' && r != '\t' }
	// The library's blocks cannot start with white space, nor end in an empty line, and their lines cannot end in a space.
	if strings.ContainsFunc(s, isOdd) || strings.TrimSpace(s) != strings.TrimSuffix(s, "\n") || s == "\n" || strings.Contains(s, " \n") ||
		s == "<<" || isBare(s) && json.Valid([]byte(s)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// inLines breaks up the values that would be one long quoted line.
func inLines(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			inLines(child)
		}
	}
	if node.Style == yaml.DoubleQuotedStyle && strings.Count(node.Value, "\n") > 1 {
		*node = yaml.Node{Kind: yaml.SequenceNode, Tag: linesTag, Content: lists.Map(strings.Split(node.Value, "\n"), textNode)}
	}
}

// inexact matches the escapes of surrogates, of which Go replaces one that stands alone.
var inexact = regexp.MustCompile(`\\u[dD][89a-fA-F]`)

// toYAML reports false for what is no JSON, or has a text that is no Unicode.
func toYAML(value json.RawMessage) (node *yaml.Node, exact bool) {
	if !json.Valid(value) || !utf8.Valid(value) {
		return nil, false
	}
	node = tree(value)
	inLines(node)
	isReplaced := func(n *yaml.Node) bool { return strings.ContainsRune(n.Value, utf8.RuneError) }
	return node, !inexact.Match(value) || !anyNode(node, isReplaced)
}

func anyNode(node *yaml.Node, test func(*yaml.Node) bool) bool {
	return test(node) || slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return anyNode(child, test) })
}

// tree takes valid JSON.
func tree(value []byte) *yaml.Node {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	return nextNode(decoder)
}

func nextNode(decoder *json.Decoder) *yaml.Node {
	token, _ := decoder.Token() // It is valid.
	switch token := token.(type) {
	case json.Delim:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			node.Content = append(node.Content, nextNode(decoder))
		}
		_, _ = decoder.Token()
		return node
	case string:
		return textNode(token)
	case json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: token.String()}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(token)}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
}

// isBare tells a number, a boolean or null from other JSON.
func isBare(value string) bool { return !strings.ContainsAny(value, `"[{`) }

// toJSON returns nil for a node that is not there.
func toJSON(node *yaml.Node) (json.RawMessage, error) {
	if node.IsZero() {
		return nil, nil
	}
	var out bytes.Buffer
	err := writeJSON(&out, node)
	return out.Bytes(), err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) error {
	switch {
	case node.Kind == yaml.ScalarNode && node.Style == 0 && isBare(node.Value) && json.Valid([]byte(node.Value)):
		out.WriteString(node.Value)
		return nil
	case node.Tag == linesTag:
		writeString(out, strings.Join(lists.Map(node.Content, func(line *yaml.Node) string { return line.Value }), "\n"))
		return nil
	case node.Kind == yaml.ScalarNode && node.ShortTag() == "!!str":
		writeString(out, node.Value)
		return nil
	case node.Kind != yaml.MappingNode && node.Kind != yaml.SequenceNode:
		return errors.New("this answer holds what JSON cannot")
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	out.WriteByte(brackets[0])
	for i, child := range node.Content {
		if i > 0 {
			out.WriteByte(separators[i%2])
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			writeString(out, child.Value)
		} else if err := writeJSON(out, child); err != nil {
			return err
		}
	}
	return out.WriteByte(brackets[1])
}

func writeString(out *bytes.Buffer, s string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // Any string can be.
	out.Truncate(out.Len() - len("\n"))
}

// Compacted returns a value as it will be read back.
func Compacted(value json.RawMessage) json.RawMessage {
	if node, exact := toYAML(value); exact {
		value, _ = toJSON(node) // It came from JSON.
	}
	return value
}
