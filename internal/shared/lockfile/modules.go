package lockfile

import (
	"bytes"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
)

// ModulePins say which copy of each of Ansible's modules a project uses, and enough
// about it to check and compare the project on a machine that has none.
type ModulePins struct {
	// Modules is by the full name under which each was looked for, before any redirect.
	Modules map[string]Module `yaml:"modules,omitempty"`
	// Groups has the members of the action groups that module_defaults names.
	Groups map[string]Names `yaml:"action_groups,omitempty"`
}

// Module is the pin of one module. Most fields are as in ir.ModuleCode.
type Module struct {
	Name string `yaml:"name"`
	// From lists the releases that its files come from, with commas between them.
	From   string `yaml:"from,omitempty"`
	Digest string `yaml:"digest"`
	// Own says that the module is the project's, so that Digest covers only its Imports from elsewhere.
	Own     bool  `yaml:"own,omitempty"`
	Imports Names `yaml:"imports,omitempty"`

	Entry       string `yaml:"entry"`
	Style       string `yaml:"style"`
	Interpreter string `yaml:"interpreter,omitempty"`
	Python      string `yaml:"python,omitempty"`
	SetsFacts   bool   `yaml:"facts,omitempty"`
	NoLog       Names  `yaml:"no_log,omitempty"`
}

// Styles names each ir.ModuleStyle.
var Styles = []string{ir.ModuleImported: "imported", ir.ModuleWantsJSON: "json-file", ir.ModuleEmbedsJSON: "json-inside", ir.ModuleWantsWords: "words-file"}

// Names is a list that is written on one line.
type Names []string

// MarshalYAML implements yaml.Marshaler.
func (n Names) MarshalYAML() (any, error) {
	var node yaml.Node
	err := node.Encode([]string(n))
	node.Style = yaml.FlowStyle
	return &node, err
}

// Release is a collection or ansible-core, and its version if it has one.
type Release struct{ Name, Version string }

// Releases reads From.
func (m Module) Releases() (all []Release) {
	for release := range strings.SplitSeq(m.From, ", ") {
		name, version, _ := strings.Cut(release, " ")
		all = append(all, Release{name, version})
	}
	return all
}

// Merge takes in newer pins, and reports whether that changed anything. One with no digest drops the pin of its name.
func (p *ModulePins) Merge(newer ModulePins) (changed bool) {
	for name, pin := range newer.Modules {
		if pin.Digest != "" {
			changed = set(&p.Modules, name, pin) || changed
		} else if _, isPinned := p.Modules[name]; isPinned {
			delete(p.Modules, name)
			changed = true
		}
	}
	for name, members := range newer.Groups {
		changed = set(&p.Groups, name, members) || changed
	}
	return changed
}

func set[V Module | Names](in *map[string]V, key string, entry V) (changed bool) {
	if old, has := (*in)[key]; has && sameText(old, entry) {
		return false
	} else if *in == nil {
		*in = map[string]V{}
	}
	(*in)[key] = entry
	return true
}

// sameText compares two entries as they are written, where an empty list is the same as none.
func sameText[V Module | Names](a, b V) bool {
	first, firstErr := yaml.Marshal(a)
	second, secondErr := yaml.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
