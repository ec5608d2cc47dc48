package ignition

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vincent-petithory/dataurl"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

// toButane spells an Ignition config as Butane does. Apart from its sugar,
// Butane is the same tree with other names, so the two cannot drift apart.
func toButane(config []byte, dialect variant, spec int) ([]byte, error) {
	decoder := json.NewDecoder(bytes.NewReader(config))
	decoder.UseNumber()
	body, err := convert(decoder, "")
	if err != nil {
		return nil, err
	}
	root := document.Mapping()
	document.Set(root, "variant", document.String(string(dialect)))
	document.Set(root, "version", document.Plain(specs[spec].butane[dialect]))
	if settings := document.Get(body, "ignition"); len(remove(settings, "version").Content) == 0 {
		remove(body, "ignition")
	}
	root.Content = append(root.Content, body.Content...)
	explain(root)
	return document.Encode(root)
}

// explain adds comments to the entries that no role or snippet asked for.
func explain(root *yaml.Node) {
	notes := map[string]string{
		node.StateDir:        "rolec's state. Below its preload/ are the roles' files, which the script puts in place.",
		node.BootScript:      "The tasks, with each file's mode and owner. apply.sh has them in a readable form.",
		node.BootSessionPath: "Gives the tasks the environment, limits and umask of a login.",
		node.BootStamp:       "Takes the place of any mark of success that the image has.",
		node.BootUnit:        "Runs the script until it has succeeded once.",
	}
	for _, section := range root.Content {
		for _, list := range section.Content {
			for _, entry := range list.Content {
				if entry.Kind == yaml.MappingNode && len(entry.Content) > 0 {
					entry.HeadComment = notes[entry.Content[1].Value]
				}
			}
		}
	}
}

// convert reads the next JSON value, which is that of key.
func convert(decoder *json.Decoder, key string) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case json.Delim:
		return convertCollection(decoder, token == '{')
	case string:
		return document.String(token), nil
	case json.Number:
		if mode, err := token.Int64(); err == nil && key == "mode" {
			return document.Plain(fmt.Sprintf("0%03o", mode)), nil
		}
	}
	return document.Plain(fmt.Sprint(token)), nil
}

func convertCollection(decoder *json.Decoder, isMapping bool) (*yaml.Node, error) {
	collection := document.Sequence()
	if isMapping {
		collection = document.Mapping()
	}
	for decoder.More() {
		key := ""
		if isMapping {
			token, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			key = snakeCase(fmt.Sprint(token))
			collection.Content = append(collection.Content, document.String(key))
		}
		value, err := convert(decoder, key)
		if err != nil {
			return nil, err
		}
		collection.Content = append(collection.Content, value)
	}
	if isMapping {
		inline(collection)
		arrange(collection)
	}
	_, err := decoder.Token()
	return collection, err
}

func snakeCase(key string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(key, "MiB", "Mib") {
		if unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// inline turns a data URL that holds text into that text.
func inline(resource *yaml.Node) {
	source, compression := document.Get(resource, "source"), document.Get(resource, "compression")
	// Butane would parse an inline config, and the refusal is none.
	if source == nil || source.Value == refusal || compression != nil && compression.Value != "" {
		return
	}
	if decoded, err := dataurl.DecodeString(source.Value); err == nil && document.IsText(string(decoded.Data)) {
		document.Set(remove(remove(resource, "source"), "compression"), "inline", document.String(string(decoded.Data)))
	}
}

// arrange puts what names an entry first, and its contents last.
func arrange(mapping *yaml.Node) {
	rank := map[string]int{"name": -1, "path": -1, "user": 1, "group": 2, "contents": 3, "dropins": 4}
	pairs := slices.Collect(slices.Chunk(mapping.Content, 2))
	slices.SortStableFunc(pairs, func(a, b []*yaml.Node) int { return rank[a[0].Value] - rank[b[0].Value] })
	mapping.Content = slices.Concat(pairs...)
}

func remove(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
		}
	}
	return mapping
}
