package main_test

import (
	"archive/tar"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/aptrepo"
)

// fetchedSite returns a site that has fetched a file and an archive, and whose server is gone.
func fetchedSite(t *testing.T) *site {
	s := anotherSite(t)
	s.run("echo data >data && tar -czf data.tgz data")
	s.handle("/tool", reply(payload))
	s.handle("/same", reply(payload))
	s.handle("/data.tgz", reply(s.read("data.tgz")))
	s.write("hosts", "node1 ansible_host=10.0.0.1\nnode2 ansible_host=10.0.0.2\n")
	s.tasks(getURL("tool", `mode: "0755"`), getURL("same", ""), `unarchive: {src: "{{ server }}/data.tgz", dest: "{{ root }}", remote_src: true}`,
		`copy: {content: "{{ ansible_host }}", dest: "{{ root }}/address"}`)
	s.run("rolec fetch")
	s.stopServing()
	return s
}

func TestBundleInstalls(t *testing.T) {
	t.Parallel()
	packed := fetchedSite(t)
	packed.run("rolec bundle -o b.tar.gz")
	testkit.EachShell(t, func(t *testing.T, shell testkit.Shell) {
		// The scripts have the first site's paths, so the shells take turns.
		packed.mu.Lock()
		defer packed.mu.Unlock()
		s := &site{T: t, dir: packed.dir, cache: packed.cache}
		s.run(`rm -rf 'a b$c' root/* state bin && mkdir 'a b$c' bin && tar -C 'a b$c' -xf b.tar.gz && find 'a b$c' -type f -exec chmod a-wx {} +`)
		s.write("bin/uname", `[ "$1" != -n ] || exec echo node2.example; PATH=${PATH#*:} exec uname "$@"`)
		install := strings.Join(shell.Argv, " ") + ` 'a b$c/install.sh'`
		s.run(install+` node1 --check && test -z "$(ls root)" && test ! -e state`, "changed=4")
		s.run(install+" node1 && cat root/tool root/data root/address", "changed=4", payload+"data\n10.0.0.1")
		s.run(install+" node1 && "+install+" node1 --status", "changed=0", "last run: ok=4")
		s.exits(1, install+" node3", "no host node3", "node1\nnode2")
		s.exits(2, install+" node1 --nonsense", "unknown argument")
		if shell.Name != "busybox" { // Its shell may have uname built in.
			s.run(`chmod +x bin/uname; PATH=$PWD/bin:$PATH `+install+" --diff", "+10.0.0.2", "changed=1")
		}
	})
}

func TestBundleContents(t *testing.T) {
	t.Parallel()
	s := fetchedSite(t)
	s.run("rolec bundle -o b -l node2 && cd b && sha256sum -c SHA256SUMS")
	want := []string{"CONTENTS.txt", "FORMAT", "SHA256SUMS", "artifacts/" + hexOf(payload), "artifacts/" + hexOf(s.read("data.tgz")),
		"hosts/node2/apply.sh", "hosts/node2/needs", "hosts/node2/revision", "install.sh", "rolec.lock", "sbom.cdx.json"}
	if got := s.run("cd b && find . -type f", want...); strings.Count(got, "\n") != len(want) {
		t.Errorf("the bundle has more files:\n%s", got)
	}
	s.run("cat b/CONTENTS.txt", s.url+"/tool\n      artifacts/"+hexOf(payload)+", 12 bytes\n      from site.yml:4\n      for node2\n")
	s.omits("the script", s.run("grep '^programs=' b/hosts/node2/apply.sh"), "curl")
	s.run("! sh b/hosts/node2/apply.sh", "run the install.sh")

	s.run("rolec bundle -o b && test -e b/hosts/node1")
	s.exits(1, "echo mine >b/notes && rolec bundle -o b", "b holds notes, which is no part of a bundle")
	s.run("cat b/notes", "mine")
	s.exits(1, "rolec bundle -o group_vars", "is not a bundle")
	s.exits(2, "rolec bundle -o b.zip", ".tar.gz or .tar.zst")
	s.exits(2, "rolec bundle -o b --secrets-to b/secrets", "cannot be in the bundle")
	s.exits(1, "ROLEC_CACHE_DIR=empty rolec bundle -o c", "site.yml:4:5: error: "+s.url+"/tool is not in the cache", "3 errors")
}

