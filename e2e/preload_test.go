//go:build e2e

package e2e

import (
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// TestPreloadEndsAsAnsibleDoes runs a play of accounts, folders, links and units.
func TestPreloadEndsAsAnsibleDoes(t *testing.T) {
	states, out := compareEndStates(t), lab.Build(t, traps, "--strict", "preload.yml")
	finish := func(t *testing.T, way string, h *lab.Host) {
		expectCleanBoot(t, h)
		expect(t, h, "ps -o user= $(systemctl show --value --property=MainPID app.service)", "app")
		expect(t, h, "getent shadow ada app plain | cut -d: -f2", "$6$salt$hash\n!\n!")
		states.record(way, []*lab.Host{h})
		if recap := h.Apply(out.File(h.Name, shell.file)); recap.Changed != 0 {
			t.Errorf("apply.sh found work:\n%s", recap.Log)
		}
	}

	t.Run("ansible", func(t *testing.T) {
		t.Parallel()
		l := lab.New(t)
		h := l.Host("node", 11)
		lab.Boot(h)
		l.Ansible(traps, "preload.yml")
		finish(t, "ansible", h)
	})
	each(t, allTargets, func(t *testing.T, target target) {
		h := newNode(t)
		target.configure(out, h)
		finish(t, target.name, h)
	})
}
