//go:build e2e

package lab

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/rolec/rolec/internal/testkit"
)

const nobody = 65534

// User is one on the bridge who is not root, and whose home is a project's folder.
type User struct {
	Dir string
	lab *Lab
}

// User adds one.
func (l *Lab) User() *User {
	l.t.Helper()
	dir, err := os.MkdirTemp("", "rolec-lab-user-") // The test's own folders are for root alone.
	l.check(err)
	l.t.Cleanup(func() { os.RemoveAll(dir) })
	return &User{dir, l}
}

// Write writes a file in the user's folder.
func (u *User) Write(name, content string) {
	u.lab.t.Helper()
	testkit.Write(u.lab.t, filepath.Join(u.Dir, name), content)
}

// Rolec is Lab.Rolec as that user, for a command that must succeed.
func (u *User) Rolec(args ...string) string {
	l := u.lab
	l.t.Helper()
	l.check(filepath.WalkDir(u.Dir, func(name string, _ fs.DirEntry, _ error) error { return os.Lchown(name, nobody, nobody) }))
	cmd := exec.Command("/proc/self/exe", args...) // Its own path may lead through such a folder.
	cmd.Dir, cmd.SysProcAttr = u.Dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	out, err := l.runAsRolec(cmd, u.Dir)
	l.check(err)
	return out
}

// InstallRolec gives a host the command rolec, for work that needs the host's own programs.
func (h *Host) InstallRolec() {
	h.lab.t.Helper()
	h.WriteFile("/usr/local/lib/rolec", h.lab.read("/proc/self/exe"), 0o755)
	h.WriteFile("/usr/local/bin/rolec", "#!/bin/sh\n"+asRolec+"=1 exec /usr/local/lib/rolec \"$@\"\n", 0o755)
}
