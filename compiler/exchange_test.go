package compiler_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/describe"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/internal/testkit"
)

func compileHosts(t *testing.T, hosts, plays string, options compiler.Options) ([]*ir.Program, diag.List) {
	t.Helper()
	options.Dir, options.Inventories = t.TempDir(), []string{"hosts.ini"}
	testkit.Write(t, filepath.Join(options.Dir, "hosts.ini"), hosts)
	testkit.Write(t, filepath.Join(options.Dir, "site.yml"), plays)
	return compiler.Compile(options)
}

func playOf(tasks ...string) string {
	return "- hosts: pair\n  gather_facts: false\n  tasks:\n    - " + strings.Join(tasks, "\n    - ") + "\n"
}

// exchangesOf spells a program's exchanges. A Meet that a boot goes past is in brackets.
func exchangesOf(p *ir.Program) string {
	return strings.Join(lists.Map(ir.Exchanges(walk.Plays(p)), func(x ir.Exchange) string {
		if meet, meets := x.(*ir.Meet); meets && meet.Awaits == "" {
			return "(Meet)"
		}
		return strings.TrimPrefix(fmt.Sprintf("%T", x), "*ir.")
	}), " ")
}

func TestHostsGetOnlyTheExchangesThatTheyNeed(t *testing.T) {
	const own, later = "{command: hostname, register: r}", "{command: later}"
	for name, c := range map[string]struct{ plays, a, b, c string }{
		"known values under run_once":   {plays: playOf(`{set_fact: {x: "{{ inventory_hostname }}"}, run_once: true}`, `{command: "echo {{ x }}"}`)},
		"printing under run_once":       {plays: playOf(own, `{debug: {var: r.stdout}, run_once: true}`)},
		"a value that nobody reads":     {plays: playOf(own, `{set_fact: {x: "{{ r.stdout }}"}, run_once: true}`)},
		"a task that the first skips":   {plays: playOf(`{command: once, run_once: true, when: inventory_hostname == 'b'}`)},
		"batches of one":                {plays: playOf(`{command: once, run_once: true}`) + "  serial: 1\n"},
		"a computation with a delegate": {plays: playOf(`{set_fact: {x: 1}, delegate_to: c}`)},
		"a handler that nothing needs":  {plays: playOf(later) + "  handlers: [{name: h, command: x, delegate_to: c}]\n"},
		"a known gift":                  {plays: playOf(`{set_fact: {x: 1}, delegate_to: b, delegate_facts: true}`, `{command: "echo {{ hostvars.b.x }}"}`)},
		"a read that is never used":     {plays: playOf(own, `{set_fact: {x: "{{ 1 if true else hostvars.a.r.stdout }}"}}`)},

		"one reader": {plays: playOf(own, `{command: "echo {{ hostvars.a.r.stdout }}"}`), a: "Publish", b: "Gather"},
		"a check for all": {
			plays: playOf(own, `{assert: {that: r.stdout == 'a'}, run_once: true}`), a: "Lead Share Follow", b: "Lead Share Follow",
		},
		"a delegate that skips the task": {
			plays: playOf(`{command: x, delegate_to: a, when: inventory_hostname == 'b'}`, later), a: "Meet", b: "(Meet) Delegate (Meet)",
		},
		"a delegate with a later play": {
			plays: playOf(`{command: x, delegate_to: c, when: inventory_hostname == 'b'}`) + "- {hosts: c, tasks: [" + later + "]}\n",
			a:     "(Meet)", b: "(Meet) Delegate (Meet)", c: "Meet",
		},
		"the controller acts first": {plays: "- {hosts: localhost, gather_facts: false, tasks: [{command: kubectl drain}]}\n" + playOf(later), a: "Meet", b: "Meet"},
		"the controller acts last":  {plays: playOf(later) + "- {hosts: localhost, gather_facts: false, tasks: [{command: kubectl drain}]}\n"},
	} {
		programs, problems := compileHosts(t, "c\n[pair]\na\nb\n", c.plays, compiler.Options{})
		if problems.HasErrors() {
			t.Errorf("%s: %v", name, problems)
		}
		for _, p := range programs {
			if got, want := exchangesOf(p), map[string]string{"a": c.a, "b": c.b, "c": c.c}[p.Host.Name]; got != want {
				t.Errorf("%s: %s has %q, want %q", name, p.Host.Name, got, want)
			}
		}
	}
}

func TestOnlyWhatIsReadTravels(t *testing.T) {
	programs, problems := compileHosts(t, "c\n[pair]\na\nb\n", playOf(
		`{stat: {path: /p}, register: r, delegate_to: c}`, `{command: "echo {{ hostvars.a.r.stat.size }}"}`,
	), compiler.Options{})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	for publish := range walk.Each[*ir.Publish](walk.Plays(programs[0])) {
		if text := describe.Expr(publish.Value); !strings.Contains(text, "size") || strings.Contains(text, "changed") || strings.Contains(text, "mode") {
			t.Errorf("a publishes %s", text)
		}
	}
	for _, p := range programs {
		if walk.Any(walk.Plays(p.Errands()[0]), func(probe *ir.Probe) bool { return probe.Property == ir.PathDigest }) {
			t.Errorf("the delegate of %s takes a digest that nothing reads", p.Host.Name)
		}
	}
}

