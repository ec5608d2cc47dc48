//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
)

// byBootFormat is what Ignition and cloud-init do to any machine that they boot,
// and the boot unit.
var byBootFormat = []string{
	"/etc/.ignition-result.json", "/etc/systemd/system-preset/20-ignition.preset", "/etc/selinux",
	"/var/lib/cloud", "/etc/cloud/cloud-init.disabled", "/etc/sudoers.d/90-cloud-init-users",
	"/etc/ssh/sshd_config.d/50-cloud-init.conf", "/root/.ssh/authorized_keys", "unit cloud-*",
	"/home/debian", "user debian", "group debian",
	"group adm", "group audio", "group cdrom", "group dialout", "group dip", "group floppy",
	"group netdev", "group plugdev", "group sudo", "group video",
	"/etc/systemd/system/" + bootUnit, "/etc/systemd/system/*.wants/" + bootUnit, "unit " + bootUnit,
	"/etc/pam.d/rolec-boot",
}

// bySnippets is what the example asks of the boot formats alone.
var bySnippets = []string{
	"/home/core", "user core", "group core", "/etc/systemd/network/05-static.network", leaseFile,
	"/etc/systemd/system/*network*", "/etc/systemd/system/*.wants/systemd-network*",
}

// endStates collects the states of the same hosts, configured in different ways.
type endStates struct {
	mutex sync.Mutex
	byWay map[string]map[string]lab.State
}

// compareEndStates checks, once the subtests have ended, that all ways agree.
func compareEndStates(t *testing.T) *endStates {
	s := &endStates{byWay: map[string]map[string]lab.State{}}
	t.Cleanup(func() {
		ways := slices.Sorted(maps.Keys(s.byWay))
		for i := 1; i < len(ways); i++ {
			if diff := cmp.Diff(s.byWay[ways[0]], s.byWay[ways[i]]); diff != "" {
				t.Errorf("the end states differ (-%s +%s):\n%s", ways[0], ways[i], diff)
			}
		}
	})
	return s
}

