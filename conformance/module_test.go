package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// These tests are of what rolec does where it has no answer of Ansible's to compare with.

// buildWithModule builds tasks that can call "find_out", which answers with what its argument "json" holds.
func buildWithModule(t *testing.T, tasks string) (base string) {
	t.Helper()
	base = newSandbox(t)
	build(t, applyScript, base, map[string][]byte{
		"hosts.ini":           []byte("node port=80\nother\n"),
		"site.yml":            []byte("- hosts: all\n  gather_facts: false\n  tasks:\n" + tasks),
		"library/find_out.sh": []byte("#!/bin/sh\n# It may set ansible_facts.\n. \"$1\"\nprintf '{%s}\\n' \"$json\"\n"),
		"twice.yml": []byte(`
- copy: {dest: "{{ root }}/out", content: "{{ port }}"}
  when: item == 'b'
- find_out: {json: '"ansible_facts": {"port": 8080}'}`),
	})
	return base
}

func TestAFactNeverLosesToASettledValue(t *testing.T) {
	t.Parallel()
	const (
		sets  = `{find_out: {json: '"ansible_facts": {"port": 8080, "extra": 1, "ansible_system": "Other"}'}, ignore_errors: true}`
		write = `{copy: {dest: "{{ root }}/out", content: "{{ port }}"}}`
	)
	for name, c := range map[string]struct{ tasks, clash string }{
		"inventory": {"[" + sets + ", " + write + "]", "port"},
		"undefined": {"[" + sets + `, {copy: {dest: "{{ root }}/out", content: x}, when: extra is undefined}]`, "extra"},
		"gathered":  {"[{setup: {}}, " + sets + `, {copy: {dest: "{{ root }}/out", content: "{{ ansible_facts.system }}"}}]`, "ansible_system"},
		"rescue":    {"[{block: [" + sets + "], rescue: [{debug: {}}]}, " + write + "]", "port"},
		"always":    {"[{block: [" + sets + "], always: [" + write + "]}]", "port"},
		"other host": {`[{find_out: {json: '"ansible_facts": {"extra": 1}'}, when: inventory_hostname == 'node'}, ` +
			`{debug: {msg: "{{ hostvars.node.extra | default(0) }}"}, when: inventory_hostname == 'other'}]`, "extra"},
		"next pass": {`[{command: "printf 'a\nb'", register: said}, {include_tasks: twice.yml, loop: "{{ said.stdout_lines }}"}]`, "port"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := buildWithModule(t, "    "+c.tasks)
			got, log := apply(t, applyScript, debian, base, "node")
			if got.Success || !strings.Contains(log, "settled when compiling: "+c.clash+";") {
				t.Errorf("the run does not fail over %s:\n%s", c.clash, log)
			}
			if _, err := os.Stat(filepath.Join(base, "root", "out")); err == nil {
				t.Errorf("the run went on with the settled value:\n%s", log)
			}
		})
	}
}

func TestWorkThatAModuleCallsForSurvivesAFailedRun(t *testing.T) {
	t.Parallel()
	base := buildWithModule(t, `
    - stat: {path: "{{ root }}/second"}
      register: second
    - find_out: {json: '"changed": {{ (not second.stat.exists) | to_json }}, "id": {{ 2 if second.stat.exists else 1 }}'}
      register: made
    - fail:
      when: not second.stat.exists
    - copy: {dest: "{{ root }}/out", content: "{{ made.id }}"}
      when: made is changed`)
	if got, log := apply(t, applyScript, debian, base, "node"); got.Success {
		t.Fatalf("the first run is to fail:\n%s", log)
	}
	testkit.Write(t, filepath.Join(base, "root", "second"), "")
	_, log := apply(t, applyScript, debian, base, "node")
	if content, _ := os.ReadFile(filepath.Join(base, "root", "out")); string(content) != "1" {
		t.Errorf("the second run wrote %q, and not the answer that came with the change:\n%s", content, log)
	}
}

func TestAModuleCannotPrintItsCredentials(t *testing.T) {
	t.Parallel()
	base := buildWithModule(t, `    - find_out: {password: hunter2-of-ann, json: '"failed": true, "msg": "hunter2-of-ann is wrong"'}`)
	if got, log := apply(t, applyScript, debian, base, "node"); got.Success || strings.Contains(log, "hunter2") {
		t.Errorf("the run is to fail, and show no password:\n%s", log)
	}
	script, err := os.Stat(filepath.Join(base, "out", "node", applyScript.file))
	testkit.Succeed(t, err)
	if script.Mode()&0o077 != 0 {
		t.Errorf("the script has the mode %v", script.Mode())
	}
}
