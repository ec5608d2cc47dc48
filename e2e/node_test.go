//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/roles"
)

// nodeProject is a project of Kubernetes nodes, in a lab that serves their downloads.
type nodeProject struct {
	*lab.Lab
	*lab.Kubernetes
	t   *testing.T
	dir string
}

func newNodeProject(t *testing.T) *nodeProject {
	l := lab.New(t)
	return &nodeProject{Lab: l, Kubernetes: l.Kubernetes(), t: t, dir: t.TempDir()}
}

func (p *nodeProject) write(name, content string) {
	name = filepath.Join(p.dir, name)
	testkit.Succeed(p.t, os.MkdirAll(filepath.Dir(name), 0o755))
	testkit.Succeed(p.t, os.WriteFile(name, []byte(content), 0o644))
}

func (p *nodeProject) node(name string, number int) *lab.Host {
	h := p.Host(name, number)
	p.Prepare(h)
	return h
}

func (p *nodeProject) build(args ...string) lab.Output {
	p.t.Helper()
	vars, err := json.Marshal(p.Vars)
	testkit.Succeed(p.t, err)
	p.write("lab.json", string(vars))
	return lab.Build(p.t, p.dir, append(args, "--strict", "--extra-vars=@lab.json")...)
}

// newLoneNode makes a project whose one node has no API server to talk to.
func newLoneNode(t *testing.T, roleList string) (*nodeProject, *lab.Host) {
	p := newNodeProject(t)
	p.write("ansible.cfg", "[defaults]\ninventory = inventory.ini\n")
	p.write("inventory.ini", "node ansible_host=192.168.122.21\n[control_plane]\ncp1 ansible_host=192.168.122.11\n")
	p.write("site.yml", "- {hosts: node, become: true, gather_facts: false, roles: ["+roleList+"]}\n")
	h := p.node("node", 21)
	lab.Boot(h)
	return p, h
}

const staticPod = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  hostNetwork: true
  containers:
    - {name: web, image: %q, command: [httpd, -f, -p, "8080", -h, /etc], securityContext: {privileged: true}}
`

// expectStaticPod has the kubelet run a pod, which takes a mirror, the pause image and runc.
func expectStaticPod(h *lab.Host) {
	h.WriteFile("/etc/kubernetes/manifests/web.yaml", fmt.Sprintf(staticPod, lab.BusyboxImage), 0o600)
	h.Await("curl -fsS 127.0.0.1:8080/hostname")
}

// awkwardText has what a unit, TOML or YAML could take for syntax.
const awkwardText = `100% "a" 'b' \n $HOME ${X} é; #`

