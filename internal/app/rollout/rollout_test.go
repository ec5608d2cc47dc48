package rollout

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

const inTurn = "- hosts: all\n  serial: 1" + service

func TestAFailureStopsTheRolloutAndTheNextResumes(t *testing.T) {
	f := newFleet(t, "a\nb\nc", inTurn)
	f.write("hosts/b/sick", "")
	failed := f.run().want("changed task untouched").says("b failed", "owes Restart", "non-zero return code")
	f.want("hosts/c/arguments", "-")

	var report struct {
		Version int
		Hosts   []struct{ Handlers, Changes []string }
	}
	text, err := failed.JSON()
	testkit.Succeed(f.t, err)
	testkit.Succeed(f.t, json.Unmarshal(text, &report))
	if report.Version != 1 || strings.Join(append(report.Hosts[0].Changes, report.Hosts[0].Handlers...), " ") != "Write Restart Restart" {
		t.Errorf("the report is:\n%s", text)
	}

	f.remove("hosts/b/sick")
	f.options.Check = true
	f.run().want("unchanged drifted drifted").says("would run Restart; owes Restart")
	if _, err := os.Stat(filepath.Join(f.dir, "hosts/c/state")); err == nil {
		t.Error("--check made a state folder")
	}
	f.options.Check = false
	f.run().want("unchanged changed changed")
	f.want("log", "a b b c")
}

func TestAToleratedFailureLeavesOutItsHost(t *testing.T) {
	f := newFleet(t, "a\nb", "- hosts: all\n  max_fail_percentage: 50"+service+`
- hosts: all
  gather_facts: false
  tasks: [{copy: {content: x, dest: ~/second}}]
`)
	f.write("hosts/a/refusal", "ssh: connect to host a port 22: No route to host")
	if o := f.run().want("unreachable changed"); o.Stopped != "" || o.Succeeded() {
		t.Errorf("the rollout ended so:\n%s", o.printed)
	}
	f.want("hosts/b/second", "x")
}

func TestRestartSerialWritesEverywhereAndRestartsInTurn(t *testing.T) {
	f := newFleet(t, "a\nb revision=1\nc revision='{{ next | default(1) }}'", "- hosts: all"+service)
	f.options.RestartSerial = &ir.BatchSize{Count: 1}
	f.options.Before, f.options.After = `echo "before-$ROLEC_HOST" >>log`, `test ! -e broken && echo "after-$ROLEC_HOST" >>log`
	f.write("broken", "")
	f.run().want("hook staged staged").says("the after hook failed")
	f.want("hosts/c/conf", "1")
	f.want("log", "before-a a")

	f.remove("broken")
	f.remove("log")
	f.run().want("unchanged changed changed")
	f.want("log", "before-a after-a before-b b after-b before-c c after-c")
	f.remove("log")
	f.run("next=2").want("unchanged unchanged changed")
	f.want("log", "before-c c after-c")
}

func TestRefusalsAreExplained(t *testing.T) {
	f := newFleet(t, "a", "- hosts: all"+service)
	for printed, want := range map[string]string{
		"@ WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED! @\nHost key verification failed.": "host-key: the host key has changed",
		"me@a: Permission denied (publickey).":                                                "unreachable: the login was refused",
		"\x1b]0;title\a":                                                                      `unreachable: \x1b]0;title\a`,
	} {
		f.write("hosts/a/refusal", printed)
		kind, message, _ := strings.Cut(want, ": ")
		f.run().want(kind).says(message)
	}
	f.remove("hosts/a/refusal")
	f.run("ansible_become=true").want("become").says("sudo wants a password")
}

func TestAScriptThatIsCutShortDoesNotRun(t *testing.T) {
	f := newFleet(t, "a", "- hosts: all"+service)
	f.write("hosts/a/cut", strconv.Itoa(len(sessionScript+deliverScript)+2000))
	f.run().want("refused").says("was not run")
	f.options.Check = true
	f.run().want("refused").says("was not run")
	f.want("hosts/a/conf", "-")
	f.want("hosts/a/state/apply.new", "-")
}

