package rollout

import (
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/rolec/rolec/compiler/ir"
)

// These are all that a host's login shell sees, so they suit csh and fish too.
const (
	plainShell = "sh -s"
	rootShell  = `sh -c 'test "$(id -u)" = 0 && exec sh -s; exec sudo -n -H env ROLEC_STATE_DIR="${ROLEC_STATE_DIR-}" sh -s'`
)

// ssh takes the first value of an option, so the inventory's stand between these.
var (
	requiredOptions = []string{"-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none"}
	defaultOptions  = []string{"-o", "ConnectTimeout=15", "-o", "ServerAliveInterval=10", "-o", "ServerAliveCountMax=3"}
)

// shellCommand returns the command line of a shell on the host.
func shellCommand(to ir.Connection, asRoot bool) []string {
	shell := plainShell
	if asRoot {
		shell = rootShell
	}
	if to.Local {
		return []string{"sh", "-c", "exec " + shell}
	}
	argv := append([]string{"ssh"}, requiredOptions...)
	for _, option := range [][]string{{"-l", to.User}, {"-p", to.Port}, {"-i", to.KeyFile}} {
		if option[1] != "" {
			argv = append(argv, option...)
		}
	}
	return slices.Concat(argv, to.Options, defaultOptions, []string{"--", to.Address, shell})
}

// detached returns a command with no terminal: it cannot prompt, and Ctrl-C does not reach it.
func detached(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// terminate ends a detached command, and those that it started.
func terminate(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) // It may have ended by itself.
}

// refusals are what ssh and sudo say when they give no shell. The first that fits counts.
var refusals = []struct {
	sign    string
	failure Failure
}{
	{"HOST IDENTIFICATION HAS CHANGED", Failure{Kind: HostKey, Message: "the host key has changed",
		Hint: "if the machine was replaced, check its new key, and remove the old one with ssh-keygen -R"}},
	{"Host key verification failed", unknownHostKey},
	{"Permission denied (", Failure{Kind: Unreachable, Message: "the login was refused",
		Hint: "check ansible_user, and the key file or your agent; rolec sends no password"}},
	{"a password is required", sudoWantsPassword},
	{"authentication is required", sudoWantsPassword},
	{"sudo", Failure{Kind: Become, Message: "sudo does not give root", Hint: "let the user run sudo with NOPASSWD and no terminal, or log in as root"}},
}

var unknownHostKey = Failure{Kind: HostKey, Message: "the host key is not the one in known_hosts",
	Hint: "check the key, and add it by logging in once with ssh"}

var sudoWantsPassword = Failure{Kind: Become, Message: "sudo wants a password",
	Hint: "rolec sends none: give the user NOPASSWD in sudoers, or log in as root"}

// refusal explains why a session did not begin, from what its command printed.
func refusal(printed []string) *Failure {
	failure := Failure{Kind: Unreachable, Message: "the host cannot be reached", Hint: "try ssh by hand, or leave the host out with -l"}
	for _, known := range refusals {
		if slices.ContainsFunc(printed, func(line string) bool { return strings.Contains(line, known.sign) }) {
			failure = known.failure
			break
		}
	}
	const shown = 5
	failure.Output = printed[max(0, len(printed)-shown):]
	return &failure
}
