//go:build e2e && full

package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/internal/testkit"
)

// The steps run with the real ansible-galaxy, on repositories and archives that the script makes.
func TestTheWorkflowInstallsRequirements(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	testkit.Succeed(t, yaml.Unmarshal([]byte(sampleWorkflow(t)), &workflow))
	dir := t.TempDir()
	for _, step := range workflow.Jobs["review"].Steps {
		testkit.Write(t, filepath.Join(dir, "steps", cmp.Or(step.Name, "unnamed")), step.Run)
	}
	script, err := filepath.Abs("testdata/workflow.sh")
	testkit.Succeed(t, err)
	run := exec.Command("sh", script)
	run.Dir = dir
	run.Env = []string{"PATH=" + strings.Join([]string{dir, testkit.Ansible(t) + "/bin", os.Getenv("PATH")}, ":"), "HOME=" + dir, "LC_ALL=C.UTF-8"}
	for _, cmd := range []*exec.Cmd{exec.Command("go", "build", "-buildvcs=false", "-o", dir, "../cmd/rolec"), run} {
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
}
