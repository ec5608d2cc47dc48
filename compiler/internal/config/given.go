package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/wording"
)

// given is the value of one setting. Its methods read it as one of Ansible's
// types. Their messages do not quote it: the position shows a file's line.
type given struct {
	Text
	// name is the key or the variable that sets it.
	name string
	// base is the folder that its relative paths start from.
	root, base project.Path
	problems   diag.List
}

func (g *given) isSet() bool { return g.Pos.IsValid() }

// text drops the quotes that a file has around a value.
func (g *given) text() Text {
	text := g.Text
	if !g.FromEnvironment {
		text.Text = unquoted(text.Text)
	}
	return text
}

func unquoted(text string) string {
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		return text[1:last]
	}
	return text
}

func parseBoolean(text string) (bool, error) { return value.Boolean(value.String(text)) }

func (g *given) boolean() bool {
	on, err := parseBoolean(g.Text.Text)
	if err != nil && g.Text.Text != "" {
		g.problems.Add(diag.Warnf("ignored-setting", g.Pos, "%s is not a boolean, so Ansible and rolec take it for false", g.name).
			WithHint(`write true or false, with no quotes; after a value, only " ;" starts a comment`))
	}
	return on
}

// count is 0 for a setting that is not set.
func (g *given) count() int {
	number, err := strconv.Atoi(strings.TrimSpace(g.Text.Text))
	if g.Text.Text != "" && (err != nil || number < 1) {
		g.problems.Add(diag.Errorf(g.Pos, "%s is not a whole number above 0", g.name).WithHint(`after a value, only " ;" starts a comment`))
	}
	return max(number, 0)
}

func (g *given) seconds() int {
	number, err := strconv.Atoi(strings.TrimSpace(g.Text.Text))
	if err != nil {
		g.problems.Add(diag.Errorf(g.Pos, "%s is not a whole number", g.name).WithHint(`after a value, only " ;" starts a comment`))
	}
	return max(number, 0)
}

func (g *given) choice(choices ...string) string {
	text := g.text().Text
	if !slices.Contains(choices, text) {
		g.problems.Add(diag.Errorf(g.Pos, "%s cannot have this value", g.name).WithHint("%s", wording.Hint(text, choices, "use one of: "+strings.Join(choices, ", "))))
	}
	return text
}

func splitList(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		item = unquoted(strings.TrimSpace(item))
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (g *given) list() []string { return splitList(g.Text.Text) }

// Plugins reads a list of plugins, in which those of ansible-core have their short names.
func (t Text) Plugins() []string {
	names := splitList(t.Text)
	for i, name := range names {
		names[i] = strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
	}
	return names
}

func (g *given) path(name string) project.Path {
	return g.base.Join(Expand(g.root, strings.ReplaceAll(name, "{{CWD}}", g.root.Abs())))
}

func (g *given) paths(separator string) []project.Path {
	var found []project.Path
	for entry := range strings.SplitSeq(g.text().Text, separator) {
		entry = strings.TrimSpace(entry)
		if entry != "" {
			found = append(found, g.path(entry))
		}
	}
	return found
}

// searchPath reads a list of folders, whose default starts with one in Ansible's home.
func (g *given) searchPath(home project.Path, inHome string) []project.Path {
	if g.isSet() {
		return g.paths(":")
	}
	return append([]project.Path{home.Join(inHome)}, g.paths(":")...)
}