func TestHostMovesBetweenScriptAndBundle(t *testing.T) {
	t.Parallel()
	s := fetchedSite(t)
	s.handle("/tool", reply(payload))
	s.handle("/same", reply(payload))
	s.handle("/data.tgz", reply(s.read("data.tgz")))
	s.run("rolec bundle -o b && mv rolec.lock pins && rolec build --target shell && sh out/node1/apply.sh && mv state/files online", "changed=4")
	s.run("sh b/install.sh node1", "changed=0")
	s.run("rm -r root/* state && sh b/install.sh node1 && cmp state/files online", "changed=4")
	s.run("sh out/node1/apply.sh", "changed=0")
}

func TestBundleIsRebuiltInsideTheGap(t *testing.T) {
	t.Parallel()
	s := fetchedSite(t)
	s.run(`rolec bundle -o b && rm -r rolec.lock "$ROLEC_CACHE_DIR"`)
	s.write("hosts", "node1 ansible_host=10.9.9.9\n")
	s.run("rolec fetch --from b && rolec bundle -o b && sh b/install.sh node1 && cat root/address root/same", "10.9.9.9"+payload)

	s.write("b/artifacts/"+hexOf(payload), "forged")
	s.exits(1, "ROLEC_CACHE_DIR=empty rolec fetch --from b", hexOf(payload)+" is damaged")
	s.tasks(getURL("install.sh", ""))
	s.exits(1, "rolec fetch --from b", "it is in no folder")
	s.write("b/FORMAT", "rolec-bundle 2\n")
	s.exits(1, "rolec fetch --from b", `has the format "rolec-bundle 2"`)
}

func TestUnfitBundleIsRefused(t *testing.T) {
	t.Parallel()
	s := fetchedSite(t)
	other := map[string]string{"amd64": "arm64", "arm64": "amd64"}[runtime.GOARCH]
	s.run("rolec bundle -o good && rolec bundle -o foreign -e rolec_arch=" + other)
	// A stand-in, as a test cannot fill a disk. The lab does.
	s.write("full/df", "echo head; echo 'a disk 9 9 2 100% /'")
	s.run("chmod +x full/df; mkdir bare; for p in sh dirname sha256sum grep awk sed cmp df find mktemp uname; do ln -s $(command -v $p) bare; done")
	artifact := "b/artifacts/" + hexOf(payload)
	for harm, want := range map[string]string{
		"echo >>" + artifact:                       hexOf(payload) + ": FAILED",
		"rm " + artifact:                           "the bundle is damaged",
		"echo 'exit 0' >b/hosts/node1/apply.sh":    "hosts/node1/apply.sh: FAILED",
		"rm b/SHA256SUMS":                          "the bundle is damaged",
		"sed '$d' good/SHA256SUMS >b/SHA256SUMS":   "SHA256SUMS is incomplete",
		"rm -r b; cp -R foreign b":                 "see rolec_arch",
		"PATH=$PWD/full:$PATH":                     "/ has 0 MiB free",
		`sh() { PATH=$PWD/bare command sh "$@"; }`: "install the program tar first",
	} {
		s.exits(1, "rm -rf b; cp -R good b; "+harm+"; sh b/install.sh node1", want, "Nothing was changed.")
		s.run(`test -z "$(ls root)" && test ! -e state`)
	}
	s.run("PATH=$PWD/full:$PATH; ROLEC_SKIP_DISK_CHECK=1 sh good/install.sh node1", "changed=4")
}

func TestBundleNeedsUnpackers(t *testing.T) {
	s := newSite(t)
	s.handle("/a.tar.xz", reply("a"))
	s.handle("/b.zip", reply("b"))
	s.tasks(`copy: {content: first, dest: "{{ root }}/first"}`, `unarchive: {src: "{{ server }}/a.tar.xz?v=1", dest: "{{ root }}", remote_src: true}`,
		`unarchive: {src: "{{ server }}/b.zip", dest: "{{ root }}", remote_src: true, creates: "{{ root }}/b"}`)
	s.write("bare/tar", "#!/bin/sh\necho 'tar (GNU tar)'")
	s.run("rolec fetch && rolec bundle -o b && chmod +x bare/tar && for p in sh dirname sha256sum grep awk sed cmp df find mktemp uname; do ln -s $(command -v $p) bare; done")
	const install = "PATH=$PWD/bare sh b/install.sh node1"
	s.exits(1, install, "install the program xz first", "install the program unzip first", "Nothing was changed.")
	s.omits("a run that skips the zip archive", s.exits(1, "touch root/b && "+install, "xz"), "unzip")
}

