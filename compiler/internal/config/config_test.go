package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
)

func TestLoad(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	root := projecttest.New(t, map[string]string{"ansible.cfg": strings.Join([]string{
		"\ufeff# c", "[defaults]", "Inventory = a, b ; c", "roles_path: r:~/r:$HOME/s", "force_handlers = True", "forks = 50",
		"hash_behaviour = replace", "no_log = No", `vault_password_file = "p"`, "[privilege_escalation]", "become=yes",
	}, "\r\n")})
	got, problems := Load(root)
	want := &Config{
		Inventory:         []string{"a", "b"},
		RolesPath:         []project.Path{root.Join("r"), root.Join("/home/u/r"), root.Join("/home/u/s")},
		CollectionsPath:   []project.Path{root.Join("/home/u/.ansible/collections"), root.Join("/usr/share/ansible/collections")},
		VaultPasswordFile: "p", ForceHandlers: true, Become: true,
	}
	if diff := cmp.Diff(want, got, cmp.Transformer("Abs", project.Path.Abs)); diff != "" || problems != nil {
		t.Error(problems, diff)
	}
}

func TestLoadProblems(t *testing.T) {
	for text, want := range map[string]string{
		"[defaults]\nhash_behaviour = merge": "2:1: rolec does not support hash_behaviour",
		"[tags]\nskip =\n  a":                "2:1: rolec does not support skip",
		"[defaults]\nforce_handlers = maybe": `2:1: "maybe" is not a boolean`,
		"[defaults]\na = 1\na = 2":           "3:1: a is set twice",
		"[defaults]\n  word":                 "2:3: this line is neither",
		"a = 1":                              "1:1: this setting is in no section",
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
