//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

const payloadReport = `the left module with the left utils
the right module with the right utils
["daemon", "plain", true, "it's \u00e9"] ["the probe was here"]
Task failed: Module failed: it broke
Task failed: Module failed: No module named 'no_such_library'
True remote module (probe) does not support check mode
*	hard	core	0
handled`

// Each way to ship a script gives real modules what ansible-playbook gives them.
func TestPayload(t *testing.T) {
	t.Parallel()
	type shipment func(e *example, h *lab.Host, ansible string)
	ways := map[string]shipment{
		"ansible-playbook": func(e *example, h *lab.Host, _ string) {
			lab.Boot(h)
			h.Run("mkdir -m 1777 /tmp/ansible") // Two users share the lab's remote_tmp.
			e.Ansible(e.dir, "site.yml")
		},
		"rollout": func(e *example, h *lab.Host, ansible string) {
			d := e.deployer(h)
			d.start(ansible).expect("changed")
			d.start(ansible).expect("unchanged")
		},
		"bundle": func(e *example, h *lab.Host, ansible string) {
			lab.Boot(h)
			mountBundle(h, packBundle(e.t, e.Lab, e.dir, ansible))
			installBundle(h)
			expectChangedTasks(e.t, installBundle(h))
		},
	}
	for _, format := range bootFormats {
		ways[format.name] = format.bootFromStub
	}
	for name, ship := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := &example{Lab: lab.New(t), t: t, dir: t.TempDir()}
			testkit.Succeed(t, os.CopyFS(e.dir, os.DirFS("testdata/payload")))
			h := e.Host("node", 11)
			ship(e, h, "--ansible="+e.AnsibleFolder())
			expect(t, h, "cat /etc/report /etc/limits.test /etc/handled", payloadReport)
			expect(t, h, "ls -d /tmp/rolec.* /var/lib/rolec/work 2>/dev/null || true", "")
			if log := h.Run("journalctl --sync; journalctl --output=cat"); strings.Contains(log, "hunter2") || !strings.Contains(log, "action=crash") {
				t.Errorf("the system's log should have the arguments of all tasks but that with no_log:\n%s", log)
			}
		})
	}
}

// bootFromStub boots a host of a provider that takes far less than a payload.
func (target target) bootFromStub(e *example, h *lab.Host, ansible string) {
	out := e.t.TempDir()
	base := e.Serve("configs", out) + "/out/_remote/"
	_, err := e.Rolec("build", "-C", e.dir, "-o", filepath.Join(out, "out"), "--remote-base="+base, "-e", "rolec_provider=aws", ansible)
	testkit.Succeed(e.t, err)
	stub := testkit.Read(e.t, out, "out", h.Name, target.file)
	if target.name == ignition.name {
		h.WriteFile("/run/config.ign", stub, 0o600)
		h.Run(fetchStage)
	}
	target.load(h, stub)
	lab.Boot(h)
	awaitBootUnit(h)
	if recap := h.Apply(testkit.Read(e.t, out, "out", h.Name, shell.file)); recap.Changed != 0 {
		e.t.Errorf("apply.sh changed something after the boot:\n%s", recap.Log)
	}
}
