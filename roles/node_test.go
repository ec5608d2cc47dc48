package roles_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
)

func TestBadNodeSettingsAreRefusedWithARemedy(t *testing.T) {
	dir := fresh(t, "kubeadm")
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
