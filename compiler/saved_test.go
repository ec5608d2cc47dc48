package compiler_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/ir"
)

const savedFacts = `
all:
  vars:
    rolec_facts:
      version: 1
      hosts:
        a:
          platform: debian-13
          arch: arm64
          facts:
            hostname: one
            nodename: one.test
            fqdn: one.test
            default_ipv4: {address: 10.0.0.1, interface: eth0, mtu: 1500}
            default_ipv6: {}
            eth1: {device: eth1, ipv4: {address: 10.1.0.1}}
        b:
          platform: flatcar
          arch: amd64
          facts: {hostname: two, nodename: two.test, fqdn: two.test, default_ipv4: {address: 10.0.0.2, interface: eth0, mtu: 9000}}
        gone: {facts: {hostname: gone}}
`

func compileSaved(t *testing.T, site, limit string, more map[string]string) ([]*ir.Program, diag.List) {
	t.Helper()
	files := map[string]string{"site.yml": site, "inventory/hosts": "[pair]\nb\na\n[rest]\nc\n", "inventory/hosts.facts.yml": savedFacts}
	maps.Copy(files, more)
	return compiler.Compile(compiler.Options{Dir: projecttest.New(t, files).Abs(), Inventories: []string{"inventory"}, Limit: limit})
}

// showing returns a task that writes an expression.
func showing(expression string) string {
	return `{copy: {dest: /f, content: "<{{ ` + expression + ` }}>"}}`
}

// shown returns what each of those writes, or ? if only the node knows.
func shown(program *ir.Program) string {
	var all []string
	program.Walk(func(step ir.Step) bool {
		if file, ok := step.(*ir.File); ok {
			text, known := ir.Known(file.Content)
			all = append(all, map[bool]string{true: strings.Trim(text, "<>"), false: "?"}[known])
		}
		return true
	})
	return strings.Join(all, "; ")
}

func TestSavedFactsAreKnownWhereAnsibleHasGathered(t *testing.T) {
	const (
		delegated = `{setup: {filter: ansible_default_ipv4}, delegate_to: "{{ item }}", delegate_facts: true, loop: "{{ groups.pair }}"`
		addresses = "groups.pair | map('extract', hostvars, ['ansible_default_ipv4', 'address']) | join(',')"
		rename    = `{hostname: {name: "new-{{ inventory_hostname }}.test"}}`
	)
	play := func(hosts string, gathers bool, tasks ...string) string {
		return fmt.Sprintf("- {hosts: %s, gather_facts: %t, tasks: [%s]}\n", hosts, gathers, strings.Join(tasks, ", "))
	}
	has := showing("ansible_hostname is defined, hostvars.b.ansible_hostname is defined, 'hostname' in hostvars.b.ansible_facts")
	for name, c := range map[string]struct {
		site, want string
		files      map[string]string
		// needsAll says that, as in Ansible, the play fails under a limit.
		needsAll bool
	}{
		"own":                {site: play("a", true, showing("ansible_default_ipv4.address"), showing("ansible_facts['default_ipv4'].mtu + 1"), showing("ansible_default_ipv6 | length")), want: "10.0.0.1; 1501; 0"},
		"platforms":          {site: play("pair", true, showing("ansible_distribution ~ ansible_architecture ~ hostvars.b.ansible_os_family")), want: "Debianaarch64Flatcar"},
		"others":             {site: play("pair", true, showing(addresses), showing("hostvars.b.ansible_facts.hostname")), want: "10.0.0.2,10.0.0.1; two"},
		"not saved":          {site: play("a", true, showing("ansible_eth1.ipv4.address"), showing("ansible_eth1.active"), showing("ansible_kernel")), want: "10.1.0.1; ?; ?"},
		"no host comes back": {site: play("all", false, showing("groups.all | join(',') ~ groups | length")), want: "b,a,c4"},

		"never gathered":      {site: play("pair", false, has), want: "[False, False, False]", needsAll: true},
		"gathered elsewhere":  {site: play("b", true) + play("a", false, has), want: "[False, True, True]"},
		"gathered only later": {site: play("a", true, has) + play("b", true), want: "[True, False, False]", needsAll: true},
		"gathered by a task":  {site: play("pair", false, "setup: ", has), want: "[True, True, True]"},
		"filtered":            {site: play("a", false, "setup: filter=ansible_fqdn", showing("ansible_hostname | default(ansible_fqdn)")), want: "one.test"},

		"delegated":          {site: play("a", false, delegated+"}", showing(addresses)), want: "10.0.0.2,10.0.0.1"},
		"delegated once":     {site: play("pair", false, delegated+", run_once: true}", showing(addresses)), want: "10.0.0.2,10.0.0.1"},
		"from the localhost": {site: play("localhost", false, delegated+"}") + play("a", false, showing(addresses)), want: "10.0.0.2,10.0.0.1", needsAll: true},
		"its result":         {site: play("a", false, delegated+", register: r}", showing("r.results[0].ansible_facts.ansible_default_ipv4.address")), want: "10.0.0.2"},

		"below play vars": {site: "- {hosts: a, vars: {ansible_hostname: mine}, tasks: [" + showing("ansible_hostname ~ ansible_facts.hostname") + "]}", want: "mineone"},
		"above defaults": {
			site: "- {hosts: a, roles: [r]}", want: "one",
			files: map[string]string{"roles/r/defaults/main.yml": "ansible_hostname: weak", "roles/r/tasks/main.yml": "[" + showing("ansible_hostname") + "]"},
		},
		"declared": {
			site: play("a", true, showing("ansible_facts.hostname ~ ansible_distribution")), want: "mineUbuntu",
			files: map[string]string{"group_vars/all.yml": "{ansible_hostname: mine, rolec_platform: ubuntu-24.04}"},
		},

		"gathered again":         {site: play("a", true, showing("ansible_fqdn"), "command: edit", "setup: ", showing("ansible_fqdn")), want: "one.test; ?"},
		"renamed":                {site: play("a", true, showing("ansible_hostname"), rename, showing("ansible_fqdn"), showing("ansible_default_ipv4.address")), want: "?; ?; 10.0.0.1"},
		"renamed by command":     {site: play("a", true, showing("ansible_hostname"), "command: hostnamectl set-hostname new"), want: "?"},
		"another is renamed":     {site: play("pair", true, rename, showing("hostvars.b.ansible_hostname")), want: "new-b", needsAll: true},
		"another keeps its name": {site: play("a", true) + play("b", true, "hostname: name=two.test") + play("a", true, showing("hostvars.b.ansible_fqdn")), want: "two.test"},
	} {
		for _, limit := range []string{"", "a"} {
			if limit != "" && c.needsAll {
				continue
			}
			programs, problems := compileSaved(t, c.site, limit, c.files)
			got := "no program"
			for _, program := range programs {
				if program.Host.Name == "a" {
					got = shown(program)
				}
			}
			if got != c.want || problems.HasErrors() {
				t.Errorf("%s, with the limit %q: got %q, want %q; %v", name, limit, got, c.want, problems)
			}
		}
	}
}

