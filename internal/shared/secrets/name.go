package secrets

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// This file leads from a secret's name to its files, and back.

// The extensions of the files that a secret is made of.
const (
	certificateExt = ".crt"
	keyExt         = ".key"
	publicExt      = ".pub"
)

var extensions = []string{certificateExt, keyExt, publicExt}

// Files returns the paths of a secret's files, as Key gives them.
func Files(d ir.Declaration) []string {
	switch d.Kind {
	case ir.SecretCA, ir.SecretCertificate:
		return []string{fileOf(d.Name, certificateExt), fileOf(d.Name, keyExt)}
	case ir.SecretKeyPair:
		return []string{fileOf(d.Name, publicExt), fileOf(d.Name, keyExt)}
	case ir.SecretToken:
		return []string{fileOf(d.Name, "")}
	}
	return []string{d.Name}
}

func fileOf(name, extension string) string { return Folder + "/" + name + extension }

// maxNamePart leaves room, in a file's name, for an extension and a temporary suffix.
const maxNamePart = 200

var namePart = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:@+=-]*$`)

// namesCA lets a build say who gets a CA's key without reading one.
func namesCA(name string) bool { return path.Base(name) == "ca" || strings.HasSuffix(name, "-ca") }

// authorityKey matches "ca" and "key" as the last words of a name. No dot comes
// before them, as in the key of the host example.ca.
var authorityKey = regexp.MustCompile(`(?:(?i:(?:^|[^\pL.]|root|intermediate|sub)ca)|[a-z]C[Aa])` +
	`(?i:[-_./]?(?:priv(?:ate)?[-_./]?)?key(?:[-_.](?:pem|der|content|data|b64|base64|vault|enc|j2))*)$`)

// IsAuthorityKey reports whether a file or a variable is, by its name, the private key of a CA.
func IsAuthorityKey(name string) bool {
	return strings.Contains(strings.ToLower(name), "key") && authorityKey.MatchString(name)
}

// CheckName returns an error if a kind of secret cannot have a name.
func CheckName(kind ir.SecretKind, name string, pos diag.Pos) error {
	switch {
	case slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > maxNamePart || !namePart.MatchString(part) }):
		return diag.Errorf(pos, "%q cannot be the name of a secret", name).
			WithHint(`write a path below secrets/, such as etcd/ca, whose parts start with a letter or a digit and have no spaces`)
	case strings.HasPrefix(name, Folder+"/") || slices.Contains(extensions, path.Ext(name)):
		return diag.Errorf(pos, "%q names a file, not a secret", name).WithHint("leave out secrets/ and the extension")
	case kind == ir.SecretCA && !namesCA(name):
		return diag.Errorf(pos, `the name of a CA must end in "ca" or "-ca"`).WithHint("write %s/ca or %s-ca", name, name)
	case kind != ir.SecretCA && namesCA(name):
		return diag.Errorf(pos, `only the name of a CA may end in "ca" or "-ca"`).WithHint("choose another name than %s", name)
	}
	return nil
}

// commandName is the name by which commands know a secret.
func commandName(d ir.Declaration) string { return strings.TrimPrefix(d.Name, Folder+"/") }

// NameFor returns the name of a secret that was given by one of its files, as a shell completes it.
func NameFor(given string) string {
	name := strings.TrimPrefix(path.Clean(given), Folder+"/")
	if slices.Contains(extensions, path.Ext(name)) && name != given {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// nameOf returns the name by which commands know the secret that a file of the lock belongs to.
func (s *Store) nameOf(file string) string {
	if schemeOf(s.lock.Secrets[file]).isOfPair() {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return strings.TrimPrefix(file, Folder+"/")
}

func checkKnown(names, known []string, where string) error {
	var problems []error
	slices.Sort(known)
	for _, name := range names {
		if !slices.Contains(known, name) {
			problems = append(problems, diag.Errorf(diag.Pos{}, "there is no secret %q %s", name, where).
				WithHint("%s", wording.Hint(name, known, "see the names with: rolec secrets list")))
		}
	}
	return errors.Join(problems...)
}
