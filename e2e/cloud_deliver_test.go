//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// A listed host and a machine of a group get a CA's key over sshd, which one of them starts late.
func TestDeliver(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		l, project := lab.New(t), t.TempDir()
		testkit.Succeed(t, os.CopyFS(project, os.DirFS(cloudProject)))
		flags := []string{"authority.yml", "-e", "rolec_provider=aws rolec_cidr=192.168.122.0/24"}
		a, unlisted := l.Host("a", 11), l.Host("unlisted", 77)
		format.load(a, lab.Build(t, project, flags...).File("a", format.file))
		format.load(unlisted, lab.Build(t, project, append(flags, "--group=workers")...).File("workers", format.file))
		lab.Boot(a, unlisted)
		access := l.AllowSSH(a, unlisted)
		connection, err := json.Marshal(map[string]string{
			"ansible_user": access.User, "ansible_ssh_private_key_file": access.Key, "ansible_ssh_common_args": "-F " + access.Config,
		})
		testkit.Succeed(t, err)
		key := strings.TrimSpace(testkit.Read(t, project, "secrets", "web", "ca.key"))
		keyLine := strings.Split(key, "\n")[1]

		deliver := func(args ...string) (printed func() string, end func(status int, mentions ...string)) {
			log, err := os.Create(filepath.Join(t.TempDir(), "log"))
			testkit.Succeed(t, err)
			defer log.Close()
			self, err := os.Executable()
			testkit.Succeed(t, err)
			cmd := exec.Command(self, slices.Concat([]string{"deliver", "-C", project, "--timeout=3m", "-e", string(connection)}, flags, args)...)
			cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), asRolec+"=1"), log, log
			l.StartOnBridge(cmd)
			printed = func() string { return testkit.Read(t, log.Name()) }
			return printed, func(status int, mentions ...string) {
				t.Helper()
				if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status {
					t.Fatalf("deliver %s: %v\n%s", args, err, printed())
				}
				expectMention(t, "deliver's output", printed(), mentions...)
			}
		}
		expectDelivery := func(args string, status int, mentions ...string) {
			t.Helper()
			_, end := deliver(strings.Fields(args)...)
			end(status, mentions...)
		}
		const holdsNoKey = `test ! -e /etc/web-ca.key && test -z "$(find /var/lib/rolec -name 'secrets*')"`

		expectDelivery("-l a -e ansible_host=10.0.0.1 --to "+a.Address, 1, "the boot wants revision ")
		expectDelivery("-l a --to "+unlisted.Address, 1, "the boot wants host workers, not host a")
		a.Run(holdsNoKey)
		unlisted.Run(holdsNoKey)

		a.Run("systemctl stop ssh")
		printed, end := deliver("-l", "a")
		for deadline := time.Now().Add(time.Minute); !strings.Contains(printed(), "waiting") && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
		}
		a.Run("systemctl start ssh")
		end(0, "waiting: the host cannot be reached", "a     accepted")

		testkit.Write(t, filepath.Join(filepath.Dir(access.Config), "known_hosts"), "")
		expectDelivery("--group workers --to "+unlisted.Address, 1, "the host key is not the one in known_hosts")
		unlisted.Run(holdsNoKey)
		expectDelivery("--group workers --accept-new-host-keys --to "+unlisted.Address, 0, unlisted.Address+"  accepted")

		for _, h := range []*lab.Host{a, unlisted} {
			awaitBootUnit(h)
			expect(t, h, "cat /etc/web-ca.key; find /var/lib/rolec -name 'secrets*' -o -name wanted", key)
			if log := h.Run("journalctl --sync; journalctl --output=cat"); strings.Contains(log, keyLine) || strings.Contains(log, "rolec-delivery") {
				t.Errorf("the journal of %s shows the delivery:\n%s", h.Name, log)
			}
		}
		expectDelivery("--group workers --to "+unlisted.Address, 0, "its boot has finished, so nothing was sent")
	})
}
