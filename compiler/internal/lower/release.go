package lower

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// declareReleases notes the releases in a role's meta/rolec.yml.
func (l *lowerer) declareReleases(role *activeRole, f frame) {
	if len(role.Releases) == 0 || l.skips(f) {
		return
	}
	s := l.scope(f)
	for _, entry := range role.Releases {
		if wanted, err := s.conditions(entry.When); err != nil || wanted == ir.Truth(false) {
			l.report(entry.Name.Pos, err)
			continue
		}
		release, err := s.release(entry)
		l.report(entry.Name.Pos, err)
		if err == nil && !slices.ContainsFunc(l.releases, func(other ir.Release) bool { return reflect.DeepEqual(other, release) }) {
			l.releases = append(l.releases, release)
		}
	}
}

var releaseNumber = regexp.MustCompile(`^(0|[1-9][0-9]{0,8})\.(0|[1-9][0-9]{0,8})($|[^0-9])`)

func (s *scope) release(entry *playbook.Release) (ir.Release, error) {
	var problems error
	render := func(node *yaml.Node, what string) (texts []string) {
		var err error
		if s.tracking(func() { texts, err = s.texts([]*yaml.Node{node}, what) }).Any() {
			err = diag.Errorf(node.Pos, "%s cannot come from a secret", what).WithHint("every run shows it, so keep it in a plain variable")
		} else if err != nil {
			err = value.At(node.Pos, err)
		} else if len(texts) == 0 {
			err = diag.Errorf(node.Pos, "%s is empty", what).WithHint("give it, or leave the entry out with when")
		}
		problems = errors.Join(problems, err)
		return texts
	}
	release := ir.Release{
		Name:      strings.Join(render(entry.Name, "a release's name"), " "),
		Version:   strings.TrimPrefix(strings.Join(render(entry.Version, "a release's version"), " "), "v"),
		Installed: render(entry.Installed, "a release's command"),
		Play:      s.play.Number,
	}
	if entry.LimitName != nil {
		release.AtMost = &ir.ReleaseLimit{
			Name:    strings.Join(render(entry.LimitName, "a release's name"), " "),
			Command: render(entry.LimitCommand, "a release's command"),
		}
	}
	if problems == nil && !releaseNumber.MatchString(release.Version) {
		problems = diag.Errorf(entry.Version.Pos, "%q is no version of %s", release.Version, release.Name).WithHint("write it as in 1.2.3")
	}
	return release, problems
}
