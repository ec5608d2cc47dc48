//go:build e2e && vm

package vm

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/rolec/rolec/e2e/lab"
)

// patience bounds every wait. Only a test that is going to fail waits that long.
const patience = 30 * time.Minute

// await asks seldom, as each attempt takes the machine's time.
func (m *Machine) await(try func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(8 * time.Second) {
		m.mustBeRunning()
		if err := try(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

//go:embed usercustomize.py
var bytecodeCache string

// Ansible runs the real ansible-playbook in a project's folder. Every host of
// its inventory is this machine.
func (m *Machine) Ansible(project string, args ...string) lab.Recap {
	m.t.Helper()
	m.WriteFile("/usr/lib/python3/dist-packages/usercustomize.py", bytecodeCache, 0o644)
	return m.lab.Ansible(project, append(args, "--extra-vars=ansible_ssh_executable=ssh", "--ssh-common-args=-F "+lab.Quote(m.path("ssh_config")))...)
}

// pipe runs a script over the machine's sshd.
func (m *Machine) pipe(script, input string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "ssh", "-F", m.path("ssh_config"), "vm", "exec sh -ec "+lab.Quote(script))
	cmd.Stdin = strings.NewReader(input)
	out, err := m.lab.TryOnBridge(cmd)
	if err != nil {
		err = fmt.Errorf("%s: %w", script, err)
	}
	return out, err
}

// sshConfig has all commands share one connection, as a login takes seconds.
func (m *Machine) sshConfig() string {
	return fmt.Sprintf(`HostName %s
User root
IdentityFile "%s/key"
IdentitiesOnly yes
IdentityAgent none
BatchMode yes
HostKeyAlias vm
UserKnownHostsFile "%[2]s/known_hosts"
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
ConnectTimeout 60
ServerAliveInterval 30
ControlMaster auto
ControlPath "%s/ssh"
ControlPersist 300
`, m.options.Address, m.image, m.dir)
}

func (m *Machine) disconnect() {
	_, _ = m.lab.TryOnBridge(exec.Command("ssh", "-F", m.path("ssh_config"), "-O", "exit", "vm")) // There may be no connection.
}
