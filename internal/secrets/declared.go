package secrets

import (
	"errors"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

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

// Wants is all that the store needs to know of a host's program.
type Wants struct {
	host     string
	declared []ir.Declaration
	// read names the files that its tasks depend on.
	read []string
}

// WantsOf returns what a program declares and reads.
func WantsOf(program *ir.Program) Wants {
	return Wants{program.Host.Name, program.Declared, slices.Clone(program.TaskSecrets())}
}

// Merge returns what the hosts declare, with each secret once and CAs first.
// It is an error for two declarations to want different things of one file.
func Merge(hosts []Wants) ([]ir.Declaration, error) {
	var all []ir.Declaration
	var problems []error
	type claim struct {
		*ir.Declaration
		host string
	}
	claims := map[string]claim{}
	for _, wants := range hosts {
		for i, d := range wants.declared {
			fresh := true
			for _, file := range Files(d) {
				first, taken := claims[file]
				if !taken {
					claims[file] = claim{&wants.declared[i], wants.host}
				} else if what := disagreement(*first.Declaration, d); what != "" {
					problem := diag.Errorf(d.Pos, "%s is declared twice, with another %s", d.Name, what).
						WithNote(first.Pos, "this declares it for %s", first.host).
						WithHint("make the two equal, or give each its own name, such as one with {{ inventory_hostname }} in it")
					problem.Hosts = []string{wants.host}
					problems = append(problems, problem)
				}
				// A later use can still add a link from its play, or a salt to a password.
				fresh = !taken || first.PlayDir != d.PlayDir || first.Password != d.Password
			}
			if fresh {
				all = append(all, d)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(claims)) {
		for dir := path.Dir(file); len(dir) > 1; dir = path.Dir(dir) {
			if other, taken := claims[dir]; taken {
				problems = append(problems, diag.Errorf(claims[file].Pos, "%s would have to be both a file and a folder", dir).
					WithNote(other.Pos, "this declares the file").WithHint("rename one of the two"))
			}
		}
	}
	isCA := func(d ir.Declaration) bool { return d.Kind == ir.SecretCA }
	cas := slices.DeleteFunc(slices.Clone(all), func(d ir.Declaration) bool { return !isCA(d) })
	return append(cas, slices.DeleteFunc(all, isCA)...), errors.Join(problems...)
}

// disagreement names the first key in which two declarations differ. Passwords
// never do: as in Ansible, the first lookup decides.
func disagreement(a, b ir.Declaration) string {
	x, y := a.Certificate, b.Certificate
	if a.Kind == b.Kind && (a.Withheld || b.Withheld) {
		return ""
	}
	for _, field := range []struct {
		key  string
		a, b any
	}{
		{"kind", a.Kind, b.Kind}, {"algorithm", a.RSA, b.RSA}, {"issuer", x.Issuer, y.Issuer},
		{"common_name", x.CommonName, y.CommonName}, {"organization", x.Organizations, y.Organizations},
		{"list of sans", x.SANs, y.SANs}, {"number of days", x.Days, y.Days},
		{"usage", [2]bool{x.Server, x.Client}, [2]bool{y.Server, y.Client}},
		{"kubeconfig", [2]string{x.Cluster, x.URL}, [2]string{y.Cluster, y.URL}},
		{"format", a.Token.Format, b.Token.Format}, {"number of bytes", a.Token.Bytes, b.Token.Bytes},
	} {
		if !reflect.DeepEqual(field.a, field.b) {
			return field.key
		}
	}
	return ""
}
