//go:build e2e

package main_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/aptrepo"
)

// aptSite is a site of Debian hosts, whose only repository is the test's.
type aptSite struct {
	*site
	repo    *aptrepo.Repository
	repoURL string
}

func newAptSite(t *testing.T) *aptSite {
	testkit.Need(t, "apt-get")
	s := &aptSite{site: newSite(t)}
	s.repo, s.repoURL = s.repository()
	// Whatever asks for another server, such as Debian's, asks the site's instead.
	s.env = []string{"http_proxy=" + s.url, "https_proxy=" + s.url}
	s.write("archive.gpg", s.repo.Key.Binary)
	s.write("group_vars/all/tests.yml", "rolec_platform: debian-13\nrolec_arch: amd64\nrolec_repository_keys: [archive.gpg]\nrolec_repositories: [deb "+s.repoURL+" trixie main]\n")
	return s
}

func (s *aptSite) publish(texts ...string) { s.repo.Publish("trixie", s.debs(texts...)...) }

func (s *aptSite) expectPackages(flags, want string) {
	s.Helper()
	if got := strings.Join(strings.Fields(s.run("rolec fetch --list=packages "+flags)), " "); got != want {
		s.Errorf("the packages are %q, want %q", got, want)
	}
}

// expectRefusal runs a fetch that must fail, and change neither the lock nor the cache.
func (s *aptSite) expectRefusal(line string, wants ...string) {
	s.Helper()
	const state = `cat rolec.lock 2>&1; find "$ROLEC_CACHE_DIR" -type f | sort`
	before := s.run(state)
	s.exits(1, line, append(wants, "nothing was fetched")...)
	if after := s.run(state); after != before {
		s.Errorf("%s has changed\n%s\ninto\n%s", line, before, after)
	}
}

func TestFetchResolvesPackages(t *testing.T) {
	s := newAptSite(t)
	s.publish("web 1:1.0+b1~x amd64; Depends: lib (>= 1), mta | other; Recommends: docs", "web 2 arm64; Depends: lib", "lib 1; Pre-Depends: base", "base 1",
		"mailer 1; Provides: mta", "other 1", "docs 1", "lean 1; Recommends: extra", "extra 1", "tool 1.1", "tool 1.2", "tool 2", "mod-a 1", "mod-b 1",
		"declared 1", "left 1; Conflicts: right", "right 1", "helper 1", "unused 1", "curl 1")
	s.write("hosts", "node1\nnode2\nnode3 rolec_arch=arm64\n")
	s.run("sed -i.old /rolec_arch/d group_vars/all/*.yml && rm group_vars/all/*.old")
	s.write("group_vars/all/more.yml", "rolec_packages: [declared]\nrolec_preinstalled_packages: [curl]\n")
	s.handle("/own.deb", reply(s.debs("own 1; Depends: helper; Recommends: unused")[0]))
	s.tasks(`apt: {name: [web, curl, "tool=1.*", "mod-*"]}`, `apt: {name: lean, install_recommends: false}`, `{command: echo left, register: side}`,
		`apt: {name: "{{ 'left' if side.stdout == 'left' else 'right' }}"}`, getURL("own.deb", ""), `apt: {deb: "{{ root }}/own.deb"}`, `apt: {name: unused, state: absent}`)
	s.expectPackages("-l node1", "declared lean left mod-* right tool=1.* web")
	s.run("rolec fetch", "fetched web 1:1.0+b1~x amd64")
	s.expectPackages("-l node2", "base=1 declared=1 docs=1 helper=1 lean=1 left=1 lib=1 mailer=1 mod-a=1 mod-b=1 right=1 tool=1.2 web=1:1.0+b1~x")
	s.expectPackages("-l node3", "base=1 declared=1 helper=1 lean=1 left=1 lib=1 mod-a=1 mod-b=1 right=1 tool=1.2 web=2")
	s.run("rolec fetch --list", "package\tarm64\tlib=1\t"+digest(s.repo.Get("pool/lib_1_all.deb")))
	if lock := s.read("rolec.lock"); strings.Count(lock, "wants:") != 2 || !strings.Contains(lock, "- lib 1 all pool/lib_1_all.deb sha256:") {
		t.Errorf("the lock should have a set for each architecture:\n%s", lock)
	}
	s.run("rolec bundle --strict -o b && cat b/packages/sets/*/Packages b/hosts/node1/needs b/CONTENTS.txt", "Filename: packages/debian-13/web_2_arm64.deb",
		"packages\tweb tool=1.* mod-a mod-b\n", "packages\tlean\t--no-install-recommends\n", "packages\tleft\tmay\n", "deb\town\t1\thelper,\t", "from "+s.repoURL)
}

