//go:build e2e && full

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
)

const (
	etcdProcess = "systemctl show --value --property=MainPID etcd"
	listWritten = "etcdctl get --keys-only --prefix /written/"
	// oldEtcd is the minor release before the role's default.
	oldEtcd   = "3.5.33"
	etcdPause = 400 * time.Millisecond
)

// newEtcd returns the example with no role but etcd.
func newEtcd(t *testing.T) *example {
	e := newExample(t)
	e.write("site.yml", etcdAlone)
	e.vars["etcd_health_timeout"] = 60
	return e
}

func (e *example) useEtcd(version string) {
	e.vars["etcd_version"] = version
	e.offer("etcd", e.Provide("etcd", version))
}

// setMembers makes the hosts the whole inventory.
func (e *example) setMembers(hosts ...*lab.Host) {
	inventory := "[etcd]\n"
	for _, h := range hosts {
		inventory += fmt.Sprintf("%s ansible_host=%s\n", h.Name, h.Address)
	}
	if len(hosts)%2 == 0 {
		inventory += "[etcd:vars]\nrolec_ignore_warnings=['even-members']\n"
	}
	e.write("inventory.ini", inventory)
}

func writeToEtcd(t *testing.T, h *lab.Host) writer {
	return startWrites(t, h, "etcdctl --command-timeout=2s put /written/$n yes", etcdPause)
}

// expectVoters checks that the cluster has just these members, and that each has run and has a vote.
func expectVoters(t *testing.T, h *lab.Host, names ...string) {
	t.Helper()
	var want []string
	for _, name := range names {
		want = append(want, "started, "+name+", false")
	}
	expect(t, h, "etcdctl member list | cut -d, -f2,3,6 | sort | xargs", strings.Join(want, " "))
}

// expectSameEtcd returns a check that no host's etcd has restarted since.
func expectSameEtcd(t *testing.T, hosts ...*lab.Host) func() {
	before := map[*lab.Host]string{}
	for _, h := range hosts {
		before[h] = h.Run(etcdProcess)
	}
	return func() {
		t.Helper()
		for h, pid := range before {
			expect(t, h, etcdProcess, pid)
		}
	}
}

func expectFailure(t *testing.T, h *lab.Host, script string, mentions ...string) {
	t.Helper()
	recap, err := h.TryApply(script)
	if err == nil {
		t.Fatalf("%s: apply.sh succeeded:\n%s", h.Name, recap.Log)
	}
	expectMention(t, h.Name+"'s log", recap.Log, mentions...)
}

func TestEtcdMembersFollowTheInventory(t *testing.T) {
	t.Parallel()
	e := newEtcd(t)
	added, first, second, third := e.member(shell, 0), e.member(shell, 1), e.member(shell, 2), e.member(shell, 3)
	d := e.deployer(added, first, second, third)
	d.start().expect("changed changed changed")
	w := writeToEtcd(t, second)
	noRestarts := expectSameEtcd(t, first, second, third)

	t.Log("a member is added, at the head of the group")
	e.setMembers(added, first, second, third)
	d.start().expect("changed changed changed changed")
	expectVoters(t, second, "etcd0", "etcd1", "etcd2", "etcd3")
	withFour := e.build()

	t.Log("it leaves the group, and is then removed while it leads")
	e.setMembers(first, second, third)
	d.start().expect("changed changed changed", "etcd0 at https://192.168.122.10:2380 is a member, but not in the inventory")
	expectVoters(t, second, "etcd0", "etcd1", "etcd2", "etcd3")
	second.Run(`etcdctl --endpoints="$(etcdctl member list | awk -F', ' '{ print $5 }' | paste -sd,)" \
		move-leader "$(etcdctl member list | awk -F', ' '$3 == "etcd0" { print $1 }')"`)
	e.vars["etcd_removed_members"] = []string{"etcd0"}
	d.start("--check").expect("drifted drifted drifted")
	d.start().expect("changed unchanged unchanged")
	expectVoters(t, second, "etcd1", "etcd2", "etcd3")
	expectFailure(t, added, withFour.File("etcd0", shell.file), "this member was removed from the cluster")
	added.CutPower()
	noRestarts()

	t.Log("a removal that would cost the quorum is refused")
	noRestarts = expectSameEtcd(t, first, second)
	third.Run("systemctl stop etcd")
	e.setMembers(second, third)
	e.vars["etcd_removed_members"] = []string{"etcd0", "etcd1"}
	d.start().expect("task untouched", "not removing etcd1: that would cost the quorum")
	third.Run("systemctl start etcd; etcd-wait 60")
	expectVoters(t, second, "etcd1", "etcd2", "etcd3")
	noRestarts()

	t.Log("the first host is rebuilt from a boot config")
	noRestarts = expectSameEtcd(t, second, third)
	e.setMembers(first, second, third)
	e.vars["etcd_removed_members"] = []string{"etcd0"}
	first.Rebuild()
	ignition.configure(e.build(), first)
	expectVoters(t, second, "etcd1", "etcd2", "etcd3")
	noRestarts()

	t.Log("the third is replaced at another address, but only once it is dead")
	noRestarts = expectSameEtcd(t, first, second)
	successor := e.Host("successor", 23)
	lab.Boot(successor)
	e.setMembers(first, second, &lab.Host{Name: "etcd3", Address: successor.Address})
	out := e.build()
	expectFailure(t, successor, out.File("etcd3", shell.file), "is alive at https://192.168.122.13:2380")
	third.CutPower()
	successor.Await("etcd-wait 60")
	successor.Apply(out.File("etcd3", shell.file))
	first.Apply(out.File(first.Name, shell.file))
	second.Apply(out.File(second.Name, shell.file))
	expectVoters(t, second, "etcd1", "etcd2", "etcd3")
	expect(t, second, "etcdctl member list | grep -c 192.168.122.23:2380", "1")
	noRestarts()

	t.Log("the old machine comes back with its data")
	lab.Boot(third)
	expectFailure(t, third, withFour.File("etcd3", shell.file), "this member was removed from the cluster")

	w.expectNoneLost(listWritten, 50)
	expect(t, successor, listWritten+" --consistency=s | wc -l", second.Run(listWritten+" | wc -l"))
}

