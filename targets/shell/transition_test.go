package shell

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

// rotation gives a program for each step, which writes the CA's file and then runs a command.
func rotation(n *testNode, step int, then string) *ir.Program {
	trusted := [][]string{{"old"}, {"old", "new"}, {"new", "old"}, {"new"}}[step]
	p := program(task(&ir.File{Path: n.text("ca.crt"), Content: ir.Text("a")}), task(&ir.Run{Argv: ir.Items{ir.Text(then)}}))
	p.Trust = []ir.Trust{{Name: "web/ca", Signer: trusted[0], Trusted: trusted, First: "old", File: n.path("ca.crt")}}
	return p
}

const skipsStep = "skips a step in the rotation of web/ca"

func TestARotationGoesStepByStep(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		takes := func(step int, flags ...string) {
			t.Helper()
			n.run(rotation(n, step, "true"), flags...).says("failed=0")
		}
		refuses := func(step int, flags ...string) {
			t.Helper()
			n.run(rotation(n, step, "true"), flags...).want("ok=0 changed=0 failed=1").says(skipsStep)
		}
		takes(0)
		refuses(2)
		refuses(3, "--check")
		takes(1, "--check")
		refuses(2)

		// Half a step is as far from the one after it as from the one before.
		n.run(rotation(n, 1, "false")).says("failed=1")
		refuses(2)
		takes(1)
		n.run(rotation(n, 2, "false")).says("failed=1")
		refuses(3)
		refuses(0)

		takes(2)
		tagged := rotation(n, 3, "true")
		tagged.Partial = true
		n.run(tagged).says("failed=0")
		refuses(1)
		takes(3)
		refuses(1)
		takes(0, "--force")
		takes(1)
	})
}

func TestABootStartsAtItsOwnStep(t *testing.T) {
	for step, refused := range map[int]int{0: 2, 3: 1} {
		eachNode(t, func(_ *testing.T, n *testNode) {
			n.wait(n.command(Boot, rotation(n, step, "true"))).says("failed=0")
			n.run(rotation(n, refused, "true")).says(skipsStep)
			n.run(rotation(n, step, "true")).says("failed=0")
		})
	}
}

func TestAHostThatIsNewToAKeyTakesAnyStep(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(task(&ir.Directory{Path: n.text("other")})).says("failed=0")
		n.run(rotation(n, 3, "true")).says("failed=0")
	})
}
