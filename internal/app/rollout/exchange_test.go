package rollout

import (
	"context"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// The package conformance compares exchanges with Ansible's. These tests have what Ansible lacks.

const allHosts = "- hosts: all\n  gather_facts: false\n"

// diesOnce is a task that kills its host's run if that has a file "doomed".
const diesOnce = `{name: Live, shell: "! rm doomed || kill -KILL 0", changed_when: false}`

func TestALostHostReleasesThoseThatWaitForIt(t *testing.T) {
	f := newFleet(t, "a\nb\nc", allHosts+`  any_errors_fatal: "{{ fatal | default(false) }}"
  tasks:
    - `+diesOnce+`
    - {shell: "basename $HOME", register: me, changed_when: false}
    - copy: {dest: ~/peers, content: "{% for h in groups.all %}{{ hostvars[h].me.stdout | default('-') }}{% endfor %}"}
`)
	f.options.Forks = 1
	f.write("hosts/b/doomed", "")
	f.run("fatal=true").want("partial refused untouched").says("b failed")
	f.want("hosts/a/peers", "-")
	f.write("hosts/b/doomed", "")
	f.run().want("changed refused changed").says("of b, which failed")
	f.want("hosts/a/peers", "a-c")
	f.run().want("changed changed changed")
	f.want("hosts/c/peers", "abc")
}

func TestALostLeaderFailsItsFollowers(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+"  tasks:\n    - "+strings.Replace(diesOnce, "{", "{run_once: true, ", 1))
	f.write("hosts/a/doomed", "")
	f.run().want("refused task").says("a, which does this task for all, was lost")
}

func TestAChangeIsKeptUntilItsReadersHaveActed(t *testing.T) {
	f := newFleet(t, "a\nb", `
- {hosts: a, gather_facts: false, tasks: [{copy: {dest: ~/conf, content: x}, register: conf}]}
- hosts: b
  gather_facts: false
  tasks:
    - `+diesOnce+`
    - {shell: echo told >>../../log, when: hostvars.a.conf.changed}
`)
	f.write("hosts/b/doomed", "")
	f.run().want("changed refused")
	f.run().want("unchanged changed")
	f.run().want("unchanged unchanged")
	f.want("log", "told")
	f.want("hosts/a/state/version", "1")
}

func TestADelegateThatCannotBeReached(t *testing.T) {
	f := newFleet(t, "a", allHosts+`  tasks:
    - {name: Ask, command: "true", delegate_to: "{{ to }}", ignore_errors: true}
    - copy: {dest: ~/after, content: x}
`)
	f.write("hosts/far/refusal", "ssh: connect to host far port 22: No route to host")
	f.run("to=far").want("unreachable").says("its delegate far: the host cannot be reached, during Ask", "No route to host")
	f.want("hosts/a/after", "-")
	f.run("to=near").want("changed")
}

func TestOnlyTheDelegateNeedsSudo(t *testing.T) {
	f := newFleet(t, "a", allHosts+`  tasks: [{command: "true", delegate_to: far, become: true}]`)
	f.run().want("become").says("its delegate far: sudo wants a password")
	f.write("hosts/far/sudoer", "")
	// The stand-in for sudo makes nobody root.
	f.run().want("task").says("the task has become")
}

func TestARunTimeDelegateCannotPassForAnOption(t *testing.T) {
	f := newFleet(t, "a", allHosts+`  tasks:
    - {command: echo -oBatchMode=no, register: to}
    - {command: "true", delegate_to: "{{ to.stdout }}"}
`)
	f.run().want("task").says("neither a host of the inventory nor an address")
}

// rolling drains each host from the controller, in the flush that restarts it.
const rolling = allHosts + `  tasks:
    - {shell: echo once >>../../log, run_once: true, changed_when: false}
    - {copy: {content: "{{ revision | default(1) }}", dest: ~/conf}, notify: Restart}
  handlers:
    - {name: Drain, listen: Restart, shell: "echo drain-{{ inventory_hostname }} >>log", delegate_to: localhost}
    - {name: Restart, shell: "echo restart-{{ inventory_hostname }} >>../../log", throttle: "{{ limit }}"}
    - {name: Check, listen: Restart, shell: "echo check-{{ inventory_hostname }} >>../../log; test ! -e sick"}
`

func TestHostsThatNeedEachOtherRestartInTurn(t *testing.T) {
	for name, restartSerial := range map[string]*ir.BatchSize{"limit=1": nil, "limit=0": {Count: 1}} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, "a\nb\nc", rolling)
			f.options.RestartSerial = restartSerial
			f.run(name).want("changed changed changed")
			log := strings.Fields(f.read("log"))
			for i := 1; i < len(log); i += 3 {
				host := log[i][len(log[i])-1:]
				if len(log) != 10 || strings.Join(log[i:i+3], " ") != "drain-"+host+" restart-"+host+" check-"+host {
					t.Fatalf("the hosts did not take turns: %s", log)
				}
			}

			f.remove("log")
			for _, host := range []string{"a", "b", "c"} {
				f.write("hosts/"+host+"/sick", "")
			}
			if o := f.run(name, "revision=2"); o.Succeeded() || strings.Count(f.read("log"), "restart") != 1 {
				t.Errorf("a failure did not stop the rest: %s\n%s", f.read("log"), o.printed)
			}
		})
	}
}

