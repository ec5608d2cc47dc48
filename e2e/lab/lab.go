//go:build e2e

// Package lab boots throw-away systemd hosts for tests. It needs root.
//
// A host is a Debian root filesystem under a private overlay, with its own PID,
// mount, network, UTS, IPC and cgroup namespaces. The hosts of a lab share a
// bridge with a web server on it, and have no route out. Labs share nothing but
// a read-only cache, so any number run at once, in one process or in several.
//
//	l := lab.New(t)
//	url := l.Serve("repo", "testdata/repo")
//	a, b := l.Host("a", 11), l.Host("b", 12)
//	lab.Boot(a, b)
//	l.Ansible(project, "--limit=a", "--extra-vars=repo="+url, "site.yml")
//	b.Apply(lab.Build(t, project, "--extra-vars=repo="+url).File("b", "apply.sh"))
//	diff := cmp.Diff(a.State(), b.State())
//
// Lab.System makes hosts like Flatcar or Fedora CoreOS, and Lab.Ignition chooses
// the release that boots them. For Kubernetes nodes, Lab.Kubernetes serves the
// programs, packages and images.
//
// Methods that return no error end the test when they fail, so they belong on
// the test's own goroutine. Everything is removed when the test ends.
package lab

import (
	"cmp"
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed scripts
var scripts embed.FS

// capabilities is what a host's root user lacks: the ones that act on the
// whole machine, whatever the namespace.
const capabilities = "-sys_boot,-sys_module,-sys_time,-sys_rawio,-sys_pacct,-mknod,-dac_read_search," +
	"-syslog,-audit_control,-audit_read,-mac_admin,-wake_alarm,-block_suspend"

// Lab is a set of hosts on one bridge.
type Lab struct {
	// Release is the Debian release of hosts made from now on: trixie, unless
	// $ROLEC_LAB_RELEASE names another.
	Release string
	// System is that of hosts made from now on: Debian, unless a test sets another.
	System System
	// Ignition is the release that Host.Ignite runs: OldIgnition, unless a test sets another.
	Ignition Ignition

	t      *testing.T
	dir    string
	cgroup string
	bridge *bridge
	// published has the registry's paths.
	published map[string]bool
}

// New makes a lab with no hosts.
func New(t *testing.T) *Lab {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Fatal("the lab makes namespaces and mounts: run it as root")
	}
	l := &Lab{Release: cmp.Or(os.Getenv("ROLEC_LAB_RELEASE"), "trixie"), System: Debian, Ignition: OldIgnition, t: t, dir: t.TempDir(), published: map[string]bool{}}
	l.check(os.CopyFS(l.dir, scripts))
	l.check(os.Chmod(l.script("ssh.sh"), 0o755))

	mounts := output(t, exec.Command("findmnt", "--noheadings", "--list", "--types=cgroup2", "--output=TARGET"))
	root, _, _ := strings.Cut(mounts, "\n")
	var err error
	l.cgroup, err = os.MkdirTemp(root, "rolec-lab-")
	l.check(err)
	t.Cleanup(func() { l.removeCgroup(l.cgroup) })

	l.bridge, err = newBridge()
	l.check(err)
	t.Cleanup(l.bridge.close)
	return l
}

// Provide returns the folder that scripts/recipes/RECIPE.sh makes from args.
// It is cached outside the repository, in $ROLEC_LAB_CACHE if that is set.
func (l *Lab) Provide(recipe string, args ...string) string {
	l.t.Helper()
	return output(l.t, l.command("provide.sh", append([]string{recipe}, args...)...))
}

func (l *Lab) script(name string) string { return filepath.Join(l.dir, "scripts", name) }

// command prepares one of the lab's scripts.
func (l *Lab) command(script string, args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{l.script(script)}, args...)...)
	cmd.Dir, cmd.Env = l.dir, environment()
	return cmd
}

func environment() []string { return append(os.Environ(), "LAB_CAPABILITIES="+capabilities) }

// removeCgroup removes a tree of cgroups, as soon as their processes are gone.
func (l *Lab) removeCgroup(path string) {
	err := poll(func() error { return exec.Command("find", path, "-depth", "-type", "d", "-delete").Run() })
	if err != nil {
		l.t.Errorf("removing %s: %v", path, err)
	}
}

func (l *Lab) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}
