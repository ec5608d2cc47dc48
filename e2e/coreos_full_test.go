//go:build e2e && full

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
)

// With TestEtcdOnCoreOS, this covers each system with each Ignition.
func TestEtcdOnOtherCoreOS(t *testing.T) {
	t.Parallel()
	for system, releases := range map[lab.System][]lab.Ignition{lab.Flatcar: lab.Ignitions, lab.FCOS: {lab.OldIgnition}} {
		for _, release := range releases {
			t.Run(fmt.Sprint(system, "-", release), func(t *testing.T) {
				t.Parallel()
				e, hosts := bootEtcdOnCoreOS(t, system, release)
				lab.Reboot(hosts...)
				e.expectDNS(hosts, "rebooted.skydns.local")
				for _, h := range hosts {
					expectCleanBoot(t, h)
					expectAgent(t, h, coreOS[system].agent, "masked inactive")
				}
			})
		}
	}
}

// onePlay builds the apply.sh of a play for the host a.
func onePlay(t *testing.T, play string, args ...string) string {
	t.Helper()
	p := &nodeProject{t: t, dir: t.TempDir()}
	p.write("inventory.ini", "a\n")
	p.write("site.yml", "- {hosts: a, become: true, gather_facts: false, "+play+"}\n")
	return lab.Build(t, p.dir, append(args, "--strict", "-i", "inventory.ini")...).File("a", "apply.sh")
}

func bootCoreOS(t *testing.T, system lab.System) *lab.Host {
	l := lab.New(t)
	l.System = system
	h := l.Host("a", 11)
	lab.Boot(h)
	expectCleanBoot(t, h)
	return h
}

// The platform is generic, so the role must find the agent by itself.
func TestAutoRebootIsAChoice(t *testing.T) {
	t.Parallel()
	for system, want := range coreOS {
		t.Run(string(system), func(t *testing.T) {
			t.Parallel()
			h := bootCoreOS(t, system)
			expectAgent(t, h, want.agent, "loaded active")
			for _, step := range []struct{ vars, state string }{
				{"{}", "masked inactive"},
				{"auto_reboot_enabled=true", "loaded active"},
			} {
				script := onePlay(t, "roles: [auto_reboot]", "-e", step.vars)
				if check := h.Apply(script, "--check"); check.Changed == 0 {
					t.Errorf("%s: a check saw nothing to change:\n%s", step.vars, check.Log)
				}
				h.Apply(script)
				h.Await("! systemctl list-jobs | grep " + want.agent)
				expectAgent(t, h, want.agent, step.state)
				if again := h.Apply(script); again.Changed != 0 {
					t.Errorf("%s: a second run changed something:\n%s", step.vars, again.Log)
				}
			}
			lab.Reboot(h)
			h.Await("systemctl is-active " + want.agent)
		})
	}
}

// Whatever an image's user is like, the service runs as it and can read its keys.
func TestRolesLeaveAnExistingUserAlone(t *testing.T) {
	t.Parallel()
	e := newExample(t)
	e.runOn(lab.FCOS, lab.NewIgnition)
	e.write("inventory.ini", "[etcd]\netcd1 ansible_host=192.168.122.11\n")
	// One is in /usr, and its group has another name. The other can log in.
	e.vars["etcd_user"], e.vars["skydns_user"] = "operator", "core"
	h := e.member(shell, 1)
	before := h.Run("getent passwd")
	shell.configure(e.build(), h)
	e.expectDNS([]*lab.Host{h}, "web.skydns.local")
	if diff := cmp.Diff(before, h.Run("getent passwd")); diff != "" {
		t.Errorf("the users changed (-before +after):\n%s", diff)
	}
}

// Flatcar has no setpriv, and Fedora CoreOS has.
func TestBecomeOnCoreOS(t *testing.T) {
	t.Parallel()
	const report = "id -un; id -gn; id -Gn | xargs -n1 | sort; echo $HOME; pwd; grep ^CapEff /proc/self/status"
	for system := range coreOS {
		t.Run(string(system), func(t *testing.T) {
			t.Parallel()
			h := bootCoreOS(t, system)
			h.Apply(onePlay(t, fmt.Sprintf("tasks: [{become_user: core, shell: {chdir: /var/tmp, cmd: %q}}]",
				"("+report+") >report"), "--platform", string(system)))
			expect(t, h, "cat /var/tmp/report", h.Run("cd /var/tmp; sudo -Hu core sh -c '"+report+"'"))
			expect(t, h, "stat -c %U /var/tmp/report", "core")
		})
	}
}

func TestKubernetesOnCoreOS(t *testing.T) {
	for system, want := range coreOS {
		t.Run(string(system), func(t *testing.T) {
			k := newKubernetesExample(t)
			k.runOn(system, lab.NewIgnition)
			k.edit("inventory.ini", "worker2 ansible_host=192.168.122.22\n", "")
			k.deploy("cp1", "worker1")
			hosts := slices.Concat(k.nodes(ignition, "cp", 1), k.nodes(ignition, "worker", 1))
			cp, worker := hosts[0], hosts[1]
			out := k.build()
			ignition.configure(out, hosts...)
			expectWorkingCluster(t, cp, hosts)
			expectRestarts(t, hosts, out)
			expectAgent(t, cp, want.agent, "masked inactive")
			expectAgent(t, worker, want.agent, "loaded active")
			if system == lab.Flatcar {
				worker.Run("systemctl start docker.service")
			}
		})
	}
}
