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

// The answers are Ansible's, but for the failure in the second play, from which it drops the host in silence.
func TestWhereAFailedRunOnceTakesTheOthers(t *testing.T) {
	const fails = `{command: "false", run_once: true}`
	logs := func(word string) string { return `[{shell: "echo ` + word + ` >>log"}]` }
	for name, c := range map[string]struct{ inner, want string }{
		"past an always":        {"{block: [" + fails + "], always: " + logs("inner") + "}", "outer"},
		"past a rescue":         {"{block: [" + fails + "], rescue: " + logs("wrong") + ", always: " + logs("inner") + "}", "inner outer"},
		"out of a plain block":  {"{block: [" + fails + "]}", "outer"},
		"out of a rescue":       {`{block: [{command: "false"}], rescue: [` + fails + "], always: " + logs("inner") + "}", "outer"},
		"out of an always part": {`{block: [{command: "true"}], always: [` + fails + "]}", "outer"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, "a\nb", everyone+"    - {block: ["+c.inner+"], rescue: "+logs("outer")+"}\n"+
				everyone+"    - {copy: {dest: later, content: x}}\n")
			f.run().want("changed task").says("no part in later plays")
			f.want("hosts/b/log", c.want)
			f.want("hosts/a/later", "x")
			f.want("hosts/b/later", "-")
		})
	}
}

func TestIgnoreUnreachableGoesOnWithoutADelegate(t *testing.T) {
	f := newFleet(t, "a", everyone+`
    - block:
        - {command: echo x, delegate_to: far, failed_when: true, changed_when: true, register: one}
        - {command: echo x, delegate_to: "{{ item }}", loop: [far, near], register: each}
      ignore_unreachable: true
    - copy:
        dest: seen
        content: >-
          {{ one is unreachable }} {{ one is failed }} {{ one is changed }} {{ one is skipped }} {{ one.rc is defined }}
          {{ each is unreachable }} {{ each is changed }} {{ each.results[1] is reachable }} {{ each.results[1].stdout }}
`)
	f.write("hosts/far/refusal", "ssh: connect to host far port 22: No route to host")
	f.run().want("changed").says("ignores that far cannot be reached")
	f.want("hosts/a/seen", "True False False False False True True True x")
}

func TestIgnoreUnreachableYieldsToWhatFailsAllHosts(t *testing.T) {
	for _, keyword := range []string{"run_once", "any_errors_fatal"} {
		t.Run(keyword, func(t *testing.T) {
			f := newFleet(t, "a", everyone+`    - {command: "true", delegate_to: far, ignore_unreachable: true, `+keyword+`: true}`)
			f.write("hosts/far/refusal", "ssh: connect to host far port 22: No route to host")
			f.run().want("unreachable")
		})
	}
}

func TestAFetchedFileIsNeverShown(t *testing.T) {
	f := newFleet(t, "a\nb", everyone+`
    - {fetch: {src: ~/key, dest: fetched, flat: true}, run_once: true}
    - {copy: {src: fetched, dest: copied}}
    - {debug: {msg: "{{ lookup('file', 'fetched') }}"}}
`)
	f.write("hosts/a/key", "canary")
	f.write("fetched", "stale")
	f.options.Diff = true
	if o := f.run().want("changed changed"); strings.Contains(o.printed, "canary") {
		t.Errorf("the file is shown:\n%s", o.printed)
	}
	f.want("hosts/b/copied", "canary")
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
