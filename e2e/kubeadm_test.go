//go:build e2e && full

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/testkit"
)

// kubeadmCluster is examples/kubeadm in a lab. Its workers are in no inventory.
// Five nodes take the whole machine, so these tests are not parallel.
type kubeadmCluster struct {
	*nodeProject
	target                 target
	controlPlanes, workers []*lab.Host
	// byHost is the control planes' output, and byGroup the workers'.
	byHost, byGroup lab.Output
}

func newKubeadmCluster(t *testing.T, target target) *kubeadmCluster {
	c := &kubeadmCluster{nodeProject: newNodeProject(t), target: target}
	project, err := fs.Sub(examples.FS, "kubeadm")
	testkit.Succeed(t, err)
	testkit.Succeed(t, os.CopyFS(c.dir, project))

	c.serveImages(kubeadmEtcd)
	c.Vars["kubeadm_ignore_preflight_errors"] = []string{"SystemVerification", "NumCPU"}
	// The connection table is the machine's.
	c.Vars["kubeadm_control_plane_proxy_config"] = map[string]any{"conntrack": map[string]int{"maxPerCore": 0}, "oomScoreAdj": 0}

	for n := 1; n <= 3; n++ {
		c.controlPlanes = append(c.controlPlanes, c.node(fmt.Sprint("cp", n), 10+n))
	}
	c.workers = []*lab.Host{c.node("vm-a", 31), c.node("vm-b", 32)}
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		for _, h := range c.hosts() {
			logs, _ := h.Try("tail -n 40 /var/log/kubeadm/*; journalctl --no-pager --lines=25 --unit=" + bootUnit)
			t.Logf("%s's kubeadm logs:\n%s", h.Name, logs)
		}
	})
	return c
}

// kubeadmEtcd is the release in the image of lab.NewKubernetes.
const kubeadmEtcd = "3.6.14"

func (c *kubeadmCluster) serveImages(etcdVersion string) {
	etcd, err := filepath.Glob(filepath.Join(c.Provide("etcd", etcdVersion), "*", "etcd"))
	testkit.Succeed(c.t, err)
	c.ServeKubeadmImages(etcd[0])
}

func (c *kubeadmCluster) hosts() []*lab.Host { return slices.Concat(c.controlPlanes, c.workers) }

func (c *kubeadmCluster) compile() {
	c.t.Helper()
	c.byHost, c.byGroup = c.build("--limit=control_plane"), c.build("--group=workers")
}

func (c *kubeadmCluster) file(h *lab.Host, name string) string {
	if slices.Contains(c.workers, h) {
		return c.byGroup.File("workers", name)
	}
	return c.byHost.File(h.Name, name)
}

// watcher prints each name that ever appears in the static pod folder.
const watcher = `import ctypes, os, struct
folder = b"/etc/kubernetes/manifests"
os.makedirs(folder, exist_ok=True)
libc = ctypes.CDLL(None)
events, moved_or_created = libc.inotify_init(), 0x180
assert libc.inotify_add_watch(events, folder, moved_or_created) > 0
stream = os.fdopen(events, "rb")
while True:
    length = struct.unpack("iIII", stream.read(16))[3]
    print(stream.read(length).rstrip(b"\0").decode(), flush=True)
`

const watchUnit = `[Service]
ExecStart=python3 /root/watch.py
StandardOutput=append:/var/log/manifests
[Install]
WantedBy=multi-user.target
`

func (c *kubeadmCluster) boot(hosts ...*lab.Host) {
	for _, h := range hosts {
		c.target.load(h, c.file(h, c.target.file))
	}
	lab.Boot(hosts...)
}

const adminKubectl = "kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout=20s "

// etcdMembers prints the JSON list of members, on a control plane.
const etcdMembers = `cd /etc/kubernetes/pki/etcd
	curl -fsS --cacert ca.crt --cert peer.crt --key peer.key -d '{}' https://127.0.0.1:2379/v3/cluster/member/list`

const clusterIdentity = adminKubectl + "get namespace kube-system -o 'jsonpath={.metadata.uid}'"

