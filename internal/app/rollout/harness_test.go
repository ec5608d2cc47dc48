package rollout

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

// TestMain puts testdata/bin, with its stand-ins for ssh and sudo, first on the PATH.
func TestMain(m *testing.M) {
	bin, err := filepath.Abs("testdata/bin")
	if err != nil {
		panic(err)
	}
	os.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	os.Exit(m.Run())
}

// fleet is a project, in whose folder hosts/NAME is the home of each host.
type fleet struct {
	t       *testing.T
	dir     string
	options Options
}

// service is a play's body, which writes ~/conf. Its handler adds the host's name
// to the project's "log", and fails where there is a ~/sick.
const service = `
  gather_facts: false
  tasks:
    - {name: Write, copy: {content: "{{ revision | default(1) }}", dest: ~/conf}, notify: Restart}
  handlers:
    - name: Restart
      shell: echo {{ inventory_hostname }} >>../../log; if [ -e hang ]; then echo $$ >hanging; cat hang; fi; test ! -e sick && touch restarted
`

func newFleet(t *testing.T, inventory, playbook string) *fleet {
	t.Parallel()
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	f := &fleet{t: t, dir: t.TempDir()}
	f.options = Options{Dir: f.dir, Forks: 5, Holder: "the test's"}
	f.write("inventory", inventory)
	f.write("site.yml", playbook)
	return f
}

func (f *fleet) write(name, content string) {
	testkit.Write(f.t, filepath.Join(f.dir, name), content)
}

func (f *fleet) remove(name string) { testkit.Succeed(f.t, os.Remove(filepath.Join(f.dir, name))) }

// read returns a file's words, or "-" if there is no such file.
func (f *fleet) read(name string) string {
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		return "-"
	}
	return strings.Join(strings.Fields(string(content)), " ")
}

func (f *fleet) want(name, content string) {
	f.t.Helper()
	if got := f.read(name); got != content {
		f.t.Errorf("%s has %q, want %q", name, got, content)
	}
}

func (f *fleet) await(name string) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); f.read(name) == "-"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("%s never came", name)
		}
	}
}

// hang has a host's handler wait until release is called.
func (f *fleet) hang(host string) (release func()) {
	pipe := filepath.Join(f.dir, "hosts", host, "hang")
	testkit.Succeed(f.t, os.MkdirAll(filepath.Dir(pipe), 0o755))
	testkit.Succeed(f.t, exec.Command("mkfifo", pipe).Run())
	end, err := os.OpenFile(pipe, os.O_RDWR, 0)
	testkit.Succeed(f.t, err)
	f.t.Cleanup(func() { end.Close() })
	return func() {
		testkit.Succeed(f.t, os.Remove(pipe))
		end.Close()
	}
}

func (f *fleet) programs(vars ...string) ([]*ir.Program, diag.List) {
	return compiler.Compile(compiler.Options{Dir: f.dir, Inventories: []string{"inventory"}, ExtraVars: vars, Rollout: true})
}

func (f *fleet) compile(vars ...string) ([]Target, diag.List) {
	programs, problems := f.programs(vars...)
	var targets []Target
	for _, program := range programs {
		script, err := shell.Apply(program)
		problems.Add(err)
		targets = append(targets, NewTarget(program, script, nil))
	}
	return targets, problems
}

// start begins a rollout, and returns the function that waits for it.
func (f *fleet) start(ctx context.Context, vars ...string) func() outcome {
	f.t.Helper()
	targets, problems := f.compile(vars...)
	if problems.HasErrors() {
		f.t.Fatal(problems)
	}
	options, done := f.options, make(chan outcome, 1)
	go func() {
		var out strings.Builder
		progress := NewProgress(&out, false, nil)
		report := Run(ctx, targets, options, progress)
		progress.Close()
		done <- outcome{f.t, report, out.String() + report.Table() + report.Certificates() + report.Stopped}
	}()
	return func() outcome { return <-done }
}

func (f *fleet) run(vars ...string) outcome {
	f.t.Helper()
	return f.start(f.t.Context(), vars...)()
}

type outcome struct {
	t *testing.T
	*Report
	printed string
}

// want checks each host's status, or the kind of its failure.
func (o outcome) want(statuses string) outcome {
	o.t.Helper()
	var got []string
	for _, h := range o.Hosts {
		if got = append(got, string(h.Status)); h.Failure != nil {
			got[len(got)-1] = string(h.Failure.Kind)
		}
	}
	if strings.Join(got, " ") != statuses {
		o.t.Fatalf("want %s, got %s:\n%s", statuses, got, o.printed)
	}
	return o
}

func (o outcome) says(texts ...string) outcome {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.printed, text) {
			o.t.Errorf("want %q in:\n%s", text, o.printed)
		}
	}
	return o
}
