// Package docs holds the README and the manual to what rolec does.
package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	// Without this, "go test" would keep a cached result after rolec has changed.
	_ "github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

// walks has the pages whose commands are run. For each it lists, by their first
// lines, those that need hosts or the checkout. Any other command must work
// with only the programs that newPath offers, so a new one cannot go unnoticed.
var walks = map[string][]string{
	"../README.md": {"make install PREFIX=~/.local", "make test"},
	"first-cluster.md": {
		"for host in etcd1 etcd2 etcd3; do",
		"rolec rollout --check",
		"rolec rollout",
	},
	"moving-roles.md": {
		"rolec rollout site.yml -i web1, --platform debian-13 --check --diff",
		"ansible-playbook site.yml -i web1, --check --diff",
	},
}

func TestCommandsDoWhatThePagesShow(t *testing.T) {
	path := newPath(t)
	for name, notRun := range walks {
		t.Run(filepath.Base(name), func(t *testing.T) {
			r := &reader{T: t, path: path, dir: t.TempDir(), notRun: slices.Clone(notRun)}
			for _, b := range readPage(t, name).blocks {
				r.follow(b)
			}
			if len(r.notRun) > 0 {
				t.Errorf("the page no longer has %q", r.notRun)
			}
		})
	}
}

// newPath returns a folder with the built rolec, and no program that reaches a host.
func newPath(t *testing.T) string {
	dir := t.TempDir()
	if log, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "../cmd/rolec").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	for _, program := range []string{"cat", "git", "ls"} {
		testkit.Succeed(t, os.Symlink(testkit.Need(t, program), filepath.Join(dir, program)))
	}
	return dir
}

// reader does what a page says, from top to bottom.
type reader struct {
	*testing.T
	path, dir string
	// notRun is what is left of the page's entry in walks.
	notRun []string
}

// prompt starts a command in a console block. With a name, as in "etcd1$", it is typed on that host.
var prompt = regexp.MustCompile(`(?m)^(\w*)\$ (.*)\n`)

func (r *reader) follow(b block) {
	switch b.language {
	case "yaml":
		r.write(b.text)
	case "text":
		r.compileColumns(b.text)
	case "sh":
		for _, command := range r.split(b.text) {
			r.run(command, "")
		}
	case "console":
		outputs := prompt.Split(b.text, -1)
		if outputs[0] != "" {
			r.Fatalf("no command prints:\n%s", outputs[0])
		}
		for i, typed := range prompt.FindAllStringSubmatch(b.text, -1) {
			for _, command := range r.split(typed[2]) {
				if host := typed[1]; host == "" {
					r.run(command, outputs[i+1])
				}
			}
		}
	default:
		r.Fatalf("cannot follow a block in the language %q:\n%s", b.language, b.text)
	}
}

// split returns the commands of a script, without their comments.
func (r *reader) split(script string) (commands []string) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(script), "")
	testkit.Succeed(r.T, err)
	for _, statement := range file.Stmts {
		commands = append(commands, script[statement.Pos().Offset():statement.End().Offset()])
	}
	return commands
}

// run runs a command. It must print what is shown, if anything is, and fail only if that has an error.
func (r *reader) run(command, shown string) {
	firstLine, _, _ := strings.Cut(command, "\n")
	if i := slices.Index(r.notRun, firstLine); i >= 0 {
		r.notRun = slices.Delete(r.notRun, i, i+1)
		r.rehearse(command)
		return
	}
	if folder, ok := strings.CutPrefix(command, "cd "); ok {
		r.dir = filepath.Join(r.dir, folder)
		return
	}
	shell := exec.Command("/bin/sh", "-c", command)
	shell.Dir = r.dir
	shell.Env = []string{
		"PATH=" + r.path, "HOME=" + r.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.com",
	}
	printed, err := shell.CombinedOutput()
	if (err != nil) != strings.Contains(shown, "error: ") {
		r.Fatalf("%s: %s\n%s", command, shell.ProcessState, printed)
	}
	if shown != "" && !fits(string(printed), shown) {
		r.Errorf("%s prints:\n%s\nThe page shows:\n%s", command, printed, shown)
	}
}

// rehearse checks what it can of a command that is not run: that make has the target, or rolec the flags.
func (r *reader) rehearse(command string) {
	switch words := strings.Fields(command); words[0] {
	case "make":
		dryRun := exec.Command(testkit.Need(r.T, "make"), append([]string{"-n", "-C", ".."}, words[1:]...)...)
		if log, err := dryRun.CombinedOutput(); err != nil {
			r.Errorf("%s: %v\n%s", command, err, log)
		}
	case "rolec":
		r.run(command+" --help", "")
	}
}

// write saves a file that names itself in a comment on its first line.
func (r *reader) write(file string) {
	path, _ := r.named(file)
	testkit.Succeed(r.T, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Succeed(r.T, os.WriteFile(path, []byte(file), 0o644))
}

func (r *reader) named(file string) (path, rest string) {
	heading, rest, _ := strings.Cut(file, "\n")
	name, ok := strings.CutPrefix(heading, "# ")
	if !ok || !filepath.IsLocal(name) {
		r.Fatalf("this file does not start with its name:\n%s", file)
	}
	return filepath.Join(r.dir, name), rest
}

// compileColumns checks that the files of the role "web", on the left, compile to the excerpts on the right.
func (r *reader) compileColumns(columns string) {
	var left, right strings.Builder
	for line := range strings.Lines(columns) {
		source, output, ok := strings.Cut(line, "│")
		if !ok {
			r.Fatalf("this line has no two columns: %s", line)
		}
		left.WriteString(strings.TrimRight(source, " ") + "\n")
		right.WriteString(strings.TrimPrefix(output, " "))
	}
	for _, file := range paragraphs(left.String()) {
		r.write(file)
	}
	r.write("# site.yml\n- {hosts: all, become: true, gather_facts: false, roles: [web]}\n")
	r.run("rolec build --strict -i web1,", "")
	for _, file := range paragraphs(right.String()) {
		path, excerpt := r.named(file)
		output, err := os.ReadFile(path)
		testkit.Succeed(r.T, err)
		if !fits(indentation.ReplaceAllString(string(output), ""), "...\n"+indentation.ReplaceAllString(excerpt, "")+"...\n") {
			r.Errorf("%s lacks:\n%s\nIt is:\n%s", filepath.Base(path), excerpt, output)
		}
	}
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

func paragraphs(text string) (found []string) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		found = append(found, paragraph+"\n")
	}
	return found
}

// fits reports whether text is what is shown, where the line "..." stands for any lines.
func fits(text, shown string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), regexp.QuoteMeta("...\n"), `(?:.*\n)*`)
	return regexp.MustCompile(`^` + pattern + `$`).MatchString(text)
}
