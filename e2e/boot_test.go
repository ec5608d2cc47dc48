//go:build e2e

package e2e

import (
	"encoding/json"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// listVar returns the flag that sets a variable to a list of strings.
func listVar(t *testing.T, name string, items ...string) string {
	text, err := json.Marshal(map[string][]string{name: items})
	testkit.Succeed(t, err)
	return "--extra-vars=" + string(text)
}

func TestCustomImage(t *testing.T) {
	out := lab.Build(t, traps, "image.yml")
	each(t, allTargets, func(t *testing.T, target target) {
		h := newNode(t)
		h.Run(`usermod -aG adm -p '$6$x$y' mail
			test -L /etc/systemd/system/sshd.service
			install -m 600 -o mail /dev/null /etc/private.conf
			mkdir /etc/folder.conf /srv/mounted; touch /etc/folder.conf/kept
			echo 'tmpfs /srv/mounted tmpfs defaults' >/etc/fstab
			echo same >/etc/same.conf`)
		target.configure(out, h)

		expectCleanBoot(t, h)
		expect(t, h, "id -nG ops", "ops dialout")
		expect(t, h, "getent passwd www-data | cut -d: -f7", "/bin/bash")
		expect(t, h, "id -nG mail; getent shadow mail | cut -d: -f2", "mail adm app\n$6$x$y")
		expect(t, h, `stat -c %F /etc/systemd/system/sshd.service; grep -c "^# mine" /usr/lib/systemd/system/ssh.service || true`, "regular file\n0")
		expect(t, h, "stat -c '%a %U' /etc/private.conf; cat /etc/private.conf", "600 mail\nMIME-Version: 1.0\né")
		expect(t, h, "ls /etc/folder.conf", "inner.conf\nkept")
		expect(t, h, "findmnt -no FSTYPE -T /srv/mounted/file; cat /srv/mounted/file", "tmpfs\non top")
		expect(t, h, "ls /srv", "mounted")
		expect(t, h, "find /var/lib/rolec -name preload -o -name boot.sh", "")
	})
}

func TestTasksRunAsUnderALogin(t *testing.T) {
	out := lab.Build(t, traps, "process.yml")
	each(t, bootFormats, func(t *testing.T, target target) {
		l := lab.New(t)
		h := l.Host("node", 11)
		umask := map[string]string{"bookworm": "0022", "trixie": "0027"}[l.Release]
		h.Run(`printf 'SITE=north\nhttp_proxy=http://proxy.test\nmessage=lower\n' >/etc/environment
			echo 'root soft nofile 777' >/etc/security/limits.d/site.conf
			sed -i /^UMASK/d /etc/login.defs; echo 'UMASK 027' >>/etc/login.defs`)
		target.configure(out, h)
		expect(t, h, "cat /srv/rc", "rc=0")
		atBoot := h.Run("cat /srv/process; rm /srv/process")
		expectMention(t, "the process", atBoot, "SITE=north", "http_proxy=", "files 777", umask)

		h.WriteFile("/run/apply.sh", out.File(h.Name, shell.file), 0o700)
		h.Run("su --login root -c 'sh /run/apply.sh'")
		expect(t, h, "cat /srv/process", atBoot)
	})
}

func TestTasksFollowTheUmaskThatARoleSets(t *testing.T) {
	out := lab.Build(t, traps, "umask.yml")
	each(t, []target{shell, ignition}, func(t *testing.T, target target) {
		h := newNode(t)
		h.Run("sed -i /pam_umask/d /etc/pam.d/*")
		target.configure(out, h)
		expect(t, h, "su --login root -c umask", "0027")
		expect(t, h, "cd /srv; stat -c '%n %a' before after folder", "before 644\nafter 640\nfolder 750")
	})
}

func TestNoTaskEndsTheBoot(t *testing.T) {
	out := lab.Build(t, traps, "upheaval.yml", listVar(t, "upheavals",
		"! systemctl restart "+bootUnit, "! systemctl stop "+bootUnit, "systemctl daemon-reexec",
		"systemctl isolate --no-block sysinit.target || systemctl isolate --no-block multi-user.target",
		"systemctl stop 'systemd-journald*'; systemctl clean --what=fdstore systemd-journald; systemctl start systemd-journald"))
	each(t, bootFormats, func(t *testing.T, target target) {
		h := newNode(t)
		target.boot(out, h)
		h.Await("test -e /var/lib/rolec/booted")
		expect(t, h, "cat /srv/log", "attempt\nend")
	})
}

func TestADaemonOutlivesAFailedAttempt(t *testing.T) {
	t.Parallel()
	h := bootOldRevision(t, ignition, "test -e /run/once || { touch /run/once; setsid -f sleep 9999; exit 1; }")
	awaitBootUnit(h)
	expect(t, h, "pgrep -cxf 'sleep 9999'", "1")
}

// cloudInitStatus waits for cloud-init, and returns its verdict. The --wait of 22.4 would end at the first error.
func cloudInitStatus(h *lab.Host) string {
	return h.Run("systemctl is-system-running --wait >/dev/null || true; cloud-init status | sed -n 's/^status: //p'")
}

func TestSnippetsAndRolesBothRun(t *testing.T) {
	t.Parallel()
	const mine = "echo snippet >>/srv/log"
	for name, test := range map[string]struct{ snippet, image, status string }{
		"exit":          {"bootcmd: [exit 0]\nruncmd: [" + mine + ", exit 0]", "", "done"},
		"broken quote":  {"runcmd: [" + mine + `, "echo it's"]`, "", "error"},
		"unwritable":    {"write_files: [{path: /proc/none/file}]\nruncmd: [" + mine + "]", "", "error"},
		"failing roles": {"runcmd: [" + mine + "]", "touch /etc/obstacle", "error"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newNode(t)
			h.Run(test.image)
			cloudInit.boot(lab.Build(t, traps, "counted.yml", "--target=cloud-init", listVar(t, "rolec_cloud_config", test.snippet)), h)
			if status := cloudInitStatus(h); status != test.status {
				t.Errorf("cloud-init's status is %q, want %q", status, test.status)
			}
			expect(t, h, "head -n 2 /srv/log; cat /etc/app.conf; stat -c %a /var/lib/rolec", "snippet\nroles\nold\n700")
		})
	}
}

