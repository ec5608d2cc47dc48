package playbook

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

// GroupPrefix starts a key of module_defaults that names an action group.
const GroupPrefix = "group/"

// ActionGroup returns those modules of an action group that rolec has.
func (l *Library) ActionGroup(name string, pos diag.Pos) ([]*module.Module, diag.List) {
	g := &groupReader{parser: parser{Library: l}, pos: pos}
	g.read(name, "ansible.builtin")
	return g.modules, g.problems
}

// groupReader reads an action group, and those that it extends.
type groupReader struct {
	parser
	pos     diag.Pos
	seen    []string
	modules []*module.Module
}

func (g *groupReader) read(name, within string) {
	if strings.Count(name, ".") < 2 {
		name = within + "." + name
	}
	parts := strings.SplitN(name, ".", 3)
	collection := parts[0] + "." + parts[1]
	// The groups of ansible-core stand for those of clouds' collections.
	if collection == "ansible.builtin" || slices.Contains(g.seen, name) {
		return
	}
	g.seen = append(g.seen, name)
	members := g.groupsOf(collection).Get(parts[2])
	if members == nil {
		g.report(diag.Errorf(g.pos, "the action group %q was not found", name).
			WithHint("check the name, or run: ansible-galaxy collection install %s", collection))
	}
	for _, member := range oneOrMany(members) {
		for _, extended := range oneOrMany(member.Get("metadata").Get("extend_group")) {
			g.read(extended.Raw, collection)
		}
		action := member.Raw
		if strings.Count(action, ".") < 2 {
			action = collection + "." + action
		}
		if found, ok := g.Module(action); ok {
			g.modules = append(g.modules, found)
		}
	}
}

// groupsOf returns a collection's action groups, or nil.
func (g *groupReader) groupsOf(collection string) *yaml.Node {
	dir, found, problems := g.collection(collection)
	g.report(problems...)
	if !found || !dir.Join("meta/runtime.yml").IsFile() {
		return nil
	}
	return g.load(dir.Join("meta/runtime.yml")).Get("action_groups")
}
