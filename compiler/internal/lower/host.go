package lower

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/spell"
)

// rolec's own settings. They describe a host, so they are read from its own
// variables and not from a play's or a role's.
const (
	platformVariable    = "rolec_platform"
	archVariable        = "rolec_arch"
	butaneVariable      = "rolec_butane"
	cloudConfigVariable = "rolec_cloud_config"
)

var settingVariables = []string{platformVariable, archVariable, butaneVariable, cloudConfigVariable}

// describeHost fills in what rolec's settings say, and returns whether they are sound.
func (l *lowerer) describeHost(program *ir.Program) bool {
	first := l.plays[slices.IndexFunc(l.plays, func(play *sharedPlay) bool { return play.members[l.host] })]
	l.play = newPlayState(first)
	s := l.scope(frame{}).of(l.host)
	s.checkSettingNames()
	var err error
	if l.machine, err = s.describeMachine(); err != nil {
		l.report(l.host.Pos, err)
		return false
	}
	program.Host = ir.Host{Name: l.host.Name, Groups: l.host.GroupNames(), Platform: l.machine.Platform.Name, Arch: l.machine.Arch}
	program.Butane, program.CloudConfig = l.snippets(butaneVariable), l.snippets(cloudConfigVariable)
	return true
}

func (s *scope) checkSettingNames() {
	for candidate := range s.layers() {
		for name, node := range candidate.nodes {
			if strings.HasPrefix(name, "rolec_") && !slices.Contains(settingVariables, name) {
				s.Warn(diag.Warnf("unknown-setting", node.Pos, "rolec has no setting %q", name).
					WithHint("%s", spell.Hint(name, settingVariables, "its settings are "+strings.Join(settingVariables, ", "))))
			}
		}
	}
}

// checkSettingPlaces refuses rolec's settings where they would come too late to count.
func (s *scope) checkSettingPlaces() {
	for _, name := range settingVariables {
		if all := s.definitions(name); len(all) > 0 && all[0].Origin != "inventory" && all[0].Origin != "extra vars" {
			s.report(all[0].Pos, diag.Errorf(all[0].Pos, "%s describes a host, so it cannot be set in %s", name, all[0].Origin).
				WithHint("set it in the inventory, in group_vars or host_vars, or with -e"))
		}
	}
}

func (s *scope) describeMachine() (facts.Machine, error) {
	choose := func(variable string, choices []string) (string, error) {
		text, err := value.KnownText(s.get(variable), variable)
		if err == nil && !slices.Contains(choices, text) {
			err = diag.Errorf(s.definition(variable), "%s cannot be %q", variable, text).
				WithHint("%s", spell.Hint(text, choices, "use one of: "+strings.Join(choices, ", ")))
		}
		return text, err
	}
	name, platformErr := choose(platformVariable, platform.Names())
	arch, archErr := choose(archVariable, slices.Sorted(maps.Keys(platform.Machines)))
	found, _ := platform.Find(name)
	return facts.Machine{Host: s.owner.Name, Platform: found, Arch: arch}, errors.Join(platformErr, archErr)
}

// snippets reads a list whose items are mappings, YAML text, or names of templates.
func (l *lowerer) snippets(variable string) []ir.Snippet {
	s := l.scope(frame{})
	var node *yaml.Node
	for candidate := range s.layers() {
		if node == nil {
			node = candidate.nodes[variable]
		}
	}
	if node.IsNull() {
		return nil
	}
	all, err := s.finish(node)
	list, isList := all.(*value.List)
	if err == nil && !isList {
		err = diag.Errorf(node.Pos, "%s must be a list", variable).WithHint(`start each snippet with "- "`)
	}
	if err != nil {
		l.report(node.Pos, err)
		return nil
	}
	var snippets []ir.Snippet
	for i, item := range list.Items() {
		pos := node.Pos
		if len(node.Items) == list.Len() {
			pos = node.Items[i].Pos
		}
		snippet, err := s.snippet(item, pos)
		l.report(pos, err)
		if err == nil && strings.TrimSpace(snippet.YAML) != "" {
			snippets = append(snippets, snippet)
		}
	}
	return snippets
}

func (s *scope) snippet(item value.Value, pos diag.Pos) (ir.Snippet, error) {
	name, isText := item.(value.String)
	if !isText {
		text, err := encode.YAML(item, encode.YAMLOptions{Layout: encode.Block, Width: -1})
		return ir.Snippet{Pos: pos, YAML: text}, err
	}
	if strings.Contains(string(name), "\n") || strings.Contains(string(name), ": ") || name == "" {
		return ir.Snippet{Pos: pos, YAML: string(name)}, nil
	}
	file, err := s.Find("templates", string(name))
	if err != nil {
		return ir.Snippet{}, err
	}
	rendered, err := s.Render(file, module.TemplateOptions{TrimBlocks: true})
	if err != nil {
		return ir.Snippet{}, err
	}
	text, err := value.KnownText(rendered, "a snippet")
	return ir.Snippet{Pos: pos, YAML: text}, err
}
