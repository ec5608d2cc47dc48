// Package conformance holds rolec to answers recorded from ansible-playbook.
// The script conform records them; these tests do not need it. Only the plays
// with a file named needs-ansible need Ansible, for the source of its modules.
package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"mvdan.cc/sh/v3/shell"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

// outcome is what one run did on one host.
type outcome struct {
	Success bool
	Changed int
	Tree    map[string]entry
}

type entry struct{ Type, Mode, Content, Target string }

// answers is keyed by host, and then by run.
type answers map[string]map[string]outcome

func runsOf(files map[string][]byte) []string {
	if _, once := files["once"]; once {
		return []string{"first"}
	}
	return []string{"first", "second"}
}

func TestMain(m *testing.M) {
	if os.Getenv(asRolec) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
	syscall.Umask(0o022) // As when the answers were recorded.
	os.Exit(m.Run())
}

// longPlays are the slowest, and are left to "make e2e".
var longPlays = []string{
	"hosts-controller", "hosts-delegate-kinds", "hosts-includes", "hosts-run-once-kinds", "module-assemble-node", "module-assemble-project",
	"module-facts", "module-results", "runtime-copy-template", "runtime-edit-options", "runtime-file-stat-find", "runtime-unarchive",
}

func TestPlays(t *testing.T) {
	cases, err := filepath.Glob("suite/plays/*")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, dir := range cases {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			if slices.Contains(longPlays, filepath.Base(dir)) && !testkit.Thorough {
				t.Skip("this play is long: run it with -tags e2e")
			}
			t.Parallel()
			var want answers
			readJSON(t, filepath.Join(dir, "expected.json"), &want)
			files := map[string][]byte{}
			testkit.Succeed(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, file fs.DirEntry, err error) error {
				if err == nil && !file.IsDir() {
					files[name], err = os.ReadFile(filepath.Join(dir, name))
				}
				return err
			}))
			conform(t, files, want)
		})
	}
}

// TestTemplates renders every template in one play.
func TestTemplates(t *testing.T) {
	t.Parallel()
	var book struct {
		Vars  json.RawMessage
		Cases []struct{ Name, Template, Expected string }
	}
	readJSON(t, "suite/templates.json", &book)
	site := "- hosts: all\n  gather_facts: false\n  vars_files: [vars.yml]\n  tasks:\n"
	files := map[string][]byte{"hosts.ini": []byte("node\n"), "vars.yml": book.Vars}
	tree := map[string]entry{}
	for _, c := range book.Cases {
		site += fmt.Sprintf("    - template: {src: %s.j2, dest: '{{ root }}/%[1]s'}\n", c.Name)
		files["templates/"+c.Name+".j2"] = []byte(c.Template)
		tree[c.Name] = entry{Type: "file", Mode: "0644", Content: c.Expected}
	}
	files["site.yml"] = []byte(site)
	conform(t, files, answers{"node": {"first": {true, len(tree), tree}, "second": {true, 0, tree}}})
}

// A node is a shell, and the awk that mostly comes with it.
type node struct {
	shell []string
	awk   string
}

var (
	debian  = node{[]string{"dash"}, "mawk"}
	redHat  = node{[]string{"bash"}, "gawk"}
	busyBox = node{[]string{"busybox", "sh"}, "busybox"}
)

// A trial is a target, and the node that runs it.
type trial struct {
	target target
	node   node
}

// trials returns what a play is run as.
func trials() []trial {
	if testkit.Thorough {
		return []trial{{applyScript, debian}, {applyScript, redHat}, {applyScript, busyBox}, {bootConfigs, debian}}
	}
	return []trial{{applyScript, debian}}
}

// conform holds apply.sh and the boot script to the answers.
func conform(t *testing.T, files map[string][]byte, want answers) {
	t.Helper()
	if _, needsRoot := files["needs-root"]; needsRoot && os.Geteuid() != 0 {
		t.Skip("this play becomes another user, which takes root")
	}
	if _, needsAnsible := files["needs-ansible"]; needsAnsible && !testkit.Thorough {
		t.Skip("this play runs Ansible's own modules, which is for make e2e")
	}
	_, viaRollout := files["via-rollout"]
	for _, trial := range trials() {
		if viaRollout && trial.target.script != applyScript.script {
			continue
		}
		t.Run(trial.node.shell[0]+"-"+trial.target.script, func(t *testing.T) {
			t.Parallel()
			if viaRollout {
				conformByRollout(t, trial.node, files, want)
			} else {
				conformAs(t, trial.target, trial.node, files, want)
			}
		})
	}
}

// conformAs builds a project and runs it twice. A second boot is that of an image made after the first.
func conformAs(t *testing.T, target target, on node, files map[string][]byte, want answers) {
	t.Helper()
	base := newSandbox(t)
	if _, needsRoot := files["needs-root"]; needsRoot {
		testkit.Succeed(t, os.Chmod(filepath.Dir(base), 0o711))
	}
	hosts, refused := build(t, target, base, files)
	if refused {
		return
	}
	for _, run := range runsOf(files) {
		got, logs := map[string]outcome{}, map[string]string{}
		for _, host := range hosts {
			got[host], logs[host] = apply(t, target, on, base, host)
		}
		for host := range want {
			_, prepared := files["prepared"]
			if _, built := got[host]; !built && (!prepared || host != "localhost") { // The controller gets no script.
				t.Fatalf("no %s for %s", target.file, host)
			}
		}
		for host, seen := range got {
			// Ansible ran nothing on a host that has no answer.
			expected := outcome{Success: true}
			if want[host] != nil {
				expected, seen.Tree = want[host][run], tree(t, filepath.Join(base, "root"), host, want)
			}
			// Ansible also counts what changed on the controller.
			if _, prepared := files["prepared"]; prepared && expected.Changed > 0 {
				seen.Changed = expected.Changed
			}
			if diff := cmp.Diff(expected, seen); diff != "" {
				t.Fatalf("%s of %s, %s run (-Ansible +rolec):\n%s\n%s", target.file, host, run, diff, logs[host])
			}
		}
	}
}

