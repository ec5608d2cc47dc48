package shell

import (
	"fmt"
	"os"
	"os/user"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func privateFile(name, content string) *ir.Task {
	return task(&ir.File{Path: ir.Text(name), Content: ir.Text(content), Attributes: ir.Attributes{Mode: ir.Text("0600")}})
}

// settled returns the tasks for private files that hold their own names, and makes these.
func (n *testNode) settled(names ...string) []ir.Step {
	var steps []ir.Step
	for _, name := range names {
		n.writePrivate(name, name)
		steps = append(steps, privateFile(name, name))
	}
	return steps
}

func (n *testNode) writePrivate(name, content string) {
	n.t.Helper()
	n.write(name, content)
	testkit.Succeed(n.t, os.Chmod(n.path(name), 0o600))
}

// surveyed is run, for steps of which a test needs some to be surveyed.
func (n *testNode) surveyed(steps []ir.Step, flags ...string) outcome {
	n.t.Helper()
	if !strings.Contains(string(orPanic(Apply(program(steps...)))), "\tsurvey \\\n") {
		n.t.Fatal("the script has no survey")
	}
	return n.run(program(steps...), flags...)
}

func recap(ok, changed int) string { return fmt.Sprintf("ok=%d changed=%d failed=0", ok, changed) }

func TestARunThatChangesNothingStartsNoProgramForEachFile(t *testing.T) {
	t.Parallel()
	me := orPanic(user.Current())
	attributes := ir.Attributes{Mode: ir.Text("u=rwx,go="), Owner: ir.Text(me.Username), Group: ir.Text(me.Gid)}
	programsFor := func(count int) []string {
		n := dashNode(t)
		var steps []ir.Step
		for i := range count {
			name := fmt.Sprint("a '*\n", i)
			secret := privateFile(fmt.Sprint("key", i), "café\n\n")
			secret.Secrets = []string{"vault"}
			steps = append(steps, secret,
				task(&ir.Directory{Path: n.text(name), Attributes: attributes}),
				task(&ir.File{Path: n.text(name) + "/", Name: ir.Text("empty"), Content: ir.Text(""), Attributes: attributes}),
				task(&ir.Link{Path: ir.Text(fmt.Sprint("link", i)), Target: ir.Text("key0")}),
				task(&ir.Remove{Path: ir.Text("absent")}))
		}
		n.apply(steps...).want(recap(5*count, 4*count))
		// With these alone on the PATH, any other program fails the run.
		for _, name := range strings.Fields("cat cmp find flock grep head mkdir readlink rm stat") {
			n.standIn(name, "echo "+name+" >>~/log; exec "+testkit.Need(t, name)+` "$@"`)
		}
		n.env = []string{"PATH=" + n.path("bin")}
		if errors := n.apply(steps...).want(recap(5*count, 0)).stderr; errors != "" {
			t.Error(errors)
		}
		return strings.Fields(n.read("log"))
	}
	few, many := programsFor(2), programsFor(6)
	if len(few) == 0 || len(few) > 12 || !cmp.Equal(few, many) {
		t.Errorf("10 tasks start %v, and 30 start %v", few, many)
	}
}

func TestASurveyMissesNoDifference(t *testing.T) {
	const content = "text\n"
	holding := func(text string) func(*testNode) { return func(n *testNode) { n.writePrivate("file", text) } }
	drifts := map[string]func(*testNode){
		"missing":       func(*testNode) {},
		"same size":     holding("test\n"),
		"more lines":    holding(content + "\n"),
		"a NUL":         holding("te\x00xt\n"),
		"the separator": holding(content + itemEnd + "last"),
		"setuid": func(n *testNode) {
			n.writePrivate("file", content)
			testkit.Succeed(n.t, os.Chmod(n.path("file"), 0o600|os.ModeSetuid))
		},
		"a link": func(n *testNode) {
			n.writePrivate("other", content)
			testkit.Succeed(n.t, os.Symlink("other", n.path("file")))
		},
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		steps := append(append(n.settled("-first"), privateFile("file", content)), n.settled("last")...)
		for name, drift := range drifts {
			t.Log(name)
			testkit.Succeed(n.t, os.RemoveAll(n.path("file")))
			drift(n)
			if errors := n.surveyed(steps, "--check").want(recap(3, 1)).stderr; errors != "" {
				t.Error(errors)
			}
		}
		n.surveyed(steps, "--diff").want(recap(3, 1))
		n.wantEdited("file", "-rw------- "+content)
	})
}

