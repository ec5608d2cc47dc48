package conformance

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/testkit"
)

// asRolec is set in the environment to have the test's program be rolec, which can then be killed.
const asRolec = "CONFORMANCE_AS_ROLEC"

// fleet is a project whose hosts are stand-ins on this machine.
type fleet struct {
	t          *testing.T
	base, path string
}

func newFleet(t *testing.T, on node, files map[string][]byte) *fleet {
	t.Helper()
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	standIns, err := filepath.Abs("testdata/bin")
	testkit.Succeed(t, err)
	shell := t.TempDir()
	testkit.Succeed(t, os.Symlink(testkit.Need(t, on.shell[0]), filepath.Join(shell, "sh")))
	f := &fleet{t, newSandbox(t), standIns + ":" + shell + ":" + testkit.PathWithAwk(t, on.awk)}
	for name, content := range files {
		testkit.Write(t, filepath.Join(f.base, "case", name), string(content))
	}
	return f
}

// rollOut returns no report if the rollout was killed. It fails the test if that hangs.
func (f *fleet) rollOut(flags ...string) (report *rollout.Report, printed string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 4*time.Minute)
	defer cancel()
	self, err := os.Executable()
	testkit.Succeed(f.t, err)
	reportPath := filepath.Join(f.base, "report.json")
	command := exec.CommandContext(ctx, self, append([]string{
		"rollout", "-C", "case", "-i", "hosts.ini", "-e", "root=" + filepath.Join(f.base, "root"), "--report", reportPath,
	}, flags...)...)
	var output strings.Builder
	command.Dir, command.Stdout, command.Stderr = f.base, &output, &output
	command.Env = append(os.Environ(), asRolec+"=1", "PATH="+f.path, "HOME="+f.base, "XDG_STATE_HOME=", "TMPDIR="+f.base, "SANDBOX="+f.base, "LC_ALL=C.UTF-8")
	testkit.Succeed(f.t, command.Start())
	testkit.Write(f.t, filepath.Join(f.base, "rollout.pid"), strconv.Itoa(command.Process.Pid))
	_ = command.Wait() // The report says more.
	if ctx.Err() != nil {
		f.t.Fatalf("the rollout hangs:\n%s", &output)
	} else if !command.ProcessState.Exited() {
		return nil, output.String()
	} else if _, err := os.Stat(reportPath); err != nil {
		f.t.Fatalf("the rollout did not begin:\n%s", &output)
	}
	readJSON(f.t, reportPath, &report)
	return report, output.String()
}

// outcomes returns what a rollout has done to the hosts that Ansible has answers for.
func (f *fleet) outcomes(report *rollout.Report, want answers) map[string]outcome {
	f.t.Helper()
	got := map[string]outcome{}
	for _, h := range report.Hosts {
		if want[h.Name] != nil {
			succeeded := h.Status == rollout.Changed || h.Status == rollout.Unchanged
			got[h.Name] = outcome{succeeded, h.Changed, tree(f.t, filepath.Join(f.base, "root"), h.Name, want)}
		}
	}
	return got
}

// ofRun returns each host's outcome.
func (a answers) ofRun(run string) map[string]outcome {
	outcomes := map[string]outcome{}
	for host, runs := range a {
		outcomes[host] = runs[run]
	}
	return outcomes
}

// conformByRollout is conformAs for a play with a file named via-rollout.
func conformByRollout(t *testing.T, on node, files map[string][]byte, want answers) {
	t.Helper()
	f := newFleet(t, on, files)
	for _, run := range runsOf(files) {
		report, printed := f.rollOut()
		if diff := cmp.Diff(want.ofRun(run), f.outcomes(report, want)); diff != "" {
			t.Fatalf("%s rollout (-Ansible +rolec):\n%s\n%s", run, diff, printed)
		}
	}
}
