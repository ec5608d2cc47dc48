package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/internal/testkit"
)

// isolate leaves a test no settings but its own.
func isolate(t *testing.T, home project.Path) {
	t.Setenv("HOME", home.Abs())
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "ANSIBLE_") {
			t.Setenv(name, "")
			testkit.Succeed(t, os.Unsetenv(name))
		}
	}
	original := systemFile
	systemFile = home.Join("etc.cfg").Abs()
	t.Cleanup(func() { systemFile = original })
}

func TestLoad(t *testing.T) {
	home := projecttest.New(t, nil)
	isolate(t, home)
	root := projecttest.New(t, map[string]string{"ansible.cfg": strings.Join([]string{
		"\ufeff# caf\xe9", "[defaults]", "Inventory = a, b ; c", "roles_path: r:~/r:$HOME/s", "force_handlers = True", "forks = 50",
		"vault_identity_list = dev@one, prod@prompt, two", `vault_password_file = "p"`, "task_timeout = 0",
	}, "\r\n")})
	got, problems := Load(root)
	if problems != nil || !got.ForceHandlers || got.Forks != 50 || got.PollSeconds != 15 {
		t.Errorf("%v %+v", problems, got)
	}
	want := [][]project.Path{
		{root.Join("a"), root.Join("b")},
		{root.Join("r"), home.Join("r"), home.Join("s")},
		{home.Join(".ansible/collections"), root.Join("/usr/share/ansible/collections")},
	}
	identities := []vault.Identity{{ID: "dev", File: root.Join("one")}, {ID: "default", File: root.Join("two")}, {ID: "default", File: root.Join("p")}}
	if !slices.Equal(got.VaultIdentities, identities) {
		t.Errorf("got %v", got.VaultIdentities)
	}
	if diff := cmp.Diff(want, [][]project.Path{got.Inventory, got.RolesPath, got.CollectionsPath}, cmp.Transformer("Abs", project.Path.Abs)); diff != "" {
		t.Error(diff)
	}
}

func TestWhichFileIsRead(t *testing.T) {
	forks := func(count string) string { return "[defaults]\nforks = " + count }
	home := projecttest.New(t, map[string]string{".ansible.cfg": forks("3"), "etc.cfg": forks("4"), "named.cfg": forks("1")})
	dir := projecttest.New(t, map[string]string{"ansible.cfg": forks("2")}).Abs()
	isolate(t, home)
	for i, step := range []struct {
		change        func() error
		forks, warned int
	}{
		{func() error { t.Setenv("ANSIBLE_CONFIG", "~/named.cfg"); return nil }, 1, 0},
		{func() error { return os.Remove(home.Join("named.cfg").Abs()) }, 2, 0},
		{func() error { return os.Chmod(dir, 0o777) }, 3, 1},
		{func() error { return os.Remove(dir + "/ansible.cfg") }, 3, 0},
		{func() error { return os.Remove(home.Join(".ansible.cfg").Abs()) }, 4, 0},
	} {
		testkit.Succeed(t, step.change())
		root, err := project.Open(dir, nil)
		testkit.Succeed(t, err)
		if got, problems := Load(root); got.Forks != step.forks || len(problems) != step.warned {
			t.Errorf("step %d: forks is %d, with %v", i, got.Forks, problems)
		}
	}
}

func TestLoadProblems(t *testing.T) {
	isolate(t, projecttest.New(t, nil))
	for text, want := range map[string]string{
		"[defaults]\nhash_behaviour = deep":                                       "2:1: hash_behaviour cannot have this value",
		"[defaults]\nvars_plugins_enabled = host_group_vars, community.sops.sops": "2:1: rolec does not support this value",
		"[defaults]\nforce_handlers = maybe":                                      "2:1: force_handlers is not a boolean",
		"[defaults]\nansible_managed = caf\xe9":                                   "2:1: the value of ansible_managed is not UTF-8",
		"[inventory]\nignore_patterns = (":                                        "2:1: ignore_patterns has a pattern that is not valid",
		"[tags]\nrun =":                                                           "2:1: run is empty",
		"[defaults]\na = 1\na = 2":                                                "3:1: a is set twice",
		"[defaults]\n  word":                                                      "2:3: this line is neither",
		"a = 1":                                                                   "1:1: this setting is in no section",
	} {
		_, problems := Load(projecttest.New(t, map[string]string{"ansible.cfg": text}))
		if len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "ansible.cfg:"+want) {
			t.Errorf("%q: got %v, want %s", text, problems, want)
		}
	}
}

func TestExtraVars(t *testing.T) {
	root := projecttest.New(t, map[string]string{"v.yml": "a: yes\nb: 1"})
	vars, problems := ExtraVars(root, []string{"@v.yml", `b=2 c="x y"`, `{"d": 1e3}`, "{e: [no]}", ""}, yaml.NewLoader())
	got := map[string]string{}
	for name, node := range vars {
		got[name], _ = value.Repr(node.Plain())
	}
	if diff := cmp.Diff(map[string]string{"a": "True", "b": "'2'", "c": "'x y'", "d": "1000.0", "e": "[False]"}, got); diff != "" || problems != nil {
		t.Error(problems, diff)
	}
	for arg, want := range map[string]string{"a=x y": `1:5: "y" is not name=value`, "[1]": "must be a mapping", "@none": "cannot read none"} {
		if _, problems := ExtraVars(root, []string{arg}, yaml.NewLoader()); !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("%q: got %v, want %s", arg, problems, want)
		}
	}
}