func TestWhatAHostChecksOfItsSavedFacts(t *testing.T) {
	const identity = "ansible_default_ipv4.address=10.0.0.1 ansible_eth1.ipv4.address=10.1.0.1? "
	for tasks, want := range map[string]string{
		"ping: ":                                             identity + "ansible_hostname=one",
		showing("ansible_default_ipv4.mtu"):                  strings.Replace(identity, " ", " ansible_default_ipv4.mtu=1500 ", 1) + "ansible_hostname=one",
		showing("hostvars.b.ansible_fqdn"):                   identity + "ansible_fqdn=one.test? ansible_hostname=one",
		"setup: , " + showing("ansible_fqdn"):                identity + "ansible_hostname=one",
		showing("ansible_nodename") + ", hostname: name=new": strings.TrimSpace(identity),
	} {
		for _, limit := range []string{"", "a"} {
			programs, problems := compileSaved(t, "- {hosts: all, tasks: ["+tasks+"]}", limit, nil)
			if problems.HasErrors() {
				t.Fatal(problems)
			}
			for _, program := range programs {
				if (program.Expected == nil) != (program.Host.Name == "c") {
					t.Errorf("%s: %s has the check %v", tasks, program.Host.Name, program.Expected)
				} else if program.Host.Name == "a" {
					var got []string
					for _, fact := range program.Expected.Facts {
						got = append(got, fact.Name+"="+fact.Saved+map[bool]string{true: "?"}[fact.Optional])
					}
					if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" {
						t.Errorf("%s, with the limit %q (-want +got):\n%s", tasks, limit, diff)
					}
				}
			}
		}
	}
}

func TestErrorsOfSavedFacts(t *testing.T) {
	edited := func(old, new string) map[string]string {
		return map[string]string{"inventory/hosts.facts.yml": strings.Replace(savedFacts, old, new, 1)}
	}
	for _, c := range []struct {
		hosts, tasks string
		files        map[string]string
		want         string
	}{
		{"all", showing("hostvars.c.ansible_hostname"), nil, `names and addresses with "rolec facts"`},
		{"all", showing("hostvars.a.ansible_eth1.active"), nil, "reads the fact eth1 that another host finds"},
		{"a", showing("hostvars.b.ansible_hostname"), nil, "gather the facts of b first"},
		{"a", "{setup: , delegate_to: c, delegate_facts: true}", nil, "this task is delegated to another host"},
		{"pair", showing("hostvars.b.ansible_hostname") + ", hostname: name=new", nil, "the playbook renames that host"},
		{"a", "hostname: name=new", nil, "notice: this task outdates the host's saved name"},
		{"a", "", edited("version: 1", "version: 2"), "hosts.facts.yml:5:16: error: this rolec reads only version 1"},
		{"a", "", edited("debian-13", "debian-3"), `hosts.facts.yml:8:21: error: this rolec knows no platform "debian-3"`},
		{"a", "", edited("hostname: one", "uptime_seconds: 1"), "ansible_uptime_seconds is not among the facts that are saved"},
		{"a", "", edited("hostname: one", "hostname: [one]"), "ansible_hostname cannot be a list"},
	} {
		_, problems := compileSaved(t, "- {hosts: "+c.hosts+", tasks: ["+c.tasks+"]}", "", c.files)
		if !slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return strings.Contains(d.Render(), c.want) }) {
			t.Errorf("%s: want %q, got %v", c.tasks, c.want, problems)
		}
	}
}
