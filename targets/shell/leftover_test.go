package shell

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// gate is a named pipe, at which a command waits with `read line <gate` until the test opens it.
type gate struct {
	t    testing.TB
	pipe *os.File
}

func (n *testNode) gate() gate {
	testkit.Succeed(n.t, syscall.Mkfifo(n.path("gate"), 0o666))
	pipe, err := os.OpenFile(n.path("gate"), os.O_RDWR, 0)
	testkit.Succeed(n.t, err)
	n.t.Cleanup(func() { _ = pipe.Close() }) // That releases whatever a failed test has left there.
	return gate{n.t, pipe}
}

func (g gate) open() {
	_, err := g.pipe.WriteString("\n")
	testkit.Succeed(g.t, err)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// stat returns the fields of /proc/PID/stat from the third on, or nil.
func stat(pid string) []string {
	line, _ := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
	return strings.Fields(string(line[strings.LastIndexByte(string(line), ')')+1:]))
}

func isAlive(pid string) bool {
	fields := stat(pid)
	return len(fields) > 0 && fields[0] != "Z"
}

func needProc(t *testing.T) {
	if !isAlive("self") {
		t.Skip("this system has no /proc")
	}
}

func TestARunWaitsForTheCommandOfAKilledOne(t *testing.T) {
	t.Parallel()
	needProc(t)
	// The command kills the script, and with "all" each subshell between them too.
	const killer = `pid=$PPID
		until [ $pid = $(cat script) ]; do
			parent=$(sed 's/.*) . //; s/ .*//' /proc/$pid/stat)
			[ $0 != all ] || kill -9 $pid
			pid=$parent
		done
		kill -9 $pid
		read line <gate; echo first >>log`
	for name, c := range map[string]struct {
		target  func(*ir.Program) ([]byte, error)
		victims string
		stdout  *ir.Var
		// A boot that finds the lock taken fails, and its unit tries again.
		retries bool
	}{
		"apply":               {Apply, "script", nil, false},
		"apply with subshell": {Apply, "script", &ir.Var{Of: ir.String}, false},
		"boot with subshell":  {Boot, "script", &ir.Var{Of: ir.String}, true},
		"boot with none left": {Boot, "all", &ir.Var{Of: ir.String}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachNode(t, func(t *testing.T, n *testNode) {
				release := n.gate()
				command := &ir.Run{Argv: ir.Texts("/bin/sh", "-c", killer, c.victims), Stdout: c.stdout}
				first := n.command(c.target, program(task(sh("until [ -s script ]; do sleep 0.01; done")), task(command)))
				testkit.Succeed(t, first.Start())
				n.write("script", fmt.Sprint(first.Process.Pid))
				if err := first.Wait(); err == nil {
					t.Fatal("the script was not killed")
				}

				next := program(task(sh("echo second >>log")))
				if c.retries {
					refusal, err := n.command(c.target, next).CombinedOutput()
					if err == nil || !strings.Contains(string(refusal), "another run holds") {
						t.Errorf("%v:\n%s", err, refusal)
					}
					release.open()
					eventually(t, "a retry that succeeds", func() bool { return n.command(c.target, next).Run() == nil })
					n.wantLog("first second")
					return
				}
				if c.victims == "all" { // A killed process keeps its lock until it has had the time to end.
					eventually(t, "a free lock", func() bool { return exec.Command("flock", "-n", n.state+"/lock", "true").Run() == nil })
				}
				second := n.command(c.target, next)
				output := bufio.NewReader(orPanic(second.StdoutPipe()))
				testkit.Succeed(t, second.Start())
				line, _ := output.ReadString('\n')
				release.open()
				rest, _ := io.ReadAll(output)
				if err := second.Wait(); err != nil || !strings.HasPrefix(line, "waiting for process ") || !strings.HasSuffix(line, ": test\n") {
					t.Errorf("%v:\n%s%s", err, line, rest)
				}
				n.wantLog("first second")
			})
		})
	}
}

func TestARunWaitsForNothingElse(t *testing.T) {
	t.Parallel()
	needProc(t)
	zombie := exec.Command("true")
	testkit.Succeed(t, zombie.Start())
	t.Cleanup(func() { _ = zombie.Wait() })
	eventually(t, "a zombie", func() bool { return !isAlive(fmt.Sprint(zombie.Process.Pid)) })
	started := func(pid int) string { return stat(fmt.Sprint(pid))[19] }
	boot := string(orPanic(os.ReadFile("/proc/sys/kernel/random/boot_id")))
	others := fmt.Sprintf("%d/%s/%s", zombie.Process.Pid, started(zombie.Process.Pid), boot) +
		fmt.Sprintf("%d/1%s/%s", os.Getpid(), started(os.Getpid()), boot) + // a reused number
		fmt.Sprintf("%d/%s/an-earlier-boot\n\n\x00\x00", os.Getpid(), started(os.Getpid()))

	eachNode(t, func(t *testing.T, n *testNode) {
		n.gate()
		n.apply(task(sh(`read line <gate & kill -9 $PPID`))) // It leaves a daemon.
		record := filepath.Join(n.state, "programs")
		testkit.Write(t, record, string(orPanic(os.ReadFile(record)))+others)
		script := n.command(Apply, program(task(sh("true"))))
		bounded := exec.Command("timeout", append([]string{"60"}, script.Args...)...)
		bounded.Dir, bounded.Env = script.Dir, script.Env
		n.wait(bounded).want(editChanged)
	})
}
