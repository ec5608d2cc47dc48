package playbook

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Warning is an entry of "warnings" in a role's meta/rolec.yml: a setting that
// works but is unwise, which Ansible has no way to say.
type Warning struct {
	Pos           diag.Pos
	Name          string
	When          []*yaml.Node
	Message, Hint *yaml.Node
}

var warningKeys = []string{"name", "when", "message", "hint"}

func (p *parser) warnings(list *yaml.Node) []*Warning {
	var warnings []*Warning
	for _, node := range p.items(list, "warnings") {
		if p.checkKeys(node, "a warning", warningKeys, nil) {
			warnings = append(warnings, &Warning{node.Pos, node.Get("name").Raw, oneOrMany(node.Get("when")), node.Get("message"), node.Get("hint")})
		}
	}
	return warnings
}
