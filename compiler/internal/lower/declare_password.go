package lower

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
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
	declared := ir.Declaration{Pos: pos, Kind: ir.SecretPassword, Name: s.secretKey(file), Password: spec}
	if _, isLocked := file.Within(s.Secrets.Home); isLocked || strings.HasPrefix(declared.Name, secrets.Folder+"/") {
		s.doubtName("secret", declared.Name, pos, s.read)
	}
	if _, inside := s.inPlaySecrets(file); inside {
		declared.PlayDir = s.play.Dir.Abs()
	}
	if !slices.ContainsFunc(s.declarations, func(d ir.Declaration) bool {
		return d.Name == declared.Name && d.Password == spec && d.PlayDir == declared.PlayDir
	}) {
		s.declarations = append(s.declarations, declared)
	}
	return file, nil
}
