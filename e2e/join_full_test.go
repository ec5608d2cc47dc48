//go:build e2e && full

package e2e

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

var joinTasks = flag.String("join-tasks", "testdata/join/tasks.yml", "the task file by which TestKubeadmJoinByRollout joins control planes")

// loggedKubeadm notes when a join begins and ends, and lets it pass the checks that no lab host can.
const loggedKubeadm = `#!/bin/sh
[ "$1" = join ] || exec /usr/local/bin/kubeadm "$@"
date +%s%N >>/var/log/joins
/usr/local/bin/kubeadm "$@" --ignore-preflight-errors=SystemVerification,NumCPU || exit
date +%s%N >>/var/log/joins
`

// TestKubeadmJoinByRollout joins control planes as most public roles do: the first uploads its certificates, and the others take turns.
func TestKubeadmJoinByRollout(t *testing.T) {
	c := newKubeadmCluster(t, target{})
	cp1, cp2, cp3 := c.controlPlanes[0], c.controlPlanes[1], c.controlPlanes[2]
	c.workers = nil
	for name, source := range map[string]string{"site.yml": "testdata/join/site.yml", "inventory.ini": "testdata/join/inventory.ini", "tasks.yml": *joinTasks} {
		c.write(name, testkit.Read(t, source))
	}
	for _, h := range c.controlPlanes {
		h.WriteFile("/opt/lab/bin/kubeadm", loggedKubeadm, 0o755)
	}
	project := &example{Lab: c.Lab, t: t, dir: c.dir, vars: c.Vars, groups: []string{"control_plane"}}
	d := project.deployer(c.controlPlanes...)
	cp1.Run("touch /run/kubeadm-found") // The others have no witness to ask.

	d.start("--timeout=20m").expect("changed changed changed")
	cp1.Await(`ready=$(` + adminKubectl + `get nodes -l node-role.kubernetes.io/control-plane | awk '$2 == "Ready" { print $1 }' | xargs)
		echo "$ready"; [ "$ready" = 'cp1 cp2 cp3' ]`)
	if members := cp3.Await(etcdMembers); strings.Count(members, "peerURLs") != 3 || strings.Contains(members, "isLearner") {
		t.Errorf("etcd's members: %s", members)
	}
	joins := []string{cp2.ReadFile("/var/log/joins"), cp3.ReadFile("/var/log/joins")}
	slices.Sort(joins)
	if times := strings.Fields(joins[0] + "\n" + joins[1]); len(times) != 4 || !slices.IsSorted(times) {
		t.Errorf("the joins began and ended at %q, want one after the other", joins)
	}

	d.start().expect("unchanged unchanged unchanged")
}
