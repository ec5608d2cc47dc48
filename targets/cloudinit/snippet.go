package cloudinit

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/spell"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/document"
)

var jinjaHeader = regexp.MustCompile(`(?i)^\s*##\s*template:\s*jinja`)

// merger gathers the snippets into one mapping.
type merger struct {
	root   *yaml.Node
	claims *boot.Claims
	// closings are the commands that close files with secrets before they are written.
	closings [][]string
	// pos is the snippet in hand, and origins the one that gave each node.
	pos      diag.Pos
	origins  map[*yaml.Node]diag.Pos
	problems diag.List
}

func readSnippets(p *ir.Program) *merger {
	m := &merger{root: document.Mapping(), claims: boot.NewClaims(), origins: map[*yaml.Node]diag.Pos{}}
	for _, snippet := range p.CloudConfig {
		m.pos = snippet.Pos
		if jinjaHeader.MatchString(snippet.YAML) {
			m.refuse("cloud-init's own templating would also be applied to the roles' files", "remove the header, and use inventory variables")
			continue
		}
		mapping, err := document.ReadSnippet(snippet)
		if m.problems.Add(err); err == nil {
			m.problems.Add(document.CheckDeliverable(p.Host, snippet))
			if m.check(mapping); len(snippet.Secrets) > 0 {
				m.closings = append(m.closings, closeFiles(mapping, len(m.closings))...)
			}
			m.remember(mapping)
			m.merge("", m.root, mapping)
		}
	}
	return m
}

func (m *merger) refuse(problem, remedy string) {
	m.problems.Add(diag.Errorf(m.pos, "%s", problem).WithHint("%s", remedy))
}

func (m *merger) check(mapping *yaml.Node) {
	for i := 0; i < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i].Value, mapping.Content[i+1]
		switch {
		case key == "network":
			m.refuse("cloud-init does not read network settings from user-data", "write the network's own files with write_files, or give the machine a network-config")
		case (key == filesKey || key == "runcmd" || key == "bootcmd") && value.Kind != yaml.SequenceNode:
			m.refuse(key+" must be a list", "start each entry with a dash, or remove the key")
		case key == filesKey:
			for _, entry := range value.Content {
				m.checkFile(entry)
			}
		case key == "users":
			for _, user := range value.Content {
				if name := document.Get(user, "name"); name != nil && document.Get(user, "uid") != nil {
					m.claims.UID(m.pos, name.Value)
				}
			}
		case !slices.Contains(harmlessKeys, key) && !slices.Contains(otherKeys, key):
			m.problems.Add(diag.Warnf("cloud-config-key", m.pos, "cloud-init is not known to read the key %q", key).
				WithHint("%s", spell.Hint(key, slices.Concat(harmlessKeys, otherKeys), "it ignores a key that none of its modules has")))
		}
	}
}

// checkFile is strict because cloud-init abandons the rest of write_files, the
// boot script included, at the first entry that fails.
func (m *merger) checkFile(entry *yaml.Node) {
	path := document.Get(entry, "path")
	if path == nil || !strings.HasPrefix(path.Value, "/") {
		m.refuse("an entry of write_files has no absolute path", "give it one, as in path: /etc/motd")
		return
	}
	m.claims.File(m.pos, path.Value)
	if mode := document.Get(entry, "permissions"); mode != nil && mode.Tag == "!!int" && !strings.HasPrefix(mode.Value, "0") {
		m.refuse("the permissions of "+path.Value+" would be read as a decimal number", "write them in octal and in quotes, as in '0644'")
	}
	if owner := document.Get(entry, "owner"); owner != nil && !isSet(entry, "defer") {
		if user, _, _ := strings.Cut(owner.Value, ":"); user != "root" && user != "" {
			m.problems.Add(diag.Warnf("cloud-config-owner", m.pos, "%s is written before cloud-init makes any user", path.Value).
				WithHint("unless the image has %s, add defer: true, or no later file is written", user))
		}
	}
}

func isSet(entry *yaml.Node, key string) bool {
	value := document.Get(entry, key)
	return value != nil && slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(value.Value))
}

func (m *merger) remember(node *yaml.Node) {
	m.origins[node] = m.pos
	for _, child := range node.Content {
		m.remember(child)
	}
}

// merge joins lists and merges mappings. Two values for anything else are an error.
func (m *merger) merge(where string, into, from *yaml.Node) {
	switch {
	case into.Kind == yaml.MappingNode && from.Kind == yaml.MappingNode:
		for i := 0; i < len(from.Content); i += 2 {
			key, value := from.Content[i], from.Content[i+1]
			if old := document.Get(into, key.Value); old != nil {
				m.merge(where+"."+key.Value, old, value)
			} else {
				into.Content = append(into.Content, key, value)
			}
		}
	case into.Kind == yaml.SequenceNode && from.Kind == yaml.SequenceNode:
		into.Content = append(into.Content, from.Content...)
	case into.Kind != from.Kind || into.Value != from.Value:
		m.problems.Add(diag.Errorf(m.pos, "two snippets give %s different values", where[1:]).
			WithNote(m.origins[into], "the other one is here").WithHint("set it in only one of them"))
	}
}