func TestADelegateHasItsOwnSettings(t *testing.T) {
	const hosts = `c ansible_host=10.0.0.3 ansible_user=core rolec_platform=flatcar ansible_become=true ansible_become_user=etcd
[pair]
a ansible_host=10.0.0.1 ansible_user=me ansible_become=false
[all:vars]
ansible_port=2222
`
	programs, problems := compileHosts(t, hosts, playOf(
		`{command: "echo {{ ansible_host }}", delegate_to: c}`, `{command: x, delegate_to: 10.9.9.9}`, `{copy: {dest: /usr/bin/x, content: x}, delegate_to: c}`,
	), compiler.Options{Rollout: true})
	if len(problems) != 1 || problems[0].Message != "/usr/bin/x is read-only on flatcar" {
		t.Errorf("got %v", problems)
	}
	steps := slices.Collect(walk.Each[*ir.Delegate](walk.Plays(programs[0])))
	if to := steps[0].Routes.Named["c"]; to.Address != "10.0.0.3" || to.User != "core" {
		t.Errorf("c is reached by %+v", to)
	}
	task := steps[0].Errand.Steps[0].(*ir.Task)
	call := task.Steps[0].(*ir.Call)
	if run := call.Steps[0].(*ir.Run); !task.Become || call.User != ir.Text("etcd") || !strings.Contains(describe.Expr(run.Argv), "10.0.0.1") {
		t.Errorf("c runs %s as %v", describe.Expr(run.Argv), call.User)
	}
	if to := steps[1].Routes.Other; to.Port != "2222" || to.User != "" {
		t.Errorf("a bare address is reached by %+v", to)
	}
}

func TestAHostWithNoAddressHasItsDelegates(t *testing.T) {
	programs, _ := compileHosts(t, "c ansible_host=10.0.0.3 ansible_user=core\n[pair]\na\n", playOf(
		`{debug: {msg: "{{ ansible_host }} {{ ansible_user | default('-') }} {{ ansible_connection }}"}, delegate_to: "{{ item }}", loop: [c, localhost, 10.9.9.9]}`,
	), compiler.Options{})
	var got []ir.Expr
	for print := range walk.Each[*ir.Print](walk.Plays(programs[0])) {
		got = append(got, print.Message)
	}
	if want := ir.Texts("10.0.0.3 core ssh", "localhost - local", "10.9.9.9 - ssh"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSecretsStayMarkedAcrossHosts(t *testing.T) {
	const secret = `{command: "login {{ db_password }}", register: r, when: inventory_hostname == 'a'`
	for _, tasks := range [][]string{
		{secret + "}", `{command: "use {{ hostvars.a.r.stdout }}"}`},
		{secret + ", run_once: true}", `{command: "use {{ r.stdout }}"}`},
		{secret + ", run_once: true, delegate_to: c}", `{command: "use {{ r.stdout }}"}`},
	} {
		for _, redact := range []bool{false, true} {
			programs, problems := compileHosts(t, "c\n[pair]\na\nb\n[all:vars]\ndb_password=hunter2hunter2\n", playOf(tasks...), compiler.Options{Redact: redact})
			if problems.HasErrors() {
				t.Fatal(problems)
			}
			all := slices.Collect(walk.Each[*ir.Task](walk.Plays(programs[1])))
			if last := all[len(all)-1]; !last.SecretArguments || !slices.Contains(last.Secrets, "db_password") {
				t.Errorf("%s: on b, the reader has the secrets %q", tasks, last.Secrets)
			}
			for _, errand := range programs[0].Errands() {
				if !walk.Any(walk.Plays(errand), func(task *ir.Task) bool { return task.SecretArguments }) {
					t.Errorf("%s: the delegate may print the secret", tasks)
				}
			}
		}
	}
}

func TestAllToAllIsOneLoop(t *testing.T) {
	plays := `- hosts: all
  tasks:
    - {command: hostname, register: r}
    - copy:
        dest: /etc/peers
        content: |
          {% for h in groups.all %}{{ h }} {{ hostvars[h].r.stdout }}
          {% endfor %}
          {{ groups.all | map('extract', hostvars, ['ansible_default_ipv4', 'address']) | join(',') }}
          {{ groups.all | map('extract', hostvars, ['r', 'rc']) | sort }}
`
	operations := func(hosts int) (count int) {
		programs, problems := compileHosts(t, fmt.Sprintf("h[1:%d]", hosts), plays, compiler.Options{})
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		for range walk.InputParts[*ir.Apply](walk.Plays(programs[0])) {
			count++
		}
		return count
	}
	if few, many := operations(12), operations(30); few != many {
		t.Errorf("a host has %d operations among 12, and %d among 30", few, many)
	}
}

func TestIgnoreUnreachableIsRefusedWhereFactsWouldBeEmpty(t *testing.T) {
	_, problems := compileHosts(t, "c\n[pair]\na\nb\n", playOf(`{setup: {}, delegate_to: c, ignore_unreachable: true}`), compiler.Options{})
	if !problems.HasErrors() || !strings.Contains(fmt.Sprint(problems), "does not support ignore_unreachable on a delegated setup task") {
		t.Errorf("got %v", problems)
	}
}
