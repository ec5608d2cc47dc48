//go:build e2e && full

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// withPassword returns a copy of the traps whose reboot.yml reads a secret.
func withPassword(t *testing.T) (project string) {
	project = testkit.Copy(t, os.DirFS(traps), ".")
	testkit.Write(t, filepath.Join(project, "secrets/password"), "hunter2")
	testkit.Write(t, filepath.Join(project, "group_vars/all.yml"), `app_password: "{{ lookup('file', 'secrets/password') }}"`)
	return project
}

func TestInstallRebootsAndGoesOn(t *testing.T) {
	t.Parallel()
	l, project := lab.New(t), withPassword(t)
	h := l.Host("node", 11)
	apart := t.TempDir()
	archive := packBundle(t, l, project, "--secrets-to", apart, "reboot.yml")
	secrets := testkit.Read(t, apart, "node.secrets")
	lab.Boot(h)

	// The first reboot finds the bundle in its place, and the second finds something else there.
	h.WriteFile("/run/node.secrets", secrets, 0o600)
	h.WriteFile("/srv/bundle.tar.gz", archive, 0o600)
	h.Run("mkdir /srv/bundle; tar -C /srv/bundle -xf /srv/bundle.tar.gz")
	startRebootingRun(h, "ROLEC_SECRETS=/run/node.secrets sh /srv/bundle/install.sh")
	followReboots(h, 1)
	h.AwaitShutdown()
	h.CutPower()
	h.Run("mv /srv/bundle /srv/moved; mkdir /srv/bundle; echo 'echo forged >>/srv/log' >/srv/bundle/install.sh")
	lab.Boot(h)
	h.Await("systemctl is-failed rolec-resume")
	expect(t, h, "cat /srv/status /srv/log; find /etc /var/lib/rolec -name 'rolec-resume*' -o -name secrets", "3\nbefore\nafter True True")
	expectMention(t, "the status", h.Run("! sh /srv/moved/install.sh --status"), "the bundle is no longer at /srv/bundle", "--resume")

	h.WriteFile("/run/node.secrets", secrets, 0o600)
	h.Run("ROLEC_SECRETS=/run/node.secrets sh /srv/moved/install.sh --resume")
	expect(t, h, "cat /srv/log", "before\nafter True True\nfinished hunter2")
}

func TestApplyRebootsCoreOS(t *testing.T) {
	t.Parallel()
	for platform, system := range map[string]lab.System{"flatcar": lab.Flatcar, "fcos": lab.FCOS} {
		t.Run(platform, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			l.System = system
			h := l.Host("node", 11)
			lab.Boot(h)
			h.WriteFile("/run/apply.sh", lab.Build(t, traps, "reboot.yml", "--platform="+platform).File("node", "apply.sh"), 0o600)
			startRebootingRun(h, "mkdir -p /var/srv; sh /run/apply.sh")
			followReboots(h, 2)
			expectResumed(t, h, "before\nafter True True\nfinished plain")
		})
	}
}

func TestDeliveredSecretsOutlastReboots(t *testing.T) {
	t.Parallel()
	l, project := lab.New(t), withPassword(t)
	h, flags := l.Host("node", 11), []string{"reboot.yml", "-e", "rolec_secrets=deliver"}
	h.Ignite(lab.Build(t, project, flags...).File("node", "config.ign"))
	lab.Boot(h)
	connection := deployer{&example{t: t}, l.AllowSSH(h)}.connection()

	self, err := os.Executable()
	testkit.Succeed(t, err)
	var log strings.Builder
	deliver := exec.Command(self, append([]string{"deliver", "-C", project, "--timeout=3m", "--to", h.Address, "-e", connection}, flags...)...)
	deliver.Env, deliver.Stdout, deliver.Stderr = append(os.Environ(), asRolec+"=1"), &log, &log
	l.StartOnBridge(deliver)
	followReboots(h, 2)
	if err := deliver.Wait(); err != nil {
		t.Errorf("rolec deliver: %v\n%s", err, &log)
	}
	awaitBootUnit(h)
	expect(t, h, "cat /srv/log; find /var/lib/rolec -name 'secrets*'", "before\nafter True True\nfinished hunter2")
}

func TestRolloutToAHostThatDoesNotReturn(t *testing.T) {
	t.Parallel()
	e := &example{Lab: lab.New(t), t: t, dir: t.TempDir(), vars: map[string]any{}}
	a, b := e.Host("a", 11), e.Host("b", 12)
	d := e.deployer(a, b)
	d.write("inventory.ini", "a ansible_host="+a.Address+"\nb ansible_host="+b.Address)
	d.write("site.yml", `
- hosts: all
  become: true
  gather_facts: false
  max_fail_percentage: 100
  tasks:
    - {copy: {dest: /etc/app.conf, content: new}, notify: [Reboot, Finish]}
  handlers:
    - {name: Reboot, reboot: {reboot_timeout: 30, connect_timeout: 2}}
    - {name: Finish, shell: echo finished >>/srv/log}
`)
	hooks := filepath.Join(t.TempDir(), "hooks")
	flags := []string{"-i", "inventory.ini", "--restart-serial=1", "--after", "echo $ROLEC_HOST >>" + lab.Quote(hooks)}
	rollout := d.start(flags...)
	a.AwaitShutdown()
	rollout.expect("no-return staged", "a did not come back from a reboot", "owes Finish, Reboot")

	a.PowerOn()
	a.Await("systemctl is-active ssh && test ! -e /run/nologin")
	const bootID = "cat /proc/sys/kernel/random/boot_id"
	boot := a.Run(bootID)
	rollout = d.start(flags...)
	followReboots(b, 1)
	rollout.expect("changed changed")
	expect(t, a, bootID+" /srv/log", boot+"\nfinished")
	expect(t, b, "cat /srv/log", "finished")
	if got := testkit.Read(t, hooks); got != "a\nb\n" {
		t.Errorf("the after hook ran for %q", got)
	}
}
