package compiler

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/base/replace"
	"github.com/rolec/rolec/internal/testkit"
)

func TestCopyOfAFolderLeavesOutADraft(t *testing.T) {
	dir := writeProject(t, map[string]string{"site.yml": playOf("copy: {src: www/, dest: /www/}"), "www/.own.rolec-notes/page": "kept"})
	draft, err := replace.NewDraft(filepath.Join(dir, "www", "out"))
	testkit.Succeed(t, err)
	testkit.Write(t, draft.Path(), "another host's key")
	programs, problems := Compile(Options{Dir: dir, Inventories: []string{"a,"}})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	if got := operands(programs[0]); strings.Contains(got, ".out.") || !strings.Contains(got, ".own.rolec-notes/page") {
		t.Errorf("the task copies:\n%s", got)
	}
}
