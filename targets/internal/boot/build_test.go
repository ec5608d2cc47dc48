package boot

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/irtest"
	"github.com/rolec/rolec/internal/platform"
	"github.com/rolec/rolec/internal/testenv"
	"github.com/rolec/rolec/internal/unitfile"
	"github.com/rolec/rolec/targets/internal/node"
)

func TestStateIsWrittenOnce(t *testing.T) {
	handler := irtest.Handler("restart", task(irtest.Run("true")))
	handler.Final = true
	program := irtest.Program(irtest.Notifying("restart", irtest.File("/etc/a", "a rare text")), irtest.Flush(handler))
	image, problems := Build(program, platform.Ignition, NewClaims())
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	files := map[string]File{}
	for _, file := range image.Files {
		files[file.Path] = file
	}
	if debt := files[node.StateDir+"/debts/:restart"]; debt.Mode != 0o600 {
		t.Errorf("the debt is %+v", debt)
	}
	if records := files[node.StateDir+"/files"].Content; !strings.HasSuffix(records, " /etc/a\n") {
		t.Errorf("the managed files are %q", records)
	}
	if script := files[node.BootScript]; script.Mode != 0o600 || strings.Contains(script.Content, "a rare text") {
		t.Errorf("the script is %+v", script)
	}
	if !slices.Contains(image.Units, Unit{node.BootUnit, true}) {
		t.Errorf("the units are %v", image.Units)
	}
}

func TestBootUnit(t *testing.T) {
	unit := unitfile.Parse(node.BootUnit, withoutComments(bootUnit))
	if got := unit.Words("Unit", "ConditionPathExists"); len(unit.Faults) > 0 || !slices.Equal(got, []string{node.BootScript, "!" + node.BootStamp}) {
		t.Errorf("faults %v, conditions %v", unit.Faults, got)
	}
	// Run its command line as systemd would, with echo for the script.
	line := strings.Join(unit.Words("Service", "ExecStart"), " ")
	line = strings.NewReplacer("$$", "$", "%n", node.BootUnit, "/bin/sh "+node.BootScript, "echo run").Replace(line)
	for restarts, want := range map[string]string{"": "0", "0": "0", "3": "9", "1000": "115"} {
		command := exec.Command(testenv.Need(t, "dash"), "-c", line)
		command.Env = standIns(t, map[string]string{"systemctl": "echo " + restarts, "sleep": `echo "$1"`})
		if out, err := command.CombinedOutput(); err != nil || string(out) != want+"\nrun\n" {
			t.Errorf("after %q restarts: %q, %v", restarts, out, err)
		}
	}
}

// standIns returns an environment in which programs are the given shell commands.
func standIns(t *testing.T, programs map[string]string) []string {
	t.Helper()
	folder := t.TempDir()
	for name, body := range programs {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return []string{"PATH=" + folder + ":" + os.Getenv("PATH")}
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
			command := exec.Command(testenv.Need(t, "dash"), "-c", withoutComments(firstAttempt), "rolec", node.BootUnit, state)
			command.Dir = state
			command.Env = append(standIns(t, map[string]string{"sleep": sleep, "systemctl": systemctl, "journalctl": "echo the journal"}), test.env...)
			out, _ := command.CombinedOutput()
			if status := command.ProcessState.ExitCode(); status != test.status || !strings.Contains(string(out), test.want) || test.want == "" && len(out) > 0 {
				t.Errorf("status %d, output %q", status, out)
			}
		})
	}
}
