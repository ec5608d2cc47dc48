//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

const factsProject = "testdata/facts"

// TestFacts has both tools describe one host. BusyBox sh uses its own ip, awk and date.
func TestFacts(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	h := l.Host("a", 11)
	lab.Boot(h)
	script := lab.Build(t, factsProject, "--target=shell", "--platform="+l.Platform(), "facts.yml").File("a", "apply.sh")

	unrouted := lab.Build(t, factsProject, "--target=shell", "--platform="+l.Platform(), "address.yml").File("a", "apply.sh")
	if run, err := h.TryApply(unrouted); err == nil || !strings.Contains(run.Log, "no address found") {
		t.Errorf("a host with no default route must fail, and say why:\n%s", run.Log)
	}

	h.Run(testkit.Read(t, factsProject, "network.sh"))
	// Ansible lists interfaces in no fixed order.
	const collect = "sort /run/facts; rm /run/facts"
	l.Ansible(factsProject, "--limit=a", "facts.yml")
	want := h.Run(collect)
	expectMention(t, "Ansible's facts", want, "default address: "+h.Address, "fqdn: node.example.test", "package curl: True")
	h.WriteFile("/run/apply.sh", script, 0o700)
	for _, shell := range []string{"dash", "bash", "busybox sh"} {
		h.Run(shell + " /run/apply.sh")
		if diff := cmp.Diff(want, h.Run(collect)); diff != "" {
			t.Errorf("the facts differ under %s (-ansible +rolec):\n%s", shell, diff)
		}
	}
}

// TestMachineSettings gives each tool a host. The lab cannot load kernel modules
// or run SELinux, so both tools call stand-ins, which log to /etc/calls.
func TestMachineSettings(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	ansible, rolec := l.Host("a", 11), l.Host("b", 12)
	lab.Boot(ansible, rolec)
	standIns, err := os.ReadDir(factsProject + "/stand-ins")
	testkit.Succeed(t, err)
	for _, h := range []*lab.Host{ansible, rolec} {
		for _, file := range standIns {
			h.WriteFile("/usr/local/sbin/"+file.Name(), testkit.Read(t, factsProject, "stand-ins", file.Name()), 0o755)
		}
		h.Run("install.sh")
	}
	state := func(h *lab.Host) lab.State {
		state := h.State("/usr/lib/python3/dist-packages/__pycache__", "/usr/lib/locale", "unit systemd-*")
		state["settings"] = h.Run("cat /etc/hostname /run/modules /run/enforce; uname -n; locale -a; update-alternatives --query tool || :")
		return state
	}

	before := state(rolec)
	for _, playbook := range []string{"settings.yml", "undo.yml"} {
		script := lab.Build(t, factsProject, "--target=shell", "--platform="+l.Platform(), playbook).File("b", "apply.sh")
		if foreseen := rolec.Apply(script, "--check"); foreseen.Changed == 0 || !cmp.Equal(before, state(rolec)) {
			t.Errorf("%s: check mode must foresee changes and make none:\n%s", playbook, foreseen.Log)
		}
		want, got := l.Ansible(factsProject, "--limit=a", playbook), rolec.Apply(script)
		before = state(rolec)
		if diff := cmp.Diff(state(ansible), before); diff != "" || got.Changed != want.Changed {
			t.Errorf("%s: the hosts end differently (-ansible +rolec):\n%s\n%s\n%s", playbook, diff, want.Log, got.Log)
		}
		if again := ansible.Apply(script); again.Changed != 0 {
			t.Errorf("%s changes Ansible's host:\n%s", playbook, again.Log)
		}
	}
}