func TestBundleRefusesChecksumsThatItLacks(t *testing.T) {
	s := newSite(t)
	s.write("group_vars/all/offline.yml", "rolec_reachable_urls: [http://near.test]\n")
	s.tasks(`{command: echo v1, register: v}`, getURL("a", `checksum: "sha256:{{ server }}/{{ v.stdout }}/SUMS"`),
		`get_url: {url: "http://near.test/b", dest: /b, checksum: "sha256:{{ server }}/SUMS"}`,
		`get_url: {url: "http://near.test/c", dest: /c, checksum: "sha256:http://near.test/{{ v.stdout }}/SUMS"}`)
	s.exits(1, "rolec bundle -o b", "site.yml:5:5: error: this task cannot be bundled: only the node knows the URL of its checksums",
		"site.yml:6:5: error: this task cannot be bundled: hosts reach its URL, but not its list of checksums", "2 errors")
}

// largeSite has a file that is compressed in several pieces.
func largeSite(t *testing.T) *site {
	s := newSite(t)
	block := make([]byte, 100<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(block)
	s.write("by hand/large", strings.Repeat(string(block), 100))
	s.tasks(getURL("large", ""))
	s.run("rolec fetch --from 'by hand'")
	return s
}

func TestBundleIsRepeatable(t *testing.T) {
	s := largeSite(t)
	s.run(`mkdir moved && cp -R ansible.cfg hosts group_vars site.yml rolec.lock moved && cp -R "$ROLEC_CACHE_DIR" cache && rolec bundle -o folder`)
	for _, kind := range []string{"gz", "zst"} {
		s.run(fmt.Sprintf("GOMAXPROCS=1 rolec bundle -o a.tar.%s && umask 077 && ROLEC_CACHE_DIR=cache GOMAXPROCS=8 TZ=Asia/Tokyo rolec bundle -C moved -o b.tar.%[1]s"+
			" && cmp a.tar.%[1]s moved/b.tar.%[1]s", kind))
	}
	s.run("mkdir unpacked && tar -C unpacked -xzf a.tar.gz && diff -r folder unpacked && gzip -d a.tar.gz")
	for members := tar.NewReader(strings.NewReader(s.read("a.tar"))); ; {
		header, err := members.Next()
		if err != nil {
			break
		} else if header.ModTime.Year() != 2000 || header.Uid+header.Gid != 0 || header.Uname != "" {
			t.Errorf("a member tells where it was made: %+v", header)
		}
	}
	s.run(testkit.Need(t, "zstd") + " -dc a.tar.zst | cmp - a.tar")
}

// A limit on the size of files fails a write as a full disk does.
func TestFullDiskLeavesNoHalfBundle(t *testing.T) {
	s := largeSite(t)
	s.write("out/old.tar.zst", "the last bundle")
	for _, name := range []string{"new.tar.gz", "old.tar.zst", "folder"} {
		s.exits(1, "ulimit -f 100; rolec bundle -o out/"+name, "cannot write out/"+name+": file too large")
	}
	if got := s.run("ls -A out; cat out/*"); got != "old.tar.zst\nthe last bundle" {
		t.Errorf("the folder has: %s", got)
	}
}

func TestBundleWithSecrets(t *testing.T) {
	s := newSite(t)
	s.write("secrets/password", "canary")
	s.tasks(`copy: {content: first, dest: "{{ root }}/first"}`, `copy: {src: secrets/password, dest: "{{ root }}/{{ name | default('password') }}"}`)
	s.run("umask 0; rolec bundle -o with.tar.gz && rolec bundle -o with", "the bundle holds the secrets")
	s.run("umask 0; rolec bundle -o without --secrets-to apart && ! grep -r -e canary -e Y2FuYXJ5 without")
	for name, want := range map[string]os.FileMode{"with.tar.gz": 0o600, "with": 0o700, "with/hosts/node1/apply.sh": 0o600, "without": 0o755, "apart/node1.secrets": 0o600} {
		info, err := os.Stat(s.path(name))
		if testkit.Succeed(s, err); info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode().Perm(), want)
		}
	}

	s.exits(1, "sh without/install.sh node1", "put node1.secrets at "+s.path("state/secrets"), "Nothing was changed.")
	s.run("rolec bundle -o next --secrets-to later -e name=other -e root=/elsewhere && head -n 3 apart/node1.secrets >cut")
	s.exits(1, "ROLEC_SECRETS=later/node1.secrets sh without/install.sh node1", "it is for revision")
	s.write("hosts", "node2\n")
	s.exits(1, "rolec bundle -o next --secrets-to later && ROLEC_SECRETS=later/node2.secrets sh without/install.sh node1", "it is for host node2, not host node1")
	s.exits(1, "ROLEC_SECRETS=cut sh without/install.sh node1", "incomplete or damaged")
	s.run(`test -z "$(ls root)" && test ! -e state && mkdir state && cp apart/node1.secrets state/secrets && sh without/install.sh node1 && cat root/password`, "canary")
	s.run("sh with/install.sh node1", "changed=0")
}

