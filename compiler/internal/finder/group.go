package finder

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/base/lists"
)

// Group returns the Found.Name of each module in an action group. Its problems have no position.
func (f *Finder) Group(name string) ([]string, diag.List) {
	full := within(builtin, name)
	return f.groups.Get(full.String(), func() ([]string, diag.List) {
		g := &groupReader{Finder: f}
		g.read(full, true)
		if pinned, isPinned := f.Pinned.Groups[full.String()]; isPinned && g.incomplete && f.AllowsAbsent {
			return lists.Distinct(append(g.members, pinned...)), nil
		}
		if g.members = lists.Distinct(g.members); g.installed && !g.problems.HasErrors() {
			f.seeGroup(full.String(), g.members)
		}
		return g.members, slices.Clip(g.problems)
	})
}

// within completes a name that a collection gives.
func within(collection, name string) fullName {
	if full, isFull := parseName(name); isFull {
		return full
	}
	return fullName{collection, name}
}

// groupReader reads an action group, and those that it extends.
type groupReader struct {
	*Finder
	seen     lists.Set[fullName]
	members  []string
	problems diag.List
	// installed says that some of it is not the project's own, and incomplete that some is not here.
	installed, incomplete bool
}

func (g *groupReader) read(name fullName, required bool) {
	if !g.seen.Add(name) {
		return
	}
	var members *yaml.Node
	if from := g.source(name.collection); from != nil {
		runtime, problem := from.runtime()
		if members = runtime.Get("action_groups").Get(name.short); problem != nil {
			g.problems = append(g.problems, problem)
		}
		g.problems, g.installed = append(g.problems, from.warnings...), g.installed || !from.isOwn
	} else {
		g.incomplete = true
	}
	// The groups of ansible-core stand for those of clouds' collections, which need not be installed.
	if members == nil && required && name.collection != builtin {
		g.problems.Add(diag.Errorf(diag.Pos{}, "the action group %q was not found", name).
			WithHint("check the name, or run: ansible-galaxy collection install %s", name.collection))
	}
	for _, member := range items(members) {
		for _, extended := range items(member.Get("metadata").Get("extend_group")) {
			g.read(within(name.collection, extended.Raw), name.collection != builtin)
		}
		if action, isName := member.Text(); isName {
			g.add(g.route(within(name.collection, action), false))
		}
	}
}

func (g *groupReader) add(end route) {
	if end.native != nil {
		g.members = append(g.members, NameOf(end.native))
	} else {
		g.members, g.incomplete = append(g.members, end.name.String()), g.incomplete || end.absent != ""
	}
}

func items(node *yaml.Node) []*yaml.Node {
	if node.IsNull() {
		return nil
	} else if node.Kind != yaml.Sequence {
		return []*yaml.Node{node}
	}
	return node.Items
}
