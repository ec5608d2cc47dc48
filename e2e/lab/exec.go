//go:build e2e

package lab

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"
)

// Try runs a script with sh -e as the host's root user, and returns its
// standard output. An error holds all that it printed. Any goroutine may call it.
func (h *Host) Try(script string) (string, error) { return h.pipe(script, "") }

// Run is Try for a script that must succeed. It trims the output.
func (h *Host) Run(script string) string {
	h.lab.t.Helper()
	out, err := h.Try(script)
	h.lab.check(err)
	return strings.TrimSpace(out)
}

// Await is Run for a script that must succeed sooner or later.
func (h *Host) Await(script string) string {
	h.lab.t.Helper()
	var out string
	h.lab.check(poll(func() (err error) {
		out, err = h.Try(script)
		return err
	}))
	return strings.TrimSpace(out)
}

// WriteFile writes a file in the host, and any folders above it.
func (h *Host) WriteFile(name, content string, mode fs.FileMode) {
	h.lab.t.Helper()
	script := fmt.Sprintf("mkdir -p %s; cat >%s; chmod %o %[2]s", quote(path.Dir(name)), quote(name), mode)
	_, err := h.pipe(script, content)
	h.lab.check(err)
}

// ReadFile returns the content of a file in the host.
func (h *Host) ReadFile(name string) string {
	h.lab.t.Helper()
	content, err := h.Try("cat " + quote(name))
	h.lab.check(err)
	return content
}

func (h *Host) pipe(script, input string) (string, error) {
	limited := fmt.Sprintf("exec timeout --kill-after=5 %.0f sh -ec %s", patience.Seconds(), quote(script))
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

func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
