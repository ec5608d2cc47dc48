//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

func TestDocumentedWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	workflow := regexp.MustCompile("(?s)```yaml\n(name: rolec\n.*?)```").FindStringSubmatch(readFile(t, "../docs/review.md"))
	if workflow == nil {
		t.Fatal("docs/review.md has no workflow")
	}
	lint := exec.Command(filepath.Join(lab.New(t).Provide("conda", "actionlint=1.7.12"), "bin", "actionlint"), "-")
	lint.Stdin = strings.NewReader(workflow[1])
	if complaints, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, complaints)
	}
}
