//go:build e2e && vm

// Package vm boots a virtual machine, for what the lab's namespaces cannot show:
// a kernel of its own, an initramfs, disks, cgroup controllers and SELinux.
//
// The machine is Debian 13 on amd64, in QEMU's software emulation, so a boot takes
// minutes. Its one network card is on a lab's bridge, which has no route out.
//
//	l := lab.New(t)
//	m := vm.Boot(t, l, vm.Options{Ignition: lab.Build(t, project).File("vm", "config.ign")})
//	m.Await("systemctl is-active rolec-boot")
//
// A machine boots again only as often as Options.Reboots says. A test that fails prints the end of the console, which
// shows the journal.
package vm

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// SpareDisk is where a machine finds its second disk, which is empty at first.
const SpareDisk = "/dev/disk/by-id/virtio-spare"

// Options say what a machine is given.
type Options struct {
	// Ignition is a config, which the initramfs applies.
	Ignition string
	// CDROM is the content of a disc, such as seed.iso.
	CDROM string
	// Address is where a boot config moves the machine. Its own is 192.168.122.11.
	Address string
	// SELinux is enforcing, with Debian's policy, or else off.
	SELinux bool
	// Reboots is how often the machine reboots itself before a test can use it.
	Reboots int
}

// Machine is a running virtual machine. Its methods belong on the test's own
// goroutine, and those that return no error end the test when they fail.
type Machine struct {
	lab.Shell

	options    Options
	t          *testing.T
	lab        *lab.Lab
	image, dir string

	qemu *exec.Cmd
	// ended is closed when qemu has.
	ended chan struct{}
}

// Boot starts a lab's one machine on new disks, and waits until root can log in.
func Boot(t *testing.T, l *lab.Lab, options Options) *Machine {
	t.Helper()
	options.Address = cmp.Or(options.Address, "192.168.122.11")
	m := &Machine{options: options, t: t, lab: l, image: l.Provide("vm", l.Provide("vmroot", "trixie")), dir: t.TempDir()}
	m.Shell = lab.NewShell(t, m.pipe, m.await)
	m.createDisk("root", "-F", "raw", "-b", filepath.Join(m.image, "disk"))
	m.createDisk("spare", "-o", "size=1G")
	m.save("ssh_config", m.sshConfig())
	m.save("config.ign", options.Ignition)
	m.save("cdrom", options.CDROM)
	l.Tap("tap0")

	m.powerOn()
	t.Cleanup(func() {
		m.cutPower()
		if t.Failed() {
			t.Logf("the end of the console:\n%s", lastLines(m.console(), 150))
		}
	})
	for range options.Reboots {
		select {
		case <-m.ended: // QEMU ends at a reboot, so that a machine which loops fails its test.
		case <-time.After(patience):
			t.Fatal("the machine has not rebooted")
		}
		t.Logf("the end of the console before the reboot:\n%s", lastLines(m.console(), 10))
		m.options.Ignition = ""
		m.powerOn()
	}
	m.Await("true")
	return m
}

func (m *Machine) console() string {
	text, _ := os.ReadFile(m.path("console")) // QEMU may not have made it.
	return strings.ReplaceAll(string(text), "\r", "")
}

func (m *Machine) powerOn() {
	m.t.Helper()
	qemu := exec.Command("qemu-system-x86_64", "-nodefaults", "-no-user-config", "-no-reboot", "-display", "none",
		"-accel", "tcg", "-machine", "q35", "-cpu", "Nehalem", "-smp", "2", "-m", "2G",
		"-kernel", filepath.Join(m.image, "kernel"), "-initrd", filepath.Join(m.image, "initramfs"), "-append", m.commandLine(),
		"-serial", "file:console", "-device", "virtio-rng-pci",
		"-netdev", "tap,id=lab,ifname=tap0,script=no,downscript=no", "-device", "virtio-net-pci,netdev=lab,romfile=")
	for _, disk := range []string{"root", "spare"} {
		qemu.Args = append(qemu.Args, "-drive", "if=none,format=qcow2,cache=unsafe,id="+disk+",file="+disk,
			"-device", "virtio-blk-pci,drive="+disk+",serial="+disk)
	}
	if m.options.Ignition != "" {
		qemu.Args = append(qemu.Args, "-fw_cfg", "name=opt/com.coreos/config,file=config.ign")
	}
	if m.options.CDROM != "" {
		qemu.Args = append(qemu.Args, "-drive", "media=cdrom,format=raw,file=cdrom")
	}
	qemu.Dir, qemu.Stderr = m.dir, m.t.Output()
	qemu.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	m.lab.StartOnBridge(qemu)

	m.qemu, m.ended = qemu, make(chan struct{})
	go func() {
		_ = qemu.Wait() // The console says why it ended.
		close(m.ended)
	}()
}

func (m *Machine) commandLine() string {
	words := []string{
		"root=LABEL=root rw console=ttyS0 net.ifnames=0 mitigations=off cryptomgr.notests",
		"systemd.journald.forward_to_console=1 systemd.journald.max_level_console=info systemd.show_status=0",
		// What would wait for somebody at the console ends the machine, and so the test.
		"panic=-1 rd.shell=0 rd.emergency=poweroff",
		"systemd.default_timeout_start_sec=600 systemd.default_device_timeout_sec=600",
	}
	if m.options.Ignition != "" {
		words = append(words, "ignition.firstboot=1 ignition.platform.id=qemu")
	}
	if m.options.CDROM == "" {
		// It would take the network card for DHCP, which the lab lacks.
		words = append(words, "cloud-init=disabled")
	}
	if m.options.SELinux {
		words = append(words, "security=selinux enforcing=1")
	}
	return strings.Join(words, " ")
}

func (m *Machine) mustBeRunning() {
	m.t.Helper()
	select {
	case <-m.ended:
		m.t.Fatal("the machine has stopped")
	default:
	}
}

func (m *Machine) cutPower() {
	m.disconnect()
	_ = m.qemu.Process.Kill() // It may have ended by itself.
	<-m.ended
}

func (m *Machine) createDisk(name string, options ...string) {
	m.t.Helper()
	cmd := exec.Command("qemu-img", append([]string{"create", "-f", "qcow2", m.path(name)}, options...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		m.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func (m *Machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *Machine) save(name, content string) {
	m.t.Helper()
	testkit.Succeed(m.t, os.WriteFile(m.path(name), []byte(content), 0o600))
}

func lastLines(text string, count int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-count):], "\n")
}
