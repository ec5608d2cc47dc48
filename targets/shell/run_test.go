package shell

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// sh is the action that runs a line of shell.
func sh(script string) *ir.Run { return &ir.Run{Argv: ir.Texts("/bin/sh", "-c", script)} }

func TestAFailedStepStopsTheRun(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		for place, run := range map[string]func(...ir.Step) outcome{"tasks.yml:7": n.apply, "test": n.boot} {
			n.write("log", "")
			run(task(sh("echo 1 >>log")), task(sh("echo broken >&2; exit 3")), task(sh("echo 3 >>log"))).
				want("ok=1 changed=1 failed=1").says(place + ": non-zero return code: exit status 3\nbroken\n")
			if got := n.read("log"); got != "1\n" {
				t.Errorf("the steps that ran are %q", got)
			}
		}
	})
}

func TestRunOptions(t *testing.T) {
	stdout, stderr := &ir.Var{Of: ir.String}, &ir.Var{Of: ir.String}
	kept := func(run ir.Run) *ir.Task {
		run.Stdout, run.Stderr = stdout, stderr
		return task(&run)
	}
	words := ir.OpSplit.Of(ir.Text("printf,<%s>,,a b,*,$(x)"), ir.Text(","))
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.write("a [dir]/file", "")
		n.apply(
			kept(ir.Run{Argv: words}), shows(stdout),
			kept(ir.Run{Argv: sh(`cat; ls >&2`).Argv, Stdin: ir.Text("in \r\n\n"), Dir: ir.Text("a [dir]")}), shows(stdout, stderr),
			kept(ir.Run{Argv: ir.Texts("false"), Dir: ir.Text("a [dir]"), Creates: ir.Text("f*e")}), shows(stdout, stderr),
			kept(ir.Run{Argv: ir.Texts("false"), Removes: ir.Text("x*")}), shows(stdout),
			kept(ir.Run{Argv: sh(`"$0" arg`).Argv, Script: ir.Text("#!/bin/sh\necho $1\nexit\n\x00"), KeepLineEnds: true}), shows(stdout),
			ignoring(kept(ir.Run{Argv: ir.Texts("true"), Dir: ir.Text("nowhere")})),
			ignoring(kept(ir.Run{Argv: ir.Texts("printf", `a\0b`)})),
		).want("ok=12 changed=4 failed=0").says("[<><a b><*><$(x)>]", "[in ][file]", "[skipped, since f*e exists][]",
			"[skipped, since x* does not exist]", "[arg\n]", "Unable to change directory", "binary data")
	})
}
