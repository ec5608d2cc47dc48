// Package projecttest makes small projects for tests.
package projecttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/testkit"
)

// New writes files, by name, to a temporary folder and opens it. A file that
// starts with #! is executable.
func New(t testing.TB, files map[string]string) project.Path {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		file, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		testkit.Succeed(t, os.MkdirAll(filepath.Dir(file), 0o755))
		testkit.Succeed(t, os.WriteFile(file, []byte(text), mode))
	}
	root, err := project.Open(dir, nil)
	testkit.Succeed(t, err)
	return root
}