// expectWhole waits until all five are Ready, and checks that etcd has three voters and no more.
func (c *kubeadmCluster) expectWhole() {
	c.t.Helper()
	for _, h := range c.hosts() {
		// Each wait has its own patience, and joins come one after the other.
		h.Await("test -s /var/log/kubeadm/output.log")
		h.Await("test -e /var/lib/kubelet/kubeadm-joined")
		awaitBootUnit(h)
	}
	cp2 := c.controlPlanes[1]
	cp2.Await(`ready=$(` + adminKubectl + `get nodes | awk '$2 == "Ready" { print $1 }' | xargs)
		echo "$ready"; [ "$ready" = 'cp1 cp2 cp3 vm-a vm-b' ]`)
	if members := cp2.Await(etcdMembers); strings.Count(members, "peerURLs") != 3 || strings.Contains(members, "isLearner") {
		c.t.Errorf("etcd's members: %s", members)
	}
}

// expectWritesWithoutFirst silences cp1, and writes through the others' proxies.
func (c *kubeadmCluster) expectWritesWithoutFirst() {
	c.t.Helper()
	cp1 := c.controlPlanes[0]
	cp1.CutPower()
	cp1.Run("ip link set eth0 down")
	for _, h := range c.controlPlanes[1:] {
		h.Await(adminKubectl + "create configmap from-" + h.Name + " --dry-run=client -o yaml | " + adminKubectl + "apply -f -")
	}
	for _, h := range c.workers {
		h.Await("kubectl --kubeconfig /etc/kubernetes/kubelet.conf --request-timeout=20s label --overwrite node " + h.Name + " wrote=yes")
	}
}

func TestKubeadmFromIgnition(t *testing.T) {
	c := newKubeadmCluster(t, ignition)
	cp1, cp2, cp3 := c.controlPlanes[0], c.controlPlanes[1], c.controlPlanes[2]
	c.Vars["api_proxy_from_image"], c.Vars["api_proxy_image"] = true, c.ServeHAProxyImage()
	c.compile()
	for _, h := range c.hosts() {
		h.WriteFile("/root/watch.py", watcher, 0o644)
		h.WriteFile("/etc/systemd/system/watch.service", watchUnit, 0o644)
		h.WriteFile("/etc/systemd/system-preset/40-watch.preset", "enable watch.service\n", 0o644)
	}
	c.boot(c.hosts()...)
	c.expectWhole()

	t.Log("no stray file was in a static pod folder, and no worker has a CA's key")
	const appeared = "systemctl is-active --quiet watch; sort -u /var/log/manifests | xargs"
	for _, h := range c.controlPlanes {
		expect(t, h, appeared, "etcd.yaml kube-apiserver.yaml kube-controller-manager.yaml kube-scheduler.yaml")
	}
	for _, h := range c.workers {
		expect(t, h, appeared, "")
		expect(t, h, "grep -rl 'PRIVATE KEY' /etc/kubernetes /var/lib/rolec | xargs", "")
	}

	t.Log("a pod reaches one on the other worker by name, and keeps its own address")
	run := adminKubectl + `run %s --image ` + lab.BusyboxImage + ` --overrides '{"spec": {"nodeName": "%s"}}' %s`
	cp2.Await(fmt.Sprintf(run, "web", "vm-a", "--port 80 --expose -- httpd -f -v -h /etc"))
	cp2.Await(fmt.Sprintf(run, "client", "vm-b", "-- sleep 9999"))
	cp2.Await(adminKubectl + "exec client -- wget -T 5 -qO- http://web.default.svc.cluster.local/hostname | grep -x web")
	expectMention(t, "web's log", cp2.Await(adminKubectl+"logs web"), cp2.Await(adminKubectl+"get pod client -o 'jsonpath={.status.podIP}'"))

	identity := cp2.Await(clusterIdentity)
	const tokens = "--namespace kube-system secrets --field-selector type=bootstrap.kubernetes.io/token"
	expect(t, cp2, "kubeadm token list | grep -c '<forever>'", "1")
	cp2.Await(adminKubectl + "delete " + tokens)
	c.expectWritesWithoutFirst()

	t.Log("the first host is rebuilt while it cannot reach the others")
	cp1.Rebuild()
	c.Prepare(cp1)
	cp1.Run("ip route add unreachable " + cp2.Address + "; ip route add unreachable " + cp3.Address)
	c.boot(cp1)
	cp1.Await("grep 'not founding a cluster: " + cp2.Address + ":6441 does not say' /var/log/kubeadm/output.log")
	t.Log("it reaches them, but not their API")
	cp1.Run("ip rule add ipproto tcp dport 6442 prohibit; ip route del " + cp2.Address + "; ip route del " + cp3.Address)
	cp1.Await("grep 'not founding a cluster: " + cp2.Address + " belongs to one' /var/log/kubeadm/output.log")
	expect(t, cp1, "ls -A /etc/kubernetes/manifests", "")
	cp1.Run("ip rule del ipproto tcp dport 6442 prohibit")
	c.expectWhole()
	expectMention(t, "cp1's log", cp1.ReadFile("/var/log/kubeadm/output.log"), "removing the stale voter at "+cp1.Address)
	expect(t, cp1, strings.Replace(clusterIdentity, "get", "--server https://"+cp1.Address+":6442 get", 1), identity)
	// The old user-data did not bring back the token that was revoked.
	expect(t, cp1, adminKubectl+"get -o name "+tokens, "")
}

