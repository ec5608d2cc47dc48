package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// errand runs one in the folder "start", and returns its result too.
func (n *testNode) errand(errand *ir.Errand, flags ...string) (outcome, string) {
	n.t.Helper()
	dir := n.t.TempDir()
	n.write("start/.keep", "")
	script := func(*ir.Program) ([]byte, error) { return Errand(ir.Host{Name: "node"}, errand) }
	done := n.wait(n.command(script, nil, append(flags, "--in=start", "--result="+filepath.Join(dir, "result"))...))
	result, _ := os.ReadFile(filepath.Join(dir, "result"))
	_ = os.Remove(filepath.Join(dir, "result"))
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		n.t.Errorf("it has left %s", left[0].Name())
	}
	if _, err := os.Stat(n.state); err == nil {
		n.t.Error("it has made a state folder")
	}
	return done, strings.TrimSpace(string(result))
}

func TestErrand(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.env = []string{"LC_ALL=C.UTF-8", "staging=1"}
		printed := &ir.Var{Name: "printed", Of: ir.String}
		run := func(script string) *ir.Errand {
			return &ir.Errand{Steps: []ir.Step{task(&ir.Run{Argv: ir.Items{ir.Text("sh"), ir.Text("-c"), ir.Text(script)}, Stdout: printed})}, Result: printed}
		}
		if done, result := n.errand(run(`echo "${PWD##*/} $LC_ALL"`)); done.status != 0 || result != "start C.UTF-8" {
			t.Errorf("got %q and %+v", result, done)
		}
		if done, result := n.errand(run("echo half; exit 3")); done.status != ErrandFailed || result != "half" {
			t.Errorf("after a failure, got %q and %+v", result, done)
		}
		if done, result := n.errand(run("true"), "--nonsense"); done.status != ErrandBroken || result != "" {
			t.Errorf("with a wrong flag, got %q and %+v", result, done)
		}
	})
}

func TestErrandWithInputAndCheck(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		input := &ir.Var{Name: "input", Of: ir.Data}
		errand := &ir.Errand{Input: input, Steps: []ir.Step{task(&ir.File{Path: ir.Text("./made"), Content: input})}, Result: input}
		n.write("input", `{"a":"$(b)"}`+"\n")
		for _, c := range []struct {
			flags []string
			want  string
		}{{[]string{"--check"}, ""}, {nil, `{"a":"$(b)"}`}} {
			done, result := n.errand(errand, append(c.flags, "--input=input")...)
			if done.says("changed"); done.status != 0 || result != `{"a":"$(b)"}` || n.read("start/made") != c.want {
				t.Errorf("%v: got %q, the file %q and %+v", c.flags, result, n.read("start/made"), done)
			}
		}
		entries, err := os.ReadDir(n.path("start"))
		if testkit.Succeed(t, err); len(entries) != 2 {
			t.Errorf("the folder holds %v", entries)
		}
	})
}

func TestErrandAvoidsTheAwkOfMacOS(t *testing.T) {
	testkit.Need(t, "mawk")
	n := newNode(t, testkit.Shell{Argv: []string{"sh"}})
	n.standIn("awk", "echo 'awk version 20200816'")
	input := &ir.Var{Name: "input", Of: ir.Data}
	errand := &ir.Errand{Input: input, Result: ir.OpFromJSON.Of(ir.OpText.Of(input))}
	n.write("input", `"[1]"`)
	if done, result := n.errand(errand, "--input=input"); result != "[1]" {
		t.Errorf("got %q and %+v", result, done)
	}
	for _, program := range []string{"mktemp", "mkdir", "rm", "tr"} {
		testkit.Succeed(t, os.Symlink(testkit.Need(t, program), n.path("bin/"+program)))
	}
	n.env = []string{"PATH=" + n.path("bin")}
	if done, _ := n.errand(errand, "--input=input"); done.says("install gawk").status != ErrandBroken {
		t.Errorf("with no other awk, got %+v", done)
	}
}
