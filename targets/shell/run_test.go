package shell

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// sh is the action that runs a line of shell.
func sh(script string) *ir.Run { return &ir.Run{Argv: ir.Texts("/bin/sh", "-c", script)} }

func TestAFailedStepStopsTheRun(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
			n.write("log", "")
			run(task(sh("echo 1 >>log")), task(sh("echo broken >&2; exit 3")), task(sh("echo 3 >>log"))).
				want("ok=1 changed=1 failed=1").says("tasks.yml:7: non-zero return code: exit status 3\nbroken\n")
			if got := n.read("log"); got != "1\n" {
				t.Errorf("the steps that ran are %q", got)
			}
		}
	})
}
