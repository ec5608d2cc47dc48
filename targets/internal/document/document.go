// Package document builds the YAML of the boot formats, and reads their snippets.
package document

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Mapping returns an empty mapping.
func Mapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// Sequence returns a sequence of items.
func Sequence(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

// Plain returns a scalar that is written as it stands, such as a number.
func Plain(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// String returns UTF-8 text as a scalar that YAML 1.1 and 1.2 both read as that string.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: styleOf(text)}
}

func styleOf(text string) yaml.Style {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case isWord(text):
		return 0
	case strings.Contains(text, "\n") && IsText(text) && !unicode.IsSpace(first):
		// The encoder misplaces a block's indentation after leading white space.
		return yaml.LiteralStyle
	}
	return yaml.DoubleQuotedStyle
}

// isWord reports whether text needs no quotes: it starts as a name or a path
// does, and is none of the words that YAML 1.1 gives a meaning.
func isWord(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if text == "" || !strings.Contains(letters+"/", text[:1]) || strings.TrimLeft(text, letters+"0123456789/._@+-") != "" {
		return false
	}
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
		return false
	}
	return true
}

// IsText reports whether a person can read content as it stands.
func IsText(content string) bool {
	for _, r := range content {
		if (r < ' ' || r > '~') && r != '\n' && r != '\t' && !strconv.IsPrint(r) {
			return false
		}
	}
	return utf8.ValidString(content)
}

// Get returns the value of a key in a mapping, or nil.
func Get(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// Set gives a key of a mapping its value. A new key goes last.
func Set(mapping *yaml.Node, key string, value *yaml.Node) {
	if old := Get(mapping, key); old != nil {
		*old = *value
	} else {
		mapping.Content = append(mapping.Content, String(key), value)
	}
}

// Encode returns a node as a document.
func Encode(root *yaml.Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}
