//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// oldCluster is examples/kubernetes, running the lab's older release.
type oldCluster struct {
	kubernetesExample
	planes, workers []*lab.Host
	rollout         deployer
}

const (
	auditLog    = "/var/log/kube-apiserver/audit.log"
	auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: Request, userGroups: ["system:nodes"], verbs: [create, patch], resources: [{resources: [nodes, pods/eviction]}]}
`
)

func bootOldCluster(k kubernetesExample, planes, workers int) oldCluster {
	c := oldCluster{kubernetesExample: k, planes: k.nodes(ignition, "cp", planes), workers: k.nodes(ignition, "worker", workers)}
	c.use(lab.OldKubernetes)
	c.vars["control_plane_apiserver_extra_args"] = []string{"--audit-policy-file=/etc/audit-policy.yaml", "--audit-log-path=" + auditLog}
	for _, h := range c.planes {
		h.WriteFile("/etc/audit-policy.yaml", auditPolicy, 0o644)
	}
	ignition.configure(c.build(), c.hosts()...)
	for _, h := range c.workers {
		// Until then, the scheduler would not spread pods to it.
		c.planes[0].Await(asAdmin + "get node " + h.Name + " -o 'jsonpath=taints={.spec.taints}' | grep -x taints=")
	}
	c.rollout = deployer{c.example, c.AllowSSH(c.hosts()...)}
	return c
}

func (c oldCluster) hosts() []*lab.Host { return slices.Concat(c.planes, c.workers) }

func (c oldCluster) use(release lab.KubernetesRelease) {
	c.downloads.Use(release)
	maps.Insert(c.vars, maps.All(c.downloads.Vars))
}

// expectNode checks what the cluster says of a node: its release, and any cordon and label.
func (c oldCluster) expectNode(h *lab.Host, release lab.KubernetesRelease, state string) {
	c.t.Helper()
	const fields = `{.status.nodeInfo.kubeletVersion} {.spec.unschedulable} {.metadata.labels.rolec/upgrade}`
	expect(c.t, c.planes[0], asAdmin+"get node "+h.Name+" -o 'jsonpath="+fields+"'", strings.TrimSpace("v"+release.Version+" "+state))
}

// leavesAlone checks that work writes no program or setting, and restarts nothing.
func (c oldCluster) leavesAlone(work func()) {
	c.t.Helper()
	const look = `find /usr/local/bin /etc/kubernetes /etc/systemd/system -type f -printf '%p %T@\n' | sort
		systemctl show --property=InvocationID etcd containerd kubelet kube-apiserver kube-proxy`
	before := map[*lab.Host]string{}
	for _, h := range c.hosts() {
		before[h] = h.Run(look)
	}
	work()
	for _, h := range c.hosts() {
		expect(c.t, h, look, before[h])
	}
}

type upgradeStep struct {
	at         time.Time
	host, what string
}

// stepsOfNodes reads from an API server's audit log what the nodes have done to themselves.
func stepsOfNodes(t *testing.T, cp *lab.Host) (steps []upgradeStep) {
	for line := range strings.Lines(cp.ReadFile(auditLog)) {
		var event struct {
			Verb           string
			StageTimestamp time.Time
			User           struct{ Username string }
			ObjectRef      struct{ Subresource string }
			ResponseStatus struct{ Code int }
			RequestObject  struct{ Spec map[string]json.RawMessage }
		}
		testkit.Succeed(t, json.Unmarshal([]byte(line), &event))
		what := map[string]string{"true": "cordon", "null": "uncordon"}[string(event.RequestObject.Spec["unschedulable"])]
		if event.ObjectRef.Subresource == "eviction" {
			what = "evict"
		}
		if what != "" && event.ResponseStatus.Code < 300 {
			steps = append(steps, upgradeStep{event.StageTimestamp, strings.TrimPrefix(event.User.Username, "system:node:"), what})
		}
	}
	return steps
}

// story tells in order of the cordons, the evictions and the last starts of some units. A host's steps in a row share a line.
func (c oldCluster) story() []string {
	var steps []upgradeStep
	for _, h := range c.hosts() {
		units := []string{"kubelet"}
		if slices.Contains(c.planes, h) {
			units = append(units, "kube-apiserver", "kube-controller-manager", "kube-scheduler")
			steps = append(steps, stepsOfNodes(c.t, h)...)
		}
		for _, unit := range units {
			at, err := time.Parse("Mon 2006-01-02 15:04:05.999999 MST", h.Run("systemctl show --timestamp=us+utc -P ExecMainStartTimestamp "+unit))
			testkit.Succeed(c.t, err)
			steps = append(steps, upgradeStep{at, h.Name, unit})
		}
	}
	slices.SortFunc(steps, func(a, b upgradeStep) int { return a.at.Compare(b.at) })
	var lines []string
	for i, step := range steps {
		if i == 0 || steps[i-1].host != step.host {
			lines = append(lines, step.host+": "+step.what)
		} else if steps[i-1].what != step.what {
			lines[len(lines)-1] += " " + step.what
		}
	}
	return lines
}

func TestKubernetesUpgrade(t *testing.T) {
	c := bootOldCluster(withThreeControlPlanes(t), 3, 2)
	cp1, cp2 := c.planes[0], c.planes[1]
	cp1.Await(asAdmin + "cordon cp2")
	expectAnswered := askService(t, cp1, c.workers)
	// The writer uses a worker's api_proxy.
	c.workers[0].WriteFile("/run/admin.conf", c.rolec("secrets", "kubeconfig"), 0o600)
	const viaProxy = "kubectl --kubeconfig=/run/admin.conf --server=https://127.0.0.1:6443 --cache-dir=/run/kubectl --request-timeout=10s "
	writes := startWrites(t, c.workers[0], viaProxy+"create configmap written-$n", time.Second)

	t.Log("a skipped release and a worker ahead of its API server are refused, and a check changes nothing")
	c.use(lab.NewKubernetes)
	c.leavesAlone(func() {
		c.rollout.start("-e", "kubernetes_version=1.35.0").expect("refused refused refused refused refused", "skips a minor release: go to 1.34 first")
		c.rollout.start("-l", "worker1").expect("refused", "would be newer than an API server, which has 1.33")
		c.rollout.start("--check").expect("drifted drifted drifted drifted drifted")
	})

	t.Log("one rollout upgrades all")
	c.rollout.start().expect("changed changed changed changed changed")
	const plane, worker = ": kube-apiserver kube-controller-manager kube-scheduler cordon kubelet", ": cordon evict kubelet uncordon"
	want := []string{"cp1" + plane + " uncordon", "cp2" + plane, "cp3" + plane + " uncordon", "worker1" + worker, "worker2" + worker}
	got := c.story()
	t.Log(strings.Join(got, "\n"))
	if len(got) == len(want) {
		slices.Sort(got[len(c.planes):]) // Either worker may come first.
	}
	if !slices.Equal(got, want) {
		t.Errorf("want the steps:\n%s", strings.Join(want, "\n"))
	}
	for _, h := range c.hosts() {
		c.expectNode(h, lab.NewKubernetes, map[*lab.Host]string{cp2: "true"}[h])
		expect(t, h, "/proc/$(systemctl show -P MainPID kube-proxy)/exe --version", "Kubernetes v"+lab.NewKubernetes.Version)
	}
	for _, h := range c.planes {
		expectMention(t, h.Name+"'s API server", h.Run(asAdmin+"get --raw /version"), "v"+lab.NewKubernetes.Version)
		expect(t, h, "grep -h server: /etc/kubernetes/kubelet.conf /etc/kubernetes/kube-proxy/kubeconfig | uniq", "server: https://"+h.Address+":6442")
		expect(t, h, "ls /var/backups/etcd | cut -d- -f1", "kubernetes")
	}
	expectAnswered()
	writes.expectNoneLost(viaProxy+"get configmaps -o name", 20)

	t.Log("a second rollout changes nothing, and a downgrade is refused")
	c.leavesAlone(func() {
		c.rollout.start().expect("unchanged unchanged unchanged unchanged unchanged")
		c.use(lab.OldKubernetes)
		c.rollout.start().expect("refused refused refused refused refused", "cannot go back from 1.34.3 to 1.33.4")
	})
}

func TestKubernetesUpgradeThatGoesWrong(t *testing.T) {
	k := newKubernetesExample(t)
	k.edit("inventory.ini", "[workers]\n", "[workers]\nworker3 ansible_host=192.168.122.23\n")
	k.vars["kubelet_health_timeout"] = 60
	c := bootOldCluster(k, 1, 3)
	cp, last := c.planes[0], c.workers[2]
	cp.Await(asAdmin + "cordon worker3")
	expectAnswered := askService(t, cp, c.workers)
	c.use(lab.NewKubernetes)

	t.Log("ansible-playbook upgrades the control plane")
	c.ansible("--limit=cp1")
	c.expectNode(cp, lab.NewKubernetes, "")
	if want := "cp1: kube-apiserver kube-controller-manager kube-scheduler cordon kubelet uncordon"; !slices.Contains(c.story(), want) {
		t.Errorf("got the steps %q, want %q among them", c.story(), want)
	}

	t.Log("a disruption budget fails one worker, and the other is not begun")
	const budget = asAdmin + `patch pdb shop --patch '{"spec": {"minAvailable": %d}}'`
	cp.Run(fmt.Sprintf(budget, 2))
	const onWorkers = asAdmin + "get pods -l app=shop -o 'jsonpath={.items[*].spec.nodeName}' | xargs -n 1 | sort | xargs"
	expect(t, cp, onWorkers, "worker1 worker2")
	c.vars["kubelet_drain_timeout"] = 1
	statuses, log := c.rollout.start("-l", "worker1,worker2").wait()
	failed, waiting := c.workers[0], c.workers[1]
	if statuses == "partial task" {
		failed, waiting = waiting, failed
	} else if statuses != "task partial" {
		t.Fatalf("the hosts are %q:\n%s", statuses, log)
	}
	expectMention(t, "the rollout's log", log, failed.Name+" is not drained after 1 seconds", "disruption budget")
	c.expectNode(failed, lab.OldKubernetes, "true uncordon")
	expect(t, failed, "kubelet --version", "Kubernetes v"+lab.OldKubernetes.Version)

	t.Log("by hand, the other waits for it")
	if run, err := waiting.TryApply(c.build().File(waiting.Name, shell.file)); err == nil || !strings.Contains(run.Log, "the upgrade of "+failed.Name+" has not ended") {
		t.Errorf("got %v:\n%s", err, run.Log)
	}
	c.expectNode(waiting, lab.OldKubernetes, "")

	t.Log("a pod with no controller is not evicted")
	cp.Run(fmt.Sprintf(budget, 1))
	cp.Run(asAdmin + "run alone --image " + lab.BusyboxImage + ` --overrides '{"spec": {"nodeName": "` + failed.Name + `"}}' -- sleep 9999`)
	delete(c.vars, "kubelet_drain_timeout")
	out := c.build()
	if run, err := failed.TryApply(out.File(failed.Name, shell.file)); err == nil || !strings.Contains(run.Log, "default/alone") {
		t.Errorf("got %v:\n%s", err, run.Log)
	}
	cp.Run(asAdmin + "delete pod alone --now")

	t.Log("a run is killed before the uncordon, and a rollout finishes it")
	failed.WriteFile("/run/systemd/system/kubelet.service.d/slow.conf", "[Service]\nExecStartPre=sh -c 'touch /run/starting; until rm /run/go; do sleep 1; done'\n", 0o644)
	failed.WriteFile("/run/apply.sh", out.File(failed.Name, shell.file), 0o600)
	failed.Run("systemd-run --unit=by-hand sh /run/apply.sh")
	failed.Await("test -e /run/starting")
	failed.Run("systemctl kill --signal=KILL by-hand; rm -r /run/systemd/system/kubelet.service.d; touch /run/go")
	expect(t, cp, asAdmin+"get node "+failed.Name+" -o 'jsonpath={.spec.unschedulable}'", "true")
	c.rollout.start("-l", "worker1,worker2").expect("changed changed")
	c.expectNode(failed, lab.NewKubernetes, "")
	c.expectNode(waiting, lab.NewKubernetes, "")

	t.Log("staging stops before the drain")
	cp.Run(asAdmin + "uncordon worker3")
	last.Apply(out.File(last.Name, shell.file), "--stage")
	c.expectNode(last, lab.OldKubernetes, "")
	expect(t, last, "kubelet --version; kubelet.next --version", "Kubernetes v"+lab.OldKubernetes.Version+"\nKubernetes v"+lab.NewKubernetes.Version)
	c.rollout.start("-l", "worker3", "--restart-serial=1", "--before=echo hooked").expect("changed", "hooked")
	c.expectNode(last, lab.NewKubernetes, "")

	expectAnswered()
	expectRestarts(t, c.hosts(), out)
}