func TestPinnedPackagesOutliveTheRepository(t *testing.T) {
	s := newAptSite(t)
	s.publish("web 1; Depends: lib, common", "lib 1", "common 1")
	s.tasks(`apt: {name: web}`)
	s.run("rolec fetch && rolec bundle -o first.tar.gz && rolec bundle -o first && cp rolec.lock first.lock", "3 fetched")
	s.publish("web 2; Depends: lib (>= 2), common", "lib 2", "common 2", "more 1; Depends: common", "picky 1; Depends: lib (>= 2)")

	const again = ` && cmp rolec.lock first.lock && rolec bundle -o again.tar.gz && cmp first.tar.gz again.tar.gz`
	s.run(`rm -r "$ROLEC_CACHE_DIR" && `+withoutApt+"rolec fetch"+again, "3 fetched")
	requests := s.repo.Requests()
	s.run("rolec fetch"+again, "0 fetched, 3 already")
	s.run(`rm -r "$ROLEC_CACHE_DIR" rolec.lock && `+withoutApt+"rolec fetch --from first"+again, "3 fetched")
	if s.repo.Requests() != requests {
		t.Error("the repository was asked for what was at hand")
	}

	s.repo.Put("pool/lib_1_all.deb", "")
	s.run(`rm -r "$ROLEC_CACHE_DIR"/v1`)
	s.exits(1, "rolec bundle -o b", "the cache lacks pinned packages, or has them damaged: common, lib, web")
	s.expectRefusal("rolec fetch", "site.yml:4:5: error: cannot fetch the package lib 1 (all) from "+s.repoURL+": the repository does not have it", "--update")
	s.repo.Put("pool/lib_1_all.deb", s.debs("lib 1; Section: forged")[0])
	s.expectRefusal("rolec fetch", "its content is not what was signed and pinned")
	s.run("mkdir hand && cp first/packages/debian-13/* hand && mv hand/lib_1_all.deb hand/renamed.deb && rolec fetch --from hand"+again, "3 fetched")
	s.exits(1, "echo >>first/packages/debian-13/web_1_all.deb && ROLEC_CACHE_DIR=empty rolec fetch --from first", "web 1 (all)", "is damaged")

	s.tasks(`apt: {name: [web, more]}`)
	s.exits(1, withoutApt+"rolec fetch", "error: no packages were fetched", "this machine has no apt-get")
	s.run("rolec fetch", "1 fetched")
	s.expectPackages("", "common=1 lib=1 more=1 web=1")
	s.tasks(`apt: {name: [web, more, picky]}`)
	s.run("rolec fetch")
	s.expectPackages("", "common=1 lib=2 more=1 picky=1 web=1")
	s.run("rolec fetch --update")
	s.expectPackages("", "common=2 lib=2 more=1 picky=1 web=2")
	if lock := s.read("rolec.lock"); strings.Count(lock, "wants:") != 1 || strings.Contains(lock, "lib 1") {
		t.Errorf("the lock has kept a set that nothing uses:\n%s", lock)
	}
	s.publish("more 1", "picky 1")
	s.expectRefusal("rolec fetch --update", "no repository has web any more")
	s.tasks(`ping:`)
	s.omits("the lock", s.run("rolec fetch && cat rolec.lock"), "packages")
}

