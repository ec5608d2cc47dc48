package secrets

import (
	"errors"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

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
	// Any role may say what a rotation needs.
	rotations := map[string]ir.RotationSpec{}
	for _, wants := range hosts {
		for i, d := range wants.declared {
			if d.Rotation != (ir.RotationSpec{}) {
				rotations[d.Name] = mergeRotations(rotations[d.Name], d.Rotation)
			}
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
	for i, d := range all {
		all[i].Rotation = rotations[d.Name]
	}
	isCA := func(d ir.Declaration) bool { return d.Kind == ir.SecretCA }
	cas := slices.DeleteFunc(slices.Clone(all), func(d ir.Declaration) bool { return !isCA(d) })
	return append(cas, slices.DeleteFunc(all, isCA)...), errors.Join(problems...)
}

func mergeRotations(a, b ir.RotationSpec) ir.RotationSpec {
	if a.Refused == "" {
		a.Pos, a.Refused = b.Pos, b.Refused
	}
	a.BeforeIssuing, a.BeforeDropping = mergeLines(a.BeforeIssuing, b.BeforeIssuing), mergeLines(a.BeforeDropping, b.BeforeDropping)
	return a
}

func mergeLines(a, b string) string {
	if strings.Contains(a, b) {
		return a
	}
	return strings.TrimPrefix(a+"\n"+b, "\n")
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
