package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// WithoutAnsible is the TestMain of tests in which no task may fall back on an Ansible that happens to be installed.
func WithoutAnsible(m *testing.M) {
	os.Setenv("ROLEC_ANSIBLE", "none")
	m.Run()
}

var provideAnsible = sync.OnceValues(func() ([]byte, error) {
	_, self, _, _ := runtime.Caller(0)
	return exec.Command("sh", filepath.Join(self, "../../../e2e/lab/scripts/provide.sh"), "conda", "ansible=13.4.0").Output()
})

// Ansible returns the folder of the real installation that the lab uses. It is for "make e2e".
func Ansible(t testing.TB) string {
	t.Helper()
	printed, err := provideAnsible()
	Succeed(t, err)
	return strings.TrimSpace(string(printed))
}
