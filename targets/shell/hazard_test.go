package shell

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// These tests put the runtime in surroundings that could make it silently wrong.

func TestPrivateContentIsNeverOpenToOthers(t *testing.T) {
	n := dashNode(t)
	// After each program, the spy lists the files that others could reach and read.
	for _, name := range strings.Fields("cat chmod chown cp mv") {
		n.standIn(name, testkit.Need(t, name)+` "$@" || exit
			find ~/etc -type d ! -perm -001 -prune -o -type f -perm -004 -exec grep -l secret {} + >>~/log; :`)
	}
	private := ir.Attributes{Mode: ir.Text("0600")}
	for _, run := range []func(...ir.Step) outcome{n.apply, n.boot} {
		testkit.Succeed(n.t, os.RemoveAll(n.path("etc")))
		n.write("etc/old", "public")
		testkit.Succeed(n.t, os.Chmod(n.path("etc"), 0o755))
		run(task(
			&ir.File{Path: n.text("etc/new"), Content: ir.Text("secret"), Attributes: private},
			&ir.File{Path: n.text("etc/old"), Content: ir.Text("secret"), Attributes: private},
		)).want(editChanged)
		n.wantLog("")
		if left := orPanic(os.ReadDir(n.path("etc"))); len(left) != 2 {
			t.Errorf("the folder holds %v", left)
		}
	}
}

func TestAProgramThatFailsFailsTheTask(t *testing.T) {
	private := ir.Attributes{Mode: ir.Text("0700")}
	archive := ir.Text(toolArchive(t))
	for _, c := range []struct {
		program string
		action  ir.Step
	}{
		{"sync", &ir.File{Path: ir.Text("file"), Content: ir.Text("text")}},
		{"sort", &ir.Directory{Path: ir.Text("folder"), Recurse: true, Attributes: private}},
		{"awk", &ir.Unpack{Into: ir.Text("folder"), Content: archive, Attributes: private}},
		{"base64", &ir.Run{Argv: sh(`"$0"`).Argv, Script: ir.Text("#!/bin/sh\nexit\n\x00")}},
		{"cat", &ir.Run{Argv: ir.Texts("echo", "lost"), Stdout: &ir.Var{Of: ir.String}}},
	} {
		n := dashNode(t)
		n.write("folder/file", "")
		n.standIn(c.program, "exit 1")
		if run := n.apply(task(c.action)); run.status != 1 {
			t.Errorf("with a broken %s:\n%s", c.program, run.stdout)
		}
	}
}

func TestAnArchiveThatCannotBeComparedIsExtracted(t *testing.T) {
	for _, broken := range []string{"xargs", "find", "grep"} {
		n := dashNode(t)
		n.standIn(broken, "exit 127")
		// This tar passes for another than GNU's, unless grep is to read what it finds.
		if broken != "grep" {
			n.standIn("tar", `[ "$1" = --version ] || exec `+testkit.Need(t, "tar")+` "$@"`)
		} else {
			n.standIn(broken, `[ "$1" = -q ] || exit 127`)
		}
		n.apply(task(&ir.Unpack{Into: ir.Text("."), Content: ir.Text(toolArchive(t))})).want(editChanged)
		n.wantEdited("tool", "-rwxr-xr-x tool")
	}
}

func TestAFullDiskCutsNothingShort(t *testing.T) {
	long := strings.Repeat("a line of the file\n", 2000)
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, action := range []ir.Step{
			&ir.File{Path: ir.Text("file"), Content: ir.Text(long + long)},
			&ir.Edit{Path: ir.Text("file"), Change: &ir.Line{Text: ir.Text(long)}},
			&ir.Run{Argv: sh("cat file file; true").Argv, Stdout: &ir.Var{Of: ir.String}},
		} {
			n.write("file", long[:len(long)/2])
			cmd := n.command(Apply, program(task(action, sh("true"))))
			// Files end at 20 KiB, and a write past that fails as on a full disk.
			limited := exec.Command("dash", append([]string{"-c", `trap "" XFSZ; ulimit -f 40; exec "$@"`, "sh"}, cmd.Args...)...)
			limited.Dir, limited.Env = cmd.Dir, cmd.Env
			n.wait(limited).want(editFailed)
			if n.read("file") != long[:len(long)/2] {
				t.Errorf("%T damaged the file", action)
			}
		}
	})
}

