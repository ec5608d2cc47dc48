//go:build e2e && full

package e2e

import (
	"os/exec"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// One job is started at boot, and another by apply.sh, which retires the boot unit, in an SSH session with a terminal.
func TestJobsOutliveTheBootAndTheSession(t *testing.T) {
	out := lab.Build(t, traps, "jobs.yml")
	each(t, bootFormats, func(t *testing.T, target target) {
		l := lab.New(t)
		h := l.Host("node", 11)
		target.configure(out, h)
		expect(t, h, "cat /srv/slow", "True 0")

		access := l.AllowSSH(h)
		h.WriteFile("/srv/apply.sh", out.File(h.Name, shell.file), 0o644)
		session := exec.Command("ssh", "-tt", "-F", access.Config, "-i", access.Key, access.User+"@"+h.Address, "sudo sh /srv/apply.sh")
		l.StartOnBridge(session)
		if err := session.Wait(); err != nil {
			t.Fatalf("apply.sh over SSH: %v", err)
		}

		h.Run("test ! -e /tmp/jobs; touch /run/go")
		h.Await(`test "$(cat /var/lib/rolec/jobs/*/outcome | wc -l)" = 2`)
		expect(t, h, "cat /tmp/jobs", "mail\nmail")
	})
}
