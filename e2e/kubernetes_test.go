//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// A cluster keeps two cores busy, so no test of one calls t.Parallel.

const (
	asAdmin = "kubectl --kubeconfig=/etc/kubernetes/admin.conf --cache-dir=/run/kubectl --request-timeout=20s "
	// trickyText must mean nothing to a unit, a shell or a YAML parser.
	trickyText = `it's "$HOME" 100%n \ ; #: é😀`
)

// kubernetesExample is a copy of examples/kubernetes.
type kubernetesExample struct {
	*example
	downloads *lab.Kubernetes
}

func newKubernetesExample(t *testing.T) kubernetesExample {
	e := openExample(t, "kubernetes", "etcd", "workers")
	k := kubernetesExample{e, e.Kubernetes()}
	// A starved program must not lose its lease, and restart.
	patient := []string{"--leader-elect-lease-duration=45s", "--leader-elect-renew-deadline=40s"}
	maps.Insert(e.vars, maps.All(k.downloads.Vars))
	maps.Insert(e.vars, maps.All(map[string]any{
		// The connection table and the OOM killer belong to the real machine.
		"kube_proxy_config":                           map[string]any{"conntrack": map[string]int{"maxPerCore": 0}, "oomScoreAdj": 0},
		"skydns_nameservers":                          []string{"192.168.122.1:53"},
		"control_plane_controller_manager_extra_args": patient,
		"control_plane_scheduler_extra_args":          patient,
	}))
	return k
}

// nodes adds the hosts cp1... or worker1..., at the example's addresses.
func (k kubernetesExample) nodes(target target, prefix string, count int) (hosts []*lab.Host) {
	first := map[string]int{"cp": 10, "worker": 20}[prefix]
	for n := 1; n <= count; n++ {
		hosts = append(hosts, k.machine(target, fmt.Sprint(prefix, n), first+n))
	}
	k.downloads.Prepare(hosts...)
	return hosts
}

// edit replaces text in one of the example's files, as its user would.
func (k kubernetesExample) edit(name, old, with string) {
	k.t.Helper()
	text := testkit.Read(k.t, k.dir, name)
	expectMention(k.t, name, text, old)
	k.write(name, strings.ReplaceAll(text, old, with))
}

// deploy has the control planes apply a server on one node and a client on another.
func (k kubernetesExample) deploy(serverNode, clientNode string) {
	k.write("app.yaml", strings.NewReplacer("SERVER_NODE", serverNode, "CLIENT_NODE", clientNode, "IMAGE", lab.BusyboxImage).
		Replace(testkit.Read(k.t, "testdata/kubernetes/app.yaml")))
	k.vars["tricky_text"] = trickyText
	k.edit("group_vars/control_plane.yml", "control_plane_manifests: []", `control_plane_manifests:
  - "{{ lookup('file', 'app.yaml') }}"
  - {apiVersion: v1, kind: Secret, metadata: {name: note}, stringData: {text: "{{ tricky_text }}", short: "n"}}`)
}

// expectWorkingCluster needs deploy. It reaches the pods through the API server and the kubelets.
func expectWorkingCluster(t *testing.T, cp *lab.Host, nodes []*lab.Host) {
	t.Helper()
	for _, h := range nodes {
		cp.Await(asAdmin + "wait --timeout=15s --for=condition=Ready node/" + h.Name)
	}
	cp.Await(asAdmin + "exec client -- timeout 5 wget -qO- http://web | grep -x hello")
	cp.Await(asAdmin + "logs web | grep response:200")
	expect(t, cp, asAdmin+"get secret note -o 'jsonpath={.data.text}' | base64 -d", trickyText)
}

// bootKubernetes brings up the example as it is, and checks that it works and is finished.
func bootKubernetes(t *testing.T, target target) (k kubernetesExample, hosts []*lab.Host, out lab.Output) {
	k = newKubernetesExample(t)
	k.deploy("worker1", "worker2")
	hosts = slices.Concat(k.nodes(target, "cp", 1), k.nodes(target, "worker", 2))
	out = k.build()
	target.configure(out, hosts...)
	expectWorkingCluster(t, hosts[0], hosts)
	expectRestarts(t, hosts, out)
	return k, hosts, out
}

func TestKubernetes(t *testing.T) {
	k, hosts, _ := bootKubernetes(t, ignition)
	cp, worker := hosts[0], hosts[1]

	expectEtcdNeedsCertificate(t, cp)
	stored := cp.Run("etcdctl get --print-value-only /registry/secrets/default/note")
	if !strings.HasPrefix(stored, "k8s:enc:secretbox:v1:") || strings.Contains(stored, trickyText) {
		t.Errorf("etcd holds the Secret as %q", stored)
	}

	worker.WriteFile("/run/admin.conf", k.rolec("secrets", "kubeconfig"), 0o600)
	expect(t, worker, "kubectl --kubeconfig=/run/admin.conf --cache-dir=/run/kubectl auth can-i '*' '*'", "yes")

	const asNode = "! kubectl --kubeconfig=/etc/kubernetes/kubelet.conf --cache-dir=/run/kubectl %s 2>&1"
	expectMention(t, "the Node authorizer's answer", worker.Run(fmt.Sprintf(asNode, "get secret note")), "no relationship found")
	expectMention(t, "NodeRestriction's answer", worker.Run(fmt.Sprintf(asNode, "label node worker1 node-restriction.kubernetes.io/a=b")), "is not allowed to modify labels")

	const container = asAdmin + "get pod web -o 'jsonpath={.status.containerStatuses[0].containerID}'"
	before, server := cp.Run(container), worker.Run("pgrep -f '^httpd '")
	k.vars["kubelet_extra_args"] = []string{"--v=1"}
	expectRestarts(t, hosts[:2], k.build(), "kubelet.service")
	expectWorkingCluster(t, cp, hosts)
	expect(t, cp, container, before)
	expect(t, worker, "pgrep -f '^httpd '", server)
}
