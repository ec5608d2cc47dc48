//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func sampleWorkflow(t *testing.T) string {
	workflow := regexp.MustCompile("(?s)```yaml\n(name: rolec\n.*?)```").FindStringSubmatch(testkit.Read(t, "../docs/review.md"))
	if workflow == nil {
		t.Fatal("docs/review.md has no workflow")
	}
	return workflow[1]
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	own, err := filepath.Glob("../.github/workflows/*.yml")
	if err != nil || len(own) == 0 {
		t.Fatalf("the repository has no workflow: %v", err)
	}
	actionlint := filepath.Join(lab.New(t).Provide("conda", "actionlint=1.7.12"), "bin", "actionlint")
	documented := exec.Command(actionlint, "-")
	documented.Stdin = strings.NewReader(sampleWorkflow(t))
	for _, lint := range []*exec.Cmd{documented, exec.Command(actionlint, own...)} {
		if complaints, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, complaints)
		}
	}
}
