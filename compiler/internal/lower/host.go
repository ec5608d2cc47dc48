package lower

import (
	"errors"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/origin"
	"github.com/rolec/rolec/compiler/internal/settings"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/warning"
)

// describeHost fills in what rolec's settings say, and returns whether they are sound.
func (l *lowerer) describeHost(program *ir.Program) bool {
	first := l.fleet.Plays[slices.IndexFunc(l.fleet.Plays, func(play *fleet.Play) bool { return play.Has(l.host) })]
	l.play, l.inventory = newPlayState(first), l.fleet.InventoryAt(fleet.Place{first.Number})
	s := l.scope(frame{}).of(l.host)
	defer func() { l.read = marks.Set{} }()
	s.checkSettingNames()
	program.Host = ir.Host{Name: l.host.Name, Groups: l.inventory.GroupNames(l.host)}
	address := l.fleet.Member.Describe(l.host, &program.Host)
	picked := hostVariables{s.picking()}
	var machineErr, policiesErr error
	l.machine, machineErr = settings.Machine(picked, l.host.Name)
	l.delivery, policiesErr = settings.ReadPolicies(picked, &program.Host)
	err := errors.Join(machineErr, policiesErr, settings.ReadAddressChoice(picked, address), settings.ReadOffline(hostVariables{s}, &l.offline))
	if err != nil {
		l.report(l.host.Pos, err)
		return false
	}
	s.readCertificateSetting()
	l.findRoleWarnings(program.Host.IgnoredWarnings)
	program.Host.Platform, program.Host.Arch = l.machine.Platform.Name, l.machine.Arch
	if l.fleet.IsController(l.host) {
		program.Host.Controller, program.Host.Platform, program.Host.Arch = true, "", ""
	}
	program.Butane, program.CloudConfig = l.snippets(settings.Butane), l.snippets(settings.CloudConfig)
	program.NetworkConfig = l.networkConfig()
	return true
}

// findRoleWarnings marks those that a role has. It need not be one of this host's, since a whole fleet shares the setting.
func (l *lowerer) findRoleWarnings(ignored []ir.IgnoredWarning) {
	for i, item := range ignored {
		name, _, _ := strings.Cut(item.Text, ":")
		ignored[i].OfRole = !slices.Contains(warning.Names, name) &&
			slices.ContainsFunc(l.fleet.Plays, func(play *fleet.Play) bool { return slices.Contains(l.Library.WarningNames(play.Play), name) })
	}
}

// snippets reads a list whose items are mappings, YAML text, or names of templates.
func (l *lowerer) snippets(variable string) []ir.Snippet {
	s := l.scope(frame{})
	var items []value.Value
	var places []diag.Pos
	listed := l.apart(func() {
		var err error
		items, places, err = settings.List(hostVariables{s}, variable, "snippet")
		l.report(diag.Pos{}, err)
	})
	var snippets []ir.Snippet
	written := s.writtenItems(variable, len(items))
	for i, item := range items {
		if snippet := s.markedSnippet(places[i], written[i], listed, func() (value.Value, error) { return item, nil }); snippet != nil {
			snippets = append(snippets, *snippet)
		}
	}
	return snippets
}

// networkConfig reads a setting that is one snippet.
func (l *lowerer) networkConfig() *ir.Snippet {
	s := l.scope(frame{})
	node := s.settingNode(settings.NetworkConfig)
	if node.IsNull() {
		return nil
	}
	return s.markedSnippet(node.Pos, node, marks.Set{}, func() (value.Value, error) { return s.finish(node) })
}

// writtenItems returns what the user wrote for each item of a list, or nil
// where the list was computed.
func (s *scope) writtenItems(variable string, count int) []*yaml.Node {
	if list := s.followed(s.settingNode(variable)); list != nil && len(list.Items) == count {
		return list.Items
	}
	return make([]*yaml.Node, count)
}

// followed returns the definition of the variable that a node only names, or else the node.
func (s *scope) followed(node *yaml.Node) *yaml.Node {
	const maxSteps = 8 // A variable may name itself.
	for range maxSteps {
		text, _ := node.Text()
		name, opens := strings.CutPrefix(text, "{{")
		name, closes := strings.CutSuffix(name, "}}")
		if !opens || !closes || !isTemplate(node) {
			break
		}
		definition := s.settingNode(strings.TrimSpace(name))
		if definition == nil || definition.Secret != "" {
			break
		}
		node = definition
	}
	return node
}

// markedSnippet returns a snippet with its secrets, or nil if it is empty or in error.
func (s *scope) markedSnippet(pos diag.Pos, written *yaml.Node, listed marks.Set, read func() (value.Value, error)) *ir.Snippet {
	var snippet ir.Snippet
	var err error
	secrets := s.apart(func() {
		s.mark(listed)
		var item value.Value
		item, err = read()
		if err == nil {
			snippet, err = s.snippet(s.screened(item), pos, s.followed(written))
		}
		if _, isScreened := snippet.Origin.(*origin.Value); !isScreened {
			snippet.YAML = s.hideInSnippet(snippet.YAML)
		}
		s.report(pos, err)
	})
	snippet.Secrets = secrets.Names()
	if err != nil || strings.TrimSpace(snippet.YAML) == "" {
		return nil
	}
	if secrets.Withheld {
		// A placeholder may be at fault, and then the snippet is left out as a whole.
		snippet.Origin = nil
	}
	return &snippet
}

func (s *scope) snippet(item value.Value, pos diag.Pos, written *yaml.Node) (ir.Snippet, error) {
	item = snippetWithPlaceholders(item)
	name, isText := item.(value.String)
	if !isText {
		text, err := encode.YAML(item, encode.YAMLOptions{Layout: encode.Block, Width: -1})
		return ir.Snippet{Pos: pos, YAML: text, Origin: &origin.Value{Written: written}}, err
	}
	if strings.Contains(string(name), "\n") || strings.Contains(string(name), ": ") || name == "" {
		return ir.Snippet{Pos: pos, YAML: string(name), Origin: &origin.Text{Template: textOf(written)}}, nil
	}
	file, err := s.Need("templates", string(name))
	if err != nil {
		return ir.Snippet{}, err
	}
	rendered, err := s.Render(file, module.TemplateOptions{Options: templar.Options{TrimBlocks: true}})
	if err != nil {
		return ir.Snippet{}, err
	}
	snippet := ir.Snippet{Pos: pos}
	if source, _, _ := s.open(file, true); source != nil { // Render has reported any error.
		snippet.Origin = &origin.Text{Template: templar.Text{Source: source.Text, PosAt: source.PosAt}}
	}
	snippet.YAML, err = value.KnownText(snippetWithPlaceholders(rendered), "a snippet")
	return snippet, err
}
