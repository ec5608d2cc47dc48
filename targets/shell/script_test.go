package shell

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
)

func (n *testNode) shellCommand(line string) *exec.Cmd {
	return exec.Command(n.shell.Argv[0], slices.Concat(n.shell.Argv[1:], []string{"-c", line})...)
}

func TestWrongUsage(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, flags := range [][]string{{"--chekc"}, {"--play"}, {"--play", "0"}, {"--play=x"}} {
			if status := n.run(program(logs("ran")), flags...).says("usage:").status; status != 2 {
				t.Errorf("%v exits with %d", flags, status)
			}
		}
		n.wantLog("")
	})
}

func TestHelpExplainsTheFlags(t *testing.T) {
	n := dashNode(t)
	if help := n.run(program(logs("ran")), "--help").says("usage:", "\n  --check   report", "\n  --status  show"); help.status != 0 {
		t.Errorf("--help exits with %d", help.status)
	}
	n.wantLog("")
}

// needing is an action that only says which program it would run.
type needing struct {
	*ir.Print
	program string
}

func init() { action(func(e *emitter, a needing) { e.need(a.program) }) }

func TestAnUnfitNodeIsRefusedBeforeAnyChange(t *testing.T) {
	needs := func(name string) *ir.Task { return task(needing{&ir.Print{}, name}) }
	otherArch, otherOS := program(logs("ran")), program(logs("ran"))
	otherArch.Host.Arch = map[bool]string{true: "arm64", false: "amd64"}[runtime.GOARCH == "amd64"]
	otherOS.Host.Platform = "flatcar"
	eachNode(t, func(_ *testing.T, n *testNode) {
		const refused = "ok=0 changed=0 failed=1"
		n.run(otherArch).want(refused).says("rolec_arch")
		n.wait(n.command(Boot, otherOS)).want(refused).says("rolec_platform")
		n.apply(needs("absent|sh"), needs("absent|too"), ignoring(needs("optional")), logs("ran"), needs("supplied")).
			want(refused).says("first: absent|too\n")
		n.state = n.path("state")
		n.write("state/version", "3\n")
		n.apply(logs("ran")).want(refused).says("has format 3")
		n.wantLog("")
	})
}

func TestTheLockKeepsOutOtherRunsAndStaysOutOfDaemons(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		second := n.command(Apply, program(logs("second")))
		n.apply(task(&ir.Run{Argv: ir.Texts(second.Args...)})).want("ok=0 changed=0 failed=1").says("another run holds")
		n.apply(task(sh("sleep 600 & printf $! >pid"))).want("ok=1 changed=1 failed=0")
		defer syscall.Kill(orPanic(strconv.Atoi(n.read("pid"))), syscall.SIGKILL) //nolint:errcheck // It ends by itself otherwise.
		n.apply(logs("third")).want("ok=1 changed=1 failed=0")
		n.run(program(), "--status").says("last run: ok=1 changed=1 failed=0")
		n.wantLog("third")
	})
}

func TestAScriptHoldsOnlyWhatItUses(t *testing.T) {
	p := program(logs("x"))
	apply, boot := string(orPanic(Apply(p))), string(orPanic(Boot(p)))
	for _, unused := range []string{"become()", "retry()", "in_awk()", "#if ", "creates exists"} {
		if strings.Contains(apply, unused) {
			t.Errorf("apply.sh has %q", unused)
		}
	}
	for _, unused := range []string{"\n# ", "\n\t", "dry_run", "--status"} {
		if strings.Contains(boot, unused) {
			t.Errorf("the boot script has %q", unused)
		}
	}
}

func TestANulInAnArgumentIsAnErrorAtItsTask(t *testing.T) {
	_, err := Apply(program(task(sh("a\x00b"))))
	if problem, ok := errors.AsType[*diag.Diagnostic](err); !ok || problem.Pos.Line != 7 {
		t.Errorf("got %v", err)
	}
}

// A function that hid one of the run's own variables would corrupt it silently.
func TestTheRuntimeKeepsToItsConventions(t *testing.T) {
	reserved := strings.Fields("r state work dry_run diffing owed rescuing leaving notify ignore_errors no_log check " +
		"changed changed_anyway failed skipped settled message detail attempts finished environment")
	owners := []string{"task", "with_env", "run", "reboot_machine"}
	generated := strings.Fields("plays calls module steps verdict finished handler take_secrets dependents_of todays_name")
	for _, d := range library() {
		if slices.Contains(generated, d.name) {
			t.Errorf("scripts define their own %s", d.name)
		}
		for line := range strings.Lines(d.source) {
			words := strings.Fields(line)
			for i := 1; i < len(words) && words[0] == "local" && words[i] != "#if"; i++ {
				if name, _, _ := strings.Cut(words[i], "="); slices.Contains(reserved, name) && !slices.Contains(owners, d.name) {
					t.Errorf("%s declares %s local", d.name, name)
				}
			}
		}
	}
}

func TestRecordsOfManagedFilesKeepTheFirstOriginAndLastDigest(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.state = n.path("state")
		n.write("state/files", "created 1 /a  b\nreplaced 2 /c\nreplaced 3 /a  b\n")
		n.apply(logs("change")).want("ok=1 changed=1 failed=0")
		if got := n.read("state/files"); got != "created 3 /a  b\nreplaced 2 /c\n" {
			t.Errorf("the records are %q", got)
		}
		if mode := orPanic(os.Stat(n.path("state/files"))).Mode(); mode != 0o600 {
			t.Errorf("the records have mode %v", mode)
		}
	})
}
