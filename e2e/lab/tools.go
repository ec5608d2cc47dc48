//go:build e2e

package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/app/cli"
)

// Output is what rolec build wrote.
type Output struct {
	t   *testing.T
	dir string
}

// Build runs rolec build on a project.
func Build(t *testing.T, project string, args ...string) Output {
	t.Helper()
	out := Output{t, filepath.Join(t.TempDir(), "out")}
	var log strings.Builder
	if cli.Run(append([]string{"build", "-C", project, "-o", out.dir}, args...), &log, &log) != 0 {
		t.Fatalf("rolec build %s:\n%s", strings.Join(args, " "), &log)
	}
	return out
}

// File returns the content of one of a host's files, such as apply.sh.
func (o Output) File(host, name string) string {
	o.t.Helper()
	content, err := os.ReadFile(filepath.Join(o.dir, host, name))
	if err != nil {
		o.t.Fatal(err)
	}
	return string(content)
}

// Recap is the result of a run of apply.sh or ansible-playbook on one host.
type Recap struct {
	Changed int
	// Log is all that the run printed.
	Log string
}

var changedCount = regexp.MustCompile(`(?m)ok=\d+ +changed=(\d+)`)

func (l *Lab) recap(log string) Recap {
	l.t.Helper()
	counts := changedCount.FindAllStringSubmatch(log, -1)
	if counts == nil {
		l.t.Fatalf("the run ended without counts:\n%s", log)
	}
	recap := Recap{Log: log}
	for _, count := range counts {
		changed, err := strconv.Atoi(count[1])
		l.check(err)
		recap.Changed += changed
	}
	return recap
}

// TryApply runs the text of an apply.sh in the host.
func (h *Host) TryApply(script string, args ...string) (Recap, error) {
	h.lab.t.Helper()
	h.WriteFile("/run/apply.sh", script, 0o700)
	log, err := h.Try("sh /run/apply.sh " + strings.Join(args, " ") + " 2>&1")
	if err != nil {
		return Recap{Log: log}, err
	}
	return h.lab.recap(log), nil
}

// Apply is TryApply for a run that must succeed.
func (h *Host) Apply(script string, args ...string) Recap {
	h.lab.t.Helper()
	recap, err := h.TryApply(script, args...)
	h.lab.check(err)
	return recap
}

// AnsibleFolder returns where the real Ansible is installed, with its collections.
func (l *Lab) AnsibleFolder() string { return l.Provide("conda", "ansible=13.4.0") }

// Ansible runs the real ansible-playbook in a project's folder, and adds up the
// counts of all hosts. It reaches the lab's booted hosts, by name or address,
// and no others. A task on localhost runs on the real machine, and must keep to the test's own folders.
func (l *Lab) Ansible(project string, args ...string) Recap {
	l.t.Helper()
	cmd := exec.Command(filepath.Join(l.AnsibleFolder(), "bin", "ansible-playbook"), args...)
	cmd.Dir = project
	cmd.Env = append(environment(),
		"LC_ALL=C.UTF-8", "ANSIBLE_NOCOLOR=1", "ANSIBLE_HOME="+filepath.Join(l.dir, "ansible"),
		"ANSIBLE_SSH_EXECUTABLE="+l.script("ssh.sh"), "ANSIBLE_SSH_ARGS=", "ANSIBLE_SSH_USETTY=false",
		"ANSIBLE_SSH_TRANSFER_METHOD=piped", "ANSIBLE_PIPELINING=true",
		"ANSIBLE_REMOTE_TMP=/tmp/ansible", "ANSIBLE_PYTHON_INTERPRETER=/usr/bin/python3",
	)
	var log string
	l.check(l.bridge.do(func() (err error) {
		log, err = capture(cmd)
		return err
	}))
	return l.recap(log)
}