func TestBadSignaturesChangeNothing(t *testing.T) {
	s := newAptSite(t)
	s.handle("/key.asc", reply(s.repo.Key.Armored))
	s.tasks(`get_url: {url: "{{ server }}/key.asc", dest: /etc/apt/trusted.gpg.d}`, `apt: {name: web}`)
	const release, index = "dists/trixie/InRelease", "dists/trixie/main/binary-amd64/Packages"
	forger := aptrepo.New(t)
	forger.Publish("trixie", s.debs("web 1")...)
	for _, harm := range []func(){
		func() { s.repo.Put(release, forger.Get(release)) },
		func() {
			s.repo.Put(release, strings.Replace(s.repo.Get(release), "Codename: trixie", "Codename: trixie\nLabel: forged", 1))
		},
		func() { s.repo.Put(index, strings.Replace(s.repo.Get(index), "Nobody", "Forger", 1)) },
		func() {
			s.repo.Put("dists/trixie/Release", regexp.MustCompile(`(?s)Suite:.*Packages\n`).FindString(s.repo.Get(release)))
			s.repo.Put(release, "")
		},
	} {
		s.publish("web 1")
		harm()
		s.expectRefusal("rolec fetch", "tests.yml:4:22: error: no packages were fetched for debian-13 on amd64: "+s.repoURL+" trixie main fails verification")
	}
	// trusted=yes turns nothing off. It only says that the failure was to be expected.
	s.run(`rolec fetch -e '{"rolec_repositories": ["deb [trusted=yes] `+s.repoURL+` trixie main"]}' && ! grep packages rolec.lock`, "cannot verify")
}

func TestRolesAddRepositories(t *testing.T) {
	s := newAptSite(t)
	s.publish("lib 1", "old 1", "held 1", "held 2")
	s.repo.Publish("trixie-updates", s.debs("lib 2")...)
	s.repo.Publish("trixie-security")
	s.repo.Publish("trixie-backports", s.debs("old 2", "lib 3")...)
	s.write("group_vars/all/tests.yml", "rolec_platform: debian-13\nrolec_arch: amd64\nrolec_repository_keys: [archive.gpg]\n")
	s.env = append(s.env, "ROLEC_MIRRORS=http://deb.debian.org/debian="+s.repoURL+" http://deb.debian.org/debian-security="+s.repoURL)
	tasks := []string{
		`apt_repository: {repo: "deb http://deb.debian.org/debian trixie-backports main"}`,
		`copy: {dest: /etc/apt/preferences.d/held, content: "Package: held\nPin: version 1\nPin-Priority: 900\n"}`,
	}
	for name, steps := range map[string][]string{
		"a": {`get_url: {url: "KEY-URL", dest: /etc/apt/keyrings/a.asc}`, `apt_repository: {repo: "deb [arch=amd64 signed-by=/etc/apt/keyrings/a.asc] REPO/ /"}`},
		"b": {`deb822_repository: {name: b, uris: "REPO", suites: x, components: main, signed_by: "KEY-URL"}`},
		"c": {`deb822_repository: {name: c, uris: "REPO", suites: x, components: main, signed_by: KEY-TEXT}`},
		"d": {`apt_key: {data: KEY-TEXT}`, `lineinfile: {path: /etc/apt/sources.list, line: "deb REPO x main"}`},
		"e": {`get_url: {url: "KEY-URL", dest: /tmp/e.key}`, `command: gpg --dearmor -o /usr/share/keyrings/e.gpg /tmp/e.key`,
			`copy: {dest: /etc/apt/sources.list.d/e.list, content: "deb [signed-by=/usr/share/keyrings/e.gpg] REPO x main # e"}`},
	} {
		repo, url := s.repository()
		for _, suite := range []string{"x", "/"} {
			repo.Publish(suite, s.debs("from-"+name+" 1; Depends: lib")...)
		}
		s.handle("/"+name+".asc", reply(repo.Key.Armored))
		fill := strings.NewReplacer("REPO", url, "KEY-URL", s.url+"/"+name+".asc", "KEY-TEXT", fmt.Sprintf("%q", repo.Key.Armored))
		for _, step := range steps {
			tasks = append(tasks, fill.Replace(step))
		}
	}
	s.tasks(append(tasks, `apt: {name: ["from-*", held]}`, `apt: {name: old, default_release: trixie-backports}`)...)
	s.run("rolec fetch && rolec bundle -o b && cat rolec.lock", "http://deb.debian.org/debian:", "- http://deb.debian.org/debian-security trixie-security main")
	s.expectPackages("", "from-a=1 from-b=1 from-c=1 from-d=1 from-e=1 held=1 lib=2 old=2")

	// A repository that is added for a pinned package supplies it. The other pins stay.
	s.repo.Publish("trixie-updates", s.debs("lib 2.1")...)
	s.repo.Publish("newer", s.debs("from-a 2")...)
	s.tasks(append(tasks, `apt_repository: {repo: "deb `+s.repoURL+` newer main"}`, `apt: {name: [from-a, from-b]}`)...)
	s.run("rolec fetch")
	s.expectPackages("", "from-a=2 from-b=1 lib=2")

	for _, task := range []string{`shell: echo deb x y z | tee /etc/apt/sources.list.d/x.list`, `replace: {path: /etc/apt/sources.list, regexp: main, replace: contrib}`} {
		s.tasks(task, `apt: {name: lib}`)
		s.exits(1, "rolec fetch", "site.yml:4:5: error: no packages were fetched", "cannot tell which repositories this task adds")
	}

	// A key that is named for one repository does not vouch for another.
	s.tasks(slices.Concat(tasks, []string{`apt_repository: {repo: "deb [signed-by=/etc/apt/keyrings/a.asc] ` + s.repoURL + ` trixie main"}`, `apt: {name: lib}`})...)
	s.expectRefusal("rolec fetch", "fails verification")
}

