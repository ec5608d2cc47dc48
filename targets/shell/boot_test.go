package shell

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/internal/node"
)

func writes(path, content string) *ir.Task {
	return task(&ir.File{Path: ir.Text(path), Content: ir.Text(content)})
}

func TestWhatIsPreloaded(t *testing.T) {
	quiet, secret := writes("/no-log", "x"), writes("/secret", "x")
	quiet.Sensitive, secret.Secrets = true, []string{"key"}
	unknown := &ir.Var{Name: "unknown", Of: ir.String}
	_, files, err := NewBootScripts(program(
		logs("a command"), writes("/etc/a", "first"), writes("/etc/a", "first"), writes("/etc/a", "second"),
		writes("/etc/a/below", "x"), writes("/etc", "x"),
		task(&ir.File{Path: ir.Text("/srv/"), Name: ir.Text("b"), Content: ir.Text("named")}),
		task(&ir.File{Path: ir.Text("/srv/"), Name: ir.Text("/from/c"), Content: ir.Text("last")}),
		task(&ir.File{Path: ir.Text("/srv/"), Name: unknown, Content: ir.Text("x")}),
		quiet, secret, writes("/empty", ""), writes("relative", "x"), writes("/../up", "x"), writes("/two\nlines", "x"),
		writes("/"+strings.Repeat("long", 100), "x"),
		task(&ir.File{Path: unknown, Content: ir.Text("x")}), task(&ir.File{Path: ir.Text("/late"), Content: unknown}),
	)).WithPreload()
	testkit.Succeed(t, err)
	if diff := cmp.Diff([]File{{"/etc/a", "first"}, {"/srv/b", "named"}, {"/srv/c", "last"}}, files); diff != "" {
		t.Error(diff)
	}
}

func TestPreloadedFilesLastUntilTheBootHasSucceeded(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.state = n.path("state")
		p := program(writes(n.path("a"), "new"), task(sh("rm a && test -e mended")))
		script, files, err := NewBootScripts(p).WithPreload()
		testkit.Succeed(t, err)
		attempt := func() outcome { return n.wait(n.command(func(*ir.Program) ([]byte, error) { return script, nil }, p)) }

		attempt().want("ok=0 changed=0 failed=1").says(n.path("state/preload") + files[0].Path)
		n.write("state/preload"+files[0].Path, files[0].Content)
		n.write("state/boot.sh", "the script")
		testkit.Succeed(t, os.Symlink("not-yet", n.path("state/booted")))
		attempt().want("ok=1 changed=1 failed=1")
		n.run(program(), "--status").says("boot: not finished")
		n.write("mended", "")
		attempt().want("ok=2 changed=2 failed=0")
		n.run(program(), "--status").says("boot: finished")
		if left := n.read("state/boot.sh") + n.read("state/preload"+files[0].Path); left != "" {
			t.Errorf("%q is left", left)
		}
	})
}

func TestABootsFailureTellsNamesakesApart(t *testing.T) {
	second := task(sh("false"))
	second.Origin.Pos.Line++
	failure := dashNode(t).boot(task(sh("true")), second).want("ok=1 changed=1 failed=1")
	if !strings.HasPrefix(failure.stderr, "test #2: non-zero return code") {
		t.Errorf("got %q", failure.stderr)
	}
}

func TestABootOutlivesTheReaderOfItsOutput(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		reader, writer, err := os.Pipe()
		testkit.Succeed(t, err)
		defer writer.Close()
		testkit.Succeed(t, reader.Close())
		boot := n.command(Boot, program(logs("first"), task(sh("(yes; echo $? >>log) | true")), logs("last")))
		boot.Stdout, boot.Stderr = writer, writer
		testkit.Succeed(t, boot.Run())
		n.wantLog("first 141 last")
	})
}

// takeOver runs an apply.sh for which the boot unit's files are in the node's own etc.
func (n *testNode) takeOver(p *ir.Program, flags ...string) outcome {
	n.t.Helper()
	return n.wait(n.command(func(p *ir.Program) ([]byte, error) {
		script, err := Apply(p)
		for _, name := range []string{node.BootUnitPath, node.BootSessionPath} {
			script = bytes.Replace(script, []byte(name), []byte(n.path(name)), 1)
		}
		return script, err
	}, p, flags...))
}

func TestApplyRetiresTheBootUnit(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.state = n.path("state")
		files := []string{"state/boot.sh", "state/preload/etc/a", "state/secrets", "state/waiting", node.BootUnitPath, node.BootSessionPath}
		for _, name := range files {
			n.write(name, "old")
		}
		n.standIn("systemctl", `echo "$1" >>log`)
		n.takeOver(program(), "--status").says("boot: not finished")
		n.takeOver(program(), "--check").want("ok=0 changed=0 failed=0")
		n.takeOver(program(logs("new"))).want("ok=1 changed=1 failed=0")
		n.takeOver(program()).want("ok=0 changed=0 failed=0")
		n.wantLog("disable daemon-reload stop reset-failed new")
		for _, name := range files {
			if n.read(name) != "" {
				t.Errorf("%s is still there", name)
			}
		}
	})
}

func TestRetiringAFinishedBootUnitSparesItsDaemons(t *testing.T) {
	for processes, want := range map[string]string{"42\n": "disable daemon-reload", "": "disable daemon-reload stop reset-failed"} {
		n := dashNode(t)
		n.state = n.path("state")
		n.write("state/booted", "")
		n.write(node.BootUnitPath, "")
		n.write("group/cgroup.procs", processes)
		n.standIn("systemctl", `if [ "$1" = show ]; then echo /../../..`+n.path("group")+`; else echo "$1" >>log; fi`)
		n.takeOver(program()).want("ok=0 changed=0 failed=0")
		n.takeOver(program()).want("ok=0 changed=0 failed=0")
		n.wantLog(want)
	}
}
