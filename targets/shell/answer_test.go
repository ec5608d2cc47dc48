package shell

import (
	"os"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func answerOf(stamp string) *ir.NewAnswer {
	return &ir.NewAnswer{Name: "0a1b", Stamp: stamp, Title: "Make a key"}
}

func logsIf(cond ir.Expr, line ir.Text) *ir.If {
	return &ir.If{Cond: cond, Then: []ir.Step{task(logsLine(line))}}
}

// failsIfSick fails while the file "sick" exists, and is no change.
func failsIfSick() *ir.Task {
	return taskOf(&ir.Call{Steps: []ir.Step{&ir.Run{Argv: ir.Texts("test", "!", "-e", "sick")}}, ChangedWhen: ir.Truth(false)})
}

// answered returns a program with a handler and a task that depend on an answer.
func answered(stamp string) *ir.Program {
	notifier := notifying(taskOf(&ir.Call{ChangedWhen: answerOf(stamp)}), restartApp)
	return program(notifier, logsIf(answerOf(stamp), ir.Text(stamp)), failsIfSick(), flushFor(restartApp, true))
}

func (n *testNode) heal() {
	n.t.Helper()
	if err := os.Remove(n.path("sick")); err != nil {
		n.t.Fatal(err)
	}
}

func TestAnAnswerIsNewUntilItIsApplied(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.run(answered("a"), "--check").want("ok=1 changed=1 failed=0")
		if _, err := os.Stat(n.state); err == nil {
			t.Error("--check has made the state folder")
		}
		n.wait(n.command(Boot, answered("a"))).want("ok=4 changed=3 failed=0")
		n.run(answered("a")).want("ok=2 changed=0 failed=0")
		n.run(answered("b"), "--check").want("ok=1 changed=1 failed=0")
		n.run(answered("a")).want("ok=2 changed=0 failed=0")
		n.wantLog("a restart")

		// After a failure both this answer and the one before are new.
		n.write("sick", "")
		n.run(answered("b")).want("ok=2 changed=2 failed=1")
		n.run(answered("b")).want("ok=2 changed=2 failed=1")
		n.heal()
		n.run(answered("a"), "--stage").want("ok=3 changed=2 failed=0")
		n.run(answered("a"), "--resume").want("ok=1 changed=1 failed=0")
		n.run(answered("a")).want("ok=2 changed=0 failed=0")
		n.wantLog("a restart b b a restart")

		other := answered("a")
		other.Source = "other.yml"
		n.run(other).want("ok=4 changed=3 failed=0")
	})
}

func TestAnAnswerWaitsForEveryPlayThatReadsIt(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		plays := func(stamp string) *ir.Program {
			kept := &ir.Var{Name: "kept", Of: ir.Bool}
			p := program(logsIf(answerOf(stamp), "1"), &ir.If{Cond: answerOf(stamp), Then: []ir.Step{&ir.Set{Var: kept, Value: ir.Truth(true)}}})
			p.Plays = append(p.Plays,
				&ir.Play{Number: 2, Steps: []ir.Step{task(logsLine(ir.OpText.Of(ir.OpList.Of(ir.OpData.Of(answerOf(stamp))))))}},
				&ir.Play{Number: 4, Steps: []ir.Step{failsIfSick(), logsIf(kept, "4")}})
			return p
		}
		each := func(stamp string, numbers ...string) {
			for _, number := range numbers {
				n.run(plays(stamp), "--play", number).says("failed=0")
			}
		}
		each("a", "1", "2", "4", "1", "2", "4")
		n.wantLog("1 [True] 4 [False]")

		n.write("log", "")
		each("b", "2", "4", "1", "2")
		n.wantLog("[True] 1 [False]")

		n.write("log", "")
		n.write("sick", "")
		n.run(plays("c")).says("failed=1")
		n.heal()
		n.run(plays("c")).says("failed=0")
		n.run(plays("c")).says("failed=0")
		n.wantLog("1 [True] 1 [True] 4 [False]")
	})
}

func TestTagsApplyAnAnswerOnlyForTheirTasks(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		chosen := func(names ...string) *ir.Program {
			p := program()
			for _, name := range names {
				step := logsIf(answerOf("a"), ir.Text(name))
				step.Then[0].(*ir.Task).Origin.Name = name
				p.Plays[0].Steps = append(p.Plays[0].Steps, step)
			}
			p.Partial = len(names) < 3
			return p
		}
		n.wait(n.command(Boot, chosen("x"))).says("failed=0")
		for _, names := range [][]string{{"x"}, {"y"}, {"y"}, {"x", "y", "z"}, {"z"}, {"x", "y", "z"}} {
			n.run(chosen(names...)).says("failed=0")
		}
		n.wantLog("x y x y z")
	})
}

func TestAnAnswerStaysNewAcrossAReboot(t *testing.T) {
	eachMachine(t, func(_ *testing.T, m machine) {
		p := program(&ir.If{Cond: answerOf("a"), Then: []ir.Step{task(m.reboot())}}, logsIf(answerOf("a"), "after"))
		m.run(p).exits(3)
		m.comeBack().says("failed=0")
		m.run(p).want("ok=0 changed=0 failed=0")
		m.wantLog("reboot a  b\nafter\n")
	})
}

func TestAnErrandSeesWhatChangedOnTheController(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		changed := &ir.NewAnswer{Name: "2c", Stamp: "a", OnController: true}
		done, _ := n.errand(&ir.Errand{Steps: []ir.Step{logsIf(answerOf("a"), "no"), logsIf(changed, "yes")}, Result: ir.Text("")})
		if got := n.read("start/log"); got != "yes\n" {
			t.Errorf("the log is %q, after %+v", got, done)
		}
	})
}
