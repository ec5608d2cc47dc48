package compiler

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

func TestWhatIsSuppliedIsCompiledIn(t *testing.T) {
	const readsPassword = `{copy: {dest: /p, content: "{{ lookup('password', 'secrets/p') }}"}}`
	compile := func(tasks string) (asked []Needs, redacted bool) {
		dir := writeProject(t, map[string]string{"hosts": "a", "site.yml": "- {hosts: all, gather_facts: false, tasks: [" + tasks + "]}"})
		programs, _ := Compile(Options{Dir: dir, Inventories: []string{"hosts"}, Supply: func(needs Needs) bool {
			asked = append(asked, needs)
			if needs.Redacted {
				testkit.Succeed(t, os.MkdirAll(filepath.Join(dir, "secrets"), 0o700))
				testkit.Succeed(t, os.WriteFile(filepath.Join(dir, needs.Secrets[0].Name), []byte("word"), 0o600))
			}
			return needs.Redacted
		}})
		return asked, programs[0].Redacted
	}
	if asked, redacted := compile(readsPassword); len(asked) != 2 || !asked[0].Redacted || asked[1].Redacted || redacted {
		t.Errorf("the needs were %+v, and the program is redacted: %t", asked, redacted)
	}
	if asked, _ := compile(readsPassword + `, {command: "{{ undefined }}"}`); len(asked) > 0 {
		t.Errorf("a project with an error asks for %+v", asked)
	}
}

func TestRoundsEndWithControllerWorkAndAnUnreadValue(t *testing.T) {
	dir := writeProject(t, map[string]string{"site.yml": `
- hosts: all
  gather_facts: false
  tasks:
    - {command: date, delegate_to: localhost, register: today, changed_when: false}
    - {command: id, register: own}
    - set_fact: {unread: "{{ hostvars.a.own.stdout }}"}
    - command: echo {{ today.stdout }}
`})
	rounds := 0
	programs, problems := Compile(Options{Dir: dir, Inventories: []string{"a,b"}, AllowUnprepared: true, Progress: func(done, total int) {
		if done < total {
			return
		} else if rounds++; rounds > 30 {
			panic("the rounds do not end") // No other way stops a compilation.
		}
	}})
	if problems.HasErrors() || len(programs) != 2 {
		t.Errorf("there are %d programs, and the problems are %v", len(programs), problems)
	}
}

func TestProjectsInStepGiveTheProgramsThatEachHasAlone(t *testing.T) {
	side := func(hosts, tasks string) Options {
		dir := writeProject(t, map[string]string{"hosts": hosts, "site.yml": "- {hosts: all, gather_facts: false, tasks: [" + tasks + "]}"})
		return Options{Dir: dir, Inventories: []string{"hosts"}, Rollout: true}
	}
	// The first stands after one round, and the second takes more.
	projects := []Options{
		side("b\na", `{copy: {dest: /p, content: "{{ inventory_hostname }}"}}`),
		side("a\nc", `{set_fact: {own: "of {{ inventory_hostname }}"}}, {command: id, register: id, run_once: true},
			{copy: {dest: /p, content: "{{ hostvars.c.own }} {{ id.stdout }}"}}`),
	}
	hosts, problems := InStep(projects, func(host []Compiled) []Compiled { return host })
	for i, places := range [][]int{{0, 1}, {1, 2}} {
		alone, _ := Compile(projects[i])
		if len(hosts) != 3 || problems[i].HasErrors() || hosts[2-2*i][i].Program != nil {
			t.Fatalf("the hosts are %v, and the problems %v", hosts, problems)
		}
		for j, place := range places {
			again, err := hosts[place][i].Again.Compile()
			testkit.Succeed(t, err)
			if !reflect.DeepEqual(hosts[place][i].Program, alone[j]) || !reflect.DeepEqual(again, alone[j]) {
				t.Errorf("%s of project %d is not as when that is compiled alone", alone[j].Host.Name, i)
			}
		}
	}
}
