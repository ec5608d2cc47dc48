package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/wording"
)

// parser gathers the problems of one parse, which goes on after each.
type parser struct {
	*Library
	problems diag.List
	// inCollection is the last collection that held a playbook. As in Ansible, it serves all later plays too.
	inCollection string
}

func (p *parser) report(problems ...*diag.Diagnostic) { p.problems = append(p.problems, problems...) }

func (p *parser) load(file project.Path) *yaml.Node {
	node, problems := p.YAML.Load(file)
	p.report(problems...)
	return node
}

// items returns the items of a list that may be absent or null.
func (p *parser) items(node *yaml.Node, what string) []*yaml.Node {
	if node.IsNull() {
		return nil
	}
	if node.Kind != yaml.Sequence {
		p.report(diag.Errorf(node.Pos, "%s must be a list, not %s", what, node.Describe()).
			WithHint(`start each item with "- "`))
	}
	return node.Items
}

// pairs returns the entries of a mapping that may be absent or null.
func (p *parser) pairs(node *yaml.Node, what string) []yaml.Pair {
	if node.IsNull() {
		return nil
	}
	if node.Kind != yaml.Mapping {
		p.report(diag.Errorf(node.Pos, "%s must be a mapping, not %s", what, node.Describe()).
			WithHint(`write it as "key: value" lines`))
	}
	return node.Pairs
}

// oneOrMany reads a keyword that takes a value or a list of them.
func oneOrMany(node *yaml.Node) []*yaml.Node {
	switch {
	case node.IsNull():
		return nil
	case node.Kind != yaml.Sequence:
		return []*yaml.Node{node}
	}
	var flat []*yaml.Node
	for _, item := range node.Items {
		flat = append(flat, oneOrMany(item)...)
	}
	return flat
}

// checkKeys reports the keys that a mapping should not have or, if there are none, those that it lacks.
// It returns whether the mapping is sound.
func (p *parser) checkKeys(mapping *yaml.Node, what string, required, optional []string) bool {
	before, keys := len(p.problems), slices.Concat(required, optional)
	listing := "its keys are: " + strings.Join(keys, ", ")
	for _, pair := range p.pairs(mapping, what) {
		if !slices.Contains(keys, pair.Name()) {
			p.report(diag.Errorf(pair.Key.Pos, "%s has no key %q", what, pair.Name()).WithHint("%s", wording.Hint(pair.Name(), keys, listing)))
		}
	}
	missing := slices.DeleteFunc(slices.Clone(required), func(key string) bool { return !mapping.Get(key).IsNull() })
	if len(missing) > 0 && len(p.problems) == before {
		p.report(diag.Errorf(mapping.Pos, "%s lacks %s", what, strings.Join(missing, ", ")).WithHint("%s", listing))
	}
	return len(p.problems) == before
}

func (p *parser) boolean(node *yaml.Node) bool {
	on, err := value.Boolean(node.Plain())
	if err != nil {
		p.problems.Add(value.At(node.Pos, err))
	}
	return on
}

func (p *parser) variableName(node *yaml.Node) string {
	name, _ := node.Text()
	if !node.IsNull() {
		if err := value.CheckName(name); err != nil {
			p.problems.Add(value.At(node.Pos, err))
		}
	}
	return name
}

// outdated warns of a spelling that ansible-core has dropped.
func (p *parser) outdated(key *yaml.Node, old, current string) {
	p.report(diag.Warnf("old-spelling", key.Pos, "Ansible no longer accepts %q", old).WithHint("write %q", current))
}
