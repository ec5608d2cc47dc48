//go:build e2e

package e2e

import (
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// followReboots brings a host back each time that it reboots itself.
func followReboots(h *lab.Host, count int) {
	for range count {
		h.AwaitShutdown()
		h.PowerOn()
	}
}

func TestARoleRebootsMidBoot(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, format target) {
		h := newNode(t)
		// cloud-init would report a failed attempt, which under Ignition must not cause a further reboot.
		flaky := map[string]string{ignition.name: "true", cloudInit.name: "false"}[format.name]
		out := lab.Build(t, traps, "reboot.yml", "-e", `{"flaky": `+flaky+`}`)
		format.load(h, out.File(h.Name, format.file))
		h.Start()
		followReboots(h, 2)
		if format.name == cloudInit.name {
			h.Await("test -S /run/systemd/private")
			if status := cloudInitStatus(h); status != "done" {
				t.Errorf("cloud-init's status is %q", status)
			}
			expect(t, h, "tail -n 1 /srv/log; ls /var/lib/cloud/scripts/per-boot", "finished plain")
		}
		awaitBootUnit(h)
		expectCleanBoot(t, h)
		expect(t, h, "cat /srv/log", "before\nafter True True\nfinished plain")
		if recap := h.Apply(out.File(h.Name, "apply.sh")); recap.Changed != 0 {
			t.Errorf("apply.sh found work:\n%s", recap.Log)
		}
	})
}

// startRebootingRun runs a command that must exit for a reboot. It is outside any unit, and so sees that status.
func startRebootingRun(h *lab.Host, command string) {
	// The host may be gone before this ends.
	_, _ = h.Try("trap : TERM HUP; " + command + " >/srv/output 2>&1 || echo $? >/srv/status")
}

// expectResumed waits until the run has ended, which must leave nothing of its resumption.
func expectResumed(t *testing.T, h *lab.Host, log string) {
	t.Helper()
	h.Await("systemctl show --property=SubState rolec-resume | grep -Ex 'SubState=(exited|failed)'")
	expect(t, h, "cat /srv/status /srv/log", "3\n"+log)
	expect(t, h, "find /etc /var/lib/rolec -name '*resume*' -o -name apply.sh -o -name secrets -o -path '*/reboot/*'", "")
	expectCleanBoot(t, h)
}

func TestApplyRebootsAndGoesOn(t *testing.T) {
	t.Parallel()
	h, script := newNode(t), lab.Build(t, traps, "reboot.yml").File("node", "apply.sh")
	lab.Boot(h)
	h.WriteFile("/run/apply.sh", script, 0o600)
	startRebootingRun(h, "cd /run; https_proxy=proxy ROLEC_STATE_DIR='/var/lib/rolec/my state' sh apply.sh")
	followReboots(h, 2)
	expectResumed(t, h, "before\nafter True True proxy\nfinished plain proxy")
	h.WriteFile("/run/apply.sh", script, 0o600)
	expectMention(t, "the status", h.Run("ROLEC_STATE_DIR='/var/lib/rolec/my state' sh /run/apply.sh --status"), "last run: ok=2 changed=2 failed=0")
}
