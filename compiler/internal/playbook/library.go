// Package playbook reads playbooks, task files and roles into trees that all
// hosts share. It checks their shape and evaluates nothing: every value stays a
// YAML node, with its position, until lowering needs it for some host.
package playbook

import (
	"sync"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// Library parses each file once, when it is first asked for. It is safe for
// concurrent use, and returns a file's diagnostics to every caller.
type Library struct {
	YAML *yaml.Loader
	// RolesPath and CollectionsPath are searched after the playbook's own roles.
	RolesPath, CollectionsPath []project.Path

	taskFiles cache[project.Path, []*Task]
	roles     cache[roleName, *Role]
}

type cache[K comparable, V any] struct{ entries sync.Map }

func (c *cache[K, V]) get(key K, parse func(*parser) V, library *Library) (V, diag.List) {
	entry, ok := c.entries.Load(key)
	if !ok {
		entry, _ = c.entries.LoadOrStore(key, sync.OnceValues(func() (V, diag.List) {
			p := &parser{Library: library}
			parsed := parse(p)
			return parsed, p.problems
		}))
	}
	return entry.(func() (V, diag.List))()
}

// Tasks returns the tasks in a file.
func (l *Library) Tasks(file project.Path) ([]*Task, diag.List) {
	return l.taskFiles.get(file, func(p *parser) []*Task { return p.tasks(p.load(file), file) }, l)
}

// parser gathers the problems of one parse, which goes on after each.
type parser struct {
	*Library
	problems diag.List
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

// outdated warns of a spelling that ansible-core has dropped.
func (p *parser) outdated(key *yaml.Node, old, current string) {
	p.report(diag.Warnf("old-spelling", key.Pos, "Ansible no longer accepts %q", old).WithHint("write %q", current))
}
