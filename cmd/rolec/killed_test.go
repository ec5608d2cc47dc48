package main_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/internal/testkit"
)

// killWhen starts a command, and kills it as soon as a path matches. It reports whether that cut it short.
func (s *site) killWhen(line, pattern string) bool {
	s.Helper()
	cmd, ended := s.command("exec "+line), make(chan error)
	testkit.Succeed(s, cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for len(s.glob(pattern)) == 0 {
		select {
		case <-ended:
			return false
		case <-time.After(100 * time.Microsecond):
		}
	}
	_ = cmd.Process.Kill() // It may have ended meanwhile.
	return <-ended != nil
}

func (s *site) glob(pattern string) []string {
	if !filepath.IsAbs(pattern) {
		pattern = s.path(pattern)
	}
	found, err := filepath.Glob(pattern)
	testkit.Succeed(s, err)
	return found
}

// expectWholeBuild checks that out/ has each file that its manifest lists, and as it lists it.
func (s *site) expectWholeBuild(hosts int) {
	s.Helper()
	var manifest struct {
		Hosts map[string]struct {
			Files map[string]struct{ Path, SHA256 string }
		}
	}
	if testkit.Succeed(s, json.Unmarshal([]byte(s.read("out/manifest.json")), &manifest)); len(manifest.Hosts) != hosts {
		s.Fatalf("the manifest has %d hosts", len(manifest.Hosts))
	}
	for _, host := range manifest.Hosts {
		for _, file := range host.Files {
			if hexOf(s.read("out/"+file.Path)) != file.SHA256 {
				s.Fatalf("%s is not of this build", file.Path)
			}
		}
	}
}

func TestAKilledBuildLeavesAWholeOneAndThenNoKeys(t *testing.T) {
	s := newSite(t)
	s.write("hosts", "node[1:150]\n")
	s.tasks(`copy: {content: "{{ api_token }}", dest: /a}`)
	const build = "rolec build --target shell -e api_token="
	s.run(build + "first")
	// The last two are just before the folders change places, and just after.
	for i, moment := range []string{".out.*/new/node1/apply.sh", ".out.*/new/manifest.json", ".out.*/new/.gitignore", ".out.*/*/marker"} {
		if i == 3 {
			s.write("out/marker", "")
		}
		if s.killWhen(fmt.Sprint(build, "canary", i), moment); i == 0 && len(s.glob(".out.*")) == 0 {
			t.Error("the kill has left no draft to sweep")
		}
		s.expectWholeBuild(150)
	}
	s.run(build + "last && ! grep -r canary .")
	if left := s.glob(".*rolec-*"); left != nil {
		t.Errorf("it left %v", left)
	}
}

// Where folders cannot change places in one step, a kill can come between two renames.
func TestAFolderThatWasMovedAwayComesBack(t *testing.T) {
	s := newSite(t)
	s.tasks("command: a")
	s.run("rolec build && mkdir .out.rolec-1 && cp -r out .out.rolec-1/new && mv out .out.rolec-1/old")
	s.exits(1, "rolec build missing.yml")
	if s.expectWholeBuild(1); s.glob(".out.*") != nil {
		t.Error("the draft is left")
	}
}

func TestAKilledFetchOrBundleLeavesNothingOnceTheNextHasRun(t *testing.T) {
	s := newSite(t)
	large := strings.Repeat("0123456789abcdef", 1<<20)
	s.handle("/file", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, large[:1<<16])
		<-r.Context().Done()
	}, reply(large))
	s.tasks(getURL("file", "url_username: me, url_password: canary"))
	partial := s.cache + "/v1/partial/*"
	if !s.killWhen("rolec fetch", partial) || s.glob(partial) == nil {
		t.Fatal("the fetch has left nothing to sweep")
	}
	if s.run("rolec fetch"); s.glob(partial) != nil {
		t.Errorf("fetch left %v", s.glob(partial))
	}

	s.tasks(getURL("file", ""), "copy: {content: canary, dest: /a}\n    no_log: true")
	testkit.Succeed(s, os.Mkdir(s.path("dist"), 0o755))
	if !s.killWhen("rolec bundle -o dist/first.tar.gz", "dist/.first*/new") || s.glob("dist/.first*") == nil {
		t.Fatal("the bundle has left nothing to sweep")
	}
	if s.run("rolec bundle -o dist/second"); len(s.glob("dist/*")) != 1 {
		t.Errorf("bundle left %v", s.glob("dist/*"))
	}
}
