//go:build e2e && full

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// rpmBuilder is a host that makes repositories, serves them only to itself, and runs rolec as a user who is not root.
type rpmBuilder struct {
	*lab.Host
	t *testing.T
}

const rpmServer = "http://127.0.0.1:8000"

func newRPMBuilder(t *testing.T, h *lab.Host) rpmBuilder {
	testkit.Succeed(t, fs.WalkDir(os.DirFS("testdata/rpms"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			h.WriteFile("/srv/"+name, testkit.Read(t, filepath.Join("testdata/rpms", name)), 0o644)
		}
		return err
	}))
	h.InstallRolec()
	// The machine's own settings would hide everything.
	h.Run(`sh /srv/publish.sh first 2>&1; chown -R nobody /srv/project; echo 'exclude=*' >>/etc/dnf/dnf.conf
		systemd-run python3 -m http.server --directory /srv/www --bind 127.0.0.1 8000 2>&1`)
	h.Await("curl -fsS " + rpmServer + "/mirrors")
	return rpmBuilder{h, t}
}

// user runs a script in the project.
func (b rpmBuilder) user(script string) string {
	b.t.Helper()
	return b.Run("cd /srv/project; setpriv --reuid 65534 --regid 65534 --clear-groups env HOME=/srv/project ROLEC_CACHE_DIR=/srv/project/cache " +
		"ROLEC_MIRRORS=https://dl.rockylinux.org/pub/rocky/9=" + rpmServer + "/rocky sh -ec " + lab.Quote(script) + " 2>&1")
}

func (b rpmBuilder) expectPins(flags, want string) {
	b.t.Helper()
	if got := strings.Join(strings.Fields(strings.ReplaceAll(b.user("rolec fetch --list=packages "+flags), "-1\n", " ")), " "); got != want+"-1" {
		b.t.Errorf("the pins are\n%s, want\n%s-1", got, want)
	}
}

// expectRefusal harms the repositories for one fetch, which must fail and change neither the lock nor the cache.
func (b rpmBuilder) expectRefusal(harm, flags string, reasons ...string) {
	b.t.Helper()
	const state = "cat rolec.lock; find cache -type f | sort"
	b.Run("cp -a /srv/www /srv/sound; cd /srv/www; base=$(echo rocky/BaseOS/*/os); " + harm)
	before := b.user(state)
	expectMention(b.t, "the refusal", b.user("if rolec fetch "+flags+"; then exit 1; fi"), reasons...)
	if after := b.user(state); after != before {
		b.t.Errorf("a refused fetch has changed\n%s\ninto\n%s", before, after)
	}
	b.Run("rm -r /srv/www; mv /srv/sound /srv/www")
}

