// Package origin leads from a place in rendered YAML back to where it was
// written. Rendering keeps no record for it: all is worked out when asked.
package origin

import (
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Value is the origin of YAML that was made from a mapping.
type Value struct {
	// Written is nil if the mapping was computed.
	Written *yaml.Node

	parse sync.Once
	made  *yaml.Node
}

// Locate follows the keys and items that lead to a place for as long as both have them.
func (v *Value) Locate(rendered diag.Pos) (diag.Pos, bool) {
	v.parse.Do(func() { v.made, _ = yaml.Parse(rendered.Source) })
	made, written := v.made, v.Written
	if made == nil || written == nil {
		return diag.Pos{}, false
	}
	reached := func(node *yaml.Node) bool {
		return node.Pos.Line < rendered.Line || node.Pos.Line == rendered.Line && node.Pos.Column <= rendered.Column
	}
	for made.Kind == written.Kind {
		var nextMade, nextWritten, key *yaml.Node
		for i, item := range made.Items {
			if reached(item) {
				nextMade = item
				if len(made.Items) == len(written.Items) {
					nextWritten = written.Items[i]
				}
			}
		}
		for _, pair := range made.Pairs {
			if reached(pair.Key) {
				nextMade = pair.Value
				key, nextWritten = entry(written, pair.Name())
			}
		}
		switch {
		case nextMade == nil:
			text, _ := written.Text()
			return written.Pos, !templar.IsTemplate(text)
		case nextWritten == nil:
			return written.Pos, false
		case !reached(nextMade):
			return key.Pos, true
		}
		made, written = nextMade, nextWritten
	}
	return written.Pos, false
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for _, pair := range mapping.Pairs {
		if pair.Name() == name {
			return pair.Key, pair.Value
		}
	}
	return nil, nil
}