// newSandbox returns a folder for a project and its output, with the root that the plays write to.
func newSandbox(t *testing.T) string {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Succeed(t, err)
	testkit.Succeed(t, os.Mkdir(filepath.Join(base, "root"), 0o755))
	return base
}

// build compiles a project, after "rolec prepare" if it has a file named prepared. Only
// one with a file named may-refuse may be refused with a compile error.
func build(t *testing.T, target target, base string, files map[string][]byte) (hosts []string, refused bool) {
	t.Helper()
	project := filepath.Join(base, "case")
	for name, content := range files { // Written afresh, so that a checkout's modes cannot matter.
		testkit.Write(t, filepath.Join(project, name), string(content))
	}
	inventory := "hosts.yml"
	if files["hosts.ini"] != nil {
		inventory = "hosts.ini"
	}
	more, err := shell.Fields(string(files["args"]), nil)
	testkit.Succeed(t, err)
	args := []string{"-C", project, "-i", inventory, "-e", "root=" + filepath.Join(base, "root")}
	if _, needsAnsible := files["needs-ansible"]; needsAnsible {
		folder := testkit.Ansible(t)
		more = append(more, "--ansible", folder, "-e", "ansible_python_interpreter="+folder+"/bin/python")
	}
	var log bytes.Buffer
	status := 0
	if _, prepared := files["prepared"]; prepared {
		status = cli.Run(slices.Concat([]string{"prepare"}, args, more), &log, &log)
	}
	if status == 0 {
		status = cli.Run(slices.Concat([]string{"build", "--target", target.names, "-o", "../out"}, args, more), &log, &log)
	}
	if _, mayRefuse := files["may-refuse"]; mayRefuse && status == 1 {
		t.Logf("refused:\n%s", &log)
		return nil, true
	}
	if status != 0 {
		t.Fatalf("the build failed:\n%s", &log)
	}
	scripts, err := filepath.Glob(filepath.Join(base, "out", "*", target.file))
	testkit.Succeed(t, err)
	for _, script := range scripts {
		hosts = append(hosts, filepath.Base(filepath.Dir(script)))
	}
	return hosts, false
}

var summary = regexp.MustCompile(`ok=\d+ changed=(\d+) failed=\d+\n$`)

func apply(t *testing.T, target target, on node, base, host string) (outcome, string) {
	t.Helper()
	state := filepath.Join(base, "state-"+host)
	files := target.unpack(t, filepath.Join(base, "out", host))
	if len(files) == 0 { // A boot config for a host with nothing to do
		return outcome{Success: true}, ""
	}
	for name, content := range files {
		testkit.Write(t, filepath.Join(state, name), content)
	}
	command := exec.Command(testkit.Need(t, on.shell[0]), append(slices.Clone(on.shell[1:]), filepath.Join(state, target.script))...)
	command.Dir = base
	command.Env = append(os.Environ(), "PATH="+testkit.PathWithAwk(t, on.awk), "HOME="+base, "LC_ALL=C.UTF-8", "ROLEC_STATE_DIR="+state)
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	result := outcome{Success: command.Run() == nil, Changed: -1}
	if counts := summary.FindStringSubmatch(stdout.String()); counts != nil {
		result.Changed, _ = strconv.Atoi(counts[1])
	}
	return result, stdout.String() + stderr.String()
}

// tree describes what is below root, but for the folders of the other hosts.
func tree(t *testing.T, root, host string, all answers) map[string]entry {
	t.Helper()
	found := map[string]entry{}
	testkit.Succeed(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, root+"/")
		if top, _, _ := strings.Cut(name, "/"); err != nil || path == root || top != host && all[top] != nil {
			return err
		}
		found[name], err = describe(path, root)
		return err
	}))
	return found
}

func describe(path, root string) (entry, error) {
	var status syscall.Stat_t
	if err := syscall.Lstat(path, &status); err != nil {
		return entry{}, err
	}
	mode := fmt.Sprintf("%04o", status.Mode&0o7777)
	switch status.Mode & syscall.S_IFMT {
	case syscall.S_IFDIR:
		return entry{Type: "dir", Mode: mode}, nil
	case syscall.S_IFLNK:
		target, err := os.Readlink(path)
		return entry{Type: "link", Target: strings.ReplaceAll(target, root, "<ROOT>")}, err
	case syscall.S_IFREG:
		content, err := os.ReadFile(path)
		if bytes.IndexByte(content, 0) >= 0 { // Archives hold times.
			content = []byte("<BINARY>")
		}
		return entry{Type: "file", Mode: mode, Content: strings.ReplaceAll(escapeInvalid(content), root, "<ROOT>")}, err
	}
	return entry{Type: "other", Mode: mode}, nil
}

// escapeInvalid spells the bytes that are not UTF-8 as the recorder does.
func escapeInvalid(content []byte) string {
	var text strings.Builder
	for len(content) > 0 {
		r, size := utf8.DecodeRune(content)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, `\x%02x`, content[0])
		} else {
			text.WriteRune(r)
		}
		content = content[size:]
	}
	return text.String()
}

func readJSON[T any](t *testing.T, path string, into *T) {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Succeed(t, err)
	testkit.Succeed(t, json.Unmarshal(content, into))
}
