//go:build e2e

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/aptrepo"
)

// packageProject is a project for the host node1, whose platform's repositories the lab's server stands in for.
type packageProject struct {
	*lab.User
	t    *testing.T
	lab  *lab.Lab
	repo *aptrepo.Repository
	url  string
}

func newPackageProject(t *testing.T, l *lab.Lab) *packageProject {
	p := &packageProject{User: l.User(), t: t, lab: l, repo: aptrepo.New(t)}
	p.url = strings.TrimSuffix(l.Handle("debian/", http.StripPrefix("/debian", p.repo).ServeHTTP), "/")
	p.repo.Publish(l.Release + "-updates")
	p.repo.Publish(l.Release + "-security")
	p.Write("archive.asc", p.repo.Key.Armored)
	p.Write("ansible.cfg", "[defaults]\ninventory = hosts\n")
	p.Write("hosts", "node1 rolec_platform="+l.Platform()+"\n")
	p.Write("group_vars/all.yml", "rolec_repository_keys: [archive.asc]\n")
	return p
}

func (p *packageProject) tasks(tasks ...string) {
	p.Write("site.yml", "- hosts: all\n  become: true\n  gather_facts: false\n  tasks:\n  - "+strings.Join(tasks, "\n  - ")+"\n")
}

// pack fetches and bundles, as a user who is not root, and returns the archive.
func (p *packageProject) pack(flags ...string) string {
	p.t.Helper()
	p.Rolec(append([]string{"fetch", "--mirror=http://deb.debian.org/debian=" + p.url, "--mirror=http://deb.debian.org/debian-security=" + p.url}, flags...)...)
	p.Rolec("bundle", "--strict", "-o", "bundle.tar.gz")
	return testkit.Read(p.t, filepath.Join(p.Dir, "bundle.tar.gz"))
}

func TestBundleOfPinnedPackages(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	p, h := newPackageProject(t, l), l.Host("node1", 11)
	deb := func(title string, fields ...string) string { return aptrepo.Deb(t, title, fields...) }
	preinstall := func(debs ...string) {
		for i, content := range debs {
			h.WriteFile("/var/tmp/debs/"+strings.Repeat("x", i+1)+".deb", content, 0o644)
		}
		h.Run("dpkg --install /var/tmp/debs/*.deb 2>&1 && rm -r /var/tmp/debs")
	}
	p.repo.Publish(l.Release, deb("t-web 2", "Depends: t-lib (>= 1), t-core (= 2)", "Recommends: t-docs"), deb("t-lib 2"), deb("t-core 2"), deb("t-docs 2"),
		deb("t-plugin 2", "Depends: t-core (= 2)"), deb("t-tool 2"), deb("t-helper 2"), deb("t-unused 2"))
	p.Write("files/own.deb", deb("t-own 2", "Depends: t-helper"))
	p.tasks(`{name: First, copy: {src: own.deb, dest: /opt/own.deb}}`, `{name: Web, apt: {name: t-web, update_cache: true}}`,
		`{name: Tool, apt: {name: t-tool=2}}`, `{name: Own, apt: {deb: /opt/own.deb}}`)
	lab.Boot(h)
	mountBundle(h, p.pack())

	preinstall(deb("t-lib 3"), deb("t-core 3"), deb("t-tool 3"), deb("t-own 3"))
	expectBundleRefused(t, h, "do not suffice to install t-web here", "t-core (= 2) but 3 is to be installed",
		"do not suffice to install t-tool=2 here", "DOWNGRADED", "this host has t-own 3, and a task installs the older 2")

	h.Run("dpkg --purge t-tool t-own")
	preinstall(deb("t-core 1"), deb("t-plugin 1", "Depends: t-core (= 1)"))
	expectBundleRefused(t, h, "installing t-web would remove t-plugin", "rolec_packages")

	p.Write("host_vars/node1.yml", "rolec_packages: [t-plugin]\n")
	mountBundle(h, p.pack())
	l.StopServer()
	expectChangedTasks(t, installBundle(h), "First", "Web", "Tool", "Own")
	expect(t, h, `dpkg-query -Wf '${Package}=${Version} ' 't-*'`, "t-core=2 t-docs=2 t-helper=2 t-lib=3 t-own=2 t-plugin=2 t-tool=2 t-web=2")
	expectChangedTasks(t, installBundle(h))
}
