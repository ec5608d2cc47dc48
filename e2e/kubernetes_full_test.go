//go:build e2e && full

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// Ignition is in TestKubernetes.
func TestKubernetesFromCloudInit(t *testing.T) {
	_, hosts, _ := bootKubernetes(t, cloudInit)
	cp := hosts[0]

	lab.Reboot(hosts...)
	expectWorkingCluster(t, cp, hosts)
	expect(t, cp, "systemctl --failed --no-legend", "")
}

func TestKubernetesFromApply(t *testing.T) {
	k, hosts, out := bootKubernetes(t, shell)
	cp := hosts[0]

	cp.Run(asAdmin + "delete secret note")
	expectRevival(t, cp, out, "kube-scheduler.service", "kube-proxy.service", "skydns.service")
	expectWorkingCluster(t, cp, hosts)

	k.vars["control_plane_apiserver_extra_args"] = []string{"--audit-log-path=/var/log/kube-apiserver/" + trickyText}
	expectRestarts(t, hosts[:1], k.build(), "kube-apiserver.service")
	arguments := cp.ReadFile("/proc/" + cp.Run("systemctl show --value --property=MainPID kube-apiserver") + "/cmdline")
	expectMention(t, "the command line", arguments, trickyText+"\x00")

	k.rolec("secrets", "renew", "kubernetes/kube-scheduler")
	expectRestarts(t, hosts[:1], k.build(), "kube-scheduler.service")

	expectSignedByFirstCA(cp)

	k.vars["control_plane_health_timeout"] = 1
	k.write("app.yaml", "{apiVersion: v1, kind: Gadget, metadata: {name: a}}")
	recap, err := cp.TryApply(k.build().File(cp.Name, shell.file))
	if err == nil {
		t.Error("apply.sh succeeded with a manifest that the cluster refuses")
	}
	const reasons = "/var/log/control-plane-apply.log"
	expectMention(t, "the log", recap.Log, reasons)
	expectMention(t, reasons, cp.ReadFile(reasons), `no matches for kind "Gadget"`)
}

// withThreeControlPlanes changes the example as its comments say.
func withThreeControlPlanes(t *testing.T) kubernetesExample {
	k := newKubernetesExample(t)
	const first = "cp1 ansible_host=192.168.122.11\n"
	k.edit("inventory.ini", first, first+"cp2 ansible_host=192.168.122.12\ncp3 ansible_host=192.168.122.13\n")
	k.edit("site.yml", "containerd, ", "containerd, api_proxy, ")
	k.edit("group_vars/all.yml", "---\n", "---\nkubernetes_api_endpoint: 127.0.0.1:6443\n")
	return k
}

func TestThreeControlPlanesAfterTheWorkers(t *testing.T) {
	k := withThreeControlPlanes(t)
	k.deploy("worker1", "worker2")
	k.edit("group_vars/control_plane.yml", "skydns_etcd_endpoints: []", "")
	k.edit("group_vars/all.yml", "ssh_keys: []", "ssh_keys: []\nkube_proxy_health_timeout: 20")
	planes, workers, out := k.nodes(ignition, "cp", 3), k.nodes(ignition, "worker", 2), k.build()
	hosts := slices.Concat(planes, workers)

	ignition.boot(out, workers...)
	for _, h := range workers {
		h.Await("journalctl --unit=" + bootUnit + " | grep 'kube-proxy has written no rules'")
	}
	ignition.configure(out, planes[2], planes[1], planes[0])
	for _, h := range workers {
		awaitBootUnit(h)
	}
	expectWorkingCluster(t, planes[0], hosts)
	expectRestarts(t, hosts, out)

	planes[0].Run(`etcdctl put /skydns/local/skydns/db '{"host": "192.168.122.200"}'`)
	planes[0].Await(asAdmin + "exec client -- nslookup -type=a db.skydns.local. | grep -F 192.168.122.200")

	planes[0].Run("systemctl stop skydns kube-scheduler kube-controller-manager kube-apiserver etcd")
	planes[1].Await(asAdmin + "label node worker1 written=yes")
	planes[1].Await(asAdmin + `get endpointslices -n kube-system -l kubernetes.io/service-name=kube-dns \
		-o 'jsonpath={.items[*].endpoints[?(@.conditions.ready==false)].nodeName}' | grep -x cp1`)
	for _, h := range workers {
		h.Await("kubectl --kubeconfig=/etc/kubernetes/kubelet.conf --cache-dir=/run/kubectl get node " + h.Name)
	}
	expectWorkingCluster(t, planes[1], workers)
}

// The first cannot have an API before the second is there, and must not wait for one.
func TestControlPlanesOneByOne(t *testing.T) {
	k := withThreeControlPlanes(t)
	k.deploy("cp1", "cp2")
	planes, out := k.nodes(shell, "cp", 2), k.build()
	shell.configure(out, planes...)
	for _, program := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		planes[0].Await("control-plane-wait " + program + " 0")
	}
	planes[0].Await("kube-proxy-wait 0; skydns-wait 0")
	expectWorkingCluster(t, planes[0], planes)
	expectRestarts(t, planes, out)
}

// All the roles of a control plane, run by ansible-playbook and by apply.sh.
func TestControlPlaneEndsAsUnderAnsible(t *testing.T) {
	states, secrets := compareEndStates(t), secretsOf(t, "kubernetes")
	// What the services themselves keep.
	unequal := strings.Fields(`/var/lib/etcd/member /var/lib/containerd /var/lib/kubelet /var/lib/cni /var/lib/cni-routes/*`)
	for _, way := range []string{"ansible", "shell"} {
		t.Run(way, func(t *testing.T) {
			k := newKubernetesExample(t)
			k.adoptSecrets(secrets)
			k.deploy("cp1", "cp1")
			hosts, out := k.nodes(shell, "cp", 1), k.build()
			lab.Boot(hosts...)
			if way == "ansible" {
				k.ansible("--limit=cp1")
			} else {
				hosts[0].Apply(out.File("cp1", shell.file))
			}
			expectWorkingCluster(t, hosts[0], hosts)
			states.record(way, hosts, unequal...)
			expectRestarts(t, hosts, out)
		})
	}
}

// The version is only a name here: the programs are the lab's usual ones.
func TestANewKubeletIsRefusedWithoutCgroupV2(t *testing.T) {
	t.Parallel()
	p, h := newLoneNode(t, "containerd, kubelet")
	p.Vars["kubernetes_version"] = "1.35.0"
	script := p.build().File("node", "apply.sh")
	h.WriteFile("/run/hidden.sh", script, 0o700)
	log, err := h.Try(`unshare --mount sh -c 'mount -t tmpfs none /sys/fs/cgroup && sh /run/hidden.sh 2>&1'`)
	if err == nil {
		t.Fatalf("the run succeeded:\n%s", log)
	}
	expectMention(t, "the log", log, "does not start on cgroup v1")
	h.Run("test ! -e /etc/containerd")
	h.Apply(script)
}
