package cloudinit

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/warning"
	"github.com/rolec/rolec/targets/internal/boot"
	"github.com/rolec/rolec/targets/internal/cloudschema"
	"github.com/rolec/rolec/targets/internal/document"
)

var jinjaHeader = regexp.MustCompile(`(?i)^\s*##\s*template:\s*jinja`)

// merger gathers the snippets into one mapping.
type merger struct {
	host   ir.Host
	root   *yaml.Node
	claims *boot.Claims
	// closings are the commands that close files with secrets before they are written.
	closings [][]string
	// origins has the snippet that gave each node.
	origins  map[*yaml.Node]*ir.Snippet
	problems diag.List
}

func readSnippets(p *ir.Program) *merger {
	m := &merger{host: p.Host, root: document.Mapping(), claims: boot.NewClaims(), origins: map[*yaml.Node]*ir.Snippet{}}
	for i := range p.CloudConfig {
		m.add(&p.CloudConfig[i])
	}
	// cloud-init sees only the whole, in which one snippet may complete another.
	m.dropEmptyLists()
	m.checkSchema()
	m.checkFiles()
	m.claimUsers()
	m.checkRolesRun()
	return m
}

func (m *merger) add(snippet *ir.Snippet) {
	if header := jinjaHeader.FindString(snippet.YAML); header != "" {
		problem := diag.Errorf(snippet.Pos, "cloud-init's own templating would also be applied to the roles' files")
		m.problems.Add(snippet.Place(1+strings.Count(header, "\n"), 1, problem.WithHint("remove the header, and use inventory variables")))
		return
	}
	mapping, err := document.ReadSnippet(*snippet)
	if m.problems.Add(err); err != nil {
		return
	}
	m.problems.Add(document.CheckDeliverable(m.host, *snippet))
	if len(snippet.Secrets) > 0 {
		m.closings = append(m.closings, closeFiles(mapping, len(m.closings))...)
	}
	m.remember(mapping, snippet)
	m.merge("", m.root, mapping)
}

func (m *merger) remember(node *yaml.Node, snippet *ir.Snippet) {
	m.origins[node] = snippet
	for _, child := range node.Content {
		m.remember(child, snippet)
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
		problem := diag.Errorf(diag.Pos{}, "two snippets give %s different values", where[1:]).WithHint("set it in only one of them")
		m.problems.Add(m.at(from, problem).WithNote(m.posOf(into), "the other one is here"))
	}
}

// at points a problem at a node, and returns it.
func (m *merger) at(node *yaml.Node, problem *diag.Diagnostic) *diag.Diagnostic {
	return m.origins[node].Place(node.Line, node.Column, problem)
}

func (m *merger) posOf(node *yaml.Node) diag.Pos {
	return m.origins[node].PosAt(node.Line, node.Column)
}

// refuse takes words that quote nothing of a snippet.
func (m *merger) refuse(node *yaml.Node, message, remedy string) {
	problem := diag.Errorf(diag.Pos{}, "%s", message).WithHint("%s", remedy)
	problem.Public = true
	m.problems.Add(m.at(node, problem))
}

// silenceable adds a problem at a node, unless its name is silenced there or for the whole snippet.
func (m *merger) silenceable(name string, node *yaml.Node, problem *diag.Diagnostic) {
	if !warning.IsSilenced(name, m.at(node, problem).Pos, m.host) && !warning.IsSilenced(name, m.origins[node].Pos, m.host) {
		m.problems.Add(problem)
	}
}

// dropEmptyLists spares those that rolec adds to itself from the schema, which takes no empty one.
func (m *merger) dropEmptyLists() {
	for _, key := range []string{filesKey, "bootcmd", "runcmd"} {
		if list := document.Get(m.root, key); list != nil && list.Kind == yaml.SequenceNode && len(list.Content) == 0 {
			at := slices.Index(m.root.Content, list)
			m.root.Content = slices.Delete(m.root.Content, at-1, at+1)
		}
	}
}

func (m *merger) checkSchema() {
	for _, fault := range cloudschema.Config(m.root, m.host.Platform) {
		switch {
		case !fault.UnknownModule:
			m.problems.Add(m.at(fault.Node, fault.Problem))
		case fault.Node.Value == "network":
			m.refuse(fault.Node, "cloud-init does not read network settings from user-data",
				"write the network's own files with write_files, or give the machine a network-config")
		default:
			m.silenceable(cloudschema.KeyWarning, fault.Node, fault.Problem)
		}
	}
}

// itemsOf returns the items of a top-level list, or none if it is no list.
func (m *merger) itemsOf(key string) []*yaml.Node {
	if list := document.Get(m.root, key); list != nil && list.Kind == yaml.SequenceNode {
		return list.Content
	}
	return nil
}

// checkFiles is strict because cloud-init abandons the snippets' later files at
// the first entry that fails.
func (m *merger) checkFiles() {
	for _, entry := range m.itemsOf(filesKey) {
		path := document.Get(entry, "path")
		if path == nil || !cloudschema.IsText(path) {
			continue // The schema has refused it.
		}
		if !strings.HasPrefix(path.Value, "/") {
			m.refuse(path, "an entry of write_files has no absolute path", "give it one, as in path: /etc/motd")
			continue
		}
		m.claims.File(m.posOf(path), path.Value)
		if owner := document.Get(entry, "owner"); owner != nil && !isSet(entry, "defer") {
			if user, _, _ := strings.Cut(owner.Value, ":"); user != "root" && user != "" {
				problem := diag.Warnf("cloud-config-owner", diag.Pos{}, "%s is written before cloud-init makes any user", path.Value).
					WithHint("unless the image has %s, add defer: true, or no later file of the snippets is written", user)
				m.silenceable(problem.Name, owner, problem)
			}
		}
	}
}

func (m *merger) claimUsers() {
	for _, user := range m.itemsOf("users") {
		if name := document.Get(user, "name"); name != nil && document.Get(user, "uid") != nil {
			m.claims.UID(m.posOf(name), name.Value)
		}
	}
}

func isSet(entry *yaml.Node, key string) bool {
	value := document.Get(entry, key)
	return value != nil && slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(value.Value))
}
