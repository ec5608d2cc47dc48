package lower

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Ansible does not render a mapping's keys. But a key that has become a value,
// as through with_dict, is rendered once it is read from a loop's item or a fact.

func (l *lowerer) noteKey(key *yaml.Node) {
	if isTemplate(key) {
		l.templatedKeys[key.Value] = key
	}
}

// withKeysRendered renders the keys that stand as values in a finished value.
func (s *scope) withKeysRendered(v value.Value) value.Value {
	if len(s.templatedKeys) == 0 {
		return v
	}
	switch v := v.(type) {
	case value.String:
		if key := s.templatedKeys[v]; key != nil {
			return s.evaluate(key)
		}
	case *value.List, *value.Dict:
		return value.MapItems(v, s.withKeysRendered)
	case *value.Choice:
		return &value.Choice{If: v.If, Then: s.withKeysRendered(v.Then), Else: s.withKeysRendered(v.Else), From: v.From}
	}
	return v
}
