package shell

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// releases serves a node's folder "served", and counts the requests.
type releases struct {
	*testNode
	url      string
	requests *atomic.Int32
}

func serveReleases(n *testNode) releases {
	testkit.Need(n.t, "curl")
	requests, files := new(atomic.Int32), http.FileServer(http.Dir(n.path("served")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if name := r.URL.Query().Get("as"); name != "" {
			w.Header().Set("Content-Disposition", "attachment; filename="+name)
		}
		files.ServeHTTP(w, r)
	}))
	n.t.Cleanup(server.Close)
	return releases{n, server.URL + "/", requests}
}

// publish serves app-VERSION.tar.gz.
func (r releases) publish(version string) {
	r.t.Helper()
	const script = `mkdir -p served && rm -rf app && mkdir -p app/bin app/share/empty && echo "tool $0" >app/bin/tool && chmod 750 app/bin/tool &&
		echo notes >'app/share/.my notes' && ln -s ../bin/tool app/share/link && ln -s nowhere app/share/broken && tar -czf "served/app-$0.tar.gz" app`
	cmd := exec.Command("sh", "-c", script, version)
	cmd.Dir = r.root
	testkit.Succeed(r.t, cmd.Run())
}

// unpacked returns the steps that stock a release, and the path of one of its members.
func (r releases) unpacked(version, member string) ([]ir.Step, ir.Expr) {
	file, folder := &ir.Var{Name: "download", Of: ir.String}, &ir.Var{Name: "tree", Of: ir.String}
	return []ir.Step{
		&ir.Download{URL: ir.Text(r.url + "app-" + version + ".tar.gz"), Name: ir.Text("app.tar.gz"), File: file},
		&ir.Tree{Folder: folder, Layers: []ir.Layer{{Kind: ir.ArchiveLayer, From: file, Options: ir.Texts("--strip-components=1")}}},
	}, ir.Concat(folder, ir.Text("/"+member))
}

func (r releases) install(version string) *ir.Task {
	steps, tool := r.unpacked(version, "bin/tool")
	return task(append(steps, &ir.File{Path: r.text("tool"), From: tool, Stocked: true, ModeOfSource: true})...)
}

func (r releases) wantRequests(count int32) {
	r.t.Helper()
	if got := r.requests.Swap(0); got != count {
		r.t.Errorf("%d requests, want %d", got, count)
	}
}

func (r releases) wantSlots(count int) {
	r.t.Helper()
	if slots, _ := filepath.Glob(r.state + "/stock/[^.]*/*"); len(slots) != count {
		r.t.Errorf("the stock has %q, want %d", slots, count)
	}
}

// wantTree compares the types and modes of all that is in a folder.
func (n *testNode) wantTree(folder, want string) {
	n.t.Helper()
	cmd := exec.Command("sh", "-c", `find . -exec stat -c '%A %n' {} + | LC_ALL=C sort -k 2`)
	cmd.Dir = n.path(folder)
	got, err := cmd.Output()
	if testkit.Succeed(n.t, err); strings.Join(strings.Fields(string(got)), " ") != strings.Join(strings.Fields(want), " ") {
		n.t.Errorf("%s holds:\n%swant:%s", folder, got, want)
	}
}

func TestStockKeepsOneVersion(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		r := serveReleases(n)
		r.publish("1")
		r.publish("2")
		n.run(program(r.install("1")), "--check", "--diff").want("ok=1 changed=1 failed=0").says("+tool 1")
		r.wantRequests(1)
		if _, err := os.Stat(n.state); err == nil {
			t.Error("--check made the state folder")
		}

		n.boot(r.install("1")).want("ok=1 changed=1 failed=0")
		n.apply(r.install("1")).want("ok=1 changed=0 failed=0")
		r.wantRequests(1)
		if info, err := os.Stat(n.path("tool")); err != nil || info.Mode() != 0o750 {
			t.Errorf("the tool is %v, %v", info, err)
		}

		other := program(r.install("1"))
		other.Playbook = "other.yml"
		n.run(other).want("ok=1 changed=0 failed=0")
		n.apply(r.install("2")).want("ok=1 changed=1 failed=0")
		r.wantSlots(4)
		other.Plays = program(r.install("2")).Plays
		n.run(other).want("ok=1 changed=0 failed=0")
		r.wantSlots(2)
		r.wantRequests(1)
		if got := n.read("tool"); got != "tool 2\n" {
			t.Errorf("the tool is %q", got)
		}
	})
}

func TestStockedFolder(t *testing.T) {
	eachNode(t, func(_ *testing.T, n *testNode) {
		r := serveReleases(n)
		r.publish("1")
		steps, share := r.unpacked("1", "share")
		followed := &ir.File{Path: n.text("a"), Name: ir.Text("share"), From: share, Stocked: true, FollowInside: true,
			Attributes: ir.Attributes{Mode: ir.Text("0640")}, FolderMode: ir.Text("0710")}
		kept := &ir.File{Path: n.text("b"), From: share, Stocked: true, Attributes: ir.Attributes{Mode: ir.Text("0600")}, FolderMode: ir.Text("0700")}
		both := task(append(steps, followed, kept)...)
		n.apply(both).want("ok=1 changed=1 failed=0")
		n.apply(both).want("ok=1 changed=0 failed=0")
		n.wantTree("a", `drwx--x--- . drwx--x--- ./share -rw-r----- ./share/.my notes lrwxrwxrwx ./share/broken drwx--x--- ./share/empty -rw-r----- ./share/link`)
		n.wantTree("b", `drwx------ . -rw------- ./.my notes lrwxrwxrwx ./broken drwx------ ./empty lrwxrwxrwx ./link`)

		steps, absent := r.unpacked("1", "bin/absent")
		n.apply(task(append(steps, &ir.File{Path: n.text("c"), From: absent, Stocked: true})...)).
			want("ok=0 changed=0 failed=1").says("Could not find or access 'absent'")
	})
}

func TestStockedDownload(t *testing.T) {
	eachNode(t, func(t *testing.T, n *testNode) {
		r := serveReleases(n)
		n.write("served/tool", "one")
		file := &ir.Var{Name: "download", Of: ir.String}
		copied := func(download ir.Download) *ir.Task {
			download.URL, download.File = ir.Text(r.url+"tool?as=named"), file
			return task(&download, &ir.File{Path: n.text(""), Name: file, From: file, Stocked: true})
		}
		other := fmt.Sprintf("%x", sha256.Sum256([]byte("other")))
		n.apply(copied(ir.Download{Checksum: ir.Text("sha256:" + other)})).want("ok=0 changed=0 failed=1").says("did not match")
		n.apply(copied(ir.Download{Pin: ir.Pin{SHA256: other}, Retries: 1})).want("ok=0 changed=0 failed=1").says("rolec.lock pins")
		r.wantRequests(3)
		r.wantSlots(0)

		forced := copied(ir.Download{Force: true})
		n.apply(forced, forced).want("ok=2 changed=1 failed=0")
		n.write("served/tool", "two")
		n.apply(forced).want("ok=1 changed=1 failed=0")
		r.wantRequests(2)
		r.wantSlots(1)
		if got := n.read("named"); got != "two" {
			t.Errorf("the file is %q", got)
		}
	})
}
