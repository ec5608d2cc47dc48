//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

const hostsSigners = "/etc/rolec/allowed_signers"

// newSignedProject returns a project that has a download from a folder, its signing key, and a line that allows that.
func newSignedProject(t *testing.T, l *lab.Lab) (e *example, key, signers string) {
	e, byHand := &example{Lab: l, t: t, dir: t.TempDir()}, t.TempDir()
	e.write("ansible.cfg", "[defaults]\ninventory = hosts\n")
	e.write("hosts", "node ansible_host=192.168.122.11\n")
	e.write("site.yml", `- hosts: all
  become: true
  gather_facts: false
  tasks: [{name: Download, get_url: {url: "https://get.example.invalid/", dest: /opt/tool}}]`)
	testkit.Write(t, filepath.Join(byHand, "index.html"), "the tool")
	_, err := l.Rolec("fetch", "-C", e.dir, "--from", byHand)
	testkit.Succeed(t, err)
	key = filepath.Join(t.TempDir(), "key")
	testkit.Succeed(t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	return e, key, `release@example.com namespaces="rolec-bundle" ` + testkit.Read(t, key+".pub")
}

func TestHostWithSigners(t *testing.T) {
	t.Parallel()
	e, key, signers := newSignedProject(t, lab.New(t))
	h := e.Host("node", 11)
	h.WriteFile(hostsSigners, signers, 0o644)
	d := e.deployer(h)

	mountBundle(h, packBundle(t, e.Lab, e.dir))
	expectBundleRefused(t, h, "the bundle is not signed", hostsSigners)

	signed := packBundle(t, e.Lab, e.dir, "--sign", key)
	mountBundle(h, signed)
	h.Run("echo 'touch /opt/forged' >/var/tmp/medium/install.sh")
	_, log := d.start("--bundle", "/media/my bundle").wait()
	expectMention(t, "the rollout's log", log, "is not the one that was signed")
	expect(t, h, "ls /opt/forged /opt/tool 2>/dev/null || true", "")

	mountBundle(h, signed)
	d.start("--bundle", "/media/my bundle").expect("changed")
	expect(t, h, "cat /opt/tool", "the tool")
	expectMention(t, "a run", h.Run("sh "+bundleMedium+"/install.sh 2>&1"), "signed by release@example.com", "changed=0")

	h.Run("rm " + hostsSigners + "; ln -s gone " + hostsSigners)
	expectMention(t, "the refusal", h.Run("! sh "+bundleMedium+"/install.sh 2>&1"), "cannot read the file of signers")
}
