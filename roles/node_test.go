package roles_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/examples"
	"github.com/rolec/rolec/internal/testkit"
)

func TestBadNodeSettingsAreRefusedWithARemedy(t *testing.T) {
	dir := testkit.Copy(t, examples.FS, "kubeadm")
	for _, c := range []struct{ host, vars, remedy string }{
		{"worker1", "kubernetes_pod_range=10.244.0.0", "Set it to an IPv4 range"},
		{"worker1", "kubernetes_service_range=10.100.0.0/12", "with their first addresses"},
		{"worker1", "kubernetes_pod_range=10.244.0.0/26", "Make it larger"},
		{"worker1", "kubernetes_bin_dir=/opt/100%", "Set kubernetes_bin_dir"},
		{"worker1", "containerd_version=3.0.0", "can configure containerd 1 and 2"},
		{"worker1", "containerd_version=1.7.28", "Set containerd_checksum"},
		{"worker1", "containerd_runc_version=1.0.0", "Set containerd_runc_checksum"},
		{"worker1", "{containerd_mirrors: {../etc: []}}", "Name a registry as images do"},
		{"worker1", "cni_version=1.0.0", "Set cni_checksum"},
		{"worker1", "{kubelet_config: {cgroupDriver: cgroupfs}}", "Set kubernetes_cgroup_driver"},
		{"worker1", "{kubelet_config: {healthzPort: 0}}", "leave healthzPort on"},
		{"worker1", "{kubelet_labels: {node-role.kubernetes.io/worker: ''}}", "use kubectl label"},
		{"worker1", "kubernetes_api_endpoint=lb.example.com:6443", "or drop the role"},
		{"worker1", "{api_proxy_servers: [cp1]}", "an IPv4 address as ansible_host"},
		{"worker1", "api_proxy_image=haproxy", "Set api_proxy_image to a full name"},
		{"worker1", "kubernetes_control_plane_group=workers", "Take it out of the workers' play"},
		{"worker1", "kubernetes_node_name=Worker_1", "Set kubernetes_node_name to a DNS name"},
		{"worker1", `{kubernetes_node_name: "a\nEND\nid"}`, "Set kubernetes_node_name to a DNS name"},
		{"worker1", "kubernetes_node_address=worker1", "kubernetes_node_address to an IPv4 address"},
		{"worker1", "kubernetes_kubeadm=false", "Set kubernetes_kubeadm to true in the inventory"},
		{"worker1", "kubernetes_pod_range=192.168.0.0/16", "holds this node's address, 192.168.122.21"},
		{"worker1", "kubernetes_service_range=192.168.122.16/28", "holds this node's address, 192.168.122.21"},
		{"worker1", "{containerd_config: {a: null}}", "TOML has no null"},
		{"worker1", "{containerd_runc_options: {a: [null]}}", "TOML has no null"},
		{"cp1", "kubernetes_pod_range=10.244.0.0/22", "Each of the 5 nodes takes a /24"},
		{"cp1", "kubernetes_node_name=CP_1", "Set kubernetes_node_name to a DNS name"},
		{"cp1", "kubernetes_node_address=192.168.122.9", "an IPv4 address of its own"},
		{"cp1", "{kubeadm_control_plane_config: {networking: {podSubnet: 10.0.0.0/8}}}", "set kubernetes_version, kubernetes_api_endpoint"},
		{"cp1", "{kubeadm_control_plane_config: {etcd: {external: {}}}}", "or an external etcd"},
	} {
		_, problems := compiler.Compile(compiler.Options{Dir: dir, Limit: c.host, ExtraVars: []string{c.vars}})
		says := func(d *diag.Diagnostic) bool {
			return d.Severity == diag.Error && strings.Contains(d.Render(), c.remedy)
		}
		if !slices.ContainsFunc(problems, says) {
			t.Errorf("%s: got %v, want an error that says %q", c.vars, problems, c.remedy)
		}
	}
}

