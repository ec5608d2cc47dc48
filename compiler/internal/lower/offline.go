package lower

import (
	"errors"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// The settings that only a bundle needs.
const (
	imagesVariable       = "rolec_images"
	preinstalledVariable = "rolec_preinstalled_packages"
	reachableVariable    = "rolec_reachable_urls"
	onlineOnlyVariable   = "rolec_online_only"
)

// readOffline reads those settings.
func (s *scope) readOffline(offline *ir.Offline) error {
	var problems []error
	var read marks
	each := func(variable, what string, use func(text string, pos diag.Pos)) {
		var items []value.Value
		var places []diag.Pos
		var err error
		read = s.tracking(func() { items, places, err = s.listSetting(variable, what) })
		problems = append(problems, err)
		for i, item := range items {
			if text, isText := item.(value.String); isText && text != "" {
				use(string(text), places[i])
			} else if value.HoldsSecret(item) {
				use("", places[i])
			} else {
				problems = append(problems, diag.Errorf(places[i], "each item of %s must be a text that is not empty", variable).WithHint("put it in quotes"))
			}
		}
	}
	into := func(list *[]string) func(string, diag.Pos) {
		return func(text string, _ diag.Pos) { *list = append(*list, text) }
	}
	each(imagesVariable, "image", func(name string, pos diag.Pos) {
		offline.Images = append(offline.Images, ir.Image{Pos: pos, Name: name, MayBeSecret: read.any()})
	})
	each(preinstalledVariable, "package", into(&offline.Preinstalled))
	each(reachableVariable, "URL", into(&offline.ReachableURLs))
	each(onlineOnlyVariable, "task", into(&offline.OnlineOnly))
	return errors.Join(problems...)
}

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
			l.offline.Images = append(l.offline.Images, ir.Image{Pos: entry.Name.Pos, Name: name, Namespace: strings.Join(namespace, " "), MayBeSecret: read.any()})
		}
	}
	for _, entry := range role.Packages {
		names, err := s.neededNames(entry, "a package's name")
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
	if v, err := s.finish(node); err == nil && value.HoldsSecret(v) {
		return []string{""}, nil
	}
	texts, err := s.texts([]*yaml.Node{node}, what)
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" }), err
}
