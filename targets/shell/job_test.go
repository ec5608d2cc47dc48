package shell

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func within(seconds int, steps ...ir.Step) *ir.Task {
	return taskOf(&ir.Call{Steps: steps, Limit: &ir.Limit{Seconds: seconds, Message: "too slow", Aborts: true}})
}

func TestATimeoutEndsAllButDaemons(t *testing.T) {
	t.Parallel()
	needProc(t)
	eachNode(t, func(t *testing.T, n *testNode) {
		n.gate()
		// One descendant is in a session of its own, as dpkg is under apt-get.
		slow := within(1, sh(`trap 'echo asked >>log; exit' TERM
			(read line <gate & echo $! >daemon)
			setsid sh -c 'echo $$ >descendant; read line <gate' &
			wait`), sh("echo went on >>log"))
		slow.Notify = []ir.HandlerID{{Name: "a"}}
		look := sh(`! grep -qs '^State:.[^Z]' /proc/$(cat descendant)/status && echo next >>log`)
		run := n.apply(ignoring(slow), task(look)).want("ok=2 changed=1 failed=0")
		if run.stderr != "tasks.yml:7: too slow\n" {
			t.Errorf("the errors are %q", run.stderr)
		}
		n.wantLog("asked next")
		n.wantDebts()
		if !isAlive(n.read("daemon")) {
			t.Error("the daemon was ended")
		}
	})
}

func TestATimeoutForcesWhatWillNotEnd(t *testing.T) {
	t.Parallel()
	needProc(t)
	n := dashNode(t)
	n.gate()
	n.standIn("sleep", `[ "$1" = 0.05 ] || exec `+testkit.Need(t, "sleep")+` "$@"`) // No time is given for ending politely.
	// Its daemon keeps open the pipe from which the script reads systemctl's answer.
	n.standIn("systemctl", `trap '' TERM; (read line <gate &); echo $$ >stubborn; read line <gate`)
	n.boot(ignoring(within(1, &ir.Unit{Name: ir.Text("a"), State: ir.UnitStarted})), task(sh("true"))).want("ok=2 changed=1 failed=0").says("too slow")
	if isAlive(n.read("stubborn")) {
		t.Error("the program still runs")
	}
}

func TestALimitThatIsNotReachedChangesNothing(t *testing.T) {
	needProc(t)
	const hostile = "a'\"$(x)\nlate=1\n\\"
	output := &ir.Var{Of: ir.String}
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
			run(
				within(600, &ir.Run{Argv: ir.Texts("printf", "%s", hostile), Stdout: output}), shows(output),
				task(sh("grep SigIgn /proc/self/status >plain")), within(600, sh("grep SigIgn /proc/self/status | cmp - plain")),
				within(600, sh("echo why; exit 3")),
			).want("ok=4 changed=3 failed=1").says("["+hostile+"]", "exit status 3\nwhy")
		}
	})
}

func job(seconds int, id *ir.Var, script string) *ir.Task {
	return task(&ir.Run{Argv: sh(script).Argv, Background: &ir.Job{LimitSeconds: seconds, ID: id}})
}

// awaitJob is a task that polls a job until it has ended.
func awaitJob(id ir.Expr, stdout *ir.Var) *ir.Task {
	status := &ir.JobStatus{ID: id, Ended: &ir.Var{Of: ir.Bool}, Stdout: stdout}
	return taskOf(&ir.Call{Steps: []ir.Step{status}, Retry: &ir.Retry{Until: status.Ended, Retries: 1200, DelaySeconds: 0.05}})
}

func (n *testNode) onlyJob() string {
	n.t.Helper()
	folders := orPanic(filepath.Glob(n.state + "/jobs/*"))
	if len(folders) != 1 {
		n.t.Fatalf("the jobs are %v", folders)
	}
	return folders[0]
}

