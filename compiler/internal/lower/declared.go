package lower

import (
	"errors"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vars"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// DeclarePassword implements lookup.Context. Unlike other lookups, Ansible's
// password looks nowhere but beside the playbook.
func (s *scope) DeclarePassword(name string, spec ir.PasswordSpec, pos diag.Pos) (project.Path, error) {
	name = s.atHome(name)
	file := s.play.Dir.Join(name)
	switch {
	case strings.HasPrefix(name, "~"):
		return file, value.Refuse("rolec does not know the home folder in %q", name).WithHint("keep the password in secrets/, or give its whole path")
	case strings.HasPrefix(file.Abs(), file.BuiltinRoles().Abs()):
		return file, value.Refuse("a password cannot be kept in a built-in role").WithHint("keep it in secrets/")
	case s.owner == nil:
		return file, value.Refuse("a password cannot decide which plays, hosts or roles there are").WithHint("use it only in tasks and templates")
	}
	s.secrets.Password(file, spec, pos, s.play.Dir, s.isInDoubt(s.read))
	return file, nil
}

// isInDoubt reports whether a name may come from a secret, given what was read for it. A
// review doubts every one, to learn which names come from none.
func (l *lowerer) isInDoubt(read marks.Set) bool { return read.Any() || l.Redact }

// MayReadSecret implements declare.Renderer.
func (s *scope) MayReadSecret(render func()) bool { return s.isInDoubt(s.tracking(render)) }

// DeclaredTexts implements declare.Renderer.
func (s *scope) DeclaredTexts(node *yaml.Node, what string) (texts []string, withheld bool, err error) {
	if v, err := s.finish(node); err == nil && value.HoldsSecret(v) {
		return nil, true, nil
	}
	texts, err = s.texts([]*yaml.Node{node}, what)
	return texts, false, err
}

// declareSecrets notes the secrets in a role's meta/rolec.yml, and gives its warnings.
func (l *lowerer) declareSecrets(role *activeRole, f frame) {
	if len(role.Secrets)+len(role.Warnings) == 0 || l.skips(f) {
		return
	}
	s := l.scope(f)
	for _, entry := range role.Secrets {
		// One that the node may need must exist.
		wanted, err := s.conditions(entry.When)
		if err == nil && wanted != ir.Truth(false) {
			err = s.secrets.Declare(entry, s.play.Dir, s)
		}
		l.report(entry.Pos, err)
	}
	for _, entry := range role.Warnings {
		l.report(entry.Pos, s.warn(entry))
	}
}

// skips reports whether the conditions around a role are known to be false.
// What is wrong with them is for its tasks to report.
func (l *lowerer) skips(f frame) bool {
	defer l.checkpoint()()
	runs, err := l.scope(f).conditions(f.when)
	return err != nil || runs == ir.Truth(false)
}

func (s *scope) warn(entry *playbook.Warning) error {
	if entry.Unset != nil {
		name, err := s.text(entry.Unset, "a variable's name")
		// A vault that a review cannot open may set it.
		if err != nil || vars.IsChosen(s, name) || len(s.sealedFiles()) > 0 {
			return err
		}
	}
	holds, err := s.conditions(entry.When)
	if err != nil || holds != ir.Truth(true) {
		return err
	}
	message, messageErr := s.text(entry.Message, "a warning")
	hint, hintErr := s.text(entry.Hint, "a hint")
	if err := errors.Join(messageErr, hintErr); err != nil {
		return err
	}
	return diag.Warnf(entry.Name, entry.Pos, "%s", strings.TrimSpace(message)).WithHint("%s", strings.TrimSpace(hint))
}
