//go:build e2e

package e2e

import (
	"testing"

	"github.com/rolec/rolec/e2e/lab"
)

// coreOS is what the tests expect of each CoreOS-like system.
var coreOS = map[lab.System]struct {
	// agent is the unit that reboots for updates.
	agent string
	// etcdctl is the command that docs/first-cluster.md gives.
	etcdctl string
	// data is etcd's folder, and owner the user that it runs as.
	data, owner string
}{
	lab.FCOS:    {"zincati.service", "sudo etcdctl", "/var/lib/etcd", "etcd"},
	lab.Flatcar: {"locksmithd.service", "sudo /opt/bin/etcdctl", "/var/lib/etcd-server", "etcd-server"},
}

func TestEtcdOnCoreOS(t *testing.T) {
	t.Parallel()
	bootEtcdOnCoreOS(t, lab.FCOS, lab.NewIgnition)
}

// runOn makes the example's later hosts, and its configs, those of a system.
func (e *example) runOn(system lab.System, release lab.Ignition) {
	e.System, e.Ignition = system, release
	e.vars["rolec_platform"] = e.Platform()
}

// bootEtcdOnCoreOS follows docs/first-cluster.md, and checks that nothing is left to do.
func bootEtcdOnCoreOS(t *testing.T, system lab.System, release lab.Ignition) (*example, []*lab.Host) {
	e, want := newExample(t), coreOS[system]
	e.runOn(system, release)
	hosts := []*lab.Host{e.member(ignition, 1), e.member(ignition, 2), e.member(ignition, 3)}
	out := e.build()
	ignition.configure(out, hosts...)

	for _, h := range hosts {
		asCore := "ssh -i /root/key -o BatchMode=yes -o StrictHostKeyChecking=accept-new core@" + h.Address + " "
		e.client.Await(asCore + want.etcdctl + " endpoint health --cluster")
		expect(t, e.client, asCore+want.etcdctl+" member list | cut -d, -f2,3 | sort | xargs", "started, etcd1 started, etcd2 started, etcd3")
		expect(t, h, "stat -c %U "+want.data+"/member", want.owner)
		expectAgent(t, h, want.agent, "masked inactive")
		expectCleanBoot(t, h)
	}
	e.expectDNS(hosts, "web.skydns.local")
	expectRestarts(t, hosts[:1], out)
	return e, hosts
}

// expectAgent checks whether a unit is loaded, and whether it is active.
func expectAgent(t *testing.T, h *lab.Host, unit, want string) {
	t.Helper()
	expect(t, h, "echo $(systemctl show -P LoadState "+unit+") $(systemctl show -P ActiveState "+unit+")", want)
}
