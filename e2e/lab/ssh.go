//go:build e2e

package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// SSH is what a client on the bridge needs to log in to hosts through their real sshd.
type SSH struct {
	// User has Key, and sudo with no password. Config names the hosts' keys, and nothing of the real machine.
	User, Key, Config string
}

// AllowSSH adds a user to booted hosts, and waits until their sshd runs.
func (l *Lab) AllowSSH(hosts ...*Host) SSH {
	l.t.Helper()
	access := SSH{User: "deploy", Key: filepath.Join(l.dir, "key"), Config: filepath.Join(l.dir, "ssh_config")}
	output(l.t, exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", access.Key))
	public, err := os.ReadFile(access.Key + ".pub")
	l.check(err)
	var known strings.Builder
	for _, h := range hosts {
		h.WriteFile("/home/deploy/.ssh/authorized_keys", string(public), 0o644)
		h.WriteFile("/etc/sudoers.d/deploy", "deploy ALL=(ALL) NOPASSWD: ALL\n", 0o440)
		h.Run(`useradd -p '*' deploy; echo "127.0.1.1 $(hostname)" >>/etc/hosts; ssh-keygen -A; systemctl enable --now ssh`)
		h.Await("test ! -e /run/nologin")
		fmt.Fprint(&known, h.Address, " ", h.ReadFile("/etc/ssh/ssh_host_ed25519_key.pub"))
	}
	knownHosts := filepath.Join(l.dir, "known_hosts")
	l.check(os.WriteFile(knownHosts, []byte(known.String()), 0o600))
	config := "UserKnownHostsFile " + knownHosts + "\nGlobalKnownHostsFile /dev/null\nUpdateHostKeys no\nIdentityAgent none\nIdentitiesOnly yes\n"
	l.check(os.WriteFile(access.Config, []byte(config), 0o600))
	return access
}

// StartOnBridge starts a command that can reach the lab's hosts, and no others.
func (l *Lab) StartOnBridge(cmd *exec.Cmd) {
	l.t.Helper()
	l.check(l.bridge.do(cmd.Start))
	l.t.Cleanup(func() { _ = cmd.Process.Kill() }) // It has ended, unless the test failed.
}