func TestAHostGivesUpItsTurnForAValue(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  handlers: [{name: Restart, shell: "echo {{ inventory_hostname }} >>../../log"}]
  tasks:
    - {copy: {content: x, dest: ~/conf}, notify: Restart}
    - meta: flush_handlers
    - {shell: "basename $HOME", register: me, changed_when: false}
    - copy: {dest: ~/peers, content: "{{ hostvars.a.me.stdout }}{{ hostvars.b.me.stdout }}"}
`)
	f.options.RestartSerial = &ir.BatchSize{Count: 1}
	f.options.Before, f.options.After = `echo "before-$ROLEC_HOST" >>log`, `echo "after-$ROLEC_HOST" >>log`
	f.run().want("changed changed")
	f.want("log", "before-a a after-a before-b b after-b before-a after-a")
	f.want("hosts/a/peers", "ab")
}

func TestCheckServesExchangesAndWritesNothing(t *testing.T) {
	f := newFleet(t, "a\nb\nc", allHosts+`  serial: 2
  tasks:
    - {shell: "basename $HOME", register: first, run_once: true, check_mode: false, changed_when: false}
    - {name: Enrol, copy: {dest: "~/{{ inventory_hostname }}", content: "led by {{ first.stdout }}\n"}, delegate_to: far}
`)
	f.options.Check, f.options.Diff, f.options.Forks = true, true, 1
	f.run().want("drifted drifted drifted").says("b  +led by a", "c  +led by c")
	for _, name := range []string{"far/a", "far/state", "a/state"} {
		if _, err := os.Stat(filepath.Join(f.dir, "hosts", name)); err == nil {
			t.Errorf("--check made %s", name)
		}
	}
}

func TestExchangesOutlastAReboot(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  tasks:
    - {shell: "basename $HOME", register: me}
    - {shell: "echo token", register: token, run_once: true}
    - {reboot: {reboot_command: pretend-reboot, search_paths: ["{{ bin }}"], boot_time_command: cat boot || true}, throttle: 1}
    - copy: {dest: ~/peers, content: "{{ token.stdout }} {{ hostvars.a.me.stdout }} {{ hostvars.b.me.stdout }}"}
`)
	bin, err := filepath.Abs("testdata/bin")
	testkit.Succeed(t, err)
	f.run("bin=" + bin).want("changed changed")
	f.want("hosts/a/peers", "token a b")
	f.want("hosts/b/peers", "token a b")
}

func TestALargeFileGoesFromHostToHost(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  tasks:
    - {fetch: {src: ~/large, dest: fetched, flat: true}, when: inventory_hostname == 'a'}
    - copy: {src: fetched, dest: ~/large}
`)
	content := make([]byte, 1<<20)
	_, _ = rand.Read(content) // It cannot fail.
	f.write("hosts/a/large", string(content))
	f.run().want("changed changed")
	if testkit.Read(t, f.dir, "hosts/b/large") != string(content) {
		t.Error("the file has changed on its way")
	}
}

func TestSecretValuesAreNeitherShownNorLeft(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  tasks:
    - {shell: "echo {{ lookup('file', 'secrets/word') }}-made", register: made, run_once: true}
    - {shell: "echo {{ made.stdout }} >&2; exit 1", delegate_to: far, ignore_errors: true}
    - {shell: "echo hidden-$((6 * 7)) >&2; exit 1", delegate_to: far, no_log: true, ignore_errors: true}
    - {debug: {msg: "{{ hostvars.a.made.stdout }}"}}
`)
	f.write("secrets/word", "canary")
	f.options.Diff = true
	o := f.run().want("changed changed")
	report, err := o.JSON()
	testkit.Succeed(t, err)
	if shown := o.printed + string(report); strings.Contains(shown, "canary") || strings.Contains(shown, "hidden-42") {
		t.Errorf("a secret is shown:\n%s", shown)
	}
	testkit.Succeed(t, filepath.WalkDir(filepath.Join(f.dir, "hosts"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "apply.sh" && strings.Contains(testkit.Read(t, name), "canary") {
			t.Errorf("%s holds the secret", name)
		}
		return err
	}))
}

func TestAnAbortEndsTheHostsThatWait(t *testing.T) {
	f := newFleet(t, "a\nb", allHosts+`  tasks:
    - shell: touch here; if [ -e hang ]; then echo $$ >hanging; cat hang; fi
    - {command: "true", run_once: true}
`)
	release := f.hang("b")
	ctx, abort := context.WithCancel(t.Context())
	wait := f.start(ctx)
	f.await("hosts/a/here")
	f.await("hosts/b/hanging")
	abort()
	wait().want("interrupted interrupted")
	release()
	f.run().want("changed changed")
}

func TestTheClockStandsStillDuringAWait(t *testing.T) {
	c := &clock{timer: time.NewTimer(time.Hour), left: time.Hour, since: time.Now().Add(-time.Minute)}
	if c.pause(); c.timer.Stop() || c.left > 59*time.Minute {
		t.Errorf("it runs on, with %s left", c.left)
	}
	if c.resume(); !c.timer.Stop() {
		t.Error("it does not run again")
	}
}

func TestAPlayForLocalhostRunsInItsTurn(t *testing.T) {
	f := newFleet(t, "a", allHosts+`  tasks: [{shell: echo first >>../../log}]
- {hosts: localhost, gather_facts: false, tasks: [{shell: echo here >>log}]}
`+allHosts+`  tasks: [{shell: echo last >>../../log}]`)
	f.options.ControllerState, f.options.Before = filepath.Join(f.dir, "own-state"), "echo before >>log"
	if o := f.run(); !o.Succeeded() {
		t.Fatal(o.printed)
	}
	f.want("log", "before first here before last")
	f.want("own-state/version", "1")
}
