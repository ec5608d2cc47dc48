package shell

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// logsLine returns a command that adds a line to the file "log".
func logsLine(line ir.Expr) *ir.Run {
	return &ir.Run{Argv: ir.Items{ir.Text("sh"), ir.Text("-c"), ir.Text(`echo "$0" >>log`), line}}
}

var restartApp = ir.HandlerID{Role: "app", Name: "Restart app"}

func notifying(t *ir.Task, handlers ...ir.HandlerID) *ir.Task {
	t.Notify = handlers
	return t
}

func flushFor(id ir.HandlerID, final bool) *ir.Flush {
	return &ir.Flush{Handlers: []*ir.Handler{{ID: id, Final: final, Steps: []ir.Step{task(logsLine(ir.Text("restart")))}}}}
}

func TestResumeGoesOnFromAFlushMidway(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		changed, printed := &ir.Var{Name: "changed", Of: ir.Bool}, &ir.Var{Name: "printed", Of: ir.String}
		p := program(
			task(logsLine(ir.Text("once"))),
			task(&ir.Run{Argv: ir.Texts("printf", `a\n'$b`), Stdout: printed}),
			&ir.Try{Steps: []ir.Step{task(&ir.Fail{Message: ir.Text("no")})}, Rescues: true, Rescue: []ir.Step{task(logsLine(ir.Text("rescue")))}},
			notifying(taskOf(&ir.Call{Steps: []ir.Step{&ir.File{Path: n.text("conf"), Content: ir.Text("new")}}, Changed: changed}), restartApp),
			flushFor(restartApp, false),
			&ir.If{Cond: changed, Then: []ir.Step{task(logsLine(printed))}},
			flushFor(restartApp, true),
		)
		n.run(p, "--resume").want("ok=0 changed=0 failed=1").says("has staged nothing")
		n.run(p, "--stage").want("ok=4 changed=4 failed=0").says("go on with --resume")
		n.run(p, "--stage").want("ok=0 changed=0 failed=0").says("go on with --resume")
		n.wantLog("once rescue")
		if status := n.run(p, "--status").says("staged", "owed: app:Restart+app").status; status != 1 {
			t.Errorf("--status exits with %d", status)
		}
		n.run(program(), "--resume").want("ok=0 changed=0 failed=1").says("has staged nothing")

		n.run(p, "--resume").want("ok=2 changed=2 failed=0")
		n.wantLog("once rescue restart a '$b")
		if _, err := os.Stat(filepath.Join(n.state, "journal")); err == nil {
			t.Error("the staged values are still there")
		}
	})
}

func TestStagingStopsAtALiveWrite(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("pods/pod", "old")
		p := program(
			task(&ir.File{Path: n.text("plain"), Content: ir.Text("new")}),
			task(&ir.File{Path: n.text("pods/pod"), Content: ir.Text("new")}),
			task(&ir.File{Path: n.text("later"), Content: ir.Text("new")}),
		)
		p.Live = []string{n.path("pods")}
		n.run(p, "--stage").want("ok=1 changed=1 failed=0")
		if got := n.read("plain") + n.read("pods/pod") + n.read("later"); got != "newold" {
			t.Errorf("staging left %q", got)
		}
		n.run(p, "--resume").want("ok=2 changed=2 failed=0")
		n.run(p, "--stage").want("ok=3 changed=0 failed=0")
		n.run(p, "--resume").want("ok=0 changed=0 failed=0")
	})
}

func TestStagingStopsAtARestartThatIsNoHandler(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("systemctl", `echo "$*" >>log`)
		p := program(task(&ir.Run{Argv: ir.Texts("systemctl", "restart", "app")}))
		n.run(p, "--stage").want("ok=0 changed=0 failed=0")
		n.wantLog("")
		n.run(p, "--resume").want("ok=1 changed=1 failed=0")
		n.wantLog("restart app")
	})
}

func TestAPlainRunPaysForAStagedOne(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		p := program(notifying(task(&ir.File{Path: n.text("conf"), Content: ir.Text("new")}), restartApp), flushFor(restartApp, true))
		n.run(p, "--stage").want("ok=1 changed=1 failed=0")
		n.run(p).want("ok=2 changed=1 failed=0")
		n.run(p, "--resume").want("ok=0 changed=0 failed=1")
		n.wantLog("restart")
		if status := n.run(p, "--check", "--stage").says("only one of").status; status != 2 {
			t.Errorf("--check --stage exits with %d", status)
		}
	})
}

func TestStagingSeesEveryPlainCommandThatDisruptsAUnit(t *testing.T) {
	for script, want := range map[string]bool{
		`for u in a b; do systemctl restart "$u"; done`: true,
		`/bin/systemctl --user try-restart app`:         true,
		`systemctl disable --now app`:                   true,
		`systemctl --now mask app`:                      true,
		`systemctl kill -s HUP app`:                     true,
		`service $name reload`:                          true,
		`systemctl daemon-reload`:                       false,
		`systemctl enable --now app`:                    false,
		`systemctl is-active stop.service; echo stop`:   false,
		`grep app.service restart`:                      false,
	} {
		step := task(&ir.Run{Argv: ir.Texts("sh", "-c", script)})
		if got := overviewOf(program(step)).live[step]; got != want {
			t.Errorf("%s: staging stops there: %t, want %t", script, got, want)
		}
	}
	line := ir.Concat(ir.Text("systemctl restart "), &ir.Var{Name: "unit", Of: ir.String})
	if step := task(&ir.Run{Argv: &ir.Apply{Op: ir.OpShellWords, Args: []ir.Expr{line}}}); !overviewOf(program(step)).live[step] {
		t.Error("staging runs a restart whose command line the node splits")
	}
}

func TestALaterPlayKeepsItsPlaceWhileAnEarlierIsStagedAgain(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("systemctl", `echo "$*" >>log`)
		changed := &ir.Var{Name: "changed", Of: ir.Bool}
		p := revision([]ir.Step{n.writes("first")}, []ir.Step{
			taskOf(&ir.Call{Steps: []ir.Step{&ir.File{Path: n.text("conf"), Content: ir.Text("new")}}, Changed: changed}),
			&ir.If{Cond: changed, Then: []ir.Step{task(&ir.Run{Argv: ir.Texts("systemctl", "restart", "app")})}},
		})
		n.run(p, "--stage", "--play", "2").says("go on with --resume")
		n.run(p, "--stage", "--play", "1").want("ok=1 changed=1 failed=0")
		n.run(p, "--stage", "--play", "2").says("go on with --resume")
		n.run(p, "--resume", "--play", "2").want("ok=1 changed=1 failed=0")
		n.wantLog("restart app")

		n.write("conf", "drift")
		n.run(p, "--stage", "--play", "2").says("go on with --resume")
		n.run(p, "--stage", "--play", "1").want("ok=1 changed=0 failed=0")
		n.run(p, "--play", "1").says("waiting for --resume is dropped")
		n.run(p, "--resume", "--play", "2").says("has staged nothing")
	})
}