func TestBundleOfRPMs(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	connected, h := l.Host("builder", 10), l.Host("node1", 11)
	debs := l.Provide("debs", append([]string{l.Provide("debian", l.Release)}, tools["dnf"]...)...)
	url := l.Serve("debs.tar", filepath.Join(debs, "debs.tar"))
	for _, host := range []*lab.Host{connected, h} {
		host.Run("mkdir /tmp/debs; cd /tmp/debs; curl -fsS " + url + " | tar -x; dpkg -i ./*.deb")
	}
	lab.Boot(connected, h)
	l.StopServer()
	b := newRPMBuilder(t, connected)

	t.Log("resolving")
	const pins = "t-agent=2 t-base=2 t-by-url=2 t-core=2 t-data=2 t-declared=2 t-devel=2 t-docs=2 t-helper=2 t-lean=2 t-lib=2 t-listed=2 t-mailer=2 t-node=2 t-policy=2 t-tool=2 t-web=1:2"
	b.user("rolec fetch; rolec bundle --strict -o first.tar.gz; rolec bundle -o first; cp rolec.lock first.lock")
	b.expectPins("", pins)

	t.Log("after the repository has moved on")
	b.Run("sh /srv/publish.sh later 2>&1")
	const again = "; cmp rolec.lock first.lock; rolec bundle -o again.tar.gz; cmp first.tar.gz again.tar.gz"
	b.user("rm -r cache; (PATH=/usr/local/bin; rolec fetch)" + again)
	b.user("rm -r cache rolec.lock; rolec fetch --from first" + again)
	const plugin = `-e '{"more": ["t-plugin"]}'`
	b.user("rolec fetch " + plugin + "; rolec bundle -o second.tar.gz " + plugin + "; cp rolec.lock second.lock")
	b.expectPins(plugin, strings.Replace(pins, "t-policy", "t-plugin=2 t-policy", 1))

	t.Log("refusals")
	const reindex = "; rm $base/repodata/repomd.xml.asc; createrepo_c --quiet $base"
	b.expectRefusal("echo >>$base/repodata/repomd.xml", "--update", "BaseOS/", "fails verification: its index")
	b.expectRefusal("echo >>$(echo $base/repodata/*primary.xml*)", "--update", "is not what its index says")
	b.expectRefusal("rm vendor/9/repodata/repomd.xml.asc", "--update", "site.yml:5:", "repo_gpgcheck is set")
	b.expectRefusal("rpmsign --delsign $base/noarch/t-docs-4-*"+reindex, "--update", "the package t-docs 4-1 (noarch)", "no trusted key has signed it")
	b.expectRefusal("sed -i 's/a sample/a simple/' $base/noarch/t-docs-4-*"+reindex, "--update", "the package t-docs 4-1 (noarch)", "fails verification")
	b.expectRefusal("rm $base/noarch/t-tool-2-*"+reindex, "--update", "no repository has t-tool-2 any more")
	b.expectRefusal("rm $base/noarch/t-base-*"+reindex, `--update`, "dnf cannot install t-web", "nothing provides t-base")
	expectMention(t, "the refusal", b.user(`! rolec fetch -e '{"more": ["t-db"]}' && cmp rolec.lock second.lock`), "is of the modular stream t-db:15")
	b.user("cp second.lock rolec.lock; rm -r cache; mkdir cache")
	b.expectRefusal("rm $base/noarch/t-lib-2-*", "", "cannot fetch the package t-lib 2-1 (noarch)", "the repository does not have it", "--update")
	b.user("rolec fetch --update")
	b.expectPins("", strings.NewReplacer("t-docs=2", "t-docs=4", "t-lib=2", "t-lib=4").Replace(pins))
	const generic = `{"rolec_platform": "generic", "rolec_arch": "arm64", "rolec_repositories": ["` + rpmServer + `/listed"], "rolec_repository_keys": ["/srv/www/vendor.asc"]}`
	expectMention(t, "a fetch for arm64", b.user("rolec fetch corners.yml --tags native -e '"+generic+"'"), "fetched t-native 2-1 aarch64")
	b.user(`for flags in --tags=all --tags=erasing; do rolec fetch corners.yml $flags; rolec bundle corners.yml $flags -o "${flags#*=}.tar.gz"; done`)

	t.Log("installing")
	h.WriteFile("/var/tmp/loose.tar", b.ReadFile(b.Run("tar -C /srv/loose/noarch -cf /tmp/loose.tar .; echo /tmp/loose.tar")), 0o644)
	h.WriteFile("/etc/yum.repos.d/rocky.repo", "[baseos]\nbaseurl=file:///nowhere\nskip_if_unavailable=0\n", 0o644)
	h.Run(`tar -C /var/tmp -xf /var/tmp/loose.tar; rm /etc/os-release; printf 'ID=rocky\nVERSION_ID=9.6\n' >/etc/os-release
		mkdir -p /etc/dnf/vars; echo 9 >/etc/dnf/vars/releasever; mount -t tmpfs -o noexec,mode=1777 tmp /tmp`)
	preinstall := func(names string) {
		h.Run("cd /var/tmp; for name in " + names + "; do rpm -U --oldpackage $name-1.noarch.rpm 2>&1; done")
	}
	expectRefused := func(reasons ...string) {
		t.Helper()
		const state = "rpm -qa | sort; ls -A /etc/yum.repos.d /opt; ls -d /run/tmp.* /var/lib/tmp.* /run/rolec-bundle /var/lib/rolec 2>/dev/null || true"
		before := h.Run(state)
		expectMention(t, "the refusal", h.Run("! sh "+bundleMedium+"/install.sh 2>&1"), append(reasons, "Nothing was changed")...)
		expect(t, h, state, before)
	}
	mountBundle(h, b.ReadFile("/srv/project/first.tar.gz"))
	preinstall("t-lib-3 t-tool-3 t-core-3 t-selinux-1")
	expectRefused("do not suffice to install t-web", "this would downgrade t-core")
	preinstall("t-core-1 t-plugin-1")
	expectRefused("do not suffice to install t-web", "t-plugin-1-1.noarch", "rolec_packages")

	mountBundle(h, b.ReadFile("/srv/project/second.tar.gz"))
	expectChangedTasks(t, installBundle(h), "Repository", "List", "Key", "Web", "Lean", "Devel", "URL", "Download", "File", "by_command : Command")
	expect(t, h, `rpm -qa --qf '%{NAME}=%{VERSION}\n' 't-*' | sort | xargs`, "t-agent=2 t-base=2 t-by-url=2 t-core=2 t-data=2 t-declared=2 t-devel=2 t-docs=2 t-helper=2 "+
		"t-lean=2 t-lib=3 t-listed=2 t-mailer=2 t-node=2 t-own=2 t-plugin=2 t-policy=2 t-selinux=1 t-tool=3 t-web=2")
	expectChangedTasks(t, installBundle(h))
	expect(t, h, "ls -d /run/tmp.* /var/lib/tmp.* /run/rolec-bundle 2>/dev/null || true", "")

	t.Log("tasks that may remove, downgrade or fail")
	h.Run("rpm -e t-web t-plugin")
	preinstall("t-core-1 t-plugin-1")
	mountBundle(h, b.ReadFile("/srv/project/erasing.tar.gz"))
	expectRefused("installing t-web would remove t-plugin")
	h.Run("rpm -e t-plugin")
	preinstall("t-core-3")
	mountBundle(h, b.ReadFile("/srv/project/all.tar.gz"))
	expectMention(t, "the run", h.Run("sh "+bundleMedium+"/install.sh 2>&1"), "warning: if its task is reached", "changed Older", "ignored Optional")
	expect(t, h, "rpm -qa t-core t-tool t-plugin | sort | xargs", "t-core-3-1.noarch t-tool-2-1.noarch")
}