// deb writes a package that has no files.
func (s *site) deb(file, name, arch string, more ...string) {
	s.write(file, aptrepo.Deb(s, name+" 1:2.0 "+arch, more...))
}

func TestBundlePackages(t *testing.T) {
	s := newSite(t)
	s.deb("debs/a.deb", "tool", runtime.GOARCH, "Provides: x (= 1), virtual", "Comment: a\n more", "Filename: /etc/shadow")
	s.deb("debs/copy.deb", "tool", runtime.GOARCH, "Provides: x (= 1), virtual", "Comment: a\n more", "Filename: /etc/shadow")
	s.deb("debs/foreign.deb", "foreign", "s390x")
	s.deb("debs/debian-13/b.deb", "newer", "all")
	s.tasks(`apt: {name: "{{ names }}", update_cache: true, default_release: backports}`)
	const bundle = "rolec bundle -o b --packages debs --platform "
	s.exits(1, bundle+"debian-12 -e names=tool=1:3*,foreign,newer,virtual", "site.yml:4:5: error: cannot bundle the packages tool=1:3*, foreign, newer for debian-12")

	s.run(bundle + `debian-13 -e names=tool=1:2*,newer,virtual,curl -e '{"rolec_preinstalled_packages": ["curl"]}'`)
	s.run("cat b/packages/Packages b/hosts/node1/needs", " more\nFilename: packages/tool_1_2.0_"+runtime.GOARCH+".deb\n",
		"repository\tpackages/debian-13\n", "installed\tcurl\n", "packages\ttool=1:2* newer virtual\n")
	s.omits("the bundle", s.run("ls -R b/packages; cat b/packages/Packages b/hosts/node1/apply.sh"), "foreign", "/etc/shadow", "apt-get update", "backports")
	s.run(`rolec bundle -o again --packages b/packages --platform debian-13 -e names=newer && diff -r b/packages again/packages`)

	s.tasks(`setup:`, `apt: {name: "{{ 'older' if ansible_python_version is version('3', '<') else names }}"}`)
	s.run(bundle+"debian-13 -e names=newer 2>&1", "fails if that is older")
	s.exits(1, bundle+"debian-13 -e names=other", "cannot bundle the package older", "cannot bundle the package other")

	s.deb("debs/copy.deb", "tool", runtime.GOARCH)
	s.write("debs/cut.deb", s.read("debs/a.deb")[:2500])
	s.write("debs/page.deb", "<html>")
	s.exits(1, bundle+"debian-13 -e names=tool", "are different builds of tool", "cut.deb: it is cut short", "page.deb: it is not a Debian package")
}

// The first release of rolec made this bundle, for amd64.
func TestBundleOfTheFirstReleaseStillOpens(t *testing.T) {
	s := newSite(t)
	s.write("first.tar.gz", testkit.Read(t, "testdata/first-bundle.tar.gz"))
	s.tasks(`get_url: {url: "https://files.example.invalid/tool", dest: "~/root/tool"}`)
	s.run("mkdir b && tar -C b -xzf first.tar.gz && rolec fetch --from b && cat rolec.lock", "1 fetched", digest("the payload\n"))
	if runtime.GOARCH == "amd64" {
		s.run("sh b/install.sh node1 && cat root/tool", "changed=1", "the payload")
		s.run("rolec bundle -o b && sh b/install.sh node1", "changed=0")
	}
}
