//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// list writes an inventory with these control planes, and the workers.
func (c *kubeadmCluster) list(controlPlanes ...*lab.Host) {
	group := func(name string, hosts []*lab.Host) string {
		text := "[" + name + "]\n"
		for _, h := range hosts {
			text += h.Name + " ansible_host=" + h.Address + "\n"
		}
		return text
	}
	c.write("inventory.ini", group("control_plane", controlPlanes)+group("workers", c.workers))
}

// deployer boots hosts for rollouts.
func (c *kubeadmCluster) deployer(hosts ...*lab.Host) deployer {
	return (&example{Lab: c.Lab, t: c.t, dir: c.dir}).deployer(hosts...)
}

func (c *kubeadmCluster) rollOut(d deployer, args ...string) running {
	vars, err := json.Marshal(c.Vars)
	testkit.Succeed(c.t, err)
	c.write("lab.json", string(vars))
	return d.start(append(args, "--timeout=20m", "--extra-vars=@lab.json")...)
}

// writeConfigMaps makes ConfigMaps through a host's proxy. The function that it returns checks that none is lost.
func (c *kubeadmCluster) writeConfigMaps(h *lab.Host) (expectNoneLost func()) {
	for _, part := range []string{"certificate", "key"} {
		h.WriteFile("/root/admin."+part, c.controlPlanes[0].Run("sed -n 's/^ *client-"+part+"-data: //p' /etc/kubernetes/admin.conf | base64 -d"), 0o600)
	}
	const call = "curl -fsS --max-time 5 --cacert /etc/kubernetes/pki/ca.crt --cert /root/admin.certificate --key /root/admin.key " +
		"https://127.0.0.1:6443/api/v1/namespaces/default/configmaps "
	w := startWrites(c.t, h, call+`-H 'Content-Type: application/json' -d '{"metadata": {"name": "written-'$n'"}}'`, 500*time.Millisecond)
	return func() {
		c.t.Helper()
		if gap := w.expectNoneLost(call+"| grep -o 'written-[0-9]*'", 100); gap > time.Minute {
			c.t.Errorf("no write was acknowledged for %s", gap)
		}
	}
}

// expectImages waits until kube-system runs these images and no others.
func (c *kubeadmCluster) expectImages(release lab.KubernetesRelease) {
	c.t.Helper()
	want := fmt.Sprintf("coredns:%s etcd:%s kube-apiserver:v%[3]s kube-controller-manager:v%[3]s kube-proxy:v%[3]s kube-scheduler:v%[3]s",
		release.CoreDNS, release.Etcd, release.Version)
	c.controlPlanes[1].Await(`images=$(` + adminKubectl + `get pods --namespace kube-system -o 'jsonpath={.items[*].spec.containers[0].image}' |
		xargs -n1 basename | sort -u | xargs); echo "$images"; [ "$images" = '` + want + `' ]`)
}

// expectTurns checks that each control plane's manifests were replaced before the next one's, and returns when the last was.
func (c *kubeadmCluster) expectTurns() (end string) {
	c.t.Helper()
	var turns []string
	for _, h := range c.controlPlanes {
		turns = append(turns, h.Run("cd /etc/kubernetes/manifests; stat -c %Z etcd.yaml kube-scheduler.yaml"))
	}
	slices.Sort(turns)
	times := strings.Fields(strings.Join(turns, " "))
	if !slices.IsSorted(times) {
		c.t.Errorf("the control planes' turns began and ended at %q, want one after the other", turns)
	}
	return times[len(times)-1]
}

