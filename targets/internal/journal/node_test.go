package journal_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

// node is a home folder, in which plays use relative paths, and a state folder.
type node struct {
	t     *testing.T
	shell testkit.Shell
	dir   string
}

// mark is the program by which plays have an effect: "sh mark WORD..." adds a line to
// the log. It fails instead while there is a file "break-WORD" for its first word.
const mark = `. ../tick
[ ! -e "break-$1" ] || exit 1
tick may_fail || exit 1
echo "$*" >>../log
tick
`

// tick counts a point at which a run can be interrupted, and does so if that is the chosen one.
const tick = `tick() {
	[ -f "$HOME/../interrupt" ] || return 0
	local how left
	read -r how left <"$HOME/../interrupt"
	[ "$how" = kill ] || [ "$1" = may_fail ] || return 0
	echo "$how $((left - 1))" >"$HOME/../interrupt"
	[ "$left" = 1 ] || return 0
	echo "!$how" >>"$HOME/../log"
	[ "$how" = fail ] || kill -9 0
	return 1
}
`

func newNode(t *testing.T, shell testkit.Shell) *node {
	n := &node{t, shell, t.TempDir()}
	testkit.Write(t, n.path("tick"), tick)
	n.write("mark", mark)
	return n
}

func (n *node) path(name string) string { return filepath.Join(n.dir, name) }

// write makes a file in the home folder.
func (n *node) write(name, content string) { testkit.Write(n.t, n.path("home/"+name), content) }

func (n *node) remove(name string) { testkit.Succeed(n.t, os.Remove(n.path("home/"+name))) }

func (n *node) has(name string) bool {
	_, err := os.Stat(n.path(name))
	return err == nil
}

// run runs a script, and returns what it printed and whether it succeeded.
func (n *node) run(script []byte, flags ...string) (string, bool) {
	n.t.Helper()
	testkit.Write(n.t, n.path("script"), string(script))
	cmd := exec.Command(n.shell.Argv[0], append(append(n.shell.Argv[1:len(n.shell.Argv):len(n.shell.Argv)], n.path("script")), flags...)...)
	cmd.Env = []string{"HOME=" + n.path("home"), "ROLEC_STATE_DIR=" + n.path("state"), "PATH=" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // A kill ends the whole group.
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		n.t.Fatal(err)
	}
	return string(output), err == nil
}

func (n *node) succeeds(script []byte, flags ...string) string {
	n.t.Helper()
	output, ok := n.run(script, flags...)
	if !ok {
		n.t.Fatalf("the run failed:\n%s", output)
	}
	return output
}

func (n *node) fails(script []byte, flags ...string) string {
	n.t.Helper()
	output, ok := n.run(script, flags...)
	if ok {
		n.t.Fatalf("the run succeeded:\n%s", output)
	}
	return output
}

func (n *node) log() []string {
	if !n.has("log") {
		return nil
	}
	return strings.Split(strings.TrimSpace(testkit.Read(n.t, n.path("log"))), "\n")
}

// wantLog checks what has been logged since it was last called.
func (n *node) wantLog(want ...string) {
	n.t.Helper()
	if got := n.log(); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		n.t.Errorf("the log is %q, want %q", got, want)
	}
	testkit.Succeed(n.t, os.RemoveAll(n.path("log")))
}

// wantNothingOwed checks that no journal is left, so that any release can use the state folder.
func (n *node) wantNothingOwed() {
	n.t.Helper()
	debts, _ := filepath.Glob(n.path("state/debts/*"))
	if format := testkit.Read(n.t, n.path("state/version")); format != "1\n" || len(debts) > 0 || n.has("state/journal") {
		n.t.Errorf("the state folder has format %q and these files: %v", format, n.files("state"))
	}
}

func (n *node) files(folder string) map[string]string {
	files, root := map[string]string{}, os.DirFS(n.path(folder))
	testkit.Succeed(n.t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = testkit.Read(n.t, n.path(folder), name)
		}
		return err
	}))
	return files
}

// compile compiles the playbook "site.yml" of a project, or the one that is named.
func compile(t *testing.T, files map[string]string, options compiler.Options) *ir.Program {
	t.Helper()
	options.Dir, options.Inventories = t.TempDir(), []string{"node,"}
	for name, content := range files {
		testkit.Write(t, filepath.Join(options.Dir, name), content)
	}
	programs, problems := compiler.Compile(options)
	if problems.HasErrors() {
		t.Fatalf("%v\n%s", problems, files)
	}
	programs[0].Host.Arch = "" // It runs on this machine, whichever that is.
	return programs[0]
}

func scriptOf(t *testing.T, target func(*ir.Program) ([]byte, error), program *ir.Program) []byte {
	t.Helper()
	script, err := target(program)
	testkit.Succeed(t, err)
	return script
}

// play returns a play, given what follows its "tasks:".
func play(tasks string) string {
	return "- hosts: all\n  gather_facts: false\n  tasks:" + strings.ReplaceAll(tasks, "\n", "\n  ") + "\n"
}

// apply returns the apply.sh of some plays.
func apply(t *testing.T, plays ...string) []byte {
	t.Helper()
	return scriptOf(t, shell.Apply, compile(t, map[string]string{"site.yml": strings.Join(plays, "")}, compiler.Options{}))
}

var taskCall = regexp.MustCompile(`(?m)^(\s*)(task '|task [A-Za-z]|call |call_for )`)

// withTicks returns a script that ticks before and after each program that changes a file,
// and before each task and call. It logs the last two, which tells what was in flight. To a kill, "sync" means nothing.
func withTicks(script []byte) []byte {
	const probes = `
. "$HOME/../tick"
probe() { echo "!$1" >>"$HOME/../log"; tick; "$@"; }
sync() { :; }
mv() { tick; command mv "$@" && tick; }
rm() { command rm "$@" && tick; }
rmdir() { command rmdir "$@" && tick; }
`
	probed := taskCall.ReplaceAllString(string(script), "${1}probe ${2}")
	start := strings.LastIndex(probed, "\nmain")
	return []byte(probed[:start] + probes + probed[start:])
}
