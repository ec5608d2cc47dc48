package main_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// site is a project with one host, a cache of its own, and a server on the loopback interface.
type site struct {
	*testing.T
	dir, cache, url string
	env             []string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	requests map[string]int
}

func newSite(t *testing.T) *site {
	t.Parallel()
	return anotherSite(t)
}

func anotherSite(t *testing.T) *site {
	s := &site{T: t, dir: t.TempDir(), cache: t.TempDir(), handlers: map[string]http.HandlerFunc{}, requests: map[string]int{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.write("ansible.cfg", "[defaults]\ninventory = hosts\n")
	s.write("hosts", "node1\n")
	s.write("group_vars/all/site.yml", fmt.Sprintf("server: %s\nregistry: %s\nroot: %s/root\nrolec_arch: %s\n", s.url, s.registry(), s.dir, runtime.GOARCH))
	testkit.Succeed(s, os.Mkdir(s.path("root"), 0o755))
	return s
}

func (s *site) registry() string { return strings.TrimPrefix(s.url, "http://") }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	handler := s.handlers[r.URL.Path]
	s.requests[r.URL.Path]++
	s.mu.Unlock()
	if handler == nil {
		handler = http.NotFound
	}
	handler(w, r)
}

// handle answers the requests for a path with each handler in turn, and then with the last.
func (s *site) handle(path string, handlers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests[path] = 0
	s.handlers[path] = func(w http.ResponseWriter, r *http.Request) { handlers[min(s.count(path), len(handlers))-1](w, r) }
}

func (s *site) count(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[path]
}

func (s *site) stopServing() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.handlers)
}

func reply(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) }
}

func digest(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }

func hexOf(content string) string { return strings.TrimPrefix(digest(content), "sha256:") }

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name, content string) {
	s.Helper()
	testkit.Write(s, s.path(name), content)
}

// read returns a file's content, or "" if there is no such file.
func (s *site) read(name string) string {
	s.Helper()
	content, err := os.ReadFile(s.path(name))
	if !errors.Is(err, fs.ErrNotExist) {
		testkit.Succeed(s, err)
	}
	return string(content)
}

// tasks writes the playbook. The first task is on line 4.
func (s *site) tasks(tasks ...string) {
	s.write("site.yml", "- hosts: all\n  gather_facts: false\n  tasks:\n  - "+strings.Join(tasks, "\n  - ")+"\n")
}

func getURL(name, more string) string {
	return fmt.Sprintf(`get_url: {url: "{{ server }}/%s", dest: "{{ root }}/%s", %s}`, name, filepath.Base(name), more)
}

// command prepares a line of shell. TestMain has put rolec on the PATH.
func (s *site) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = s.dir
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "ROLEC_CACHE_DIR=" + s.cache, "ROLEC_STATE_DIR=" + s.path("state")}, s.env...)
	return cmd
}

// exits runs a line that must end with a status and print some texts, and returns all that it printed.
func (s *site) exits(status int, line string, wants ...string) string {
	s.Helper()
	cmd := s.command(line)
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status {
		s.Fatalf("%s: exit status %d, want %d:\n%s", line, got, status, out)
	}
	s.mentions(line, string(out), wants...)
	return string(out)
}

func (s *site) run(line string, wants ...string) string {
	s.Helper()
	return s.exits(0, line, wants...)
}

func (s *site) mentions(what, text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Errorf("%s does not mention %q:\n%s", what, want, text)
		}
	}
}

func (s *site) omits(what, text string, unwanted ...string) {
	s.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			s.Errorf("%s mentions %q:\n%s", what, word, text)
		}
	}
}

// expectCache checks that the cache has so many entries, and that each is what its name says.
func (s *site) expectCache(want int) {
	s.Helper()
	entries, err := filepath.Glob(s.cache + "/v1/*/sha256/*")
	if testkit.Succeed(s, err); len(entries) != want {
		s.Errorf("the cache has %v, want %d entries", entries, want)
	}
	for _, entry := range entries {
		content, err := os.ReadFile(entry)
		if testkit.Succeed(s, err); hexOf(string(content)) != filepath.Base(entry) {
			s.Errorf("%s is a bad entry", entry)
		}
	}
}
