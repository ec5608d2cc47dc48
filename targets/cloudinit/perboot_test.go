package cloudinit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/internal/boot"
)

func TestAWaitThatAShutdownEndsIsKeptForTheNextBoot(t *testing.T) {
	// Late in a shutdown, systemctl gets no answer.
	for state, kept := range map[string]bool{"starting": false, "degraded": false, "stopping": true, "": true} {
		dir := t.TempDir()
		script := strings.Replace(boot.WithoutComments(perBootScript), "/var/lib/cloud/scripts/per-boot", ".", 1)
		wait := exec.Command("sh", "-c", script, "rolec", "unit", "state", "exit 7\n")
		wait.Dir, wait.Env = dir, testkit.StandIns(t, map[string]string{"systemctl": "echo " + state})
		output, _ := wait.CombinedOutput()
		_, err := os.Stat(filepath.Join(dir, "rolec"))
		if status := wait.ProcessState.ExitCode(); status != 7 || (err == nil) != kept {
			t.Errorf("with the system %q: status %d, script: %v\n%s", state, status, err, output)
		}
	}
}
