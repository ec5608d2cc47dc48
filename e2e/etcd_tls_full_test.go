//go:build e2e && full

package e2e

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
)

// TestMovingToTLS follows roles/etcd/README.md, with a cluster that runs on plain HTTP.
func TestMovingToTLS(t *testing.T) {
	t.Parallel()
	e := newExample(t)
	hosts := []*lab.Host{e.member(shell, 1), e.member(shell, 2), e.member(shell, 3)}
	e.vars["etcd_tls"] = false
	plain := e.build()
	shell.configure(plain, hosts...)
	e.expectDNS(hosts, "old.skydns.local")

	delete(e.vars, "etcd_tls")
	secure := e.build()
	expectRefusal(t, hosts[0], secure, "Set etcd_tls: false")

	e.vars["etcd_tls"], e.vars["etcd_tls_migration"] = false, true
	prepared := e.build()
	for _, h := range hosts {
		h.Apply(prepared.File(h.Name, shell.file))
	}
	for _, h := range hosts {
		h.Await(fmt.Sprintf(`id=$(etcdctl member list | awk -F', ' '$3 == "%s" { print $1 }')
			etcdctl member update "$id" --peer-urls=https://%s:2380`, h.Name, h.Address))
		h.Apply(secure.File(h.Name, shell.file))
		for _, other := range hosts {
			other.Await("etcd-health")
		}
	}

	expectEtcdNeedsCertificate(t, hosts[0])
	expect(t, hosts[0], "etcdctl get --keys-only --prefix /skydns", "/skydns/local/skydns/old")
	e.expectDNS(hosts, "new.skydns.local")
	expectRestarts(t, hosts, secure)
}

// expectRefusal runs an apply.sh that must fail, and leave the host as it was.
func expectRefusal(t *testing.T, h *lab.Host, out lab.Output, remedy string) {
	t.Helper()
	before := h.State("/var/lib/etcd/member")
	recap, err := h.TryApply(out.File(h.Name, shell.file))
	if err == nil {
		t.Fatalf("apply.sh succeeded:\n%s", recap.Log)
	}
	expectMention(t, "the log", recap.Log, remedy, "changed=0")
	if diff := cmp.Diff(before, h.State("/var/lib/etcd/member")); diff != "" {
		t.Errorf("the refusal changed the host (-before +after):\n%s", diff)
	}
}

func TestOneMemberNoticesTrouble(t *testing.T) {
	t.Parallel()
	e := newExample(t)
	e.write("inventory.ini", "[etcd]\netcd1 ansible_host=192.168.122.11\n")
	h, out := e.member(shell, 1), e.build()
	shell.configure(out, h)
	expectRevival(t, h, out, "etcd.service", "skydns.service")

	e.vars["etcd_tls"] = false
	expectRefusal(t, h, e.build(), "Set etcd_tls: true")

	delete(e.vars, "etcd_tls")
	e.vars["skydns_etcd_endpoints"], e.vars["skydns_health_timeout"] = []string{"http://127.0.0.1:2379"}, 1
	recap, err := h.TryApply(e.build().File(h.Name, shell.file))
	if err == nil {
		t.Error("apply.sh accepted a DNS server that etcd turns away")
	}
	expectMention(t, "the log", recap.Log, "skydns is not healthy", "from http://127.0.0.1:2379")
}

// expectRevival stops units. A run with nothing to change must start them.
func expectRevival(t *testing.T, h *lab.Host, out lab.Output, units ...string) {
	t.Helper()
	for _, unit := range units {
		h.Run("systemctl stop " + unit)
	}
	h.Apply(out.File(h.Name, shell.file))
	for _, unit := range units {
		expect(t, h, "systemctl show --value --property=ActiveState "+unit, "active")
	}
}
