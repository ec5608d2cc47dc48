//go:build e2e && vm

package vm_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/e2e/vm"
	"github.com/rolec/rolec/internal/testkit"
)

// One first boot shows Ignition and containerd, as each boot takes minutes.
func TestIgnitionBootsANode(t *testing.T) {
	l := lab.New(t)
	vars := l.Kubernetes().Vars
	// These fit the roles to hosts with no cgroup controllers. Here, the roles' defaults must do.
	for _, name := range []string{"kubernetes_cgroup_driver", "containerd_runc_options", "containerd_cri_config", "kubelet_config"} {
		delete(vars, name)
	}
	vars["kubelet_health_timeout"] = 900
	vars["spare_disk"], vars["pod_image"] = vm.SpareDisk, lab.BusyboxImage
	text, err := json.Marshal(vars)
	testkit.Succeed(t, err)
	// The roles make secrets, which do not belong among the test's data.
	project := t.TempDir()
	testkit.Succeed(t, os.CopyFS(project, os.DirFS("testdata/node")))
	testkit.Write(t, filepath.Join(project, "group_vars/all/lab.json"), string(text))

	m := vm.Boot(t, l, vm.Options{Ignition: lab.Build(t, project, "--strict", "--target=ignition").File("vm", "config.ign")})
	awaitBootUnit(t, m)
	expect(t, m, "journalctl --output=cat --identifier=systemd | grep -Eo '^(Finished ignition-(disks|files)|Switching root)'",
		"Finished ignition-disks\nFinished ignition-files\nSwitching root")
	expect(t, m, "findmnt -no PARTLABEL,FSTYPE,LABEL -T /var/lib/data/note | xargs; cat /var/lib/data/note", "data ext4 data\nfrom a task")
	expectPod(t, m)
}

// expectPod waits for the static pod, which must be in a scope of systemd's, with its limit.
func expectPod(t *testing.T, m *vm.Machine) {
	t.Helper()
	m.Await("curl -fsS 127.0.0.1:8080/hostname")
	unit := m.Run("ps -o unit= -C httpd")
	if !strings.HasPrefix(unit, "cri-containerd-") || !strings.HasSuffix(unit, ".scope") {
		t.Fatalf("the container is in the unit %q", unit)
	}
	expect(t, m, "systemctl show -P MemoryMax "+unit+"; cat /sys/fs/cgroup$(systemctl show -P ControlGroup "+unit+")/memory.max", "67108864\n67108864")
}

// Its play reboots halfway.
func TestSeedBootsAsACDROM(t *testing.T) {
	l := lab.New(t)
	seed := lab.Build(t, "testdata/seed", "--strict", "--target=nocloud").File("seeded", "seed.iso")
	// The machine is there only if network-config was read.
	m := vm.Boot(t, l, vm.Options{CDROM: seed, Address: "192.168.122.12", Reboots: 1})
	expect(t, m, "cloud-init status --wait >/dev/null; cloud-init status", "status: done")
	expect(t, m, "cloud-init query subplatform", "config-disk (/dev/sr0)")
	awaitBootUnit(t, m)
	expect(t, m, "hostname; stat -c '%U %a' /etc/greeting; cat /etc/greeting /run/greeted", "seeded\ngreeter 640\nhello seeded\nhello seeded")
	expect(t, m, "cat /var/log/course", "before the reboot\nafter it, in another boot")
}

// awaitBootUnit waits until the boot has ended, and returns the boot unit's log.
// The unit must have succeeded at its first attempt, and no other may have failed.
func awaitBootUnit(t *testing.T, m *vm.Machine) string {
	t.Helper()
	state := m.Await("systemctl show --property=SubState,NRestarts rolec-boot | grep -Ex 'SubState=(exited|failed|auto-restart)|NRestarts=[1-9].*'")
	log := m.Run("journalctl --sync; journalctl --boot --output=cat --unit=rolec-boot")
	if state != "SubState=exited" {
		t.Fatalf("the boot unit has %s:\n%s", state, log)
	}
	expect(t, m, "systemctl is-system-running --wait || systemctl status --failed || true", "running")
	return log
}

// expect checks what a script prints.
func expect(t *testing.T, m *vm.Machine, script, want string) {
	t.Helper()
	if got := m.Run(script); got != want {
		t.Errorf("%s printed %q, want %q", script, got, want)
	}
}
