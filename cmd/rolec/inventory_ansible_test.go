//go:build e2e

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/testkit"
)

func withAnsible(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+":"+testkit.Ansible(t)+"/bin")
}

func TestAnsibleGivesTheRecordedInventories(t *testing.T) {
	withAnsible(t)
	for _, name := range []string{"scripts", "plugins", "merged"} {
		p := newInventoryProject(t, name)
		reports := filepath.Join(p.dir, "reports")
		testkit.Succeed(t, os.Mkdir(reports, 0o755))
		p.run(true, "ansible-playbook", "site.yml", "-c", "local", "-e", "ansible_python_interpreter={{ansible_playbook_python}} reports="+reports)
		if diff := cmp.Diff(p.read("want"), p.run(true, "sh", "-c", "cat reports/*")); diff != "" {
			t.Error(name, diff)
		}
	}
}

func TestInventoryPluginsAgreeWithAnsible(t *testing.T) {
	withAnsible(t)
	newInventoryProject(t, "merged").agrees()
	p := newInventoryProject(t, "plugins")
	p.agrees()
	if runs := p.read("runs"); runs != "ran\n" {
		t.Errorf("the plugins have run the script again: %q", runs)
	}
	for host, variables := range map[string]string{"c1": "v_copy v_login", "d1": "v_hashed v_indirect v_from_file", "d2": "v_token_size"} {
		for _, name := range strings.Fields(variables) {
			if shown := p.run(true, "rolec", "vars", host, name); !strings.Contains(shown, name+" = <secret") {
				t.Errorf("what derives from a secret is public: %s", shown)
			}
		}
	}
	if public := p.read(answers.PublicFile); !strings.Contains(public, "v_role: web") || !strings.Contains(public, "v_colour: RED") {
		t.Errorf("the public answers have too little:\n%s", public)
	}
}

func TestWhatAPluginSeesIsPartOfItsQuestion(t *testing.T) {
	withAnsible(t)
	p := newInventoryProject(t, "plugins")
	p.run(true, "rolec", "prepare")
	for _, name := range []string{"inventory/1-static.yml", "inventory/group_vars/db/plain.yml", "inventory_plugins/cloud.py", "inventory/6-constructed.yml"} {
		text := p.read(name)
		p.write(name, text+"# More.\n")
		if printed := p.run(false, "rolec", "build"); !strings.Contains(printed, "rolec prepare") {
			t.Errorf("%s: %s", name, printed)
		}
		p.write(name, text)
	}
	p.write("inventory/host_vars/c1.yml", "{}")
	p.write("inventory/7-later", "[db]\nd3\n")
	p.run(true, "rolec", "prepare")
	p.write("inventory/7-later", "[db]\nd4\n")
	p.run(true, "rolec", "build", "-e", "unrelated=1")
	if count := strings.Count(p.read(answers.PublicFile), "kind: inventory"); count != 5 {
		t.Errorf("five sources have %d answers", count)
	}
}

func TestInventoryPluginsAndTheirInputs(t *testing.T) {
	withAnsible(t)
	p := inventoryProject{t, t.TempDir()}
	p.write("site.yml", "- hosts: all\n")
	p.write("hosts", "a db_password=canary-word")
	for config, want := range map[string]string{
		"plugin: constructed\nkeyed_groups: [{key: db_password}]":               "names groups after db_password",
		"plugin: constructed\nstrict: true\ncompose: {x: missing}":              "'missing' is undefined",
		"plugin: constructed\nstrict: true\ncompose: {x: 'undef(db_password)'}": "<hidden>",
		"plugin: no.such.plugin": "no.such.plugin",
	} {
		p.write("plugin.yml", config)
		if printed := p.run(false, "rolec", "prepare", "-i", "hosts", "-i", "plugin.yml"); !strings.Contains(printed, want) || strings.Contains(printed, "canary") {
			t.Errorf("want %q in: %s", want, printed)
		}
	}
	p.write("plugin.yml", "plugin: constructed\nuse_extra_vars: true\ncompose: {x: site | upper}")
	with := func(site string, words ...string) string {
		return p.run(true, append([]string{"rolec"}, append(words, "-i", "a,", "-i", "plugin.yml", "-e", "site="+site)...)...)
	}
	with("north", "prepare")
	with("east", "prepare")
	if shown := with("north", "vars", "a", "x") + with("east", "vars", "a", "x"); !strings.Contains(shown, "NORTH") || !strings.Contains(shown, "EAST") {
		t.Error(shown)
	}
}
