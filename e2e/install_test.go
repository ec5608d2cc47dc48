//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/testkit"
)

// folder is a place on this machine in which to run shell commands.
type folder struct {
	t   *testing.T
	dir string
}

// run returns the trimmed output of a script that must succeed.
func (f folder) run(script string, args ...string) string {
	f.t.Helper()
	var log strings.Builder
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	// The make that runs the tests has no say in the one that they run.
	cmd.Dir, cmd.Stderr, cmd.Env = f.dir, &log, append(os.Environ(), "MAKEFLAGS=", "MAKELEVEL=")
	out, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s%s", script, err, out, &log)
	}
	return strings.TrimSpace(string(out))
}

// newClone clones the checkout, so it has what is committed and nothing else.
func newClone(t *testing.T) folder {
	clone := folder{t, filepath.Join(t.TempDir(), "a clone")}
	folder{t, ".."}.run(`git clone --quiet "file://$(pwd)" "$1"`, clone.dir)
	return clone
}

func TestInstall(t *testing.T) {
	t.Parallel()
	clone, scratch := newClone(t), t.TempDir()
	names, err := fs.Glob(examples.FS, "*")
	testkit.Succeed(t, err)
	allExamples, buildExamples := strings.Join(names, "\n"), testkit.Read(t, "testdata/examples.sh")

	prefix := folder{t, filepath.Join(scratch, "a prefix")}
	clone.run(`make install PREFIX="$1"`, prefix.dir)
	if got := prefix.run(`PATH=$PWD/bin:/usr/bin:/bin sh -c "$1"`, buildExamples); got != allExamples {
		t.Errorf("the clone's rolec built %q, want %q", got, allExamples)
	}
	version := prefix.run("bin/rolec version")
	if want := clone.run("git describe --tags --exact-match --match 'v*' || git rev-parse --short=12 HEAD"); !strings.HasSuffix(version, want) {
		t.Errorf("the version is %q, want it to end with %s", version, want)
	}
	if left := clone.run(`make --silent uninstall PREFIX="$1"; find "$1" ! -type d`, prefix.dir); left != "" {
		t.Errorf("make uninstall left:\n%s", left)
	}

	clone.run(`make install DESTDIR="$1/stage"; tar -C "$1/stage/usr/local" -cf "$1/local.tar" bin share`, scratch)
	clone.run(`make dist PLATFORMS="linux/$2"; cp dist/*.deb "$1/rolec.deb"`, scratch, runtime.GOARCH)

	l := lab.New(t)
	h := l.Host("workstation", 11)
	lab.Boot(h)
	shells := filepath.Join(l.Debs("bash-completion", "zsh", "fish"), "../debs.tar")
	h.Run("cd /root; curl -fsS " + l.Serve("shells", shells) + " | tar -x; dpkg --install ./*.deb")
	url := l.Serve("built", scratch)

	// The lab's image is set to leave documents out.
	h.Run("cd /root; curl -fsSO " + url + "/rolec.deb; dpkg --path-include='/usr/share/doc/*' --install rolec.deb")
	if got := h.Run("rolec version"); got != version {
		t.Errorf("the package's version is %q, and the clone's %q", got, version)
	}
	h.WriteFile("/examples.sh", buildExamples, 0o755)
	if got := h.Run("runuser -u nobody -- /examples.sh"); got != allExamples {
		t.Errorf("the package built %q, want %q", got, allExamples)
	}
	h.Run("grep -q '^======== github.com/spf13/cobra@' /usr/share/doc/rolec/copyright")
	expectCompletions(t, h, "")
	if left := h.Run("dpkg --purge rolec >&2; find /usr /etc -name '*rolec*'"); left != "" {
		t.Errorf("purging the package left:\n%s", left)
	}

	h.Run("curl -fsS " + url + "/local.tar | tar -x -C /usr/local")
	// Debian's fish looks in /usr/local only if it is told to, as a desktop session does.
	expectCompletions(t, h, "XDG_DATA_DIRS=/usr/local/share:/usr/share")
}

// expectCompletions has each shell find rolec's completions by itself, and complete a role's name.
func expectCompletions(t *testing.T, h *lab.Host, forFish string) {
	t.Helper()
	h.WriteFile("/root/.bashrc", ". /usr/share/bash-completion/bash_completion\n", 0o644)
	h.WriteFile("/root/.zshrc", "autoload -U compinit; compinit -D\n", 0o644)
	const typing = `printf 'rolec roles show contai\t\nexit\n' | TERM=xterm script --quiet /dev/null --command `
	for shell, script := range map[string]string{
		"bash": typing + "bash",
		"zsh":  typing + "zsh",
		"fish": forFish + ` fish -c 'rolec roles show (complete --do-complete "rolec roles show contai" | cut -f 1)'`,
	} {
		if out, err := h.Try(script); !strings.Contains(out, "containerd (built-in)") {
			t.Errorf("%s did not complete the name: %v\n%s", shell, err, out)
		}
	}
}
