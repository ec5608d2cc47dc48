//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// bootUnit runs what a boot format cannot express.
const bootUnit = "rolec-boot.service"

// target is a way to hand a compiled project to a host that has not booted.
type target struct {
	name, file string
	// login is the user who gets the example's SSH keys.
	login string
	// load is nil for apply.sh, which is run after the boot.
	load func(*lab.Host, string)
}

var (
	shell     = target{"shell", "apply.sh", "", nil}
	ignition  = target{"ignition", "config.ign", "core", (*lab.Host).Ignite}
	cloudInit = target{"cloud-init", "user-data", "debian", (*lab.Host).Seed}

	bootFormats = []target{ignition, cloudInit}
	allTargets  = []target{shell, ignition, cloudInit}
)

// each runs test for the targets, as parallel subtests.
func each(t *testing.T, targets []target, test func(*testing.T, target)) {
	t.Parallel()
	for _, target := range targets {
		t.Run(target.name, func(t *testing.T) {
			t.Parallel()
			test(t, target)
		})
	}
}

// boot boots the hosts from their files, and does not wait for the boot unit.
func (target target) boot(out lab.Output, hosts ...*lab.Host) {
	if target.load != nil {
		for _, h := range hosts {
			target.load(h, out.File(h.Name, target.file))
		}
	}
	lab.Boot(hosts...)
}

// configure boots the hosts, and waits until each is configured. apply.sh runs
// on one host after the other.
func (target target) configure(out lab.Output, hosts ...*lab.Host) {
	target.boot(out, hosts...)
	for _, h := range hosts {
		if target.load == nil {
			h.Apply(out.File(h.Name, target.file))
		} else {
			awaitBootUnit(h)
		}
	}
}

// awaitBootUnit waits until the boot has ended, and the boot unit, if there is
// one, has succeeded.
func awaitBootUnit(h *lab.Host) {
	h.Await(`systemctl is-system-running | grep -Ex 'running|degraded' || { systemctl list-jobs; exit 1; }
		systemctl show --property=LoadState,SubState ` + bootUnit + ` | grep -Ex 'LoadState=not-found|SubState=exited'`)
}

// awaitFailure waits until an attempt of the boot unit has failed, and returns its log.
func awaitFailure(h *lab.Host) string {
	h.Await("systemctl show --property=NRestarts " + bootUnit + " | grep -vx NRestarts=0")
	return journal(h, bootUnit)
}

// journal returns a unit's log since the last boot.
func journal(h *lab.Host, unit string) string {
	return h.Run("journalctl --sync; journalctl --boot --output=cat --unit=" + unit)
}

// starts counts how often a unit has been started since the last boot.
func starts(h *lab.Host, unit string) int {
	return strings.Count(h.Run("journalctl --sync; journalctl --boot --output=cat _PID=1 UNIT="+unit), "Started ")
}

// expectCleanBoot waits for the end of the boot. No unit may have failed.
func expectCleanBoot(t *testing.T, h *lab.Host) {
	t.Helper()
	expect(t, h, "systemctl is-system-running --wait || systemctl status --failed || true", "running")
}

// expect checks what a script prints.
func expect(t *testing.T, h *lab.Host, script, want string) {
	t.Helper()
	if got := h.Run(script); got != want {
		t.Errorf("%s: %s printed %q, want %q", h.Name, script, got, want)
	}
}

func expectMention(t *testing.T, what, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%s does not mention %q:\n%s", what, want, text)
		}
	}
}