// killEtcdAt has a host's etcd killed the first time that it logs each of the texts.
func killEtcdAt(h *lab.Host, texts ...string) {
	for i, text := range texts {
		h.Run(fmt.Sprintf("systemd-run --unit=kill%d sh -c %s", i, lab.Quote(fmt.Sprintf(
			"journalctl --follow --lines=all --unit=etcd.service | { grep -qF '%s'; systemctl kill --signal=KILL etcd; touch /run/killed%d; }", text, i))))
	}
}

func TestEtcdGrowsFromOneMember(t *testing.T) {
	t.Parallel()
	for name, configure := range map[string]func(*example){
		"tls":   func(*example) {},
		"plain": func(e *example) { e.vars["etcd_tls"] = false; e.useEtcd(oldEtcd) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := newEtcd(t)
			configure(e)
			first, second, third := e.member(shell, 1), e.member(cloudInit, 2), e.member(ignition, 3)
			e.setMembers(first)
			alone := e.build()
			shell.configure(alone, first)
			w := writeToEtcd(t, first)
			noRestarts := expectSameEtcd(t, first)

			t.Log("two hosts join at once")
			e.setMembers(third, first, second)
			out := e.build()
			cloudInit.load(second, out.File(second.Name, cloudInit.file))
			ignition.load(third, out.File(third.Name, ignition.file))
			lab.Boot(second, third)
			awaitBootUnit(second)
			awaitBootUnit(third)
			first.Apply(out.File(first.Name, shell.file))
			expectVoters(t, first, "etcd1", "etcd2", "etcd3")
			noRestarts()
			w.expectNoneLost(listWritten, 10)

			t.Log("the first host is rebuilt with its first config")
			second.Run("etcdctl del --prefix /written/")
			w, noRestarts = writeToEtcd(t, second), expectSameEtcd(t, second, third)
			first.Rebuild()
			lab.Boot(first)
			expectFailure(t, first, alone.File(first.Name, shell.file), "not founding a cluster: another member calls this host")
			expect(t, first, "ls /var/lib/etcd", "")

			t.Log("with the current config it joins, although it is killed at every step")
			killEtcdAt(first, "removed from cluster", "added as a learner", "first start:", "starting local member")
			first.Apply(out.File(first.Name, shell.file))
			expect(t, first, "ls /run/killed* | wc -l", "4")
			expectVoters(t, second, "etcd1", "etcd2", "etcd3")
			noRestarts()
			w.expectNoneLost(listWritten, 10)
		})
	}
}

// A member that is stopped removes another as soon as the run has started it.
func TestRemovalByAStoppedMember(t *testing.T) {
	t.Parallel()
	e := newEtcd(t)
	first, second := e.member(shell, 1), e.member(shell, 2)
	e.setMembers(first, second)
	shell.configure(e.build(), first, second)
	first.Run("etcd-wait 60; systemctl stop etcd")
	e.setMembers(first)
	e.vars["etcd_removed_members"] = []string{"etcd2"}
	first.Apply(e.build().File(first.Name, shell.file))
	expectVoters(t, first, "etcd1")
}

func TestSoleMemberOfAnOldProject(t *testing.T) {
	t.Parallel()
	e := newEtcd(t)
	h := e.member(shell, 1)
	e.setMembers(h)
	e.vars["founding_until"] = "2020-01-01"
	script := e.build().File(h.Name, shell.file)
	lab.Boot(h)
	expectFailure(t, h, script, "the project is not new", "touch /run/etcd-found")
	expect(t, h, "ls /var/lib/etcd", "")
	h.Run("touch /run/etcd-found")
	h.Apply(script)
	expectVoters(t, h, "etcd1")
}