func (s *endStates) record(way string, hosts []*lab.Host, ignore ...string) {
	states := map[string]lab.State{}
	for _, h := range hosts {
		states[h.Name] = h.State(slices.Concat(ignore, byBootFormat)...)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.byWay[way] = states
}

// TestCluster takes the example through its life, once from each target.
func TestCluster(t *testing.T) {
	states, secrets := compareEndStates(t), secretsOf(t, "etcd")
	unequal := append([]string{"/var/lib/etcd/member"}, bySnippets...)

	t.Run("ansible", func(t *testing.T) {
		t.Parallel()
		e := newExample(t)
		e.adoptSecrets(secrets)
		hosts := e.cluster(shell)
		lab.Boot(hosts...)
		e.ansible()
		e.expectService(hosts, "web.skydns.local")
		states.record("ansible", hosts, unequal...)
		expectRestarts(t, hosts, e.build())
	})

	each(t, allTargets, func(t *testing.T, target target) {
		e := newExample(t)
		e.adoptSecrets(secrets)
		hosts := e.cluster(target)
		out := e.build()
		target.configure(out, hosts...)
		e.expectService(hosts, "web.skydns.local")
		for _, h := range hosts {
			expect(t, h, "systemctl --failed --no-legend", "")
			expectMention(t, "etcd's log", journal(h, "etcd.service"), "first start: "+h.Name)
			expectEtcdNeedsCertificate(t, h)
			if target.login != "" {
				ssh := "ssh -i /root/key -o BatchMode=yes -o StrictHostKeyChecking=accept-new "
				expect(t, e.client, ssh+target.login+"@"+h.Address+" hostname", h.Name)
			}
		}
		states.record(target.name, hosts, unequal...)

		// apply.sh retires the boot unit, so the other hosts get it only after the reboot.
		expectRestarts(t, hosts[:1], out)
		e.expectQuietReboot(hosts, "rebooted.skydns.local")
		expectRestarts(t, hosts, out)

		e.vars["skydns_domain"] = "changed.local"
		expectRestarts(t, hosts, e.build(), "skydns.service")
		e.vars["etcd_environment"] = map[string]string{"ETCD_LOG_LEVEL": "warn"}
		expectRestarts(t, hosts, e.build(), "etcd.service")
		e.expectQuietReboot(hosts, "web.changed.local")

		if target.name == ignition.name {
			if recap := e.ansible("--limit=etcd1"); recap.Changed != 0 {
				t.Errorf("Ansible found work on a host that rolec configured:\n%s", recap.Log)
			}
		}
	})
}

// services are those of both examples. Each host has some.
var services = []string{
	"consul.service", "etcd.service", "skydns.service",
	"kube-apiserver.service", "kube-controller-manager.service", "kube-scheduler.service",
	"containerd.service", "cni-routes.service", "kubelet.service", "kube-proxy.service",
}

// expectRestarts runs apply.sh on each host. It must restart just these units,
// once each. With none, it must change nothing.
func expectRestarts(t *testing.T, hosts []*lab.Host, out lab.Output, units ...string) {
	t.Helper()
	type process struct {
		pid    string
		starts int
	}
	observe := func(h *lab.Host, unit string) process {
		return process{h.Run("systemctl show --value --property=MainPID " + unit), starts(h, unit)}
	}
	for _, h := range hosts {
		before := map[string]process{}
		installed := strings.Fields(h.Run("ls /etc/systemd/system"))
		for _, unit := range services {
			if slices.Contains(installed, unit) || slices.Contains(units, unit) {
				before[unit] = observe(h, unit)
			}
		}
		// A changed variable costs one file and one handler.
		if recap := h.Apply(out.File(h.Name, "apply.sh")); recap.Changed != 2*len(units) {
			t.Errorf("%s: changed=%d, want %d:\n%s", h.Name, recap.Changed, 2*len(units), recap.Log)
		}
		for unit, old := range before {
			now := observe(h, unit)
			if slices.Contains(units, unit) {
				if now.pid == old.pid || now.starts != old.starts+1 {
					t.Errorf("%s: %s went from %+v to %+v, want one restart", h.Name, unit, old, now)
				}
			} else if now != old {
				t.Errorf("%s: %s went from %+v to %+v, want no restart", h.Name, unit, old, now)
			}
		}
	}
}

// expectQuietReboot reboots the cluster. It must come back, with no step repeated.
func (e *example) expectQuietReboot(hosts []*lab.Host, name string) {
	t := e.t
	t.Helper()
	const listFiles = `find /etc/etcd /etc/skydns /etc/consul.d /etc/systemd/system /usr/local/bin /var/cache/etcd \
		/var/cache/skydns /var/lib/rolec -type f -printf '%p %C@\n' | sort`
	downloads, files := e.downloads.Load(), map[string]string{}
	for _, h := range hosts {
		files[h.Name] = h.Run(listFiles)
	}

	lab.Reboot(hosts...)
	e.expectService(hosts, name)
	for _, h := range hosts {
		expectCleanBoot(t, h)
		if diff := cmp.Diff(files[h.Name], h.Run(listFiles)); diff != "" {
			t.Errorf("%s: the reboot wrote files (-before +after):\n%s", h.Name, diff)
		}
		for unit, want := range map[string]int{bootUnit: 0, "etcd.service": 1, "skydns.service": 1} {
			if got := starts(h, unit); got != want {
				t.Errorf("%s: %s started %d times, want %d:\n%s", h.Name, unit, got, want, journal(h, unit))
			}
		}
		expectMention(t, "etcd's log", journal(h, "etcd.service"), "restart: "+h.Name)
	}
	if again := e.downloads.Load() - downloads; again != 0 {
		t.Errorf("the reboot repeated %d downloads", again)
	}
}

func TestLatePeer(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, target target) {
		e := newExample(t)
		e.vars["etcd_health_timeout"] = 3
		out := e.build()

		waiting, late := e.member(target, 2), e.member(target, 3)
		target.boot(out, waiting)
		waiting.Await("journalctl --unit=" + bootUnit + " | grep 'etcd has no quorum after 3 seconds'")
		expect(t, waiting, "systemctl show --value --property=ActiveState skydns.service", "inactive")

		target.configure(out, late)
		awaitBootUnit(waiting)
		e.expectDNS([]*lab.Host{waiting, late}, "web.skydns.local")
	})
}

// TestGrowth starts a member that was added by hand.
func TestGrowth(t *testing.T) {
	t.Parallel()
	e := newExample(t)
	inventory := "[etcd]\netcd1 ansible_host=192.168.122.11\n"
	first, second := e.member(shell, 1), e.member(shell, 2)
	e.write("inventory.ini", inventory)
	shell.configure(e.build(), first)

	first.Run("etcdctl member add etcd2 --peer-urls=https://192.168.122.12:2380")
	e.write("inventory.ini", inventory+"etcd2 ansible_host=192.168.122.12 etcd_initial_cluster_state=existing\n")
	// Not strictly: two members are worth a warning.
	out := lab.Build(t, e.dir)
	shell.configure(out, second)
	first.Apply(out.File(first.Name, "apply.sh"))

	expect(t, first, "etcdctl member list | cut -d, -f2,3 | sort | xargs", "started, etcd1 started, etcd2")
	e.expectDNS([]*lab.Host{first, second}, "web.skydns.local")
}

// expectEtcdNeedsCertificate asks both ports the same question, with the
// member's certificate and without.
func expectEtcdNeedsCertificate(t *testing.T, h *lab.Host) {
	t.Helper()
	const (
		curl        = "curl -fsS --http1.1 --max-time 30 --cacert /etc/etcd/pki/ca.crt "
		certificate = " --cert /etc/etcd/pki/member.crt --key /etc/etcd/pki/member.key"
	)
	for _, port := range []int{2379, 2380} {
		url := fmt.Sprintf("://%s:%d/version", h.Address, port)
		expectMention(t, "the answer", h.Run(curl+"https"+url+certificate), "etcdserver")
		for _, scheme := range []string{"https", "http"} {
			if answer, err := h.Try(curl + scheme + url); err == nil {
				t.Errorf("%s%s answered a client with no certificate: %s", scheme, url, answer)
			}
		}
	}
}
