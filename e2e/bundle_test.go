//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// bundleMedium is where a host has its bundle, as on a stick that nothing can be run from or written to.
const bundleMedium = "'/media/my bundle'"

// packBundle runs rolec bundle, and returns the archive.
func packBundle(t *testing.T, l *lab.Lab, project string, args ...string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "bundle.tar.gz")
	_, err := l.Rolec(append([]string{"bundle", "--strict", "-C", project, "-o", name}, args...)...)
	testkit.Succeed(t, err)
	return testkit.Read(t, name)
}

func mountBundle(h *lab.Host, archive string) {
	h.WriteFile("/var/tmp/bundle.tar.gz", archive, 0o600)
	h.Run("umount " + bundleMedium + " || mkdir -p " + bundleMedium + `
		rm -rf /var/tmp/medium; mkdir /var/tmp/medium; tar -C /var/tmp/medium -xf /var/tmp/bundle.tar.gz; rm /var/tmp/bundle.tar.gz
		mount --bind /var/tmp/medium ` + bundleMedium + "; mount -o remount,bind,ro,noexec " + bundleMedium)
}

var changedTaskLine = regexp.MustCompile(`(?m)^changed +(.*)$`)

// installBundle runs install.sh, and returns the names of the tasks that changed something.
func installBundle(h *lab.Host, args ...string) (changed []string) {
	for _, match := range changedTaskLine.FindAllStringSubmatch(h.Run("sh "+bundleMedium+"/install.sh "+strings.Join(args, " ")+" 2>&1"), -1) {
		changed = append(changed, match[1])
	}
	return changed
}

func expectChangedTasks(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the tasks that changed something (-want +got):\n%s", diff)
	}
}

// expectBundleRefused runs install.sh, which must refuse and leave the host as it is.
func expectBundleRefused(t *testing.T, h *lab.Host, reasons ...string) {
	t.Helper()
	before := h.State()
	expectMention(t, "the refusal", h.Run("! sh "+bundleMedium+"/install.sh 2>&1"), reasons...)
	expect(t, h, "ls -d /tmp/tmp.* /var/lib/rolec 2>/dev/null || true", "")
	if diff := cmp.Diff(before, h.State()); diff != "" {
		t.Errorf("a refused bundle changed the host:\n%s", diff)
	}
}

func TestBundle(t *testing.T) {
	t.Parallel()
	l, project, served := lab.New(t), t.TempDir(), t.TempDir()
	testkit.Succeed(t, os.CopyFS(project, os.DirFS("testdata/bundle")))
	for revision := 1; revision <= 2; revision++ {
		number := strconv.Itoa(revision)
		testkit.Succeed(t, os.WriteFile(filepath.Join(served, "tool-"+number), []byte("#!/bin/sh\necho "+number+"\n"), 0o644))
	}
	testkit.Succeed(t, os.WriteFile(filepath.Join(served, "data"), make([]byte, 1<<20), 0o644))
	testkit.Succeed(t, exec.Command("tar", "-C", served, "-cf", filepath.Join(served, "data.tar"), "data").Run())
	server := l.Serve("files", served)
	revision := func(n string) []string {
		return []string{"-i", "node1,", "-e", "server=" + server + " revision=" + n, "-e", `{"rolec_preinstalled_packages": ["` + strings.Join(l.ImagePackages(), `", "`) + `"]}`}
	}
	for _, n := range []string{"1", "2"} {
		_, err := l.Rolec(append([]string{"fetch", "-C", project}, revision(n)...)...)
		testkit.Succeed(t, err)
	}
	debs, incomplete := l.Debs("iptables", "nftables", "haproxy"), t.TempDir()
	alone, err := filepath.Glob(debs + "/iptables_*.deb")
	testkit.Succeed(t, err)
	testkit.Succeed(t, exec.Command("cp", append(alone, incomplete)...).Run())
	online := lab.Build(t, project, revision("1")...).File("node1", "apply.sh")

	h := l.Host("node1", 11)
	lab.Boot(h)
	h.Run("touch /var/lib/apt/lists") // The online script must not look for Debian's servers.
	const aptFiles = "find /etc/apt/sources.list* /var/lib/apt/lists -printf '%p %T@\n'"
	ownSources := h.Run(aptFiles)

	_, err = l.Rolec(slices.Concat([]string{"bundle", "-C", project, "-o", t.TempDir(), "--packages", incomplete}, revision("1"))...)
	expectMention(t, "the failure", fmt.Sprint(err), "the bundle lacks dependencies", "iptables needs libip6tc2")
	first := packBundle(t, l, project, append(revision("1"), "--packages", debs)...)
	mountBundle(h, first)
	h.Run("mount -t tmpfs -o size=1m tmpfs /srv")
	expectBundleRefused(t, h, "/srv has 1 MiB free")
	h.Run("umount /srv")

	h.Run("truncate -s -1 /var/tmp/medium/packages/iptables_*")
	expectBundleRefused(t, h, "the bundle is damaged", "packages/iptables_")

	mountBundle(h, first)
	all := []string{"Install iptables", "Download the tool", "Unpack the data", "Run the tool"}
	expectChangedTasks(t, installBundle(h, "--check"), all[:3]...)
	expectChangedTasks(t, installBundle(h), all...)
	expect(t, h, "dpkg-query -Wf '${db:Status-Status}\n' iptables; stat -c %s /srv/data", "installed\n1048576")
	expect(t, h, aptFiles, ownSources)
	if recap := h.Apply(online); recap.Changed != 0 {
		t.Errorf("the online script changed what the bundle made:\n%s", recap.Log)
	}

	l.StopServer()
	expectChangedTasks(t, installBundle(h))
	mountBundle(h, packBundle(t, l, project, append(revision("2"), "--packages", debs)...))
	expectChangedTasks(t, installBundle(h, "node1"), "Download the tool", "Run the tool")
	expect(t, h, "cat /var/lib/tool.log", "1\n2")
}
