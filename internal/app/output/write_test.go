package output

import (
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
)

// contentsOf maps each path below a folder to its owner's and others' access, and its content.
func contentsOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(filepath.Join(dir, path)) // A folder has none.
		found[path] = info.Mode().String() + string(content)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestOnlyTheLastRenderingOfAHostCounts(t *testing.T) {
	request := Request{RemoteBase: &url.URL{Scheme: "https", Host: "example.com"}}
	secret := programOf("b", "", 100)
	secret.Plays[0].Steps[0].(*ir.Task).Secrets = []string{"secrets/token"}
	last := []*ir.Program{programOf("a", "", 100), secret}
	write := func(earlier ...*ir.Program) map[string]string {
		dir := t.TempDir()
		writer := NewWriter(filepath.Join(dir, "out"))
		var hosts []Host
		for _, program := range append(earlier, last...) {
			hosts = append(hosts, writer.Add(request.Render(program)))
		}
		if err := writer.Commit(Files(hosts[len(earlier):])); err != nil {
			t.Fatal(err)
		}
		return contentsOf(t, dir)
	}
	// One has other contents, one another mode, and one is gone.
	if diff := cmp.Diff(write(), write(programOf("a", "", 200), programOf("b", "", 100), programOf("c", "", 300))); diff != "" {
		t.Errorf("(-written once +written again):\n%s", diff)
	}
}

func TestDiscardedOutputLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	writer := NewWriter(filepath.Join(dir, "new", "folders", "out"))
	hosts := []Host{writer.Add(Request{}.Render(programOf("a", "", 100)))}
	if len(contentsOf(t, dir)) == 0 {
		t.Error("the host was not written when it was added")
	}
	writer.Discard()
	writer.Add(Request{}.Render(programOf("b", "", 100)))
	if writer.Commit(Files(hosts)) == nil {
		t.Error("it was committed all the same")
	}
	if left := contentsOf(t, dir); len(left) > 0 {
		t.Error(slices.Sorted(maps.Keys(left)))
	}
}

func TestFolderThatAppearsDuringABuildIsKept(t *testing.T) {
	dir := t.TempDir()
	writer := NewWriter(dir)
	defer writer.Discard()
	hosts := []Host{writer.Add(Request{}.Render(programOf("a", "", 100)))}
	if err := os.WriteFile(filepath.Join(dir, "notes"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := writer.Commit(Files(hosts)); err == nil || len(contentsOf(t, dir)) != 1 {
		t.Errorf("got %v, and the folder holds %d files", err, len(contentsOf(t, dir)))
	}
}
