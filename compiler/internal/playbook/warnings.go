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
	// Unset, if not nil, names a variable. The warning is then only for projects that leave it to a role's default.
	Unset *yaml.Node
}

var warningKeys, optionalWarningKeys = []string{"name", "message", "hint"}, []string{"when", "unset"}

func (p *parser) warnings(list *yaml.Node) []*Warning {
	var warnings []*Warning
	for _, node := range p.items(list, "warnings") {
		if p.checkKeys(node, "a warning", warningKeys, optionalWarningKeys) {
			warnings = append(warnings, &Warning{
				Pos: node.Pos, Name: node.Get("name").Raw, When: oneOrMany(node.Get("when")), Unset: node.Get("unset"),
				Message: node.Get("message"), Hint: node.Get("hint"),
			})
		}
	}
	return warnings
}
