package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// declareNeeds notes the images and packages in a role's meta/rolec.yml.
func (l *lowerer) declareNeeds(role *activeRole, f frame) {
	if len(role.Images)+len(role.Packages) == 0 || l.skips(f) {
		return
	}
	s := l.scope(f)
	for _, entry := range role.Images {
		var names, namespace []string
		var err error
		read := s.tracking(func() { names, err = s.neededNames(entry, "an image's name") })
		if len(names) > 0 && entry.Namespace != nil {
			namespace, err = s.textsUnlessSecret(entry.Namespace, "an image's namespace")
		}
		l.report(entry.Name.Pos, err)
		for _, name := range names {
			l.offline.Images = append(l.offline.Images, ir.Image{Pos: entry.Name.Pos, Name: name, Namespace: strings.Join(namespace, " "), MayBeSecret: read.Any()})
		}
	}
	for _, entry := range role.Packages {
		var names []string
		var err error
		read := s.tracking(func() { names, err = s.neededNames(entry, "a package's name") })
		l.offline.ReadsSecrets = l.offline.ReadsSecrets || read.Any()
		l.report(entry.Name.Pos, err)
		for _, name := range names {
			l.offline.Packages = append(l.offline.Packages, ir.DeclaredPackage{Pos: entry.Name.Pos, Role: role.Name, Name: name})
		}
	}
}

// neededNames renders an entry's names, unless its condition is known to be false.
func (s *scope) neededNames(entry *playbook.Need, what string) ([]string, error) {
	if wanted, err := s.conditions(entry.When); err != nil || wanted == ir.Truth(false) {
		return nil, err
	}
	return s.textsUnlessSecret(entry.Name, what)
}

// textsUnlessSecret leaves out empty texts, and returns one in place of what a missing secret hides.
func (s *scope) textsUnlessSecret(node *yaml.Node, what string) ([]string, error) {
	texts, withheld, err := s.DeclaredTexts(node, what)
	if withheld {
		return []string{""}, nil
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" }), err
}
