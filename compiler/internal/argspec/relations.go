package argspec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
)

// checkRelations holds the keys that a mapping has against the rules that tie them to each other.
func (c *checker) checkRelations(name string, given map[string]value.Value, option yaml.Pair) {
	require := func(keys *yaml.Node, rule string, holds func(present, all int) bool) {
		names := namesIn(keys)
		absent := slices.DeleteFunc(slices.Clone(names), func(key string) bool { return given[key] != nil })
		if !holds(len(names)-len(absent), len(names)) {
			c.reject(option, fmt.Sprintf("%s needs %s: %s", name, rule, strings.Join(names, ", ")), "change its keys")
		}
	}
	some := func(present, _ int) bool { return present > 0 }
	every := func(present, all int) bool { return present == all }
	for _, keys := range itemsIn(option.Value.Get("mutually_exclusive")) {
		require(keys, "at most one of", func(present, _ int) bool { return present <= 1 })
	}
	for _, keys := range itemsIn(option.Value.Get("required_one_of")) {
		require(keys, "one of", some)
	}
	for _, keys := range itemsIn(option.Value.Get("required_together")) {
		require(keys, "all or none of", func(present, all int) bool { return present == 0 || present == all })
	}
	// A rule is a key, its value, the keys that this calls for, and perhaps whether one will do.
	for _, rule := range itemsIn(option.Value.Get("required_if")) {
		parts := rule.Items
		if len(parts) < 3 || given[parts[0].Raw] == nil {
			continue
		}
		if applies, _ := value.Same(given[parts[0].Raw], parts[1].Plain()); applies && parts[len(parts)-1].Value == value.Bool(true) {
			require(parts[2], "one of", some)
		} else if applies {
			require(parts[2], "all of", every)
		}
	}
	if rules := option.Value.Get("required_by"); rules != nil {
		for _, rule := range rules.Pairs {
			if v := given[rule.Name()]; v != nil && v != (value.None{}) {
				require(rule.Value, "all of", every)
			}
		}
	}
}

// itemsIn reads a list, one item alone, or nothing.
func itemsIn(node *yaml.Node) []*yaml.Node {
	if node.IsNull() {
		return nil
	} else if node.Kind != yaml.Sequence {
		return []*yaml.Node{node}
	}
	return node.Items
}

func namesIn(node *yaml.Node) []string {
	return lists.Map(itemsIn(node), func(item *yaml.Node) string { return item.Raw })
}