func TestRepositoryCredentialsStayPrivate(t *testing.T) {
	s := newAptSite(t)
	s.publish("lib 1")
	private, _ := s.repository()
	private.Key = s.repo.Key
	private.Publish("x", s.debs("paid 1; Depends: lib")...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "canary" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		private.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	address := strings.TrimPrefix(server.URL, "http://")
	s.write("secrets/token", "canary")
	const token, install = "{{ lookup('file', 'secrets/token') }}", `apt: {name: paid}`
	for _, tasks := range [][]string{
		{`apt_repository: {repo: "deb http://me:` + token + "@" + address + ` x main"}`, install},
		{`copy: {dest: /etc/apt/auth.conf.d/a.conf, content: "machine ` + server.URL + " login me password " + token + `"}`, `apt_repository: {repo: "deb ` + server.URL + ` x main"}`, install},
	} {
		s.tasks(tasks...)
		s.omits("the lock or the output", s.run(`rm -f rolec.lock && rolec fetch && rm -r "$ROLEC_CACHE_DIR" && rolec fetch && rolec bundle -o b && cat rolec.lock b/CONTENTS.txt`, "2 fetched", "paid 1 all"), "canary")
	}
	s.omits("a failure", s.exits(1, "rolec fetch --update --mirror "+server.URL+"="+server.URL, "cannot read "+server.URL+" x main: the server answered 401"), "canary")
	s.tasks(`apt_repository: {repo: "deb `+server.URL+"/"+token+` x main", filename: a}`, install)
	s.omits("a secret path", s.exits(1, "rolec fetch --list; rolec fetch || ! cat rolec.lock", "depends on a secret"), "canary")
}

// Whoever collects packages by hand, or makes no bundle, needs neither apt nor a repository.
func TestFetchGoesOnWithoutPackages(t *testing.T) {
	s := newAptSite(t)
	s.handle("/tool", reply(payload))
	s.write("debs/a.deb", s.debs("own 1; Depends: libc6 (>= 2)")[0])
	s.tasks(getURL("tool", ""), `apt: {name: "{{ names | default('own') }}"}`)
	s.run("rolec fetch --no-packages && cp rolec.lock plain.lock")
	for line, want := range map[string]string{
		withoutApt + "rolec fetch":                    "this machine has no apt-get",
		"rolec fetch":                                 "cannot read " + s.repoURL + " trixie main",
		`rolec fetch -e '{"rolec_repositories": []}'`: "1 already",
		`rolec fetch -e '{"rolec_repositories": null}' --platform generic`:   "knows no repositories for the platform generic",
		`rolec fetch -e '{"rolec_repositories": ["deb file:/srv/debs ./"]}'`: "only by https:// and http://",
	} {
		s.run(line+" && cmp rolec.lock plain.lock && rolec bundle --strict -o b --packages debs", want)
	}
	s.exits(1, "rolec bundle -o b", "cannot bundle the package own", "run rolec fetch")

	s.publish("web 1; Depends: libc6", "libc6 2")
	s.run("rolec fetch && cmp rolec.lock plain.lock", "site.yml:5:5: notice: no repository has own for debian-13")
	s.run("rolec fetch -e names=own,web && rolec bundle -o b -e names=own,web --packages debs && ls b/packages/* && cat rolec.lock", "own_1_all.deb", "libc6_2_all.deb", "lacks: [own]")
	s.write("debs/b.deb", s.debs("web 0.9")[0])
	s.omits("a bundle whose own packages are enough", s.run("rolec bundle -o b -e names=own,web --packages debs && ls -R b/packages", "web_0.9"), "libc6", "web_1")
	s.run(`rm -r "$ROLEC_CACHE_DIR" && rolec fetch -e names=own,web --from b && rolec bundle -o again -e names=own,web --packages b/packages && diff -r b again`,
		"no folder of --from has these packages as they are pinned: libc6, web")
}

// A key that rolec has not seen excuses a signature that cannot be checked, and none that is wrong.
func TestUnseenKeysExcuseNoForgery(t *testing.T) {
	s := newAptSite(t)
	s.publish("lib 1")
	repo, url := s.repository()
	publish := func() { repo.Publish("x", s.debs("web 1")...) }
	publish()
	s.write("files/own.asc", repo.Key.Armored)
	s.write("files/other.asc", s.repo.Key.Armored)
	const own, other, install = `copy: {src: own.asc, dest: /tmp}`, `copy: {src: other.asc, dest: /etc/apt/trusted.gpg.d}`, `apt: {name: web}`
	source := `apt_repository: {repo: "deb ` + url + ` x main"}`
	for _, tasks := range [][]string{{source, install}, {other, `shell: cat /srv/key | apt-key add -`, source, install}} {
		s.tasks(tasks...)
		s.run("rolec fetch && test ! -e rolec.lock", "notice: no packages were fetched", "cannot verify")
		s.exits(1, "rolec bundle -o b", "cannot bundle the package web")
	}
	s.tasks(other, source, install)
	s.expectRefusal("rolec fetch", "fails verification")

	s.tasks(strings.Replace(own, "/tmp", "/tmp/own.asc", 1), `command: gpg --dearmor -o /etc/apt/trusted.gpg.d/own.gpg /tmp/own.asc`, source, install)
	const release, index = "dists/x/InRelease", "dists/x/main/binary-amd64/Packages"
	for name, change := range map[string][2]string{release: {"Codename: x", "Codename: x\nLabel: forged"}, index: {"Nobody", "Forger"}} {
		repo.Put(name, strings.Replace(repo.Get(name), change[0], change[1], 1))
		s.expectRefusal("rolec fetch", "fails verification")
		publish()
	}
	s.run("rolec fetch", "fetched web 1")
	repo.Key = aptrepo.NewKey(t)
	publish()
	s.expectRefusal("rolec fetch --update", "cannot verify")
}

func TestOnlyAHostThatHadPinsMustHaveThem(t *testing.T) {
	s := newAptSite(t)
	s.publish("web 1", "lib 1")
	s.write("hosts", "node1\nnode2\n")
	repo, url := s.repository()
	repo.Publish("x")
	keyless := `{apt_repository: {repo: "deb ` + url + ` x main"}, when: "inventory_hostname == 'node2'"}`
	s.tasks(keyless, `apt: {name: web}`)
	s.run("rolec fetch && rolec fetch", "notice: no packages were fetched")
	s.tasks(keyless, `apt: {name: [web, lib]}`)
	s.exits(1, withoutApt+"rolec fetch", "error: no packages were fetched")
	s.run("rolec fetch && "+withoutApt+"rolec fetch", "fetched lib 1")
}

func TestAChosenReleaseOverrulesOldPins(t *testing.T) {
	s := newAptSite(t)
	s.publish("web 1", "mod-a 1", "lib 1")
	s.repo.Publish("trixie-backports", s.debs("web 2", "mod-a 2", "lib 2")...)
	backports := `apt_repository: {repo: "deb ` + s.repoURL + ` trixie-backports main"}`
	s.tasks(backports, `apt: {name: ["web>=1", "mod-*", lib]}`)
	s.run("rolec fetch")
	s.tasks(backports, `apt: {name: ["web>=1", "mod-*"], default_release: trixie-backports}`, `apt: {name: lib}`)
	s.run("rolec fetch")
	s.expectPackages("", "lib=1 mod-a=2 web=2")
}
