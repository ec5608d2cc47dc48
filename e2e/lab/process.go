//go:build e2e

package lab

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. It is far above what a busy machine needs, as
// only a test that is going to fail waits that long.
const patience = 4 * time.Minute

// capture runs a command and returns its standard output. An error holds all
// that it printed.
func capture(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%w\n%s%s", err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// output runs a command that must succeed, and returns its trimmed output.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := capture(cmd)
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return strings.TrimSpace(out)
}

// poll calls try until it succeeds or patience runs out.
func poll(try func() error) error {
	deadline := time.Now().Add(patience)
	for {
		err := try()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(300 * time.Millisecond)
	}
}
