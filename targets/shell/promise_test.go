package shell

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestContentArrivesByteForByte(t *testing.T) {
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b))
	}
	contents := []string{
		"", "\n\n", "no final newline", "a\r\nb\r\n", `'single' "double" \n \\ %s\`, "$(touch ran) `touch ran` ${HOME} {{ x }} {% y %}\n",
		"-n", "EOF\n\t#if apply\n#end\n", "nul\x00\x00", "caf\xe9 café", string(everyByte), strings.Repeat("more than one argument can hold\n", 5000),
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		for form, run := range map[string]func(...ir.Step) outcome{"apply": n.apply, "boot": n.boot} {
			name := func(i int) string { return fmt.Sprintf("-%s '$(touch ran)' *\n%d", form, i) }
			var writes []ir.Step
			for i, content := range contents {
				writes = append(writes, &ir.File{Path: ir.Text(name(i)), Content: ir.Text(content)})
			}
			run(task(writes...)).want(editChanged)
			run(task(writes...)).want(editSame)
			for i, content := range contents {
				n.wantEdited(name(i), orPanic(os.Stat(n.path(name(0)))).Mode().String()+" "+content)
			}
		}
		if _, err := os.Stat(n.path("ran")); err == nil {
			t.Error("the shell evaluated a text")
		}
	})
}

// snapshot describes all that is below a folder.
func (n *testNode) snapshot(folder string) map[string]string {
	n.t.Helper()
	found := map[string]string{}
	testkit.Succeed(n.t, filepath.WalkDir(n.path(folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path)
			found[strings.TrimPrefix(path, n.path(folder))] = orPanic(entry.Info()).Mode().String() + " " + string(content)
		}
		return err
	}))
	return found
}

func TestARunKilledAfterAnyChangeConverges(t *testing.T) {
	t.Parallel()
	mode := func(bits string) ir.Attributes { return ir.Attributes{Mode: ir.Text(bits)} }
	prepare := func(t *testing.T) *testNode {
		n := dashNode(t)
		n.write("etc/config", "old\n")
		return n
	}
	for name, action := range map[string]ir.Step{
		"directory": &ir.Directory{Path: ir.Text("etc/a/b"), Attributes: mode("0710")},
		"new file":  &ir.File{Path: ir.Text("etc/a/new"), Content: ir.Text("new\n"), Attributes: mode("0640"), Parents: new(mode("0710"))},
		"old file":  &ir.File{Path: ir.Text("etc/config"), Content: ir.Text("new\n"), Attributes: mode("0640")},
		"edit":      &ir.Edit{Path: ir.Text("etc/config"), Change: &ir.Line{Text: ir.Text("new")}, Attributes: mode("0640")},
		"link":      &ir.Link{Path: ir.Text("etc/config"), Target: ir.Text("elsewhere"), Force: true},
		"touch":     &ir.Touch{Path: ir.Text("etc/flag"), Create: true, Attributes: mode("0640")},
		"removal":   &ir.Remove{Path: ir.Text("etc/config")},
		"archive":   &ir.Unpack{Into: ir.Text("etc"), Content: ir.Text(toolArchive(t)), Creates: ir.Text("etc/tool"), Attributes: mode("0710")},
	} {
		change := task(action)
		change.Notify = []ir.HandlerID{restart}
		// The handler keeps what a restarted service would have read.
		steps := []ir.Step{change, flushOf(true, task(sh("rm -rf seen && cp -a etc seen")))}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := prepare(t)
			whole.apply(steps...).want("ok=2 changed=2 failed=0")
			want, killer := whole.snapshot("etc"), newKiller(t)
			for victim := 1; ; victim++ {
				n := prepare(t)
				if !killer.kills(n, victim, steps) {
					if victim < 3 {
						t.Fatal("the run was hardly ever killed")
					}
					return
				}
				if config := n.read("etc/config"); name == "old file" && config != "old\n" && config != "new\n" {
					t.Errorf("killed at %d, the file holds %q", victim, config)
				}
				n.apply(steps...).says(" failed=0\n")
				n.wantDebts()
				if diff := cmp.Diff(want, n.snapshot("etc")) + cmp.Diff(want, n.snapshot("seen")); diff != "" {
					t.Errorf("killed after %s(-want +got):\n%s", n.read("log"), diff)
				}
			}
		})
	}
}

// killer is a folder of stand-ins for the programs that change files.
type killer string

func newKiller(t *testing.T) killer {
	n := dashNode(t)
	for _, name := range strings.Fields("chmod ln mkdir mv rm sync tar touch") {
		n.standIn(name, testkit.Need(t, name)+` "$@"; status=$?
			echo `+name+` >>~/log
			[ "$(wc -l <~/log)" != "$VICTIM" ] || kill -9 0
			exit $status`)
	}
	return killer(n.path("bin"))
}

// kills runs steps until that many programs have ended, and reports whether the run got so far.
func (k killer) kills(n *testNode, victim int, steps []ir.Step) bool {
	cmd := n.command(Apply, program(steps...))
	cmd.Env = append(cmd.Env, fmt.Sprint("VICTIM=", victim), "PATH="+string(k)+":"+os.Getenv("PATH"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // The group that "kill 0" ends.
	return n.wait(cmd).status == -1
}

func TestNoLogHidesValues(t *testing.T) {
	const secret = "hunter2"
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("old", "was "+secret+"\n")
		var steps []ir.Step
		for _, action := range []ir.Step{
			&ir.File{Path: n.text("new"), Content: ir.Text(secret)},
			n.addLine("old", secret),
			&ir.Print{Message: ir.Text(secret)},
			&ir.Fail{Message: ir.Text(secret)},
			sh("echo " + secret + "; echo " + secret + " >&2; false"),
			&ir.Run{Argv: ir.Texts(secret)},
			&ir.File{Path: n.text("invalid"), Content: ir.Text(secret), Safeguards: ir.Safeguards{Validate: ir.Texts("sh", "-c", "cat %s; false")}},
			&ir.Directory{Path: n.text("old/" + secret)},
		} {
			step := ignoring(taskOf(&ir.Call{Label: secret, Steps: []ir.Step{action}}))
			step.Sensitive, step.Diff = true, ir.On
			steps = append(steps, step)
		}
		for _, run := range []outcome{n.run(program(steps...), "--check", "--diff"), n.run(program(steps...), "--diff"), n.boot(steps...)} {
			if log := run.says("hidden by no_log").stdout + run.stderr; strings.Contains(log, secret) {
				t.Errorf("the log shows the value:\n%s", log)
			}
		}
		if state := fmt.Sprint((&testNode{t: t, root: n.state}).snapshot("")); strings.Contains(state, secret) {
			t.Errorf("the state folder holds the value: %s", state)
		}
	})
}
