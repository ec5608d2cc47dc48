package shell

import (
	"archive/tar"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// What the file modules do is held to Ansible's recorded answers in the package
// conformance. These tests are about the flags of apply.sh, and the node's tools.

// toolArchive returns an archive of the file "tool", which holds its own name.
func toolArchive(t *testing.T) string {
	const name = "tool"
	var archive strings.Builder
	writer := tar.NewWriter(&archive)
	if err := writer.AddFS(fstest.MapFS{name: {Data: []byte(name), Mode: 0o755, ModTime: time.Unix(1e9, 0)}}); err != nil || writer.Close() != nil {
		t.Fatal("cannot make the archive")
	}
	return archive.String()
}

func TestCheckForeseesEveryChangeAndMakesNone(t *testing.T) {
	private := ir.Attributes{Mode: ir.Text("0600")}
	var steps []ir.Step
	for _, action := range []ir.Step{
		&ir.Directory{Path: ir.Text("new/folder"), Attributes: ir.Attributes{Mode: ir.Text("0700")}},
		&ir.File{Path: ir.Text("new/folder/file"), Content: ir.Text("made\n")},
		&ir.File{Path: ir.Text("copy"), From: ir.Text("new/folder/file")},
		&ir.File{Path: ir.Text("merged"), From: ir.Text("source/")},
		&ir.File{Path: ir.Text("config"), Content: ir.Text("new\n"), Safeguards: ir.Safeguards{Backup: true}},
		&ir.Link{Path: ir.Text("link"), Target: ir.Text("copy")},
		&ir.Touch{Path: ir.Text("key"), Attributes: private},
		&ir.Remove{Path: ir.Text("doomed")},
		&ir.Unpack{Into: ir.Text("new"), Content: ir.Text(toolArchive(t))},
		&ir.Unpack{Into: ir.Text("."), Content: ir.Text(toolArchive(t)), Attributes: private},
	} {
		steps = append(steps, task(action))
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		for _, name := range []string{"config", "key", "doomed/file", "source/file"} {
			n.write(name, "old\n")
		}
		const changesAll = "ok=10 changed=10 failed=0"
		before := n.snapshot("")
		n.run(program(steps...), "--check", "--diff").want(changesAll).says("+made\n", "-old\n+new\n", "key: mode 0644", "-> mode 0600")
		if diff := cmp.Diff(before, n.snapshot("")); diff != "" {
			t.Errorf("--check changed the node:\n%s", diff)
		}
		n.apply(steps...).want(changesAll)
		n.run(program(steps...), "--check").want("ok=10 changed=0 failed=0")
	})
}

func TestATaskCanOverruleDiff(t *testing.T) {
	writes := func(name string, diff ir.Switch) ir.Step {
		step := task(&ir.File{Path: ir.Text(name), Content: ir.Text(name + "\n")})
		step.Diff = diff
		return step
	}
	p := program(writes("never", ir.Off), writes("always", ir.On), writes("asked", ir.Unset))
	eachNode(t, func(t *testing.T, n *testNode) {
		if log := n.run(p, "--check").says("+always").stdout; strings.Contains(log, "never") || strings.Contains(log, "asked") {
			t.Errorf("without --diff:\n%s", log)
		}
		if log := n.run(p, "--diff").says("+always", "+asked").stdout; strings.Contains(log, "never") {
			t.Errorf("with --diff:\n%s", log)
		}
	})
}

// busyBoxNode has only BusyBox's programs, and those named.
func busyBoxNode(t *testing.T, others ...string) *testNode {
	busybox := testkit.Need(t, "busybox")
	n := newNode(t, testkit.Shell{Name: "busybox", Argv: []string{busybox, "sh"}})
	n.write("bin/.keep", "")
	for _, name := range append(others, "flock") {
		testkit.Succeed(n.t, os.Symlink(testkit.Need(t, name), n.path("bin/"+name)))
	}
	// This fails for the programs that are there already.
	_ = n.shellCommand(busybox + " --install -s " + string(quote(n.path("bin")))).Run()
	n.env = []string{"PATH=" + n.path("bin")}
	return n
}

func TestDownloadAndUnpackWithoutCurlOrGNUTar(t *testing.T) {
	archive := toolArchive(t)
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{"tool.tar": {Data: []byte(archive), ModTime: time.Unix(1e9, 0)}}))
	t.Cleanup(server.Close)
	url, checksum := ir.Text(server.URL+"/tool.tar"), ir.Text(fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(archive))))
	steps := []ir.Step{
		task(&ir.Directory{Path: ir.Text("opt/tool"), Attributes: ir.Attributes{Mode: ir.Text("0750")}}),
		task(&ir.Fetch{URL: url, Path: ir.Text("opt"), Checksum: checksum}),
		task(&ir.Fetch{URL: url, Path: ir.Text("unpinned"), Attributes: ir.Attributes{Mode: ir.Text("go-r")}}),
		task(&ir.Unpack{Archive: ir.Text("opt/tool.tar"), Into: ir.Text("opt/tool"), Attributes: ir.Attributes{Mode: ir.Text("0700")}}),
	}
	for name, n := range map[string]*testNode{"BusyBox's wget": busyBoxNode(t), "GNU's wget": busyBoxNode(t, "wget")} {
		t.Log(name)
		n.apply(steps...).want("ok=4 changed=4 failed=0")
		n.apply(steps...).want("ok=4 changed=0 failed=0")
		n.wantEdited("opt/tool/tool", "-rwx------ tool")
		n.wantEdited("unpinned", "-rw------- "+archive)
		n.apply(task(&ir.Fetch{URL: url + ".absent", Path: ir.Text("absent")})).want(editFailed).says("404")
	}
}

func TestCopyOfAFolderOnTheNode(t *testing.T) {
	copies := func(to string) *ir.Task { return task(&ir.File{Path: ir.Text(to), From: ir.Text("source/")}) }
	eachNode(t, func(t *testing.T, n *testNode) {
		n.write("source/file", "text")
		n.write("merged/file", "old")
		testkit.Succeed(n.t, os.Symlink("file", n.path("source/link")))
		n.apply(copies("merged")).want(editChanged)
		n.apply(copies("merged")).want(editSame)
		n.wantEdited("merged/link", "Lrwxrwxrwx text")
		n.apply(copies("no/parent")).want(editFailed).says("does not exist")
	})
}
