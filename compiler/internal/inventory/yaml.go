package inventory

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

func (b *builder) readYAML(root *yaml.Node) {
	switch {
	case root.IsNull():
	case root.Kind != yaml.Mapping:
		b.report(diag.Errorf(root.Pos, "an inventory is a mapping of groups, and this is %s", root.Describe()).
			WithHint(`start with "all:", and put "hosts:" under it`))
	default:
		for _, pair := range root.Pairs {
			b.yamlGroup(pair)
		}
	}
}

func (b *builder) yamlGroup(definition yaml.Pair) *Group {
	group := b.group(b.yamlName(definition), definition.Key.Pos)
	if body := definition.Value; !body.IsNull() && body.Kind != yaml.Mapping {
		b.report(diag.Errorf(body.Pos, "the group %q must be a mapping, and this is %s", group.Name, body.Describe()).
			WithHint(`put its hosts under "hosts:"`))
	}
	for _, section := range definition.Value.Pairs {
		switch section.Name() {
		case "hosts":
			for _, host := range b.yamlEntries(section) {
				vars, problems := yaml.VarsIn(host.Value)
				b.report(problems...)
				b.addHosts(b.yamlName(host), group, vars, host.Key.Pos)
			}
		case "children":
			for _, child := range b.yamlEntries(section) {
				b.addChild(group, b.yamlGroup(child), child.Key.Pos)
			}
		case "vars":
			for _, variable := range b.yamlEntries(section) {
				b.setGroupVar(group, variable.Name(), variable.Value)
			}
		default:
			b.report(diag.Warnf("inventory-key", section.Key.Pos, "a group has no key %q, so Ansible skips it", section.Name()).
				WithHint("%s", wording.Hint(section.Name(), []string{"hosts", "children", "vars"}, `put it under "hosts:", "children:" or "vars:"`)))
		}
	}
	return group
}

// yamlEntries returns what a section lists. A string is one entry with no value.
func (b *builder) yamlEntries(section yaml.Pair) []yaml.Pair {
	body := section.Value
	if _, isText := body.Text(); isText {
		return []yaml.Pair{{Key: body, Value: yaml.FromValue(value.None{}, body.Pos)}}
	}
	if !body.IsNull() && body.Kind != yaml.Mapping {
		b.report(diag.Errorf(body.Pos, "%s must be a mapping, and this is %s", section.Name(), body.Describe()).
			WithHint(`write each entry as "name:", with no dash before it`))
	}
	return body.Pairs
}

func (b *builder) yamlName(entry yaml.Pair) string {
	if name, isText := entry.Key.Text(); !isText {
		b.report(diag.Errorf(entry.Key.Pos, "YAML reads this name as %s", entry.Key.Describe()).WithHint("put it in quotes"))
	} else if name == "" {
		b.report(diag.Errorf(entry.Key.Pos, "this name is empty").WithHint("write one"))
	}
	return entry.Name()
}