func TestBadClustersAreRefusedWithARemedy(t *testing.T) {
	const lastRole = "kubeadm_worker]\n"
	cp1, worker1, anyWorker := compiler.Options{Limit: "cp1"}, compiler.Options{Limit: "worker1"}, compiler.Options{Group: "workers"}
	for _, c := range []struct {
		example, file, old, with string
		options                  compiler.Options
		remedy                   string
	}{
		{"kubeadm", "site.yml", "api_proxy, kubeadm_worker", "kubeadm_worker", anyWorker, "Add api_proxy to its roles"},
		{"kubeadm", "site.yml", "api_proxy, kubeadm_control", "kubeadm_control", cp1, "Add api_proxy to its roles"},
		{"kubernetes", "site.yml", "control_plane, containerd", "control_plane, containerd, api_proxy", cp1, "Give the role to every node"},
		{"kubernetes", "group_vars/control_plane.yml", "---", "kubernetes_api_endpoint: 127.0.0.1:6443", worker1, "Every node needs api_proxy, or none"},
		{"kubeadm", "site.yml", lastRole, lastRole + "- {hosts: workers, roles: [kubelet]}", worker1, "would overwrite its kubelet.conf"},
		{"kubeadm", "inventory.ini", "122.22", "122.21", cp1, "worker1 and worker2 both have the address 192.168.122.21"},
		{"kubernetes", "inventory.ini", "worker2", "worker2 kubernetes_node_name=cp1", cp1, "cp1 and worker2 both have the name cp1"},
		{"kubeadm", "group_vars/workers.yml", "---", "kubeadm_worker_token: hush", anyWorker, "Set kubeadm_worker_token to what"},
	} {
		c.options.Dir = edited(t, c.example, c.file, c.old, c.with)
		_, problems := compiler.Compile(c.options)
		says := func(text string) bool {
			return slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool {
				return d.Severity == diag.Error && strings.Contains(d.Render(), text)
			})
		}
		if !says(c.remedy) || says("hush") {
			t.Errorf("%s: got %v, want an error that says %q, and no token", c.with, problems, c.remedy)
		}
	}
}

func TestAnEvenNumberOfControlPlanesIsAWarning(t *testing.T) {
	_, problems := compiler.Compile(compiler.Options{Dir: edited(t, "kubeadm", "inventory.ini", "cp3", "# cp3"), Limit: "cp1"})
	if len(problems) != 1 || problems.HasErrors() || !strings.Contains(problems[0].Render(), "even number of members, 2") {
		t.Errorf("got %v, want one warning", problems)
	}
}

func TestVersionSkewIsAWarning(t *testing.T) {
	for _, c := range []struct{ host, version, limit, want string }{
		{"worker1", "1.35.0", "worker1", "kubelet 1.35.0 would be newer than an API server, which has 1.34"},
		{"worker1", "1.30.0", "worker1", "1.30.0 is too old for an API server that has 1.34"},
		{"worker1", "1.31.0", "worker1", ""},
		{"worker1", "1.34.99", "worker1", ""},
		{"cp1", "1.33.0", "worker1", "would be newer than an API server, which has 1.33"},
		{"cp1", "1.35.0", "cp1", ""},
		{"cp1", "1.36.0", "cp2", "is too old for an API server that has 1.36"},
	} {
		dir := t.TempDir()
		own := map[string]string{c.host: " kubernetes_version=" + c.version}
		for name, text := range map[string]string{
			"ansible.cfg": "[defaults]\ninventory = hosts\n",
			"site.yml":    "- {hosts: all, gather_facts: false, roles: [kubelet], vars: {kubernetes_checksums: {kubelet: &sum 'sha256:" + strings.Repeat("0", 64) + "', kubectl: *sum}}}",
			"hosts": "worker1 ansible_host=192.0.2.9" + own["worker1"] +
				"\n[control_plane]\ncp1 ansible_host=192.0.2.1" + own["cp1"] + "\ncp2 ansible_host=192.0.2.2\n",
		} {
			testkit.Succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
		_, problems := compiler.Compile(compiler.Options{Dir: dir, Limit: c.limit})
		var got string
		for _, d := range problems {
			if text := d.Render(); d.Severity == diag.Error || strings.Contains(text, "version-skew") {
				got += text
			}
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s at %s: %s got %q, want %q", c.host, c.version, c.limit, got, c.want)
		}
	}
}

// edited returns a copy of an example with one change.
func edited(t *testing.T, example, file, old, with string) (dir string) {
	dir = testkit.Copy(t, examples.FS, example)
	path := filepath.Join(dir, file)
	text, err := os.ReadFile(path)
	testkit.Succeed(t, err)
	testkit.Succeed(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, with, 1)), 0o644))
	return dir
}
