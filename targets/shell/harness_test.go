package shell

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// testNode is a scratch folder that scripts run in, under one shell. It is their
// home and working directory, and its "bin" comes first on their PATH.
type testNode struct {
	t     testing.TB
	shell testkit.Shell
	root  string
	state string
	// env is added to the scripts' environment.
	env []string
}

// eachNode runs test on a new node under each shell, in parallel.
func eachNode(t *testing.T, test func(*testing.T, *testNode)) {
	t.Helper()
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) { test(t, newNode(t, shell)) })
}

func newNode(t testing.TB, shell testkit.Shell) *testNode {
	testkit.Need(t, "flock")
	return &testNode{t: t, shell: shell, root: t.TempDir(), state: filepath.Join(t.TempDir(), "state")}
}

// task wraps actions in a task with one call.
func task(actions ...ir.Step) *ir.Task { return taskOf(&ir.Call{Steps: actions}) }

// taskOf wraps calls in a task, which stands at tasks.yml:7.
func taskOf(calls ...ir.Step) *ir.Task {
	pos := diag.Pos{Source: &diag.Source{Name: "tasks.yml"}, Line: 7, Column: 3}
	return &ir.Task{Origin: ir.Origin{Name: "test", Pos: pos}, Steps: calls}
}

// program wraps tasks in a program with one play, for any machine.
func program(tasks ...ir.Step) *ir.Program {
	return &ir.Program{Host: ir.Host{Name: "node"}, Plays: []*ir.Play{{Number: 1, Steps: tasks}}}
}

func (n *testNode) path(name string) string { return filepath.Join(n.root, name) }

// text is path as an expression.
func (n *testNode) text(name string) ir.Text { return ir.Text(n.path(name)) }

// write makes a file, and its parents.
func (n *testNode) write(name, content string) {
	n.t.Helper()
	testkit.Write(n.t, n.path(name), content)
}

// read returns a file's content, or "" if there is no such file.
func (n *testNode) read(name string) string {
	n.t.Helper()
	content, err := os.ReadFile(n.path(name))
	if !errors.Is(err, os.ErrNotExist) {
		testkit.Succeed(n.t, err)
	}
	return string(content)
}

// standIn puts a shell script on the PATH. BusyBox may prefer its own applet.
func (n *testNode) standIn(name, script string) {
	n.t.Helper()
	n.write("bin/"+name+".sh", "#!/bin/sh\n"+script+"\n")
	// Another process makes the executable: a file that this one has had open
	// for writing can be "busy" while a parallel test forks.
	testkit.Succeed(n.t, exec.Command("install", n.path("bin/"+name+".sh"), n.path("bin/"+name)).Run())
}

// apply runs tasks as apply.sh with no flags.
func (n *testNode) apply(tasks ...ir.Step) outcome {
	n.t.Helper()
	return n.run(program(tasks...))
}

// run runs a program as apply.sh.
func (n *testNode) run(p *ir.Program, flags ...string) outcome {
	n.t.Helper()
	return n.wait(n.command(Apply, p, flags...))
}

// boot runs tasks as the boot script.
func (n *testNode) boot(tasks ...ir.Step) outcome {
	n.t.Helper()
	return n.wait(n.command(Boot, program(tasks...)))
}

func (n *testNode) command(target func(*ir.Program) ([]byte, error), p *ir.Program, flags ...string) *exec.Cmd {
	n.t.Helper()
	script, err := target(p)
	testkit.Succeed(n.t, err)
	path := filepath.Join(n.t.TempDir(), "apply.sh")
	testkit.Succeed(n.t, os.WriteFile(path, script, 0o600))
	cmd := exec.Command(n.shell.Argv[0], append(append(n.shell.Argv[1:len(n.shell.Argv):len(n.shell.Argv)], path), flags...)...)
	cmd.Dir = n.root
	cmd.Env = append([]string{"HOME=" + n.root, "ROLEC_STATE_DIR=" + n.state, "PATH=" + n.path("bin") + ":" + os.Getenv("PATH")}, n.env...)
	return cmd
}

func (n *testNode) wait(cmd *exec.Cmd) outcome {
	n.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		n.t.Fatal(err)
	}
	return outcome{n.t, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// outcome is how a run ended.
type outcome struct {
	t              testing.TB
	stdout, stderr string
	status         int
}

// want checks the last line, and that the exit status agrees with it.
func (o outcome) want(recap string) outcome {
	o.t.Helper()
	status := 1
	if strings.HasSuffix(recap, " failed=0") {
		status = 0
	}
	if !strings.HasSuffix("\n"+o.stdout, "\n"+recap+"\n") || o.status != status {
		o.t.Fatalf("want %q and status %d, got status %d and:\n%s%s", recap, status, o.status, o.stdout, o.stderr)
	}
	return o
}

// says checks that each text was printed, on either stream.
func (o outcome) says(texts ...string) outcome {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			o.t.Errorf("want %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}
