package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A link stands in for a file system that ignores case.
func TestHostsNeverShareAFileOfSecrets(t *testing.T) {
	dir, a := t.TempDir(), &app{stdout: io.Discard}
	if err := os.Symlink("Web.secrets", filepath.Join(dir, "web.secrets")); err != nil {
		t.Fatal(err)
	}
	err := a.writeSecrets(dir, map[string][]byte{"Web": []byte("first"), "web": []byte("second")})
	if err == nil || !strings.Contains(err.Error(), "are one file") {
		t.Errorf("got the error %v", err)
	}
	if got, err := os.ReadFile(filepath.Join(dir, "Web.secrets")); string(got) != "first" {
		t.Errorf("the first host's file has %q, %v", got, err)
	}
}