func TestKubeadmUpgrade(t *testing.T) {
	c := newKubeadmCluster(t, target{})
	cp1 := c.controlPlanes[0]
	c.Use(lab.OldKubernetes)
	c.serveImages(oldEtcd)
	c.list(c.controlPlanes...)
	d := c.deployer(c.hosts()...)
	c.rollOut(d).expect("changed changed changed changed changed")
	c.expectImages(lab.OldKubernetes)

	t.Log("an operator edits the cluster's settings, as kubeadm's manual says")
	cp1.Await(adminKubectl + "get configmap --namespace kube-system kubeadm-config -o yaml | " +
		`sed 's/^    scheduler: {}/    scheduler: {extraArgs: [{name: profiling, value: "false"}]}/' | ` + adminKubectl + "replace -f -")
	expectAnswered := askService(t, cp1, c.workers)
	expectNoneLost := c.writeConfigMaps(c.workers[0])

	t.Log("a skipped release is refused")
	state := func() (all string) {
		for _, h := range c.hosts() {
			all += h.Run("find /etc/kubernetes /etc/containerd /usr/local/bin -type f -printf '%p %C@\n' | sort")
		}
		return all
	}
	before := state()
	c.Vars["kubernetes_version"] = "1.35.0"
	statuses, log := c.rollOut(d).wait()
	if !strings.HasPrefix(statuses, "refused") || state() != before {
		t.Fatalf("the hosts are %q, want a refusal that changes nothing:\n%s", statuses, log)
	}
	expectMention(t, "the rollout's log", log, "cannot go from 1.33.4 to 1.35.0")

	t.Log("one rollout upgrades")
	const settings = "cat /etc/kubernetes/kubelet/config.yaml"
	kubeletSettings := cp1.Run(settings)
	c.Use(lab.NewKubernetes)
	c.rollOut(d).expect("changed changed changed changed changed")
	c.expectImages(lab.NewKubernetes)
	cp1.Await(`nodes=$(` + adminKubectl + `get nodes --no-headers | awk '{ print $2, $5 }' | uniq -c | xargs)
		echo "$nodes"; [ "$nodes" = '5 Ready v` + lab.NewKubernetes.Version + `' ]`)
	expectNoneLost()
	expectAnswered()

	end, snapshots := c.expectTurns(), 0
	for _, h := range c.hosts() {
		if replaced := h.Run("stat -c %Z /usr/local/bin/kubelet"); replaced < end {
			t.Errorf("%s's kubelet was replaced at %s, and the last static pod only at %s", h.Name, replaced, end)
		}
		expect(t, h, settings, kubeletSettings)
		// Only kubeadm 1.34 writes this file, and later ones need it.
		h.Run("test -s /var/lib/kubelet/instance-config.yaml")
		if _, err := h.Try("grep -q /registry/configmaps/default/written-1 /var/lib/kubeadm-snapshots/v" + lab.OldKubernetes.Version + ".db"); err == nil {
			snapshots++
		}
	}
	if snapshots != 1 {
		t.Errorf("%d hosts have a snapshot from before the upgrade, want 1", snapshots)
	}
	for _, h := range c.controlPlanes {
		h.Run("grep -e --profiling=false /etc/kubernetes/manifests/kube-scheduler.yaml")
		h.Await("cd /etc/kubernetes/pki/etcd; curl -fsS --cacert ca.crt --cert peer.crt --key peer.key https://127.0.0.1:2379/version | grep 'cluster.:.3.6'")
	}

	t.Log("a second rollout changes nothing")
	c.rollOut(d).expect("unchanged unchanged unchanged unchanged unchanged")
}

func TestKubeadmPatchUpgrade(t *testing.T) {
	c := newKubeadmCluster(t, target{})
	cp1, cp2 := c.controlPlanes[0], c.controlPlanes[1]
	c.workers = nil
	d := c.deployer(cp1, cp2)
	// The lab has one patch release of 1.34, so its images stand in for those of the one before.
	c.Vars["kubernetes_version"] = "1.34.2"
	c.serveImages(kubeadmEtcd)

	t.Log("a sole control plane founds a cluster only while the project is new")
	c.list(cp1)
	c.Vars["founding_until"] = "2020-01-01"
	c.rollOut(d).expect("task", "touch /run/kubeadm-found")
	expect(t, cp1, "ls -A /etc/kubernetes/manifests", "")
	cp1.Run("touch /run/kubeadm-found")
	c.rollOut(d).expect("changed")

	t.Log("a host of another minor release does not join")
	c.list(cp1, cp2)
	c.Use(lab.OldKubernetes)
	c.rollOut(d, "--limit=cp2").expect("task", "not joining: the cluster is at Kubernetes v1.34.2, and this config at v1.33.4")
	expect(t, cp2, "ls -A /etc/kubernetes/manifests", "")

	t.Log("one of another patch release joins, begins the upgrade, and loses power")
	c.Use(lab.NewKubernetes)
	rollout := c.rollOut(d, "--limit=cp2")
	cp2.Await("test -e /var/lib/kubelet/kubeadm-joined")
	cp2.Await("grep kube-apiserver:v" + lab.NewKubernetes.Version + " /etc/kubernetes/manifests/kube-apiserver.yaml")
	cp2.CutPower()
	// This is what kubeadm leaves if it dies between its two moves.
	cp2.Run("cd /etc/kubernetes; mv manifests/kube-scheduler.yaml tmp/kubeadm-backup-manifests-*/")
	lab.Boot(cp2)
	rollout.expect("disconnected")

	t.Log("the next run finishes that host, and does not wait for one outside its limit")
	c.rollOut(d, "--limit=cp2").expect("changed")
	expectMention(t, "cp2's log", cp2.ReadFile("/var/log/kubeadm/output.log"), "putting back", "SUCCESS")
	cp1.Run("grep kube-apiserver:v1.34.2 /etc/kubernetes/manifests/kube-apiserver.yaml")

	t.Log("a whole rollout finishes the cluster")
	c.rollOut(d).expect("changed unchanged")
	c.expectImages(lab.NewKubernetes)
	c.rollOut(d).expect("unchanged unchanged")
}
