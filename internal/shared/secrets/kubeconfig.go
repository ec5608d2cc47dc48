package secrets

import (
	"bytes"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

type kubeconfig struct {
	APIVersion     string      `yaml:"apiVersion"`
	Kind           string      `yaml:"kind"`
	Clusters       []kubeEntry `yaml:"clusters"`
	Users          []kubeEntry `yaml:"users"`
	Contexts       []kubeEntry `yaml:"contexts"`
	CurrentContext string      `yaml:"current-context"`
}

type kubeEntry struct {
	Name    string            `yaml:"name"`
	Cluster map[string]string `yaml:"cluster,omitempty"`
	User    map[string]string `yaml:"user,omitempty"`
	Context map[string]string `yaml:"context,omitempty"`
}

// FindKubeconfig returns the named certificate, or the only one, among those that declare a kubeconfig.
func FindKubeconfig(declared []ir.Declaration, name string) (ir.Declaration, error) {
	byName := map[string]ir.Declaration{}
	var names []string
	for _, d := range declared {
		if d.Certificate.URL != "" && !slices.Contains(names, d.Name) {
			byName[d.Name], names = d, append(names, d.Name)
		}
	}
	found, ok := byName[name]
	switch {
	case ok:
		return found, nil
	case len(names) == 0:
		return found, diag.Errorf(diag.Pos{}, "no role of this playbook declares a kubeconfig").
			WithHint(`use a role that does, such as control_plane, or add "kubeconfig" to a certificate in meta/rolec.yml`)
	case name == "" && len(names) == 1:
		return byName[names[0]], nil
	case name == "":
		return found, diag.Errorf(diag.Pos{}, "this playbook declares %d kubeconfigs", len(names)).WithHint("name one of: %s", strings.Join(names, ", "))
	}
	return found, diag.Errorf(diag.Pos{}, "there is no kubeconfig for %q", name).WithHint("name one of: %s", strings.Join(names, ", "))
}

// Kubeconfig returns a kubeconfig that holds a certificate, its key and its CA.
func (s *Store) Kubeconfig(d ir.Declaration) ([]byte, error) {
	var problems []error
	data := func(name, extension string) string {
		content, err := s.read(fileOf(name, extension))
		problems = append(problems, err)
		return base64.StdEncoding.EncodeToString(content)
	}
	spec := d.Certificate
	// The user is named after the cluster too, so that kubectl can merge the files of several.
	user := spec.CommonName + "@" + spec.Cluster
	config := kubeconfig{
		APIVersion: "v1", Kind: "Config", CurrentContext: user,
		Clusters: []kubeEntry{{Name: spec.Cluster, Cluster: map[string]string{
			"server": spec.URL, "certificate-authority-data": data(spec.Issuer, certificateExt),
		}}},
		Users: []kubeEntry{{Name: user, User: map[string]string{
			"client-certificate-data": data(d.Name, certificateExt), "client-key-data": data(d.Name, keyExt),
		}}},
		Contexts: []kubeEntry{{Name: user, Context: map[string]string{"cluster": spec.Cluster, "user": user}}},
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(append(problems, encoder.Encode(config), encoder.Close())...)
	return text.Bytes(), err
}
