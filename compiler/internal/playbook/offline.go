package playbook

import (
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Need is an entry of "images" or "packages" in a role's meta/rolec.yml.
type Need struct {
	// Name may render to a list. Namespace is nil unless an image gives one.
	Name, Namespace *yaml.Node
	When            []*yaml.Node
}

var (
	needKeys            = []string{"name"}
	optionalImageKeys   = []string{"namespace", "when"}
	optionalPackageKeys = []string{"when"}
)

// needs reads a list whose entries are names, or mappings with a name and the optional keys.
func (p *parser) needs(list *yaml.Node, key string, optional []string) []*Need {
	var needs []*Need
	for _, node := range p.items(list, key) {
		if node.Kind != yaml.Mapping {
			needs = append(needs, &Need{Name: node})
		} else if p.checkKeys(node, "an entry of "+key, needKeys, optional) {
			needs = append(needs, &Need{node.Get("name"), node.Get("namespace"), oneOrMany(node.Get("when"))})
		}
	}
	return needs
}
