package main_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/aptrepo"
)

func (s *site) repository() (*aptrepo.Repository, string) {
	repo := aptrepo.New(s)
	server := httptest.NewServer(repo)
	s.Cleanup(server.Close)
	return repo, server.URL
}

// debs makes packages from texts such as "web 1; Depends: lib".
func (s *site) debs(texts ...string) (debs []string) {
	for _, text := range texts {
		parts := strings.Split(text, "; ")
		debs = append(debs, aptrepo.Deb(s, parts[0], parts[1:]...))
	}
	return debs
}

// withoutApt is the start of a line that finds no program but rolec.
const withoutApt = `mkdir -p bare && ln -sf "$(command -v rolec)" bare && PATH=$PWD/bare `

func TestBundleNamesMissingDependencies(t *testing.T) {
	s := newSite(t)
	for i, deb := range s.debs("web 1; Depends: libc6 (>= 2), lib (>= 1:1), mta | mailer, tls (>= 3)", "lib 2", "mailer 1; Pre-Depends: spool", "ssl 1; Provides: tls",
		"a 1; Depends: b", "b 1; Depends: a, ssl:any", "unused 1; Depends: nothing", "plugin 1; Depends: own") {
		s.write(fmt.Sprintf("debs/%d.deb", i), deb)
	}
	const bundle = "rolec bundle -o b --packages debs --platform debian-13"
	s.tasks(`apt: {name: [web, a]}`)
	s.exits(1, bundle, "site.yml:4:5: error: the bundle lacks dependencies for debian-13", ": mailer needs spool; web needs lib (>= 1:1); web needs tls (>= 3)\n", "1 error")
	s.run(bundle + ` -e '{"rolec_preinstalled_packages": ["mta", "lib", "tls"]}'`)

	s.tasks(`copy: {src: own.deb, dest: /tmp}`, `apt: {deb: /tmp/own.deb}`, `apt: {name: plugin}`)
	s.write("files/own.deb", s.debs("own 1; Depends: a, absent")[0])
	s.exits(1, bundle, "site.yml:5:5: error: the bundle lacks dependencies", "own needs absent")
	s.write("files/own.deb", s.debs("own 1; Depends: a")[0])
	s.omits("what install.sh tries", s.run(bundle+" && cat b/hosts/node1/needs", "deb\town"), "plugin")
}

// The released rolec made testdata/format1, from its site.yml.
func TestFormat1StillOpens(t *testing.T) {
	s := newSite(t)
	old := testkit.Copy(t, os.DirFS("."), "testdata/format1")
	s.run("cp " + old + "/* . && mkdir old && tar -C old -xf bundle.tar.gz && cp rolec.lock old.lock && rm -r group_vars")
	s.run("rolec fetch --from old && cmp rolec.lock old.lock && rolec bundle -o new --packages old/packages && cmp new/rolec.lock old/rolec.lock && diff -r new/packages old/packages", "1 fetched")
	s.run(`rm -r rolec.lock "$ROLEC_CACHE_DIR" && rolec fetch --from old && cmp rolec.lock old.lock`)
}

func TestBundleSaysWhatItCannotCheck(t *testing.T) {
	s := newSite(t)
	s.write("debs/a.deb", s.debs("plugin 1; Depends: absent")[0])
	s.tasks(`apt: {deb: /opt/own.deb}`, `apt: {name: plugin}`)
	s.run("rolec bundle --strict -o b --packages debs --platform debian-13", "site.yml:4:5: notice: only the node has this task's package")
}
