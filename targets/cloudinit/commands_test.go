package cloudinit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/node"
)

func TestNoSnippetSkipsOurCommandsOrLosesItsStatus(t *testing.T) {
	for snippet, status := range map[string]int{
		"echo theirs $#":                0,
		"echo theirs 0; exit 0":         0,
		"echo theirs 0; exit 3":         3,
		"exec echo theirs 0":            0,
		"set -e; echo theirs 0; false":  1,
		"echo theirs 0\necho 'unclosed": 2,
		"cat <<END\ntheirs 0":           0,
	} {
		root := document.Mapping()
		document.Set(root, "runcmd", document.Sequence(document.String(snippet)))
		addCommands(root, "runcmd", [][]string{{"echo", "before"}}, [][]string{{"echo", "after"}})
		script := filepath.Join(t.TempDir(), "runcmd")
		testkit.Write(t, script, joined(document.Get(root, "runcmd")))
		command := exec.Command(testkit.Need(t, "dash"), script)
		out, _ := command.Output()
		if got := command.ProcessState.ExitCode(); got != status || string(out) != "before\ntheirs 0\nafter\n" {
			t.Errorf("%q: status %d, output %q", snippet, got, out)
		}
	}
}

// joined makes a script as cloud-init does, of words that need no quotes.
func joined(commands *yaml.Node) string {
	var script strings.Builder
	for _, command := range commands.Content {
		for _, word := range command.Content {
			script.WriteString(word.Value + " ")
		}
		script.WriteString(command.Value + "\n")
	}
	return script.String()
}

func TestTheUnitIsEnabledOncePerRevision(t *testing.T) {
	state := t.TempDir()
	env := testkit.StandIns(t, map[string]string{"systemctl": `if [ "$1" = enable ]; then : >enabled; else test -e enabled; fi`})
	// boot writes the script anew, as write_files does, and checks what the state folder then has.
	boot := func(revision, want string) {
		t.Helper()
		testkit.Write(t, filepath.Join(state, "boot.sh"), "")
		command := exec.Command(testkit.Need(t, "dash"), "-c", enableScript+"ls", "rolec", node.BootUnit, state, revision)
		command.Dir, command.Env = state, append(env, "LC_ALL=C")
		if out, err := command.CombinedOutput(); err != nil || strings.Join(strings.Fields(string(out)), " ") != want {
			t.Fatalf("want %q, got %q, %v", want, out, err)
		}
	}
	const pending = "boot-id boot.sh enabled"
	boot("one", pending)
	boot("one", pending)
	testkit.Write(t, filepath.Join(state, "booted"), "")
	boot("one", "boot-id booted enabled")
	boot("two", pending)
	testkit.Succeed(t, os.Remove(filepath.Join(state, "enabled"))) // as apply.sh does
	boot("two", "boot-id")
}

func TestFirstAttempt(t *testing.T) {
	const (
		// Each sleep is a tick. The attempt succeeds at the tenth, if it gets there.
		sleep     = `echo >>ticks; [ "$(wc -l <ticks)" -lt 10 ] || : >booted`
		systemctl = `case $1 in
			list-jobs) echo '1 cloud-final.service start running'; echo '2 cloud-init.target start waiting'; [ ! -e ticks ] || printf "$JOBS" ;;
			show) [ ! -e ticks ] || echo "$SHOW" ;;
			status) echo "$PROCESS" ;;
			esac`
	)
	for _, test := range []struct {
		name, want string
		env        []string
		status     int
	}{
		{"succeeds", "", nil, 0},
		{"fails", "the journal\nrolec: the first attempt failed", []string{"SHOW=SubState=auto-restart"}, 1},
		{"is already on its second", "the first attempt failed", []string{"SHOW=NRestarts=1"}, 1},
		{"waits for a slow unit", "", []string{`JOBS=3 a.service start running\n4 b.service start waiting\n`, "PROCESS=7 systemctl start b"}, 0},
		{"starts a unit after cloud-final", "a unit waits for cloud-init", []string{`JOBS=3 a.service start waiting\n`}, 0},
		{"joins a job after cloud-final", "a unit waits for cloud-init", []string{"PROCESS=7 /bin/systemctl start b"}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			state := t.TempDir()
			if err := os.WriteFile(filepath.Join(state, "boot.sh"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
			command := exec.Command(testkit.Need(t, "dash"), "-c", firstAttemptScript, "rolec", node.BootUnit, state)
			command.Dir = state
			command.Env = append(testkit.StandIns(t, map[string]string{"sleep": sleep, "systemctl": systemctl, "journalctl": "echo the journal"}), test.env...)
			out, _ := command.CombinedOutput()
			if status := command.ProcessState.ExitCode(); status != test.status || !strings.Contains(string(out), test.want) || test.want == "" && len(out) > 0 {
				t.Errorf("status %d, output %q", status, out)
			}
		})
	}
}
