//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/app/review"
	"github.com/rolec/rolec/internal/testkit"
)

func TestDiffNamesExactlyTheUnitsThatRestart(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	tool := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "#!/bin/sh\n# %s\nexec sleep infinity\n", path.Base(r.URL.Path))
	}
	mirror, otherMirror := l.Handle("one/", tool), l.Handle("two/", tool)
	hosts := []*lab.Host{l.Host("a", 11), l.Host("b", 12)}
	old := revised(t, "testdata/diff", "mirror: "+mirror)
	shell.configure(lab.Build(t, old), hosts...)

	for _, c := range []struct {
		setting  string
		restarts int
	}{
		{"web_port: 81", 4}, {`web_mode: "0600"`, 4}, {"queue_size: 2", 2}, {"cache_size: 2", 1},
		{"tool_version: 2", 2}, {"mirror: " + otherMirror, 0}, {"greeting: bye", 0},
	} {
		next := revised(t, old, c.setting)
		predicted := predictedRestarts(t, old, next)
		out := lab.Build(t, next)
		actual := restartsDuring(hosts, func(h *lab.Host) { h.Apply(out.File(h.Name, "apply.sh")) })
		if diff := cmp.Diff(predicted, actual); diff != "" || len(actual) != c.restarts {
			t.Errorf("%s restarted %v; want %d units (-predicted +actual):\n%s", c.setting, actual, c.restarts, diff)
		}
		old = next
	}
}

// revised returns a copy of a project in which one variable of all hosts has another value.
func revised(t *testing.T, project, setting string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	testkit.Succeed(t, os.CopyFS(dir, os.DirFS(project)))
	name, _, _ := strings.Cut(setting, ":")
	lines := slices.DeleteFunc(strings.Split(testkit.Read(t, dir, "group_vars/all.yml"), "\n"), func(line string) bool { return strings.HasPrefix(line, name+":") })
	testkit.Succeed(t, os.WriteFile(filepath.Join(dir, "group_vars/all.yml"), []byte(strings.Join(append(lines, setting), "\n")), 0o644))
	return dir
}

// predictedRestarts returns "HOST UNIT" for each unit that rolec diff names.
func predictedRestarts(t *testing.T, old, new string) (names []string) {
	t.Helper()
	var stdout, stderr strings.Builder
	if cli.Run([]string{"diff", old, new, "--format=json"}, &stdout, &stderr) != 0 {
		t.Fatal(&stderr)
	}
	var report review.Report
	testkit.Succeed(t, json.Unmarshal([]byte(stdout.String()), &report))
	for _, unit := range report.Units {
		if unit.May || unit.Action != "restart" {
			t.Errorf("not a certain restart: %+v", unit)
		}
		for _, host := range unit.Hosts {
			names = append(names, host+" "+unit.Unit)
		}
	}
	slices.Sort(names)
	return names
}

// restartsDuring returns "HOST UNIT" for each running service whose process is another afterwards.
func restartsDuring(hosts []*lab.Host, change func(*lab.Host)) (names []string) {
	const processes = `while systemctl list-jobs --no-legend | grep -q restart; do sleep 0.1; done
		for unit in $(systemctl list-units --type=service --state=running --plain --no-legend | cut -d' ' -f1); do
			echo "$unit=$(systemctl show --value --property=MainPID "$unit")"
		done`
	for _, h := range hosts {
		before := strings.Fields(h.Run(processes))
		change(h)
		after := strings.Fields(h.Run(processes))
		for _, process := range before {
			if unit, _, _ := strings.Cut(process, "="); !slices.Contains(after, process) {
				names = append(names, h.Name+" "+unit)
			}
		}
	}
	slices.Sort(names)
	return names
}
