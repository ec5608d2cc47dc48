package main_test

import (
	"fmt"
	"testing"

	"github.com/rolec/rolec/internal/testkit/rpmfile"
)

// These tests need no dnf. TestBundleOfRPMs in the lab has the real one.

func newRPMSite(t *testing.T, rpms ...string) *site {
	s := newSite(t)
	s.write("group_vars/all/tests.yml", "rolec_platform: rocky-9\nrolec_arch: amd64\nrolec_repositories: [\"{{ server }}/repo\"]\n")
	for i, text := range rpms {
		s.write(fmt.Sprintf("rpms/%d.rpm", i), rpmfile.New(t, text))
	}
	return s
}

func TestBundleNamesMissingRPMs(t *testing.T) {
	s := newRPMSite(t, "web 1 x86_64; requires libc.so.6(GLIBC_2.34)(64bit); requires lib >= 3; requires (mta or mailer); requires libtls.so.3()(64bit); requires /usr/bin/tool",
		"lib 2", "lib 3 aarch64", "mailer 1; requires spool", "tool 1; file /usr/bin/tool; provides hammer = 2", "unused 1; requires nothing", "plugin 1; requires own")
	const bundle = "rolec bundle -o b --packages rpms"
	s.tasks(`dnf: {name: [web, hammer >= 2, "{{ server }}/4.rpm"]}`)
	s.exits(1, bundle, "site.yml:4:5: error: the bundle lacks dependencies for rocky-9", ": mailer needs spool; web needs lib >= 3; web needs libtls.so.3()(64bit)\n", "1 error")
	s.omits("the bundle", s.run(bundle+` -e '{"rolec_preinstalled_packages": ["mta", "lib", "libtls.so.3"]}' && cat b/hosts/node1/needs b/packages/sets/*/repodata/primary.xml b/*.json`,
		"pkg:rpm/rocky/web@1-1?arch=x86_64", "rpms\tweb|hammer >= 2|tool-1-1.noarch\t", `<location href="packages/web-1-1.x86_64.rpm">`, `<rpm:entry name="lib" flags="GE" ver="3">`), "aarch64")

	s.tasks(`copy: {src: own.rpm, dest: /tmp}`, `dnf: {name: /tmp/own.rpm}`, `package: {name: plugin}`)
	s.write("files/own.rpm", rpmfile.New(t, "own 1; requires lib; requires absent"))
	s.exits(1, bundle, "site.yml:5:5: error: the bundle lacks dependencies", "own needs absent")
	s.write("files/own.rpm", rpmfile.New(t, "own 1; requires lib"))
	s.omits("what install.sh tries", s.run(bundle+" && cat b/hosts/node1/needs", "rpms\tlib\t"), "plugin")

	for task, want := range map[string]string{
		`dnf: {name: hammer > 2}`:                          "cannot bundle the package hammer > 2",
		`dnf: {name: "@Development Tools"}`:                "a bundle has no groups",
		`dnf: {name: "@nodejs:20"}`:                        "a repository that has no streams",
		`dnf: {name: tool, state: latest, security: true}`: "chooses updates by advisories",
	} {
		s.tasks(task)
		s.exits(1, bundle, want)
	}
	s.tasks(`dnf: {name: tool}`)
	whole := s.read("rpms/4.rpm")
	s.write("rpms/cut.rpm", whole[:len(whole)-1])
	s.write("rpms/page.rpm", "<html>")
	s.exits(1, bundle, "cut.rpm: it is cut short", "page.rpm: it is not an RPM package")
	s.write("rpms/cut.rpm", rpmfile.New(t, "node 20; stream node:20:1:c0ffee"))
	s.exits(1, "rm rpms/page.rpm; "+bundle, "cut.rpm: it is of the modular stream node:20")
}

func TestPreinstalledRPMsLeaveDnfAlone(t *testing.T) {
	s := newRPMSite(t)
	s.tasks(`dnf: {name: [web, "@Development Tools", lib >= 2]}`, `dnf: {name: old, state: absent}`)
	s.write("group_vars/all/more.yml", "rolec_preinstalled_packages: [web, lib, '@Development Tools']\n")
	s.omits("the bundle", s.run("rolec fetch && rolec bundle --strict -o b && ls b && cat b/hosts/node1/*", "installed\tweb"), "dnf.sh", "rolec-bundle", "notice")
}

