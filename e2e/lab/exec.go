//go:build e2e

package lab

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// Shell runs scripts with sh -e as root on one machine: a lab host, or a virtual machine.
type Shell struct {
	t     *testing.T
	pipe  func(script, input string) (string, error)
	await func(try func() error) error
}

// NewShell returns a Shell that runs each script through pipe. await repeats an
// attempt until it succeeds, or for as long as the machine deserves.
func NewShell(t *testing.T, pipe func(script, input string) (string, error), await func(try func() error) error) Shell {
	return Shell{t, pipe, await}
}

// Try returns a script's standard output. An error holds all that it printed.
// Any goroutine may call it.
func (s Shell) Try(script string) (string, error) { return s.pipe(script, "") }

// Run is Try for a script that must succeed. It trims the output.
func (s Shell) Run(script string) string {
	s.t.Helper()
	out, err := s.Try(script)
	testkit.Succeed(s.t, err)
	return strings.TrimSpace(out)
}

// Await is Run for a script that must succeed sooner or later.
func (s Shell) Await(script string) string {
	s.t.Helper()
	var out string
	testkit.Succeed(s.t, s.await(func() (err error) {
		out, err = s.Try(script)
		return err
	}))
	return strings.TrimSpace(out)
}

// WriteFile writes a file, and any folders above it.
func (s Shell) WriteFile(name, content string, mode fs.FileMode) {
	s.t.Helper()
	script := fmt.Sprintf("mkdir -p %s; cat >%s; chmod %o %[2]s", Quote(path.Dir(name)), Quote(name), mode)
	_, err := s.pipe(script, content)
	testkit.Succeed(s.t, err)
}

// ReadFile returns the content of a file.
func (s Shell) ReadFile(name string) string {
	s.t.Helper()
	content, err := s.Try("cat " + Quote(name))
	testkit.Succeed(s.t, err)
	return content
}

func (h *Host) pipe(script, input string) (string, error) {
	limited := fmt.Sprintf("exec timeout --kill-after=5 %.0f sh -ec %s", patience.Seconds(), Quote(script))
	if h.system == Flatcar {
		limited = "PATH=$PATH:/opt/bin; " + limited
	}
	cmd := h.lab.command("enter.sh", h.dir, limited)
	cmd.Stdin = strings.NewReader(input)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, err := capture(cmd)
	if err != nil {
		err = fmt.Errorf("%s: %s: %w", h.Name, script, err)
	}
	return out, err
}

// Quote returns text as one word of a script.
func Quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
