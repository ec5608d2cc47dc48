package roles_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/roles"
)

func TestEveryVariableIsTypedAndDocumented(t *testing.T) {
	for _, role := range glob(t, roles.FS, "*") {
		var defaults map[string]yaml.Node
		decode(t, roles.FS, role+"/defaults/main.yml", &defaults)
		var meta struct {
			Specs map[string]struct {
				Options map[string]struct{ Type, Description string }
			} `yaml:"argument_specs"`
		}
		decode(t, roles.FS, role+"/meta/argument_specs.yml", &meta)
		options := meta.Specs["main"].Options

		if diff := cmp.Diff(slices.Sorted(maps.Keys(defaults)), slices.Sorted(maps.Keys(options))); diff != "" {
			t.Errorf("%s (-defaults +argument_specs):\n%s", role, diff)
		}
		for name, option := range options {
			if option.Type == "" || option.Description == "" {
				t.Errorf("%s lacks a type or a description", name)
			}
		}
	}
}

// The examples are compiled for every platform, and so with them are their roles.
func TestEveryRoleIsInAnExample(t *testing.T) {
	used := map[string]bool{}
	var use func(roleList)
	use = func(list roleList) {
		for _, role := range list {
			used[string(role)] = true
			var meta struct{ Dependencies roleList }
			decode(t, roles.FS, string(role)+"/meta/main.yml", &meta)
			use(meta.Dependencies)
		}
	}
	for _, playbook := range glob(t, examples.FS, "*/site.yml") {
		var plays []struct{ Roles roleList }
		decode(t, examples.FS, playbook, &plays)
		for _, play := range plays {
			use(play.Roles)
		}
	}
	if diff := cmp.Diff(glob(t, roles.FS, "*"), slices.Sorted(maps.Keys(used))); diff != "" {
		t.Errorf("(-built in +used):\n%s", diff)
	}
}

type (
	roleList []roleName
	roleName string
)

func (r *roleName) UnmarshalYAML(node *yaml.Node) error {
	long := struct{ Role string }{node.Value}
	if node.Kind == yaml.MappingNode {
		if err := node.Decode(&long); err != nil {
			return err
		}
	}
	*r = roleName(long.Role)
	return nil
}

func TestEveryDownloadIsPinnedAndCanBeRedirected(t *testing.T) {
	type task struct {
		Name     string
		Block    []task
		Download *struct{ URL, Checksum string } `yaml:"ansible.builtin.get_url"`
	}
	downloads := 0
	for _, file := range glob(t, roles.FS, "*/tasks/*.yml") {
		var tasks []task
		decode(t, roles.FS, file, &tasks)
		for i := 0; i < len(tasks); i++ {
			tasks = append(tasks, tasks[i].Block...)
			if download := tasks[i].Download; download != nil {
				if downloads++; download.Checksum == "" || !strings.HasPrefix(download.URL, "{{") {
					t.Errorf("%s: %q gets %+v", file, tasks[i].Name, *download)
				}
			}
		}
	}
	if downloads == 0 {
		t.Error("found no download")
	}
}

// Ansible cannot import another role's template, so each role has a copy.
func TestUnitsHaveOneQuotingMacro(t *testing.T) {
	copies := map[string][]string{}
	for _, file := range glob(t, roles.FS, "*/templates/unit.j2") {
		text, err := roles.FS.ReadFile(file)
		testkit.Succeed(t, err)
		copies[string(text)] = append(copies[string(text)], file)
	}
	if len(copies) != 1 {
		t.Errorf("the copies differ: %q", slices.Collect(maps.Values(copies)))
	}
}

// decode reads a YAML file, if it is there.
func decode(t *testing.T, files fs.FS, name string, into any) {
	t.Helper()
	if text, err := fs.ReadFile(files, name); !errors.Is(err, fs.ErrNotExist) {
		testkit.Succeed(t, err)
		testkit.Succeed(t, yaml.Unmarshal(text, into))
	}
}

func glob(t *testing.T, files fs.FS, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(files, pattern)
	testkit.Succeed(t, err)
	return names
}
