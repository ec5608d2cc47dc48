package shell

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
)

func shows(parts ...ir.Expr) *ir.Task {
	for i, part := range parts {
		parts[i] = ir.Concat(ir.Text("["), rawText{part}, ir.Text("]"))
	}
	return task(&ir.Print{Message: ir.Concat(parts...)})
}

func ignoring(step *ir.Task) *ir.Task {
	step.IgnoreErrors = true
	return step
}

func TestTasksAreReportedAndCountedAsInAnsible(t *testing.T) {
	secret := task(&ir.Print{Message: ir.Text("hunter2")}, sh("echo hunter2; false"))
	secret.Sensitive = true
	steps := []ir.Step{
		task(),
		taskOf(&ir.If{Cond: ir.OpChecking.Of(), Then: []ir.Step{&ir.Call{}}}),
		ignoring(taskOf(&ir.Call{Label: "one", Steps: []ir.Step{&ir.Fail{Message: ir.Text("no")}, sh("echo never >>log")}}, logs("two").Steps[0])),
		&ir.Try{Steps: []ir.Step{&ir.Try{Steps: []ir.Step{fails(), logs("never")}, Always: []ir.Step{logs("inner")}}}, Rescues: true, Rescue: []ir.Step{logs("rescue")}},
		&ir.Try{Steps: []ir.Step{secret}, Always: []ir.Step{logs("always")}},
		logs("never"),
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		got := n.apply(steps...).want("ok=5 changed=4 failed=1")
		want := "ok      test\nskipped test\nignored test\nrescued test\nchanged test\nchanged test\nfailed  test\nchanged test\nok=5 changed=4 failed=1\n" +
			"tasks.yml:7: (one) no\ntasks.yml:7: on purpose\ntasks.yml:7: the reason is hidden by no_log\n"
		if diff := cmp.Diff(want, got.stdout+got.stderr); diff != "" {
			t.Error(diff)
		}
		n.wantLog("two inner rescue always")
	})
}

func TestConditionsOverruleTheOutcome(t *testing.T) {
	rc, changed, failed := &ir.Var{Of: ir.Int}, &ir.Var{Of: ir.Bool}, &ir.Var{Of: ir.Bool}
	judged := func(step ir.Step, changedWhen, failedWhen ir.Expr) *ir.Task {
		return ignoring(taskOf(&ir.Call{Steps: []ir.Step{step}, Changed: changed, Failed: failed, ChangedWhen: changedWhen, FailedWhen: failedWhen}))
	}
	exits := func(argv ...string) *ir.Run { return &ir.Run{Argv: ir.Texts(argv...), Status: rc} }
	broken := &ir.Abort{Of: ir.Bool, Message: "undefined"}
	never := ir.Truth(false)
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.write("plain", "")
		n.boot(
			judged(exits("sh", "-c", "exit 127"), nil, never), shows(ir.Text("own status"), rc, changed, failed),
			judged(exits("no-such-program"), nil, nil), shows(ir.Text("missing"), rc, changed, failed),
			judged(exits("./plain"), nil, nil), shows(ir.Text("not executable"), rc),
			judged(exits("true"), never, ir.Not(changed)), shows(ir.Text("in order"), changed, failed),
			judged(exits("true"), broken, never), shows(ir.Text("bad condition"), failed),
			judged(&ir.Print{Message: broken}, nil, never), shows(ir.Text("bad argument"), failed),
		).says("[own status][127][1][]", "[missing][2][][1]", "[not executable][13]", "[in order][][1]", "[bad condition][1]", "[bad argument][1]")
		n.apply(&ir.If{Cond: broken, Then: []ir.Step{task()}}, task()).want("ok=0 changed=0 failed=1").says("tasks.yml:7: undefined")
	})
}

func TestAnIncludesLoopKeepsItsSecretsWhenItFails(t *testing.T) {
	inner := task()
	inner.Secrets = []string{"password"}
	count := &ir.Abort{Of: ir.Int, Message: "no attribute 'hunter2'"}
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, body := range [][]ir.Step{{inner}, nil} {
			got := n.apply(&ir.Each{Count: count, Steps: body}, task()).want("ok=0 changed=0 failed=1")
			if diff := cmp.Diff("tasks.yml:7: the reason is hidden, as it may hold a secret\n", got.stderr); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestRetries(t *testing.T) {
	lines, attempts, failed := &ir.Var{Of: ir.String}, &ir.Var{Of: ir.Int}, &ir.Var{Of: ir.Bool}
	until := func(count string) *ir.Task {
		run := sh("echo x >>tries; grep -c x tries")
		run.Stdout = lines
		retry := &ir.Retry{Until: ir.OpEqual.Of(lines, ir.Text(count)), Retries: 2, DelaySeconds: 0.001}
		return ignoring(taskOf(&ir.Call{Steps: []ir.Step{run}, Attempts: attempts, Failed: failed, Retry: retry}))
	}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(until("3"), shows(lines, attempts, failed), until("0"), shows(lines, attempts, failed)).
			says("[3][3][]", "[6][2][1]", "gave up after 3 attempts")
	})
}

func TestALoopTakesItsCountOnce(t *testing.T) {
	count, index := &ir.Var{Name: "n", Of: ir.Int}, &ir.Var{Name: "n", Of: ir.Int}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(&ir.Set{Var: count, Value: ir.Number(2)}, &ir.Each{Count: count, Index: index, Steps: []ir.Step{
			&ir.Set{Var: count, Value: ir.Number(9)}, shows(index, count),
		}}).want("ok=2 changed=0 failed=0").says("[0][9]", "[1][9]")
	})
}

func TestCheckModeChangesOnlyWhatAsksToRun(t *testing.T) {
	always, never := once("always"), logs("never")
	always.Check, never.Check = ir.CheckAlways, ir.CheckNever
	eachNode(t, func(t *testing.T, n *testNode) {
		n.run(program(once("a", restart), logs("skipped"), never, flushOf(true, once("b"))), "--check").want("ok=3 changed=3 failed=0")
		if _, err := os.Stat(n.state); err == nil {
			t.Error("--check made the state folder")
		}
		n.boot(always).want("ok=1 changed=1 failed=0")
		if made := orPanic(os.ReadDir(n.root)); len(made) != 1 {
			t.Errorf("check mode made files: %v", made)
		}
		n.wantLog("never")
	})
}

func TestEnvironmentReachesCommandsAndNotTheScript(t *testing.T) {
	output := &ir.Var{Of: ir.String}
	env := []ir.EnvVar{{Name: "state", Value: ir.Text("a 'b'\n*")}, {Name: "PATH", Value: ir.Text("bin")}}
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("a=b", `echo "$state|$1|${LC_ALL-unset}"`)
		run := &ir.Run{Argv: ir.Items{ir.Text("a=b"), ir.OpExpand.Of(ir.Text("$PATH"))}, Stdout: output}
		me := ir.Text(strings.TrimSpace(n.wait(n.shellCommand("id -un")).stdout))
		n.apply(taskOf(&ir.Call{Env: env, User: me, Steps: []ir.Step{run}}), shows(output), task(sh(`test -z "$state"`))).
			want("ok=3 changed=2 failed=0").says("[a 'b'\n*|bin|unset]")
		n.apply(taskOf(&ir.Call{User: ir.Text("no-such-user"), Steps: []ir.Step{run}})).want("ok=0 changed=0 failed=1").says("no such user")
	})
}
