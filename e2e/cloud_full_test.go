//go:build e2e && full

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

const (
	deliveryPath  = "/var/lib/rolec/secrets"
	cloudPassword = `it's "$(touch /etc/evaluated)" \ *`
)

// projectWithSecrets returns a copy of the cloud project that has its secrets.
func projectWithSecrets(t *testing.T) string {
	t.Helper()
	project := t.TempDir()
	testkit.Succeed(t, os.CopyFS(project, os.DirFS(cloudProject)))
	testkit.Succeed(t, os.Mkdir(filepath.Join(project, "secrets"), 0o700))
	testkit.Succeed(t, os.WriteFile(filepath.Join(project, "secrets", "password"), []byte(cloudPassword), 0o600))
	testkit.Succeed(t, os.WriteFile(filepath.Join(project, "secrets", "binary"), []byte("\x00\xff\n\n"), 0o600))
	return project
}

func TestGroupMemberFindsItsAddress(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	script := func(settings string) string {
		return lab.Build(t, cloudProject, "--group=workers", "-e", "unused=1 "+settings).File("workers", shell.file)
	}
	h := l.Host("node", 21)
	h.Seed(lab.Build(t, cloudProject, "--group=workers").File("workers", cloudInit.file))
	lab.Boot(h)
	expectMention(t, "the boot unit's log", awaitFailure(h), "this machine has no address on a default route")
	h.Run("ip route add default via 192.168.122.1")
	awaitBootUnit(h)
	expect(t, h, "cat /etc/identity", "node 192.168.122.21")

	h.Run("ip link add eth1 up type bridge; ip address add 10.1.2.3/16 dev eth1; ip address add 10.9.0.1/16 dev eth1; ip address add fd00::5/64 dev eth1 nodad")
	for settings, want := range map[string]string{
		"rolec_interface=eth1":                        "10.1.2.3",
		"rolec_cidr=10.9.0.0/16":                      "10.9.0.1",
		"rolec_cidr=fd00::/8":                         "fd00::5",
		"rolec_interface=eth0 rolec_cidr=192.0.0.0/8": "192.168.122.21",
	} {
		h.Apply(script(settings))
		expect(t, h, "cat /etc/identity", "node "+want)
	}
	for _, settings := range []string{"rolec_interface=eth7", "rolec_interface=eth0 rolec_cidr=10.0.0.0/8"} {
		_, err := h.TryApply(script(settings))
		expectMention(t, "the error", fmt.Sprint(err), "this machine has no address on eth")
	}
}

func TestDeliveredSecrets(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		l, project := lab.New(t), projectWithSecrets(t)
		embedded := lab.Build(t, project, "secrets.yml")
		out := lab.Build(t, project, "secrets.yml", "-e", "rolec_secrets=deliver")
		other := lab.Build(t, project, "secrets.yml", "-e", "rolec_secrets=deliver ansible_host=10.0.0.1")
		delivery := out.File("a", "secrets")

		a, b := l.Host("a", 11), l.Host("b", 12)
		format.load(a, out.File("a", format.file))
		format.load(b, embedded.File("b", format.file))
		lab.Boot(a, b)
		awaitReason := func(reason string) { a.Await("journalctl --boot --unit=" + bootUnit + " | grep '" + reason + "'") }
		awaitReason("waiting for secrets: " + deliveryPath + " is not there yet")
		expect(t, a, "cat /etc/identity", "a 192.168.122.11")
		if format.name == cloudInit.name {
			a.Await("cloud-init status | grep 'status: done'")
		}
		lab.Reboot(a)
		awaitReason("is not there yet")
		for reason, refused := range map[string]string{
			"it is incomplete":    delivery[:len(delivery)-80],
			"it is for host b":    out.File("b", "secrets"),
			"it is for revision ": other.File("a", "secrets"),
		} {
			a.WriteFile(deliveryPath, refused, 0o600)
			awaitReason(reason)
		}
		a.Run("test ! -e /etc/app.key; touch /etc/hold")

		// An attempt that fails needs no second delivery.
		a.WriteFile(deliveryPath, delivery, 0o600)
		awaitFailure(a)
		a.Run("rm /etc/hold")
		awaitBootUnit(a)
		awaitBootUnit(b)
		const state = "cd /etc; stat -c '%n %a %U' app.*; sha256sum app.*"
		if diff := cmp.Diff(b.Run(state), a.Run(state)); diff != "" {
			t.Errorf("(-embedded +delivered):\n%s", diff)
		}
		expect(t, a, "cat /etc/app.conf /etc/app.restarts", fmt.Sprintf("password=%s\n%x", cloudPassword, sha256.Sum256([]byte(cloudPassword))))
		a.Run("test ! -e /etc/evaluated; test ! -e " + deliveryPath)
		if recap := a.Apply(embedded.File("a", shell.file)); recap.Changed != 0 {
			t.Errorf("apply.sh changed something after the boot:\n%s", recap.Log)
		}
	})
}

