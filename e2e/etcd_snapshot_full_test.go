//go:build e2e && full

package e2e

import (
	"maps"
	"strconv"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

func etcdRevision(t *testing.T, h *lab.Host) int {
	revision, err := strconv.Atoi(h.Run(`etcdctl get / --write-out=fields | awk '/"Revision"/ { print $3 }'`))
	testkit.Succeed(t, err)
	return revision
}

// TestLostEtcdIsRestored follows roles/etcd/README.md.
func TestLostEtcdIsRestored(t *testing.T) {
	t.Parallel()
	e := newEtcd(t)
	hosts := []*lab.Host{e.member(shell, 1), e.member(shell, 2), e.member(shell, 3)}
	first, second, survivor := hosts[0], hosts[1], hosts[2]
	apply := func(hosts ...*lab.Host) (changed int) {
		t.Helper()
		out := e.build()
		for _, h := range hosts {
			changed += h.Apply(out.File(h.Name, shell.file)).Changed
		}
		return changed
	}
	lab.Boot(hosts...)
	apply(hosts...)

	t.Log("a timer takes snapshots under writes")
	w := writeToEtcd(t, survivor)
	e.vars["etcd_snapshot_schedule"], e.vars["etcd_snapshot_keep"] = "*:*:0/3", 2
	apply(survivor)
	awaitSnapshots := func(more int) {
		const taken = "$(journalctl --unit=etcd-snapshot.service | grep -c /var/backups/etcd/timer- || true)"
		survivor.Await("test " + taken + " -ge $((" + survivor.Run("echo "+taken) + " + " + strconv.Itoa(more) + "))")
	}
	awaitSnapshots(2)
	w.expectNoneLost(listWritten, 3)
	awaitSnapshots(2)
	delete(e.vars, "etcd_snapshot_schedule")
	apply(survivor)
	survivor.Await("test $(systemctl is-active etcd-snapshot.timer etcd-snapshot.service | grep -c inactive) = 2")
	expect(t, survivor, "cd /var/backups/etcd; stat -c '%a %U' . $(ls -A) | xargs", "700 root 600 root 600 root")
	snapshot := survivor.ReadFile(survivor.Run("ls /var/backups/etcd/timer-* | tail -n 1"))
	survivor.Run("etcdctl put /too-late yes")
	seen := etcdRevision(t, survivor)

	t.Log("two members are lost, and their successors found nothing while the third is silent")
	first.Rebuild()
	second.Rebuild()
	expect(t, survivor, "etcd-snapshot 2>&1 | cut -d: -f1,2", "no snapshot: no member has a quorum")
	survivor.Run("etcdctl snapshot save /root/last.db; systemctl stop etcd")
	lab.Boot(first, second)
	e.vars["founding_until"], e.vars["etcd_health_timeout"] = "2020-01-01", 20
	apply(first)
	expectFailure(t, second, e.build().File(second.Name, shell.file), "the project is not new")
	e.vars["etcd_health_timeout"] = 60
	for _, h := range hosts[:2] {
		expect(t, h, "systemctl stop etcd; ls /var/lib/etcd", "")
	}

	t.Log("a restore is refused with no file, with a damaged one, and while the old cluster runs")
	const file = "/root/the snapshot.db"
	e.vars["etcd_restore_from"] = file
	script := e.build().File(first.Name, shell.file)
	expectFailure(t, first, script, "there is no "+file)
	first.WriteFile(file, snapshot[:len(snapshot)-1]+string([]byte{^snapshot[len(snapshot)-1]}), 0o600)
	expectFailure(t, first, script, "not restoring: expected sha256")
	for _, h := range hosts {
		h.WriteFile(file, snapshot, 0o600)
	}
	survivor.Run("systemctl start etcd")
	survivor.Await("cd /etc/etcd/pki; curl -fsS --http1.1 -m 5 --cacert ca.crt --cert member.crt --key member.key https://" + survivor.Address + ":2380/members | grep clientURLs")
	expectFailure(t, first, script, "still runs a cluster")
	survivor.Run("systemctl stop etcd")

	t.Log("the cluster is restored")
	apply(first, survivor, second)
	expectVoters(t, first, "etcd1", "etcd2", "etcd3")
	w.expectNoneLost(listWritten, 3)
	expect(t, second, "etcdctl get /too-late", "")
	survivor.Run("test -s /var/lib/etcd/before-restore-*/snap/db")
	if now := etcdRevision(t, first); now <= seen {
		t.Errorf("the revision is %d, and clients have seen %d", now, seen)
	}
	expectMention(t, "a watcher's answer", first.Run("timeout 20 etcdctl watch / --rev="+strconv.Itoa(seen)+" 2>&1 || true"), "compacted")

	t.Log("the setting stays, and restores nothing again")
	first.Run("etcdctl put /since yes")
	for _, h := range hosts {
		h.Run("systemctl stop etcd")
	}
	first.WriteFile(file, snapshot, 0o600)
	apply(hosts...)
	if changed := apply(hosts...); changed != 0 {
		t.Errorf("another run changed %d things", changed)
	}
	second.Rebuild()
	cloudInit.configure(e.build(), second)
	expectVoters(t, first, "etcd1", "etcd2", "etcd3")
	expect(t, second, "etcdctl get --print-value-only /since", "yes")

	t.Log("the file is restored again on purpose, and a member that was overlooked does not keep its data")
	for _, h := range hosts {
		h.Run("systemctl stop etcd")
	}
	first.Run("mv " + lab.Quote(file+".restored") + " " + lab.Quote(file))
	second.WriteFile(file, snapshot, 0o600)
	apply(hosts...)
	expectVoters(t, survivor, "etcd1", "etcd2", "etcd3")
	expect(t, survivor, "etcdctl get /since", "")
}

func TestEtcdUpgrade(t *testing.T) {
	t.Parallel()
	e := newEtcd(t)
	hosts := []*lab.Host{e.member(shell, 1), e.member(shell, 2), e.member(shell, 3)}
	d := e.deployer(hosts...)
	current := maps.Clone(e.vars)
	e.useEtcd(oldEtcd)
	old := e.build()
	d.start().expect("changed changed changed")
	hosts[0].Run("test ! -e /var/backups/etcd")

	// A member that restarts takes no writes, so the client knows all three.
	w := startWrites(t, hosts[0], "etcdctl --endpoints=https://192.168.122.11:2379,https://192.168.122.12:2379,https://192.168.122.13:2379 "+
		"--command-timeout=2s put /written/$n yes", etcdPause)
	version := e.roleDefault("etcd", "etcd_version")
	e.vars = current
	d.start().expect("changed changed changed")
	w.awaitWrite()
	w.expectNoneLost(listWritten, 10)
	expectOneDownAtATime(t, hosts)
	for _, h := range hosts {
		h.Await(`etcdctl endpoint status --write-out=json | grep '"version":"` + version + `".*"storageVersion":"3.6'`)
		expect(t, h, "grep -la /written/1 /var/backups/etcd/upgrade-*.db | wc -l", "1")
	}
	d.start().expect("unchanged unchanged unchanged")

	noRestarts := expectSameEtcd(t, hosts...)
	expectFailure(t, hosts[0], old.File(hosts[0].Name, shell.file), "etcd", "3.5", "3.6")
	expectMention(t, "the program", hosts[0].Run("etcd --version"), version)
	noRestarts()
}