func TestRolesRunAfterASnippetHasRebooted(t *testing.T) {
	t.Parallel()
	h := newNode(t)
	cloudInit.boot(lab.Build(t, traps, "counted.yml", listVar(t, "rolec_cloud_config", "runcmd: [touch /run/reached, sleep 999]")), h)
	h.Await("test -e /run/reached")
	h.CutPower()
	lab.Boot(h)
	awaitBootUnit(h)
	expect(t, h, "cat /srv/log", "roles")
}

func TestCloudInitRunningAgainIsHarmless(t *testing.T) {
	t.Parallel()
	h := newNode(t)
	always := listVar(t, "rolec_cloud_config", "cloud_final_modules: [[scripts-user, always]]\nruncmd: [echo x >>/srv/mine]")
	cloudInit.configure(lab.Build(t, traps, "counted.yml", always), h)
	again := func(before, want string) {
		t.Helper()
		h.Run(before)
		lab.Reboot(h)
		if status := cloudInitStatus(h); status != "done" {
			t.Errorf("after %q, cloud-init's status is %q", before, status)
		}
		expect(t, h, "cat /etc/app.conf; wc -l </srv/log; find /var/lib/rolec -name boot.sh", want)
	}
	again("cloud-init clean", "old\n1")
	h.Apply(lab.Build(t, traps, "counted.yml", "-e", "revision=new").File(h.Name, shell.file))
	again("true", "new\n2")
	again("cloud-init clean", "new\n2")
	expect(t, h, "wc -l </srv/mine", "4")
}

func TestImageOfABootedMachine(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, target target) {
		h := newNode(t)
		target.configure(lab.Build(t, traps, "counted.yml"), h)
		bootClone := func(vars string) {
			h.Run("cloud-init clean; touch /etc/cloud/cloud-init.disabled; rm -f /etc/.ignition-result.json")
			h.CutPower()
			h.Run("echo uninitialized >/etc/machine-id")
			target.configure(lab.Build(t, traps, "counted.yml", "-e", vars), h)
		}
		bootClone("revision=old")
		expect(t, h, "cat /etc/app.conf /srv/log", "old\nroles\nroles")
		bootClone("revision=new")
		expect(t, h, "cat /etc/app.conf; wc -l </srv/log", "new\n3")
	})
}
