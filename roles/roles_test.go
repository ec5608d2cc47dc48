package roles_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/roles"
)

func TestEveryVariableIsTypedAndDocumented(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "docs", "roles.md"))
	if err != nil {
		t.Fatal(err)
	}
	all, err := fs.Glob(roles.FS, "*")
	if err != nil {
		t.Fatal(err)
	}
	for _, role := range all {
		var defaults map[string]yaml.Node
		decode(t, role+"/defaults/main.yml", &defaults)
		var meta struct {
			Specs map[string]struct {
				Options map[string]struct{ Type, Description string }
			} `yaml:"argument_specs"`
		}
		decode(t, role+"/meta/argument_specs.yml", &meta)
		options := meta.Specs["main"].Options

		if diff := cmp.Diff(slices.Sorted(maps.Keys(defaults)), slices.Sorted(maps.Keys(options))); diff != "" {
			t.Errorf("%s (-defaults +argument_specs):\n%s", role, diff)
		}
		for name, option := range options {
			if option.Type == "" || option.Description == "" {
				t.Errorf("%s lacks a type or a description", name)
			}
			if !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("docs/roles.md does not mention %s", name)
			}
		}
	}
}

func decode(t *testing.T, name string, into any) {
	t.Helper()
	text, err := roles.FS.ReadFile(name)
	if err == nil {
		err = yaml.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestBadSettingsAreRefusedWithARemedy(t *testing.T) {
	for vars, remedy := range map[string]string{
		"etcd_cluster_group=others":    "Add etcd1 to the group others",
		"etcd_version=3.6.0":           "Set etcd_checksum",
		"skydns_coredns_version=1.0.0": "Set skydns_url, and skydns_checksum",
		"skydns_program=skydns":        "Set skydns_url, and skydns_checksum",
		"skydns_program=skydns skydns_url=x skydns_checksum=sha256:00": "SkyDNS needs etcd's v2 API",
		"skydns_program=bind": "use one of: coredns, skydns",
	} {
		_, problems := compiler.Compile(compiler.Options{Dir: "../examples/etcd", Limit: "etcd1", ExtraVars: []string{vars}})
		says := func(d *diag.Diagnostic) bool { return d.Severity == diag.Error && strings.Contains(d.Render(), remedy) }
		if !slices.ContainsFunc(problems, says) {
			t.Errorf("%s: got %v, want an error that says %q", vars, problems, remedy)
		}
	}
}
