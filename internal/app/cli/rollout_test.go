package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestRolloutOnThisMachine(t *testing.T) {
	testkit.Need(t, "flock")
	testkit.Need(t, "setsid")
	dir := t.TempDir()
	t.Setenv("ROLEC_STATE_DIR", filepath.Join(dir, "state"))
	write := func(name, content string) {
		t.Helper()
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	rollOut := func(wantCode int, want string, args ...string) {
		t.Helper()
		var out strings.Builder
		code := Run(append([]string{"rollout", "-C", dir, "-i", "here,", "-e", "root=" + dir}, args...), &out, &out)
		if code != wantCode || !strings.Contains(out.String(), want) {
			t.Errorf("rollout %s: want %d and %q, got %d and:\n%s", args, wantCode, want, code, &out)
		}
	}
	write("roles/app/meta/rolec.yml", `live: ["{{ root }}/watched"]`)
	write("roles/app/tasks/main.yml", `
- {name: Watched, copy: {content: a, dest: "{{ root }}/watched"}}
- {name: Optional, copy: {content: a, dest: "{{ root }}/optional"}, when: optional is defined}
- {name: Rare, copy: {content: a, dest: "{{ root }}/rare"}, tags: [never, rare]}
`)
	write("site.yml", "- {hosts: all, connection: local, gather_facts: false, roles: [app]}")

	rollOut(exitUsage, "from 1", "--restart-serial=0")
	rollOut(exitFailed, "cannot write the report", "--report=no/such/file")
	rollOut(exitDone, "here  drifted", "--check")
	rollOut(exitFailed, "staged up to app : Watched", "--restart-serial=50%", "--before=false")
	rollOut(exitDone, "changed app : Optional", "-e", "optional=1", "--report=report.json")
	rollOut(exitDone, "nothing is pruned", "--prune", "--tags=rare")
	rollOut(exitDone, "changed prune : "+dir+"/optional", "--prune")
	if _, err := os.Stat(filepath.Join(dir, "rare")); err != nil {
		t.Errorf("a plain run pruned what a never tag wrote: %v", err)
	}
	if report, _ := os.ReadFile(filepath.Join(dir, "report.json")); !strings.Contains(string(report), `"status": "changed"`) {
		t.Errorf("the report is:\n%s", report)
	}
	write("roles/app/meta/rolec.yml", "live: [watched]")
	rollOut(exitFailed, `the live path "watched" is not absolute`)

	// The message would give a position in the pattern, and so the secret's length.
	write("secrets/word", "canary")
	write("roles/app/meta/rolec.yml", "")
	write("roles/app/tasks/main.yml", `
- {command: "true", register: r}
- debug: {msg: "{{ r.stdout is search('[' ~ lookup('file', 'secrets/word') ~ (r.stdout | regex_escape) ~ ']') }}"}
`)
	rollOut(exitFailed, "this fails for a reason that is hidden", "--check")
}

func TestTheFlagForksBeatsTheSetting(t *testing.T) {
	for _, c := range []struct {
		args          []string
		setting, want int
	}{{nil, 0, 20}, {nil, 3, 3}, {[]string{"-f", "20"}, 3, 20}} {
		command := (&app{}).rolloutCommand()
		if err := command.ParseFlags(c.args); err != nil {
			t.Fatal(err)
		}
		if got := forks(command, 20, &ir.Program{Plays: []*ir.Play{{Rollout: &ir.Rollout{Forks: c.setting}}}}); got != c.want {
			t.Errorf("%v with forks = %d: got %d", c.args, c.setting, got)
		}
	}
}
