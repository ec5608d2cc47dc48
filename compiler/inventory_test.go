package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/ir"
)

// The conformance plays hold group_by and add_host to Ansible. These tests are for what is rolec's own.

func compileRegrouped(t *testing.T, site string, options compiler.Options) ([]*ir.Program, diag.List) {
	t.Helper()
	options.Inventories = []string{"hosts"}
	options.Dir = projecttest.New(t, map[string]string{
		"site.yml":               site,
		"hosts":                  "[pair]\na\nb\n[many]\nm[0:9]\n[all:vars]\ncolour=grey\n",
		"group_vars/red.yml":     "colour: red",
		"group_vars/rebuilt.yml": "rolec_platform: flatcar",
		"secrets/token":          "hunter2",
	}).Abs()
	return compiler.Compile(options)
}

// written returns the known contents that each host writes.
func written(programs []*ir.Program) map[string]string {
	contents := map[string]string{}
	for _, program := range programs {
		program.Walk(func(step ir.Step) bool {
			if file, ok := step.(*ir.File); ok {
				contents[program.Host.Name] += fmt.Sprint(file.Content, ";")
			}
			return true
		})
	}
	return contents
}

func TestHostsThatShareResultsSeeEachStageOfTheInventory(t *testing.T) {
	const show = `{copy: {dest: /f, content: "{{ seen }}"}}`
	programs, problems := compileRegrouped(t, `
- hosts: many
  vars: {seen: "{{ colour }} {{ hostvars.m9.colour }} {{ groups | length }}"}
  tasks: [`+show+`, {group_by: key=red, when: inventory_hostname > 'm4'}, `+show+`]`, compiler.Options{})
	got := written(programs)
	if len(problems) > 0 || got["m0"] != "grey grey 4;grey red 5;" || got["m7"] != "grey grey 4;red red 5;" {
		t.Errorf("got %v, %v", got, problems)
	}
}

func TestTheMemberOfAGroupsConfigJoinsGroups(t *testing.T) {
	programs, problems := compileRegrouped(t, `
- {hosts: all, tasks: [{group_by: key=red}]}
- {hosts: red, tasks: [{copy: {dest: /f, content: "{{ colour }} {{ inventory_hostname in groups.red }}"}}]}`, compiler.Options{Group: "pair"})
	if diff := cmp.Diff(map[string]string{"pair": "red True;"}, written(programs)); diff != "" || len(problems) > 0 {
		t.Error(diff, problems)
	}
}

func TestARolloutReachesAnAddedHost(t *testing.T) {
	programs, problems := compileRegrouped(t, `
- {hosts: localhost, gather_facts: false, tasks: [{add_host: {name: "spare:2222", groups: red, ansible_host: 192.0.2.7}}]}
- {hosts: red, tasks: [{ping: }]}`, compiler.Options{Rollout: true})
	if len(problems) > 0 || len(programs) != 1 {
		t.Fatalf("got %d programs, and %v", len(programs), problems)
	}
	if got := fmt.Sprint(programs[0].Plays[0].Rollout.Connection); !strings.Contains(got, "192.0.2.7") || !strings.Contains(got, "2222") {
		t.Errorf("the connection is %s", got)
	}
}

func TestChangesToTheInventoryThatAreRefused(t *testing.T) {
	for tasks, want := range map[string]string{
		`tasks: [{group_by: {key: "{{ ansible_hostname }}"}}]`:                                "only the node knows it",
		`tasks: [{group_by: {key: "{{ 'x' if ansible_fips else 'y' }}"}}]`:                    "only the node knows it",
		`tasks: [{add_host: {name: x, peer: ["{{ ansible_hostname }}"]}}]`:                    "only the node knows it",
		`tasks: [{group_by: key=x, when: ansible_fips}]`:                                      "whether it reaches this group_by",
		`tasks: [{block: [{command: "true"}], rescue: [{group_by: key=x}]}]`:                  "whether it reaches this group_by",
		`tasks: [{add_host: {name: "x{{ lookup('file', 'secrets/token') }}"}}]`:               "depends on a secret",
		`tasks: [{group_by: key=x, failed_when: ansible_fips}]`:                               "failed_when or until",
		`tasks: [{group_by: key=x, notify: h}], handlers: [{name: h, ping: }]`:                "cannot notify",
		`tasks: [{group_by: key=rebuilt}]`:                                                    "rolec_platform describes a host",
		`tasks: [{group_by: {key: pair, parents: x}}, {group_by: {key: x, parents: [pair]}}]`: "groups hold each other",
		`tasks: [{add_host: name=../x}]`:                                                      "cannot be the name of a host",
		`tasks: [{add_host: name=localhost}]`:                                                 "the machine that compiles",
		`tasks: [{add_host: {name: x, groups: "y,,z"}}]`:                                      "not empty",
		`serial: 1, tasks: [{add_host: name=x}]`:                                              "once for each batch",
		`serial: 1, tasks: [{group_by: key=x}, {debug: {msg: "{{ groups.x | join }}"}}]`:      "both serial and group_by",
		`tasks: [{block: [{command: "true"}], always: [{meta: clear_host_errors}]}]`:          "has failed go on",
		`tasks: [{meta: clear_host_errors}]}, {hosts: pair`:                                   "has failed go on",
	} {
		_, problems := compileRegrouped(t, "[{hosts: pair, "+tasks+"}]", compiler.Options{})
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want) || !problems[0].Pos.IsValid() {
			t.Errorf("%s: want one error with %q, got %v", tasks, want, problems)
		}
	}
}
