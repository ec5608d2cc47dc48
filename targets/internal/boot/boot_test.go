package boot

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/unitfile"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/irtest"
	"github.com/rolec/rolec/targets/internal/node"
	"github.com/rolec/rolec/targets/shell"
)

func paths(payload *Payload) (names []string) {
	for _, file := range payload.Files {
		names = append(names, file.Path)
	}
	return names
}

func TestAFormatWritesOnlyRolecsPaths(t *testing.T) {
	program := irtest.Program(irtest.Task(irtest.File("/etc/a", "a rare text")))
	for layout, want := range map[Layout][]string{
		Preloaded: {node.Preload + "/etc/a", node.BootScript, node.BootSessionPath},
		Packed:    {node.BootScript, node.BootSessionPath},
	} {
		payload, problems := Build(shell.NewBootScripts(program), layout, NewClaims())
		if diff := cmp.Diff(want, paths(payload)); diff != "" || len(problems) > 0 {
			t.Errorf("%v\n%s", problems, diff)
		}
		if copies := strings.Count(fmt.Sprint(payload.Files), "a rare text"); copies != 1 {
			t.Errorf("layout %d has the content %d times", layout, copies)
		}
	}
}

func TestAnIdleProgramNeedsNothing(t *testing.T) {
	idle := irtest.Flush(irtest.Handler("restart", irtest.Task(irtest.Run("true"))))
	if payload, _ := Build(shell.NewBootScripts(irtest.Program(idle)), Preloaded, NewClaims()); payload != nil {
		t.Errorf("got %v", paths(payload))
	}
}

func TestARevisionCoversThePreloadedFiles(t *testing.T) {
	revision := func(content string) string {
		payload, _ := Build(shell.NewBootScripts(irtest.Program(irtest.Task(irtest.File("/etc/a", content)))), Preloaded, NewClaims())
		return payload.Revision()
	}
	if revision("a") == revision("b") {
		t.Error("two contents give one revision")
	}
}

func TestThePathIsThePlatforms(t *testing.T) {
	for system, want := range map[string]bool{"flatcar": true, "generic": true, "fcos": false} {
		if got := strings.Contains(unitFor(&ir.Program{Host: ir.Host{Platform: system}}), ":/bin:/opt/bin\n"); got != want {
			t.Errorf("%s: /opt/bin is on the PATH: %t", system, got)
		}
	}
}

func TestClaims(t *testing.T) {
	claims := NewClaims()
	for i, name := range []string{"/opt/link", "/etc//a", "/opt/link", node.Preload + "/a", "/var/lib", node.BootSessionPath} {
		claims.File(irtest.At("snippet.yml", i+1), name)
	}
	claims.Disable(irtest.At("snippet.yml", 7), "other.service")
	claims.Disable(irtest.At("snippet.yml", 8), node.BootUnit)
	want := []string{
		"snippet.yml:3:1: error: snippets write /opt/link twice",
		"snippet.yml:4:1: error: /var/lib/rolec/preload/a belongs to rolec",
		"snippet.yml:5:1: error: /var/lib belongs to rolec",
		"snippet.yml:6:1: error: /etc/pam.d/rolec-boot belongs to rolec",
		"snippet.yml:8:1: error: with rolec-boot.service disabled, no role would run",
		"snippet.yml:2:1: error: this snippet and a task both set /etc/a",
	}
	if diff := cmp.Diff(want, irtest.Messages(claims.clashes(irtest.Program(irtest.Task(irtest.File("/etc/a", "")))))); diff != "" {
		t.Error(diff)
	}
}

func TestBootUnit(t *testing.T) {
	parsed := unitfile.Parse(node.BootUnit, WithoutComments(unit))
	if got := parsed.Words("Unit", "ConditionPathExists"); len(parsed.Faults) > 0 || !slices.Equal(got, []string{"!" + node.BootStamp}) {
		t.Errorf("faults %v, conditions %v", parsed.Faults, got)
	}
	// Run its command line as systemd would, with echo for the script.
	line := strings.Join(parsed.Words("Service", "ExecStart"), " ")
	line = strings.NewReplacer("$$", "$", "%n", node.BootUnit, "/bin/sh "+node.BootScript, "echo run").Replace(line)
	for restarts, want := range map[string]string{"": "0", "0": "0", "3": "9", "1000": "115"} {
		command := exec.Command(testkit.Need(t, "dash"), "-c", line)
		command.Env = testkit.StandIns(t, map[string]string{"systemctl": "echo " + restarts, "sleep": `echo "$1"`})
		if out, err := command.CombinedOutput(); err != nil || string(out) != want+"\nrun\n" {
			t.Errorf("after %q restarts: %q, %v", restarts, out, err)
		}
	}
}