func TestASurveyTellsLinksAndOwnersApart(t *testing.T) {
	link := func(name, target string) ir.Step {
		return task(&ir.Link{Path: ir.Text(name), Target: ir.Text(target), Force: true})
	}
	owned := func(owner string) ir.Step {
		return task(&ir.Touch{Path: ir.Text("file"), Attributes: ir.Attributes{Owner: ir.Text(owner)}})
	}
	eachNode(t, func(_ *testing.T, n *testNode) {
		// Read line by line, the targets would be those that the tasks want.
		for name, target := range map[string]string{"a": "\n", "b": "x\ny", "c": "z"} {
			testkit.Succeed(n.t, os.Symlink(target, n.path(name)))
		}
		n.surveyed([]ir.Step{link("a", "x"), link("b", "y"), link("c", "z")}, "--check").want(recap(3, 2))
		n.write("file", "")
		n.surveyed([]ir.Step{owned(orPanic(user.Current()).Username), owned("daemon"), owned("4321"), owned("no such user")}, "--check").want(recap(4, 3))
	})
}

func TestASurveyEndsBeforeAnythingCanWrite(t *testing.T) {
	// A command may write, whatever it reports.
	spoils := taskOf(&ir.Call{Steps: []ir.Step{&ir.Run{Argv: sh("printf C >c").Argv, Observes: true}}})
	restores := privateFile("c", "c")
	fails := task(&ir.Directory{Path: ir.Text("a")})
	eachNode(t, func(t *testing.T, n *testNode) {
		testkit.Succeed(n.t, os.Symlink(".", n.path("here")))
		files := n.settled("a", "b", "c")
		then := func(steps ...ir.Step) []ir.Step { return append(files[:3:3], steps...) }
		for name, c := range map[string]struct {
			steps       []ir.Step
			ok, changed int
		}{
			"a command":    {then(spoils, restores), 5, 1},
			"another name": {then(privateFile("here/c", "C"), restores), 5, 2},
			"a rescue":     {[]ir.Step{&ir.Try{Steps: then(fails), Rescues: true, Rescue: []ir.Step{spoils, restores}}}, 5, 1},
		} {
			t.Log(name)
			n.surveyed(c.steps).want(recap(c.ok, c.changed))
			n.wantEdited("c", "-rw------- c")
		}
	})
}

func TestOnlyStepsThatCannotWaitOrRunAreQuiet(t *testing.T) {
	file := &ir.File{Path: ir.Text("/a"), Content: ir.Text("a")}
	for name, step := range map[string]ir.Step{
		"wait":          task(&ir.Wait{}),
		"unit":          task(&ir.Unit{Name: ir.Text("a")}),
		"package":       task(&ir.Package{}),
		"retry":         taskOf(&ir.Call{Steps: []ir.Step{file}, Retry: &ir.Retry{}}),
		"maybe command": taskOf(&ir.If{Then: []ir.Step{&ir.Call{Steps: []ir.Step{sh(":"), file}}}}),
		"handlers":      flushOf(true, task(file)),
	} {
		if isQuiet(step) {
			t.Errorf("%s is taken for quiet", name)
		}
	}
}

func TestASurveyedFileIsStillClaimedAndNotedAsSecret(t *testing.T) {
	n := dashNode(t)
	n.state = n.path("state")
	steps := n.settled("a", "b", "c")
	steps[1].(*ir.Task).Secrets = []string{"vault"}
	p := program(steps...)
	p.Playbook = "site.yml"
	n.run(p).want(recap(3, 0))
	if owners := n.read("state/owners"); strings.Count(owners, "site.yml|") != 3 {
		t.Errorf("the owners are %q", owners)
	}
	if noted := n.read("state/secret-files"); noted != n.path("b")+"\n" {
		t.Errorf("the secret files are %q", noted)
	}
}

func TestASurveyNeedsOnlyBusyBox(t *testing.T) {
	n := busyBoxNode(t)
	steps := append(n.settled("a", "b"), task(&ir.Link{Path: ir.Text("l"), Target: ir.Text("a")}), task(&ir.Link{Path: ir.Text("m"), Target: ir.Text("b")}))
	n.surveyed(steps).want(recap(4, 2))
	n.surveyed(steps).want(recap(4, 0))
	n.write("b", "B")
	n.surveyed(steps).want(recap(4, 1))
}

func TestManyPathsHaveSeveralSurveys(t *testing.T) {
	t.Parallel()
	n := dashNode(t)
	var names []string
	for i := range 5 * maxSurveyed {
		names = append(names, fmt.Sprint(i))
	}
	steps, loop := n.settled(names...), taskOf()
	for _, step := range steps[len(steps)/2:] {
		loop.Steps = append(loop.Steps, step.(*ir.Task).Steps...)
	}
	steps = append(steps[:len(steps)/2], loop)
	if surveys := strings.Count(string(orPanic(Apply(program(steps...)))), "\tsurvey \\\n"); surveys != 6 {
		t.Errorf("the script has %d surveys", surveys)
	}
	for _, name := range []string{"199", "449"} {
		n.writePrivate(name, "999")
	}
	n.surveyed(steps).want(recap(len(steps), 2))
	n.surveyed(steps).want(recap(len(steps), 0))
}
