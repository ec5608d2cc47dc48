package shell

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// rotation gives a program for each step, which writes the CA's file and then runs a command.
func rotation(n *testNode, step int, then string) *ir.Program {
	trusted := [][]string{{"old"}, {"old", "new"}, {"new", "old"}, {"new"}}[step]
	p := program(task(&ir.File{Path: n.text("ca.crt"), Content: ir.Text("a")}), task(&ir.Run{Argv: ir.Items{ir.Text(then)}}))
	p.Trust = []ir.Trust{{Name: "web/ca", Signer: trusted[0], Trusted: trusted, First: "old", Files: []string{n.path("added-later"), n.path("ca.crt")}}}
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

func TestWithNoFileKnownAHostHasTheFirstKey(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		p := rotation(n, 2, "true")
		p.Trust[0].Files = nil
		n.run(p, "--check").says("failed=0")
		n.apply(task(&ir.Directory{Path: n.text("other")})).says("failed=0")
		n.run(p).says(skipsStep)
	})
}

func TestAStepCountsOnceEachPlayHasRun(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		step := func(step int) *ir.Program {
			p := rotation(n, step, "true")
			p.Plays = append(p.Plays, &ir.Play{Number: 2, Steps: []ir.Step{task(sh(":"))}})
			return p
		}
		n.run(step(0)).says("failed=0")
		n.run(step(1), "--play", "2").says("failed=0")
		n.run(step(2)).says(skipsStep)
		n.run(step(1), "--play", "1").says("failed=0")
		n.run(step(2), "--play", "2").says("failed=0")
		n.run(step(3)).says(skipsStep)
	})
}

func TestAForcedRunGoesOnUnforced(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.run(rotation(n, 0, "true")).says("failed=0")
		n.run(rotation(n, 3, "true"), "--resume").says("has staged nothing")
		n.run(rotation(n, 0, "true"), "--check").says("failed=0")
		p := rotation(n, 3, "true")
		p.Live = []string{n.path("ca.crt")}
		p.Plays[0].Steps[0] = task(&ir.File{Path: n.text("ca.crt"), Content: ir.Text("b")})
		n.run(p, "--stage", "--force").says("staged up to")
		n.run(p, "--resume").says("failed=0")
		n.run(p).says("failed=0")
	})
}

func TestDeliveredKeysChangeNoBootConfig(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		step := func(step int) *ir.Program {
			p := rotation(n, step, "true")
			p.Host.DeliverSecrets, p.Plays[0].Steps[0].(*ir.Task).Secrets = true, []string{"secrets/web/ca.crt"}
			return p
		}
		if !bytes.Equal(orPanic(Boot(step(0))), orPanic(Boot(step(3)))) {
			t.Fatal("a rotation changes the boot script")
		}
		testkit.Write(t, filepath.Join(n.state, "secrets"), string(orPanic(Delivery(step(3)))))
		n.wait(n.command(Boot, step(0))).says("failed=0")
		n.run(step(1)).says(skipsStep)
		n.run(step(3)).says("failed=0")
	})
}

func TestAHostThatIsNewToRolecStartsAtItsOwnStep(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		testkit.Write(t, n.path("ca.crt"), "from ansible-playbook")
		n.run(rotation(n, 3, "false")).says("failed=1")
		n.run(rotation(n, 3, "true")).says("failed=0")
	})
}