func TestNodeRoles(t *testing.T) {
	t.Parallel()
	const roleList = "api_proxy, containerd, cni, kubelet"
	units := []string{"containerd.service", "api-proxy.service", "cni-routes.service", "kubelet.service"}
	p, h := newLoneNode(t, roleList)
	p.Vars["kubernetes_api_endpoint"] = "127.0.0.1:6443"
	p.Vars["containerd_environment"] = map[string]string{"NOTE": awkwardText}
	p.Vars["kubelet_extra_args"] = []string{"--provider-id=" + awkwardText}
	expectStarts := func(want ...int) {
		t.Helper()
		for i, unit := range units {
			if got := starts(h, unit); got != want[i] {
				t.Errorf("%s started %d times, want %d", unit, got, want[i])
			}
		}
	}

	script := p.build().File("node", "apply.sh")
	h.Apply(script)
	expectStarts(1, 1, 1, 1)
	expect(t, h, `tr '\0' '\n' </proc/$(systemctl show -P MainPID containerd)/environ | grep ^NOTE=`, "NOTE="+awkwardText)
	expect(t, h, `tr '\0' '\n' </proc/$(systemctl show -P MainPID kubelet)/cmdline | grep ^--provider-id`, "--provider-id="+awkwardText)
	if again := h.Apply(script); again.Changed != 0 {
		t.Errorf("a second run changed something:\n%s", again.Log)
	}

	// A host of the same name in another lab, for ansible-playbook.
	other, twin := newLoneNode(t, roleList)
	testkit.Succeed(t, os.CopyFS(filepath.Join(p.dir, "roles"), roles.FS))
	other.Ansible(p.dir, "--extra-vars=@lab.json", "site.yml")
	testkit.Succeed(t, os.RemoveAll(filepath.Join(p.dir, "roles")))
	running := []string{"/var/lib/containerd", "/var/lib/kubelet", "/var/lib/cni-routes"}
	if diff := cmp.Diff(twin.State(running...), h.State(running...)); diff != "" {
		t.Errorf("(-ansible-playbook +apply.sh):\n%s", diff)
	}

	expectStaticPod(h)
	// The lab's own promise: a privileged pod cannot write the settings of the machine's kernel.
	expect(t, h, `for path in /sys /proc/sys/kernel /proc/sys/vm; do
		awk -v path=$path '$5 == path { mode = substr($6, 1, 2) } END { print mode }' /proc/$(pidof httpd)/mountinfo
	done | xargs`, "ro ro ro")

	h.Run("systemctl stop cni-routes")
	p.Vars["containerd_config"] = map[string]any{awkwardText: map[string]any{"list": []map[string]string{{"text": awkwardText}}}}
	server := h.Run("pidof httpd")
	h.Apply(p.build().File("node", "apply.sh"))
	expectStarts(2, 1, 2, 1)
	expect(t, h, "pidof httpd", server)
	expect(t, h, `python3 -c 'import sys, tomllib
for key, table in tomllib.load(sys.stdin.buffer).items():
    if "%" in key: print(key, table["list"][0]["text"])' </etc/containerd/config.toml`, awkwardText+" "+awkwardText)

	// With no API to ask, the routes are those of the last list of nodes.
	const routes = "ip route show proto 211 | cut -d' ' -f1,3 | xargs"
	h.WriteFile("/var/lib/cni-routes/nodes", "node 10.244.0.0/24 192.168.122.21\nb 10.244.1.0/24 192.168.122.22\nc 10.244.2.0/24 192.168.122.23\n", 0o644)
	lab.Reboot(h)
	expectCleanBoot(t, h)
	expect(t, h, routes, "10.244.1.0/24 192.168.122.22 10.244.2.0/24 192.168.122.23")
	h.Run("sed -i '/^b /d' /var/lib/cni-routes/nodes; systemctl restart cni-routes")
	expect(t, h, routes, "10.244.2.0/24 192.168.122.23")
}

func TestContainerd1(t *testing.T) {
	t.Parallel()
	p, h := newLoneNode(t, "containerd, kubelet")
	release := p.Provide("containerd1", p.Provide("debs", p.Provide("debian", p.Release), "containerd"))
	version := strings.TrimSpace(testkit.Read(t, release, "version"))
	p.Vars["containerd_version"] = version
	p.Offer("containerd", filepath.Join(release, "release.tar.gz"))
	h.Apply(p.build().File("node", "apply.sh"))
	expectMention(t, "ctr version", h.Run("ctr version"), version)
	expectStaticPod(h)
}

func TestContainerdWithoutCRIFailsTheRun(t *testing.T) {
	t.Parallel()
	p, h := newLoneNode(t, "containerd")
	p.Vars["containerd_config"] = map[string][]string{"required_plugins": {}, "disabled_plugins": {"io.containerd.grpc.v1.cri"}}
	h.WriteFile("/etc/systemd/system/containerd.service.d/short.conf", "[Service]\nTimeoutStartSec=15\n", 0o644)
	run, err := h.TryApply(p.build().File("node", "apply.sh"))
	if err == nil {
		t.Fatalf("the run succeeded:\n%s", run.Log)
	}
	expectMention(t, "the log", run.Log, "failed  containerd : Restart containerd")
	expectMention(t, "containerd's journal", journal(h, "containerd.service"), "containerd successfully booted")
}