func TestPinnedRPMsNeedNoDnf(t *testing.T) {
	s := newRPMSite(t)
	web, lib := rpmfile.New(t, "web 1; requires lib"), rpmfile.New(t, "lib 1")
	s.handle("/repo/Packages/web.rpm", reply(web))
	s.handle("/blobs/lib.rpm", reply(lib))
	s.tasks(`dnf: {name: web}`)
	s.run(withoutApt+"rolec fetch", "notice: no packages were fetched", "this machine lacks python3-dnf or rpm")

	// As Request.Key makes it. Locks that are committed depend on that.
	key := hexOf(fmt.Sprintf(`"rocky-9/amd64" ["\"web\" []"] ["%s/repo given-1"]`, s.url))[:12]
	s.write("rolec.lock", fmt.Sprintf(`{version: 1, packages: {rocky-9/amd64: {sets: {"%s": {wants: [web], packages: [lib, web]}},
from: {"%s/repo": ["lib 1-1 noarch ../blobs/lib.rpm %s", "web 1-1 noarch Packages/web.rpm %s"]}}}}`, key, s.url, digest(lib), digest(web)))
	s.run(withoutApt+"rolec fetch && rolec bundle -o first && ls first/packages/rocky-9", "2 fetched", "lib-1-1.noarch.rpm")
	s.run(`rm -r "$ROLEC_CACHE_DIR" rolec.lock && ` + withoutApt + "rolec fetch --from first && rolec bundle -o again && diff -r first again")

	s.write("rpms/own.rpm", rpmfile.New(t, "web 2; requires lib"))
	s.omits("a bundle with a package collected by hand", s.run("rolec bundle -o b --packages rpms && ls -R b/packages", "web-2-1", "lib-1-1"), "web-1-1")

	s.handle("/blobs/lib.rpm", reply(rpmfile.New(t, "lib 1; provides more")))
	s.exits(1, `rm -r "$ROLEC_CACHE_DIR" && rolec fetch`, "cannot fetch the package lib 1-1 (noarch)", "its content is not what was signed and pinned")
}

func TestFetchStopsAtWhatDnfAloneCanSee(t *testing.T) {
	s := newRPMSite(t)
	s.write("group_vars/all/tests.yml", "rolec_platform: rocky-9\n")
	for task, want := range map[string]string{
		`command: dnf -y module enable nodejs:20`:                                                  "this task chooses a modular stream",
		`dnf: {name: "@nodejs:20"}`:                                                                "cannot bundle the modular stream @nodejs:20",
		`dnf: {name: "@core"}`:                                                                     "cannot bundle the group @core",
		`command: dnf config-manager --add-repo {{ server }}/x.repo`:                               "cannot tell which repositories this task adds",
		`command: dnf config-manager --set-enabled other`:                                          "does not know the address of the repository other",
		`yum_repository: {name: x, description: x, baseurl: "{{ server }}/$contentdir"}`:           "a variable that rolec does not know",
		`yum_repository: {name: x, description: x, baseurl: "file:///media"}`:                      "only by https:// and http://",
		`dnf: {name: web, releasever: "9.4"}`:                                                      "with --releasever=9.4",
		`replace: {path: /etc/yum.repos.d/rocky.repo, regexp: mirrorlist, replace: "#mirrorlist"}`: "cannot tell which repositories this task adds",
	} {
		s.tasks(task, `dnf: {name: web}`)
		s.run(withoutApt+"rolec fetch", "site.yml:4:5: notice: no packages were fetched", want)
	}
	s.write("secrets/token", "canary")
	const token = "{{ lookup('file', 'secrets/token') }}"
	for settings, want := range map[string]string{`", username: me, password: "` + token: "lacks python3-dnf", "/" + token: "depends on a secret"} {
		s.tasks(`yum_repository: {name: x, description: x, baseurl: "{{ server }}`+settings+`"}`, `dnf: {name: web}`)
		s.omits("the output", s.run(withoutApt+"rolec fetch", want), "canary")
	}
	s.tasks(`dnf: {name: web}`)
	s.run(withoutApt+"rolec fetch -e rolec_platform=el-9", "knows no repositories for the platform el-9")
}
