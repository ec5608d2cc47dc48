//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func TestSavedFacts(t *testing.T) {
	t.Parallel()
	l, project := lab.New(t), testkit.Copy(t, os.DirFS("testdata"), "saved")
	h := l.Host("a", 11)
	lab.Boot(h)
	h.Run(testkit.Read(t, factsProject, "network.sh"))
	access := l.AllowSSH(h)
	self, err := os.Executable()
	testkit.Succeed(t, err)
	ask := exec.Command(self, "facts", "-C", project, "-e", "ansible_host="+h.Address+" ansible_user="+access.User,
		"-e", "ansible_ssh_private_key_file="+access.Key+" ansible_ssh_common_args='-F "+access.Config+"'")
	ask.Env = append(os.Environ(), asRolec+"=1")
	table, err := l.TryOnBridge(ask)
	testkit.Succeed(t, err)
	expectMention(t, "the table", table, l.Platform(), h.Address)
	l.Ansible(project, "compare.yml")

	mountBundle(h, packBundle(t, l, project))
	h.Run("ip route del default")
	stale := `ansible_default_ipv4.address was saved as "` + h.Address + `", but is now ""`
	expectBundleRefused(t, h, stale, "rolec facts")

	// A new machine has no default route either, until it is given one.
	h.Rebuild()
	cloudInit.boot(lab.Build(t, project), h)
	expectMention(t, "the boot's log", awaitFailure(h), stale, "rolec facts")
	h.Run("test ! -e /etc/saved; ip route add default via 192.168.122.1")
	awaitBootUnit(h)
	expect(t, h, "cat /etc/saved", "apt "+h.Address+" 24")
}
