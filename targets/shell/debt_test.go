package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/internal/node"
)

var restart = ir.HandlerID{Role: "web", Name: "restart it"}

// once is a task that changes something the first time, by making a file.
func once(name string, notify ...ir.HandlerID) *ir.Task {
	step := task(&ir.Run{Argv: ir.Texts("touch", name), Creates: ir.Text(name)})
	step.Notify = notify
	return step
}

func logs(text string) *ir.Task { return task(sh("echo " + text + " >>log")) }

func fails() *ir.Task { return task(&ir.Fail{Message: ir.Text("on purpose")}) }

func flushOf(final bool, steps ...ir.Step) *ir.Flush {
	return &ir.Flush{Handlers: []*ir.Handler{{ID: restart, Steps: steps, Final: final}}}
}

func (n *testNode) wantLog(want string) {
	n.t.Helper()
	if got := strings.Join(strings.Fields(n.read("log")), " "); got != want {
		n.t.Errorf("the log is %q, want %q", got, want)
	}
}

func (n *testNode) wantDebts(want ...node.Debt) {
	n.t.Helper()
	var got []string
	for _, folder := range []string{"debts", "journal/*/debts"} {
		for _, path := range orPanic(filepath.Glob(filepath.Join(n.state, folder, "*"))) {
			got = append(got, filepath.Base(path))
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		n.t.Errorf("the debts are %v, want %v", got, want)
	}
}

func TestAHandlerRunsOnceForEachFlushThatItIsOwedAt(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		steps := []ir.Step{
			once("a", restart), once("b", restart), flushOf(false, logs("first")), flushOf(false, logs("second")),
			once("c", restart), flushOf(true, logs("last")),
		}
		n.boot(steps...).want("ok=5 changed=5 failed=0")
		n.apply(steps...).want("ok=3 changed=0 failed=0")
		n.wantLog("first last")
		n.wantDebts()
	})
}

func TestAnInheritedDebtWaitsForTheFinalFlushAndForSuccess(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(once("a", restart), fails(), flushOf(true)).want("ok=1 changed=1 failed=1")
		if status := n.run(program(), "--status").says("owed: web:restart+it\n").status; status != 1 {
			n.t.Errorf("--status exits with %d", status)
		}
		unchanged := taskOf(&ir.Call{Steps: []ir.Step{sh(":")}, ChangedWhen: ir.Truth(false)})
		unchanged.Notify = []ir.HandlerID{restart}
		n.apply(unchanged, flushOf(true, fails())).want("ok=1 changed=0 failed=1")
		n.run(program(flushOf(true, logs("checking"))), "--check").want("ok=0 changed=0 failed=0")
		n.apply(flushOf(false, logs("early")), logs("between"), flushOf(true, logs("final"))).want("ok=2 changed=2 failed=0")
		n.wantLog("between final")
		n.wantDebts()
	})
}

func TestOnlyASuccessfulChangeNotifies(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		unchanged := taskOf(&ir.Call{Steps: []ir.Step{sh(":")}, ChangedWhen: ir.Truth(false)})
		ignored, rescued := task(sh("false")), task(sh("false"))
		ignored.IgnoreErrors = true
		for _, step := range []*ir.Task{unchanged, ignored, rescued} {
			step.Notify = []ir.HandlerID{restart}
		}
		n.apply(unchanged, ignored, &ir.Try{Steps: []ir.Step{rescued}, Rescues: true}, flushOf(true, logs("ran"))).want("ok=2 changed=1 failed=0")
		n.wantDebts()
	})
}

func TestADebtToAHandlerThatIsGoneIsDropped(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(once("a", restart), fails(), flushOf(true))
		n.apply().want("ok=0 changed=0 failed=0").says("web:restart+it, which no longer exists")
		n.wantDebts()
	})
}

func TestLeavingEndsThePlayAndWhatItOwes(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		leave := &ir.Try{Steps: []ir.Step{&ir.Leave{}}, Rescues: true, Rescue: []ir.Step{logs("rescue")}, Always: []ir.Step{logs("always")}}
		p := program(once("a", restart), leave, flushOf(true, logs("handler")))
		p.Plays = append(p.Plays, &ir.Play{Number: 2, Steps: []ir.Step{logs("next")}})
		n.run(p).want("ok=2 changed=2 failed=0")
		n.wantLog("next")
		n.wantDebts()
	})
}