func TestTheCallersVariablesDoNotCarryTheRuntimes(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.env = []string{"content=x", "message=x", "r=x", "t1=x", "WORDS=not a plays name *", "http_proxy=kept"}
		output := &ir.Var{Of: ir.String}
		n.apply(
			task(&ir.File{Path: ir.Text("large"), Content: ir.Text(strings.Repeat("more than a variable can pass on\n", 5000))}),
			task(&ir.Run{Argv: sh(`echo "$r$message$t1$http_proxy"`).Argv, Stdout: output}), shows(output),
		).want("ok=3 changed=2 failed=0").says("[kept]")
	})
}

func TestOutputSurvivesBeingReopened(t *testing.T) {
	stdout, stderr := &ir.Var{Of: ir.String}, &ir.Var{Of: ir.String}
	eachNode(t, func(t *testing.T, n *testNode) {
		// The daemon holds both outputs open until the last task releases it.
		script := `mkfifo release; cat release & echo 1; echo 2 >/dev/stdout; printf 3; echo a >/dev/stderr; echo b >/dev/stderr`
		n.apply(task(&ir.Run{Argv: sh(script).Argv, Stdout: stdout, Stderr: stderr}), shows(stdout, stderr), task(sh(": >release"))).
			want("ok=3 changed=2 failed=0").says("[1\n2\n3][a\nb]")
		n.apply(task(&ir.Run{Argv: sh("printf out; printf err >&2; exit 3").Argv, Stdout: stdout})).
			want(editFailed).says("exit status 3\nouterr\n")
	})
}

func TestAProgramsNameIsNoOptionOrAssignment(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		for _, env := range [][]ir.EnvVar{nil, {{Name: "A", Value: ir.Text("b")}}} {
			for _, name := range []string{"-c", "--", "A=b"} {
				n.apply(taskOf(&ir.Call{Env: env, Steps: []ir.Step{&ir.Run{Argv: ir.Texts(name, "true")}}})).want(editFailed)
			}
		}
	})
}

func TestACommandsFolderIsFoundAsTheKernelFindsIt(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.write("releases/1/.keep", "")
		testkit.Succeed(n.t, os.Symlink("releases/1", n.path("current")))
		n.apply(task(&ir.Run{Argv: ir.Texts("touch", "made"), Dir: ir.Text("current/..")})).want(editChanged)
		_, err := os.Stat(n.path("releases/made"))
		testkit.Succeed(n.t, err)
	})
}

func TestATemporaryPathMayHoldABackslash(t *testing.T) {
	path := &ir.Var{Of: ir.String}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(task(&ir.Temporary{In: ir.Text("."), Prefix: ir.Text(`a\tb`), Path: path}), shows(path)).says(`/a\tb`)
	})
}

func TestAnEmptyPathIsNoDirectory(t *testing.T) {
	dashNode(t).apply(task(&ir.Directory{Path: ir.Text("")})).want(editFailed).says("the path is empty")
}

// underOwnIFS is an action that announces a change while it splits a list.
type underOwnIFS struct{ *ir.Print }

func init() {
	action(func(e *emitter, _ underOwnIFS) {
		e.line("local IFS=,")
		e.call("changing")
	})
}

func TestEachDebtIsWrittenWhateverSplitsWords(t *testing.T) {
	step := task(underOwnIFS{&ir.Print{}}, &ir.Fail{Message: ir.Text("halfway")})
	step.Notify = []ir.HandlerID{{Name: "a"}, {Name: "b"}}
	eachNode(t, func(_ *testing.T, n *testNode) {
		n.apply(step)
		n.wantDebts(":a", ":b")
	})
}