func TestRedactedConfigDoesNothing(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		config := lab.Build(t, projectWithSecrets(t), "secrets.yml", "--redact").File("a", format.file)
		h := lab.New(t).Host("a", 11)
		if format.name == ignition.name {
			h.WriteFile("/run/config.ign", config, 0o600)
			expectMention(t, "Ignition's log", h.Run("! "+fetchStage), "config is not valid")
		} else {
			h.Seed(config)
			lab.Boot(h)
			expectMention(t, "cloud-init's status", h.Run("cloud-init status --wait || true"), "status: error")
			h.Run("grep 'built with --redact' /var/log/cloud-init-output.log; cloud-init schema --system")
		}
		h.Run("test ! -e /etc/identity; test ! -e /etc/from-snippet; test ! -e /var/lib/rolec")
	})
}

// Each size of file needs the next of the forms that save room.
func TestConfigsThatAreSqueezedForAProvider(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		project := projectWithSecrets(t)
		var noise strings.Builder
		for i := range map[string]int{ignition.name: 150, cloudInit.name: 290}[format.name] {
			fmt.Fprintf(&noise, "%x\n", sha256.Sum256(fmt.Append(nil, i)))
		}
		testkit.Succeed(t, os.WriteFile(filepath.Join(project, "noise"), []byte(noise.String()), 0o644))
		playbook := "- import_playbook: site.yml\n- hosts: all\n  tasks:\n    - copy: {src: noise, dest: '/etc/noise{{ item }}.txt'}\n      loop: [1, 2, 3]\n"
		testkit.Succeed(t, os.WriteFile(filepath.Join(project, "large.yml"), []byte(playbook), 0o644))
		config := lab.Build(t, project, "large.yml", "--target="+format.name, "-e", "rolec_provider=aws").File("a", format.file)
		if strings.Contains(config, "/etc/noise") || strings.HasPrefix(config, "\x1f\x8b") != (format.name == cloudInit.name) {
			t.Fatalf("this is not the form that the test is for:\n%q", config)
		}
		h := lab.New(t).Host("a", 11)
		format.load(h, config)
		lab.Boot(h)
		awaitBootUnit(h)
		expect(t, h, "cat /etc/identity /etc/from-snippet /etc/noise3.txt", "a 192.168.122.11snippet"+strings.TrimSpace(noise.String()))
	})
}

// A lab host cannot mount a disc, so libarchive unpacks it for cloud-init.
func TestSeedDisc(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	network := `{"rolec_network_config": {"version": 2, "ethernets": {"eth0": {"addresses": ["192.168.122.11/24"]}}}}`
	disc := lab.Build(t, cloudProject, "--target=nocloud", "-e", network).File("a", "seed.iso")
	h := l.BareHost("a", 11)
	h.WriteFile("/run/seed.iso", disc, 0o600)
	expect(t, h, "blkid -p -o value -s LABEL -s TYPE /run/seed.iso", "cidata\niso9660")
	h.Seed("")
	h.Run("sed -i '/^network:/d' /etc/cloud/cloud.cfg.d/*.cfg")
	for _, name := range []string{"user-data", "meta-data", "network-config"} {
		unpack := exec.Command(filepath.Join(l.Provide("conda", "libarchive"), "bin", "bsdtar"), "-xOf", "-", name)
		unpack.Stdin = strings.NewReader(disc)
		content, err := unpack.Output()
		testkit.Succeed(t, err)
		h.WriteFile("/var/lib/cloud/seed/nocloud/"+name, string(content), 0o600)
	}
	lab.Boot(h)
	awaitBootUnit(h)
	expect(t, h, "cloud-init status --wait >/dev/null || true; hostname; cat /etc/identity", "a\na 192.168.122.11")
	expectMention(t, "cloud-init's log", h.Run("grep -i 'network config' /var/log/cloud-init.log"), "from ds", "192.168.122.11/24")
}