func TestAPlayEndsByReloadingSystemd(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.standIn("systemctl", `echo "$*" >>log`)
		unit := once("a")
		unit.ReloadsSystemd = true
		n.apply(unit, fails())
		n.wantDebts(node.SystemdReload)
		n.apply(unit).want("ok=1 changed=0 failed=0")
		n.apply(unit).want("ok=1 changed=0 failed=0")
		n.wantLog("daemon-reload")
	})
}

func TestARunKilledAtAnyStepLosesNoRestart(t *testing.T) {
	// Each step kills the run as it finishes, if the file "kill" has its name.
	killable := func(name, script string) *ir.Run {
		return sh(script + `; [ "$(cat kill)" != ` + name + ` ] || kill -9 $PPID`)
	}
	var steps []ir.Step
	for _, name := range []string{"a", "b"} {
		write := killable(name, "echo "+name+" >"+name)
		write.Creates = ir.Text(name)
		step := task(write)
		step.Notify = []ir.HandlerID{restart}
		steps = append(steps, step)
	}
	steps = append(steps, task(killable("c", ":")), flushOf(true, task(killable("stop", ": >log")), task(killable("start", "cat a b >log"))))
	eachNode(t, func(t *testing.T, first *testNode) {
		for _, victim := range []string{"a", "b", "c", "stop", "start"} {
			n := newNode(t, first.shell)
			n.write("kill", victim)
			if killed := n.apply(steps...); killed.status != -1 {
				t.Fatalf("the run was not killed at %s:\n%s%s", victim, killed.stdout, killed.stderr)
			}
			n.write("kill", "")
			n.apply(steps...).says(" failed=0\n")
			n.wantLog("a b")
			n.wantDebts()
		}
	})
}

func TestAnInheritedDebtKeepsItsValues(t *testing.T) {
	output := &ir.Var{Name: "result.stdout", Of: ir.String}
	steps := func(text string, between ir.Step) []ir.Step {
		register := task(&ir.Run{Argv: ir.Texts("echo", text), Stdout: output})
		show := func(when string) *ir.Task { return task(&ir.Print{Message: ir.Concat(ir.Text(when), output)}) }
		return []ir.Step{register, once("a", restart), between, flushOf(true, show("handler: ")), show("after: ")}
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		n.apply(steps("it's $old", fails())...)
		saved := orPanic(filepath.Glob(filepath.Join(n.state, "journal/*/changes/*/before/vs_result_stdout*")))[0]
		if mode := orPanic(os.Stat(saved)).Mode(); mode != node.StateFileMode {
			t.Errorf("the saved value has mode %v", mode)
		}
		n.apply(steps("new", task())...).says("handler: it's $old\n", "after: new\n")
		if _, err := os.Stat(saved); err == nil {
			t.Error("the value outlives its debt")
		}
	})
}

func TestAPlayAloneReadsWhatEarlierPlaysSaved(t *testing.T) {
	token := &ir.Var{Name: "token", Of: ir.String}
	p := program(task(&ir.Run{Argv: ir.Texts("printf", `secret\n\n`), Stdout: token, KeepLineEnds: true}))
	p.Plays = append(p.Plays, &ir.Play{Number: 3, Steps: []ir.Step{task(&ir.Print{Message: ir.Concat(token, ir.Text("."))})}})
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.run(p, "--play", "3").want("ok=0 changed=0 failed=1").says("play 3 reads token")
		n.run(p, "--play=1").want("ok=1 changed=1 failed=0")
		n.run(p, "--play", "2").want("ok=0 changed=0 failed=0")
		n.run(p, "--play", "3").want("ok=1 changed=0 failed=0").says("secret\n\n.")
	})
}

// beginning is an action that only announces a change.
type beginning struct{ *ir.Print }

func init() { action(func(e *emitter, _ beginning) { e.call("changing") }) }

func TestAFailureHalfwayKeepsTheDebtButIsNoChange(t *testing.T) {
	steps := []ir.Step{beginning{&ir.Print{}}, &ir.Fail{Message: ir.Text("halfway")}}
	halfway := task(steps...)
	halfway.Notify = []ir.HandlerID{restart}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(ignoring(task(steps...)), halfway, flushOf(true)).want("ok=1 changed=0 failed=1")
		n.wantDebts(node.DebtTo(restart))
	})
}
