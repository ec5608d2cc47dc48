package rollout

import (
	"fmt"
	"strings"
	"testing"
)

// These run what the compiler makes of hosts that need each other. conformance/suite has the cases in which no host fails.

const everyone = "- hosts: all\n  gather_facts: false\n  max_fail_percentage: 99\n  tasks:\n"

const whoAmI = `    - {shell: 'basename "$HOME"', register: me, changed_when: false}` + "\n"

func TestTheNextHostLeadsIfTheFirstHasFailed(t *testing.T) {
	f := newFleet(t, "a\nb\nc", everyone+whoAmI+`
    - {shell: 'echo out; [ {{ me.stdout }} != a ]', register: tried}
    - {shell: 'basename "$HOME"', register: leader, run_once: true}
    - copy: {dest: seen, content: "{{ leader.stdout }} {{ hostvars.a.tried.rc }} {{ hostvars.a.tried.stdout }} {{ hostvars.a.leader is defined }}"}
`)
	f.run().want("task changed changed")
	f.want("hosts/c/seen", "b 1 out False")
}

func TestOnlyTheLeaderIsRescued(t *testing.T) {
	f := newFleet(t, "a\nb", everyone+`
    - block: [{shell: exit 3, register: r, run_once: true}]
      rescue: [{copy: {dest: rescued, content: "{{ ansible_failed_result.rc }}"}}]
      always: [{copy: {dest: always, content: "{{ r.rc }}"}}]
`)
	f.run().want("changed task")
	f.want("hosts/a/rescued", "3")
	f.want("hosts/b/rescued", "-")
	f.want("hosts/b/always", "3")
}

func TestADelegatesComplaintIsShown(t *testing.T) {
	f := newFleet(t, "a\nb", everyone+`    - {shell: 'echo no $((6 * 7)) >&2; exit 1', delegate_to: a, when: inventory_hostname == 'b'}`)
	f.run().want("unchanged task").says("no 42")
}

func TestEachOfManyReadsAll(t *testing.T) {
	var names, lines []string
	for i := range 20 {
		names, lines = append(names, fmt.Sprintf("h%02d", i)), append(lines, fmt.Sprintf("%d:h%02d", i+1, i))
	}
	f := newFleet(t, strings.Join(names, "\n"), everyone+whoAmI+`
    - {command: echo some, register: some, when: me.stdout.endswith('7')}
    - copy:
        dest: seen
        content: >-
          {% for h in groups.all %}{{ loop.index }}:{{ hostvars[h].me.stdout }} {% endfor %}
          {{- groups.all | map('extract', hostvars, ['me', 'stdout']) | sort(reverse=true) | first }}
          {{ groups.all | map('extract', hostvars) | selectattr('some.stdout', 'defined') | map(attribute='me.stdout') | join(',') }}
          {{ (groups.all | map('extract', hostvars, ['me', 'stdout']) | to_json)[-7:] }}
`)
	f.run()
	for _, host := range []string{"h00", "h09", "h19"} {
		f.want("hosts/"+host+"/seen", strings.Join(lines, " ")+` h19 h07,h17 "h19"]`)
	}
}

func TestDelegatesAndFetchesChangeNothingInCheckMode(t *testing.T) {
	f := newFleet(t, "a\nb", everyone+`
    - {copy: {dest: "for-{{ inventory_hostname }}", content: x}, delegate_to: a}
    - {fetch: {src: /etc/passwd, dest: got}}
    - {command: echo looked, delegate_to: a, register: look, check_mode: false, changed_when: false}
    - {assert: {that: look.stdout == 'looked'}}
`)
	f.options.Check = true
	f.run().want("drifted drifted")
	f.want("hosts/a/for-b", "-")
	f.want("got/b/etc/passwd", "-")
}
