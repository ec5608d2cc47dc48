package conformance

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rolec/rolec/internal/testkit"
)

var recordDownloads = flag.Bool("record-downloads", false, "first rewrite the answers of TestDownloads with ansible-playbook")

// The play is outside the suite because it needs a server.
const downloadsPlay = "testdata/downloads"

func TestDownloads(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl")
	server := httptest.NewServer(downloads())
	t.Cleanup(server.Close)
	files := map[string][]byte{"args": []byte("-e server=" + server.URL)}
	for _, name := range []string{"site.yml", "hosts.ini"} {
		content, err := os.ReadFile(filepath.Join(downloadsPlay, name))
		testkit.Succeed(t, err)
		files[name] = content
	}
	recorded := filepath.Join(downloadsPlay, "expected.json")
	if *recordDownloads {
		testkit.Succeed(t, os.WriteFile(recorded, askAnsible(t, files), 0o644))
	}
	var want answers
	readJSON(t, recorded, &want)
	conform(t, files, want)
}

// askAnsible returns the expected.json of a play.
func askAnsible(t *testing.T, files map[string][]byte) []byte {
	t.Helper()
	suite := fstest.MapFS{"templates.json": {Data: []byte(`{"cases": []}`)}}
	for name, content := range files {
		suite["plays/play/"+name] = &fstest.MapFile{Data: content}
	}
	dir := t.TempDir()
	testkit.Succeed(t, os.CopyFS(dir, suite))
	if output, err := exec.Command("python3", "conform", "record", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, output, listing(files))
	}
	recorded, err := os.ReadFile(filepath.Join(dir, "plays/play/expected.json"))
	testkit.Succeed(t, err)
	return recorded
}

//nolint:errcheck // A response that is cut short fails the client.
func downloads() http.Handler {
	const tool = "version 1"
	released, digest := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), sha256.Sum256([]byte(tool))
	mux := http.NewServeMux()
	// serve answers with a text, and a header that is given as its name and value.
	serve := func(path, text string, header ...string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if len(header) > 0 {
				w.Header().Set(header[0], header[1])
			}
			http.ServeContent(w, r, "", released, strings.NewReader(text))
		})
	}
	serve("/v1/tool", tool)
	serve("/v1/tool.sha256", fmt.Sprintf("%x\n", digest))
	serve("/SHA256SUMS", fmt.Sprintf("%064d  other-tool\n%x *./tool\n", 0, digest))
	serve("/attachment", "attached", "Content-Disposition", `attachment; filename="../my tool.txt"`)
	mux.Handle("/latest", http.RedirectHandler("/v1/tool", http.StatusFound))
	mux.HandleFunc("/cut-short", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		io.WriteString(w, "half")
	})
	mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != `p"a:s\s` {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		io.WriteString(w, "private")
	})
	mux.HandleFunc("/headers", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, r.Header["User-Agent"], r.Header["X-Token"], r.Header["Authorization"], r.Header["Cache-Control"])
	})
	mux.HandleFunc("/compressed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		defer compressed.Close()
		io.WriteString(compressed, tool)
	})
	mux.HandleFunc("/download", func(w http.ResponseWriter, _ *http.Request) {
		compressed := gzip.NewWriter(w)
		defer compressed.Close()
		archive := tar.NewWriter(compressed)
		defer archive.Close()
		archive.AddFS(fstest.MapFS{"tool": {Data: []byte(tool), Mode: 0o755, ModTime: released}})
	})
	return mux
}