func TestAJobOutlivesItsScriptAndHoldsNothing(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setsid")
	output := &ir.Var{Of: ir.String}
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, target := range []func(*ir.Program) ([]byte, error){Apply, Boot} {
			testkit.Succeed(t, os.RemoveAll(n.state))
			testkit.Succeed(t, os.RemoveAll(n.path("gate")))
			n.gate()
			// The wait ends only once nothing holds the script's output, and the last task kills its whole group.
			first := n.command(target, program(job(600, nil, "read line <gate; echo 1; echo 2 >/dev/stdout"), task(sh("kill -9 0"))))
			first.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			n.wait(first)
			folder := n.onlyJob()
			if mode := orPanic(os.Stat(folder)).Mode().Perm(); mode != 0o700 {
				t.Errorf("the job's folder has mode %o", mode)
			}
			opener := task(sh("echo >gate"))
			n.wait(n.command(target, program(opener, awaitJob(ir.Text(filepath.Base(folder)), output), shows(output)))).
				want("ok=3 changed=2 failed=0").says("[1\n2]")
		}
	})
}

func TestAJobThatDoesNotEndWell(t *testing.T) {
	t.Parallel()
	needProc(t)
	late, lost, secret := &ir.Var{Of: ir.String}, &ir.Var{Of: ir.String}, &ir.Var{Of: ir.String}
	hidden := job(600, secret, "echo hunter2; exit 3")
	hidden.Sensitive = true
	eachNode(t, func(t *testing.T, n *testNode) {
		n.gate()
		run := n.apply(
			job(1, late, "read line <gate & echo $! >child; wait"), job(600, lost, "kill -9 0"), hidden,
			ignoring(awaitJob(late, nil)), ignoring(awaitJob(lost, nil)), ignoring(awaitJob(secret, nil)),
			ignoring(task(&ir.JobStatus{ID: ir.Text(".."), Forget: true})),
		).says("Timeout exceeded", "killed before it ended", "exit status 3\nthe output is hidden", "could not find job")
		if strings.Contains(run.stdout+run.stderr, "hunter2") {
			t.Errorf("the secret shows:\n%s", run.stderr)
		}
		eventually(t, "the end of the job's child", func() bool { return !isAlive(n.read("child")) })
	})
}

func TestAJobThatIsForgottenAtOnceStillRuns(t *testing.T) {
	id := &ir.Var{Of: ir.String}
	n := dashNode(t)
	// The supervisor is slow to start.
	n.standIn("setsid", `[ "$1" = setsid ] && exec "$@"; { sleep 0.3; exec `+testkit.Need(t, "setsid")+` "$@"; } &`)
	n.apply(job(600, id, "echo ran >log"), task(&ir.JobStatus{ID: id, Forget: true})).want("ok=2 changed=1 failed=0")
	eventually(t, "the job", func() bool { return n.read("log") != "" })
}

func TestACheckStartsNoJob(t *testing.T) {
	id := &ir.Var{Of: ir.String}
	n := dashNode(t)
	n.run(program(job(600, id, "echo ran >log"), awaitJob(id, nil)), "--check").want("ok=1 changed=1 failed=0").says("skipped test")
	n.wantLog("")
	if _, err := os.Stat(n.state); err == nil {
		t.Error("the check has written to the state folder")
	}
}

func TestAJobHasItsUserAndEnvironment(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("to become another user takes root")
	}
	id, output := &ir.Var{Of: ir.String}, &ir.Var{Of: ir.String}
	eachNode(t, func(_ *testing.T, n *testNode) {
		start := job(600, id, `echo "$(id -un) $A" >/dev/stdout`)
		call := start.Steps[0].(*ir.Call)
		call.User, call.Env = ir.Text("nobody"), []ir.EnvVar{{Name: "A", Value: ir.Text("b c")}}
		n.apply(start, awaitJob(id, output), shows(output)).says("[nobody b c]")
	})
}

func TestAnIgnoredTimeoutOwesNothing(t *testing.T) {
	t.Parallel()
	needProc(t)
	n := dashNode(t)
	n.gate()
	changed := &ir.Var{Name: "changed", Of: ir.Bool}
	slow := within(1, &ir.Run{Argv: sh("touch made; read line <gate").Argv, Creates: ir.Text("made")})
	slow.Steps[0].(*ir.Call).Changed = changed
	steps := []ir.Step{ignoring(slow), task(sh("test -e mended")), &ir.If{Cond: changed, Then: []ir.Step{task(sh("echo followed >log"))}}}
	n.apply(steps...).want("ok=1 changed=0 failed=1")
	n.write("mended", "")
	n.apply(steps...).want("ok=2 changed=1 failed=0")
	n.wantLog("")
}
