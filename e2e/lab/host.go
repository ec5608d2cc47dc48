//go:build e2e

package lab

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const namespaces = syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWNET |
	syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC | syscall.CLONE_NEWCGROUP

// powerOff is SIGRTMIN+4, which has systemd shut down.
const powerOff = syscall.Signal(38)

// Host is a machine of a lab. A new one has not booted: commands run in it as
// they would in an initramfs, with no systemd, until Boot is called.
type Host struct {
	Shell
	Name, Address string

	lab                *Lab
	number             int
	system             System
	image, dir, cgroup string
	// bare leaves the hostname and the address to the host's own configuration.
	bare bool

	// init is process 1, and a line on its input starts systemd. It is reaped
	// only after the host is withdrawn, so its PID never names another process.
	init      *exec.Cmd
	initInput io.Writer
}

// Host adds a host that has its name, and the address 192.168.122.number.
func (l *Lab) Host(name string, number int) *Host {
	l.t.Helper()
	return l.add(name, number, false)
}

// BareHost adds a host that must be told its name and address.
func (l *Lab) BareHost(name string, number int) *Host {
	l.t.Helper()
	return l.add(name, number, true)
}

func (l *Lab) add(name string, number int, bare bool) *Host {
	l.t.Helper()
	h := &Host{
		Name: name, Address: subnet + strconv.Itoa(number), lab: l, number: number, bare: bare,
		system: l.System,
		image:  l.rootFilesystem(),
		dir:    filepath.Join(l.dir, "hosts", name),
		cgroup: filepath.Join(l.cgroup, name),
	}
	h.Shell = NewShell(l.t, h.pipe, poll)
	l.check(os.MkdirAll(h.dir, 0o755))
	// Ansible may know a host by either.
	l.check(os.Symlink(name, filepath.Join(l.dir, "hosts", h.Address)))
	l.t.Cleanup(func() {
		if l.t.Failed() {
			journal, _ := h.Try("journalctl --no-pager --lines=60 --output=short-monotonic | cut -c-240")
			l.t.Logf("the end of %s's journal:\n%s", name, journal)
		}
		h.stop(syscall.SIGKILL)
	})
	h.install()
	return h
}

// install powers on a host whose disk is empty.
func (h *Host) install() {
	h.lab.t.Helper()
	h.powerOn()
	h.Run(h.labScript("blank.sh"))
	if !h.bare {
		h.WriteFile("/etc/hostname", h.Name+"\n", 0o644)
	}
}

func (h *Host) powerOn() {
	l := h.lab
	l.t.Helper()
	l.check(os.Mkdir(h.cgroup, 0o755))
	cgroup, err := os.Open(h.cgroup)
	l.check(err)
	defer cgroup.Close()

	cmd := l.command("host.sh", h.image, h.dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: namespaces, UseCgroupFD: true, CgroupFD: int(cgroup.Fd()),
		Setsid: true, Pdeathsig: syscall.SIGKILL,
	}
	h.initInput, err = cmd.StdinPipe()
	l.check(err)
	out, err := cmd.StdoutPipe()
	l.check(err)
	cmd.Stderr = cmd.Stdout
	l.check(cmd.Start())
	h.init = cmd

	// Until it is ready, process 1 sees the real machine's files: nothing may enter.
	if line, _ := bufio.NewReader(out).ReadString('\n'); line != "ready\n" {
		l.t.Fatalf("%s did not power on: %s", h.Name, line)
	}
	l.check(os.WriteFile(h.runningFile(), fmt.Appendln(nil, cmd.Process.Pid, h.cgroup), 0o644))
	l.check(l.bridge.plug(cmd.Process.Pid, h.number))
	h.Run("ip link set lo up")
	if !h.bare {
		h.Run("ip link set eth0 up; ip address add " + h.Address + "/24 dev eth0")
	}
}

// runningFile tells enter.sh where the host is, for as long as it can be entered.
func (h *Host) runningFile() string { return filepath.Join(h.dir, "running") }

func (h *Host) stop(signal syscall.Signal) {
	if h.init == nil {
		return
	}
	process := h.init.Process
	defer h.lab.bridge.unplug(process.Pid)
	os.Remove(h.runningFile())
	_ = process.Signal(signal) // It may have ended by itself.
	defer time.AfterFunc(patience, func() { _ = process.Kill() }).Stop()
	_ = h.init.Wait() // Its status only says which signal it got.
	h.init = nil
	h.lab.removeCgroup(h.cgroup)
}

// Boot starts systemd in the hosts, and waits until they reach multi-user.target.
func Boot(hosts ...*Host) {
	for _, h := range hosts {
		h.lab.t.Helper()
		h.Start()
	}
	for _, h := range hosts {
		h.Await("test -S /run/systemd/private && systemctl is-active multi-user.target")
	}
}

// Start is Boot with no wait, for a host that may reboot before its boot has ended.
func (h *Host) Start() {
	h.lab.t.Helper()
	_, err := io.WriteString(h.initInput, "\n")
	h.lab.check(err)
}

// AwaitShutdown waits until the host has shut itself down, as for a reboot. Root
// there cannot reboot a machine, so systemd then exits. The host stays down until PowerOn.
func (h *Host) AwaitShutdown() {
	h.lab.t.Helper()
	h.lab.check(poll(func() error {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", h.init.Process.Pid)); err != nil || !strings.Contains(string(stat), ") Z ") {
			return fmt.Errorf("%s has not shut down", h.Name)
		}
		return nil
	}))
	h.stop(syscall.SIGKILL)
}

// PowerOn starts a host that is down, from its disk.
func (h *Host) PowerOn() {
	h.lab.t.Helper()
	h.powerOn()
	h.Start()
}

// Reboot shuts all the hosts down, then boots them from their disks.
func Reboot(hosts ...*Host) {
	for _, h := range hosts {
		h.lab.t.Helper()
		h.stop(powerOff)
		h.powerOn()
	}
	Boot(hosts...)
}

// CutPower ends all that runs in the host at once. It is then as a new host is, but
// for what is on its disk: it has its address, and Boot starts it.
func (h *Host) CutPower() {
	h.lab.t.Helper()
	h.stop(syscall.SIGKILL)
	h.powerOn()
}

// Rebuild is CutPower with a new disk, as when a machine is replaced.
func (h *Host) Rebuild() {
	h.lab.t.Helper()
	h.stop(syscall.SIGKILL)
	h.lab.check(os.RemoveAll(filepath.Join(h.dir, "disk")))
	h.install()
}

// Seed gives user-data to the real cloud-init, before the first boot.
func (h *Host) Seed(userData string) {
	h.lab.t.Helper()
	const seed = "/var/lib/cloud/seed/nocloud/"
	h.WriteFile(seed+"user-data", userData, 0o600)
	h.WriteFile(seed+"meta-data", "instance-id: "+h.Name+"\n", 0o600)
	h.Run("rm /etc/cloud/cloud-init.disabled")
}

func (h *Host) labScript(name string) string {
	text, err := scripts.ReadFile("scripts/" + name)
	h.lab.check(err)
	return strings.TrimSpace(string(text))
}