func TestARunOutlivesItsConnection(t *testing.T) {
	f := newFleet(t, "a\nb", inTurn)
	f.write("hosts/a/relayed", "")
	release := f.hang("a")
	wait := f.start(t.Context())
	f.await("hosts/a/hanging")
	pid, err := strconv.Atoi(f.read("hosts/a/ssh-pid"))
	testkit.Succeed(f.t, err)
	testkit.Succeed(f.t, syscall.Kill(-pid, syscall.SIGKILL))
	wait().want("disconnected untouched").says("the connection was lost")
	f.remove("hosts/a/relayed")
	f.run().want("busy untouched").says("another rollout holds this host: the test's")

	release()
	f.await("hosts/a/restarted")
	o := f.run()
	for deadline := time.Now().Add(time.Minute); !o.Succeeded() && time.Now().Before(deadline); {
		o = f.run()
	}
	o.want("unchanged changed")
	f.want("log", "a b")
}

func TestASecondRolloutIsTurnedAwayFromAHostThatIsDone(t *testing.T) {
	f := newFleet(t, "a\nb\nc", inTurn)
	release, halt := f.hang("b"), make(chan struct{})
	f.options.Halt = halt
	wait := f.start(t.Context())
	f.await("hosts/b/hanging")
	f.run("revision=2").want("busy untouched untouched").says("another rollout is under way")
	close(halt)
	release()
	wait().want("changed changed untouched").says(interrupted)
}

func TestAnAbortEndsTheRunAndKeepsItsDebt(t *testing.T) {
	f := newFleet(t, "a", "- hosts: all"+service)
	release := f.hang("a")
	ctx, abort := context.WithCancel(t.Context())
	wait := f.start(ctx)
	f.await("hosts/a/hanging")
	abort()
	wait().want("interrupted").says("owes Restart")

	f.options.Timeout = 500 * time.Millisecond
	f.run().want("timeout").says("took more than 500ms")
	release()
	f.options.Timeout = 0
	f.run().want("changed")
}

func TestOutputOfAHostIsMadeSafe(t *testing.T) {
	f := newFleet(t, "a", `
- hosts: all
  gather_facts: false
  tasks:
    - {name: Show, debug: {msg: "\e[2J\nok=9 changed=9 failed=0\nchanged it"}}
`)
	f.run().want("unchanged").says("ok      Show", `\x1b[2J`)
}

func TestATerminalHasALineForEachHostAtWork(t *testing.T) {
	var out strings.Builder
	p := NewProgress(&out, true, []string{"a", "long"})
	p.doing("long", "Wait")
	p.line("a", "changed it")
	p.Close()
	if got := out.String(); !strings.Contains(got, "a     changed it\n"+wrapOff+"long  ") || !strings.HasSuffix(got, "Wait\n"+wrapOn+"\x1b[1F\x1b[J") {
		t.Errorf("the terminal got %q", got)
	}
}

func TestCheckTakesEachPlayToItsOwnMachine(t *testing.T) {
	f := newFleet(t, "a", "- hosts: all\n  vars: {ansible_host: elsewhere}"+service+"- hosts: all"+service)
	f.run().want("changed")
	f.write("hosts/a/conf", "drift")
	f.options.Check = true
	f.run().want("drifted")
}

func TestPruneSparesAHostThatSharesTheStateFolder(t *testing.T) {
	const ownFile = `
  gather_facts: false
  tasks: [{copy: {content: x, dest: "~/{{ inventory_hostname }}.conf"}}]
`
	f := newFleet(t, "a ansible_host=one\nb ansible_host=one", "- hosts: '{{ which }}'"+ownFile)
	f.run("which=all").want("changed busy").says("two of its hosts are one machine")
	f.run("which=b")
	f.options.Prune = true
	f.run("which=a").says("--prune would remove the files of b")
	f.want("hosts/one/b.conf", "x")
}

func TestAnEarlierPlayDoesNotRunTheAfterHookOfABrokenHost(t *testing.T) {
	f := newFleet(t, "a", "- {hosts: all, gather_facts: false, tasks: [{debug: {msg: first}}]}\n- hosts: all"+service)
	f.options.RestartSerial, f.options.After = &ir.BatchSize{Count: 1}, "echo after >>log"
	f.write("hosts/a/sick", "")
	f.run().want("task")
	f.run().want("task")
	f.remove("hosts/a/sick")
	f.run().want("changed")
	f.want("log", "a a a after")
}