func TestKubeadmFromCloudInit(t *testing.T) {
	c := newKubeadmCluster(t, cloudInit)
	cp1, cp2, cp3, worker := c.controlPlanes[0], c.controlPlanes[1], c.controlPlanes[2], c.workers[0]
	c.compile()
	// With no way to its peers, a new member of etcd stays a learner.
	const peers = "ipproto tcp dport 2380 prohibit"
	for _, h := range []*lab.Host{cp2, cp3} {
		h.Run("ip rule add " + peers)
	}
	c.boot(c.hosts()...)

	t.Log("the first init is killed")
	cp1.Await("test -s /var/log/kubeadm/output.log")
	cp1.Await("test -d /var/lib/etcd/member/wal")
	cp1.Run("systemctl kill --signal=KILL " + bootUnit)
	cp1.Await("test -e /var/lib/kubelet/kubeadm-joined")
	expectMention(t, "cp1's log", cp1.ReadFile("/var/log/kubeadm/output.log"), "an earlier init did not finish")

	t.Log("the first host to join dies as a learner, holding the Lease")
	dead, next := cp2, cp3
	if !strings.Contains(cp1.Await(etcdMembers+" | grep isLearner"), cp2.Address) {
		dead, next = cp3, cp2
	}
	dead.CutPower()
	expect(t, next, "ls -A /etc/kubernetes/manifests", "")
	next.Run("ip rule del " + peers)
	next.Await("grep 'removing the stale learner at " + dead.Address + "' /var/log/kubeadm/output.log")
	expectMention(t, "the dead host's log", dead.ReadFile("/var/log/kubeadm/output.log"), "[preflight]")
	lab.Boot(dead)
	c.expectWhole()

	t.Log("a second apply changes nothing")
	for _, h := range c.hosts() {
		if again := h.Apply(c.file(h, "apply.sh")); again.Changed != 0 {
			t.Errorf("%s changed:\n%s", h.Name, again.Log)
		}
	}

	t.Log("a member that died just before the end of its join is not reset")
	const member = "stat -c %w /var/lib/etcd/member /etc/kubernetes/pki/apiserver.key"
	before := cp2.Run(member)
	cp2.Run("mv /var/lib/kubelet/kubeadm-joined /var/lib/kubelet/kubeadm-joining")
	cp2.Apply(c.file(cp2, "apply.sh"))
	expect(t, cp2, member, before)

	t.Log("a new setting reaches the kubelet of a joined node, and restarts nothing else")
	c.Vars["kubelet_config"].(map[string]any)["maxPods"] = 77
	c.compile()
	for _, h := range []*lab.Host{worker, cp3} {
		if run := h.Apply(c.file(h, "apply.sh")); run.Changed != 2 || !strings.Contains(run.Log, "changed kubelet : Restart kubelet") {
			t.Errorf("%s: want the file and the kubelet changed:\n%s", h.Name, run.Log)
		}
		cp2.Await(adminKubectl + "get node " + h.Name + " -o 'jsonpath={.status.capacity.pods}' | grep -x 77")
	}

	t.Log("a worker whose join left kubelet.conf and no certificate joins again")
	worker.Run("systemctl stop kubelet; rm -r /var/lib/kubelet/kubeadm-joined /var/lib/kubelet/pki")
	cp2.Await(adminKubectl + "delete node --ignore-not-found " + worker.Name)
	worker.Apply(c.file(worker, "apply.sh"))
	c.expectWhole()

	c.expectWritesWithoutFirst()
}
