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

func TestBadSettingsAreRefusedWithARemedy(t *testing.T) {
	for _, group := range []struct {
		example, host string
		remedies      map[string]string
	}{
		{"etcd", "etcd1", map[string]string{
			"{etcd_removed_members: [etcd2, gone]}":                        "Take etcd2 out of the group etcd",
			"etcd_snapshot_keep=0":                                         "must be at least 1",
			"etcd_restore_from=snapshot.db":                                "an absolute path",
			"founding_until=tomorrow":                                      "as YYYY-MM-DD",
			"etcd_cluster_group=others":                                    "Add etcd1 to the group others",
			"etcd_version=3.6.0":                                           "Set etcd_checksum",
			"skydns_coredns_version=1.0.0":                                 "Set skydns_url, and skydns_checksum",
			"skydns_program=skydns":                                        "Set skydns_url, and skydns_checksum",
			"skydns_program=skydns skydns_url=x skydns_checksum=sha256:00": "SkyDNS needs etcd's v2 API",
			"skydns_program=bind":                                          "use one of: coredns, skydns",
			"{skydns_etcd_endpoints: []}":                                  "Name etcd in skydns_etcd_endpoints",
		}},
		{"kubernetes", "cp1", map[string]string{
			"kubernetes_pod_range=10.100.0.0/16":                           "10.100.0.0/16 and the service range 10.96.0.0/12 overlap",
			"kubernetes_service_range=10.244.8.0/24":                       "10.244.0.0/16 and the service range 10.244.8.0/24 overlap",
			"kubernetes_version=1.30.0":                                    "Set kubernetes_checksums",
			"kubernetes_control_plane_group=workers":                       "Add cp1 to the group workers",
			"kubernetes_node_address=cp1.example.com":                      "is no IPv4 address",
			"kubernetes_dns_address=10.0.0.10":                             "Set kubernetes_dns_address to a free one in 10.96.0.0/12",
			"kubernetes_dns_address=10.96.0.1":                             "Set kubernetes_dns_address to a free one",
			"kubernetes_dns_address=dns":                                   "Set kubernetes_dns_address to a free one",
			"control_plane_etcd_group=others":                              "Add a host to the group others",
			"{control_plane_manifests: [app.yaml]}":                        "Entry 1 of control_plane_manifests",
			"{control_plane_manifests: [{kind: Pod}]}":                     "Entry 1 of control_plane_manifests",
			"{control_plane_encrypted_resources: []}":                      "List at least one resource",
			"kube_proxy_mode=ipvs":                                         "use one of: iptables, nftables",
			"skydns_address=127.0.0.1":                                     "Set skydns_address to 192.168.122.11",
			"{skydns_program: skydns, skydns_url: x, skydns_checksum: x}":  "Set skydns_program: coredns",
			"{skydns_domain: local, skydns_etcd_endpoints: [http://etcd]}": "Choose another skydns_domain",
		}},
	} {
		dir := testkit.Copy(t, examples.FS, group.example)
		for vars, remedy := range group.remedies {
			_, problems := compiler.Compile(compiler.Options{Dir: dir, Limit: group.host, ExtraVars: []string{vars}})
			says := func(d *diag.Diagnostic) bool { return d.Severity == diag.Error && strings.Contains(d.Render(), remedy) }
			if !slices.ContainsFunc(problems, says) {
				t.Errorf("%s: got %v, want an error that says %q", vars, problems, remedy)
			}
		}
	}
}

func TestAnEvenNumberOfMembersIsAWarning(t *testing.T) {
	dir := testkit.Copy(t, examples.FS, "etcd")
	inventory := "[etcd]\netcd1 ansible_host=10.0.0.1\netcd2 ansible_host=10.0.0.2\n"
	testkit.Succeed(t, os.WriteFile(filepath.Join(dir, "inventory.ini"), []byte(inventory), 0o644))
	_, problems := compiler.Compile(compiler.Options{Dir: dir})
	if len(problems) != 1 || problems.HasErrors() || !strings.Contains(problems[0].Render(), "even number of members, 2") {
		t.Errorf("got %v, want one warning", problems)
	}
}
