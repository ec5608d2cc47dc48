package rollout

import (
	"strings"
	"testing"
)

func (f *fleet) firstPlay(vars ...string) *play {
	f.t.Helper()
	targets, problems := f.compile(vars...)
	if problems.HasErrors() {
		f.t.Fatal(problems)
	}
	var hosts []*host
	for _, target := range targets {
		hosts = append(hosts, newHost(target))
	}
	return playsOf(hosts)[0]
}

const paced = `
- hosts: all
  gather_facts: false
  serial: "{{ s | default(omit) }}"
  order: "{{ o | default('inventory') }}"
  max_fail_percentage: "{{ m | default(omit) }}"
  any_errors_fatal: "{{ fatal | default(false) }}"
  tasks:
    - block: [{command: "true", notify: h}]
      throttle: "{{ t | default(0) }}"
  handlers: [{name: h, command: "true", throttle: "{{ h | default(0) }}"}]
`

// Those with serial alone are the batches of ansible-playbook 2.20.
func TestBatches(t *testing.T) {
	f := newFleet(t, "a\nb\nc\nd\ne\nf\ng", paced)
	for vars, want := range map[string]string{
		`{}`:                        "abcdefg",
		`{"s": "30%"}`:              "ab cd ef g",
		`{"s": "1%"}`:               "a b c d e f g",
		`{"s": "0%"}`:               "a b c d e f g",
		`{"s": [1, "50%"]}`:         "a bcd efg",
		`{"s": [2, -1]}`:            "ab cdefg",
		`{"s": [1, 0, 1]}`:          "a bcdefg",
		`s=4 o=reverse_inventory`:   "gfed cba",
		`{"s": [1, 5], "t": 3}`:     "a bcdef g",
		`{"s": -1, "t": 5, "h": 4}`: "abcd efg",
	} {
		p := f.firstPlay(vars)
		var got []string
		for _, batch := range p.batches(p.turns, 0) {
			got = append(got, strings.ReplaceAll(namesOf(batch), ", ", ""))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", vars, got, want)
		}
	}
}

func TestFailureLimits(t *testing.T) {
	f := newFleet(t, "a", paced)
	for vars, most := range map[string]int{"x=1": 0, "m=49": 1, "m=50": 2, "m=50%": 2, "m=100": 3, "m=50 fatal=true": 0} {
		if p := f.firstPlay(vars); !p.tolerates(most, 4) || p.tolerates(most+1, 4) {
			t.Errorf("%s does not tolerate just %d of 4", vars, most)
		}
	}
}

func TestBadSettingsAreRefusedBeforeAnyConnection(t *testing.T) {
	f := newFleet(t, "a", paced)
	for vars, want := range map[string]string{
		`s=few`:                                 `serial cannot be "few"`,
		`m=most`:                                "max_fail_percentage must be a number",
		`t=some`:                                "throttle must be a number",
		`ansible_host=-oProxyCommand=x`:         "ansible_host is not the name",
		`ansible_host=me@a`:                     "ansible_host is not the name",
		`{"ansible_host": "a;b"}`:               "ansible_host is not the name",
		`ansible_user=-F`:                       "ansible_user is not the name",
		`ansible_port=70000`:                    "ansible_port is not a port",
		`ansible_ssh_common_args="-C other"`:    "no option for connecting",
		`ansible_ssh_common_args="-C -o"`:       "no option for connecting",
		`ansible_ssh_common_args=-tt`:           "no option for connecting",
		`{"ansible_ssh_common_args": "-o 'x"}`:  "never closed",
		`ansible_connection=winrm`:              "neither ssh nor local",
		`ansible_become_method=su`:              "is not sudo",
		`{"ansible_user": "{{ no_such_one }}"}`: "no_such_one",
	} {
		if _, problems := f.compile(vars); !problems.HasErrors() || !strings.Contains(problems[0].Render(), want) {
			t.Errorf("%s: want %q, got %v", vars, want, problems)
		}
	}
}

func TestConnectionSettingsReachSSHAndNothingElse(t *testing.T) {
	f := newFleet(t, "a", "- hosts: all\n  remote_user: keyword\n  port: 2200"+service)
	f.write("ansible.cfg", "[defaults]\nremote_user = configured\nprivate_key_file = the key")
	f.write("secrets/user", "hidden")
	f.write("host_vars/a.yml", `
ansible_host: 192.0.2.1
ansible_user: "{{ lookup('file', 'secrets/user') }}"
ansible_password: "{{ never_read }}"
ansible_ssh_common_args: -o 'ProxyCommand=nc %h %p' -4C
`)
	f.write("hosts/192.0.2.1/refusal", "hidden@192.0.2.1: Permission denied (publickey).")
	f.run().want("unreachable").says("<secret>@192.0.2.1")
	f.want("hosts/192.0.2.1/arguments", "-T -o BatchMode=yes -o RemoteCommand=none -l hidden -p 2200 -i the key -o ProxyCommand=nc %h %p -4C "+
		strings.Join(defaultOptions, " ")+" -- 192.0.2.1 sh -s")
	connected, _ := f.compile()
	f.remove("host_vars/a.yml")
	if bare, _ := f.compile(); string(bare[0].script.Bytes()) != string(connected[0].script.Bytes()) {
		t.Error("the connection's settings changed apply.sh")
	}
}

func TestAFailureStopsTheHostsAtAThrottle(t *testing.T) {
	f := newFleet(t, "a\nb\nc", allHosts+`  tasks: [{shell: "echo tried >>../../log; false", throttle: 1, ignore_errors: "{{ lenient }}"}]`)
	if o := f.run("lenient=false"); o.Succeeded() {
		t.Errorf("it succeeded:\n%s", o.printed)
	}
	f.want("log", "tried")
	f.remove("log")
	f.run("lenient=true").want("changed changed changed")
	f.want("log", "tried tried tried")
}

func TestAFailedHostKeepsItsPlaceThroughAlways(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  tasks:
    - block: [{shell: "echo tried >>../../log; false", throttle: 1}]
      always: [{command: "true", throttle: 1}, {command: sleep 0.2}]`)
	if o := f.run(); o.Succeeded() {
		t.Errorf("it succeeded:\n%s", o.printed)
	}
	f.want("log", "tried")
}
