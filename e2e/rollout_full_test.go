//go:build e2e && full

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// The benchmark "rollout" reads the ratio that this logs, and so it is not parallel.
func TestRolloutOfTheExample(t *testing.T) {
	d, hosts := rollOutEtcd(t, testkit.Read(t, "../examples/etcd/site.yml"))

	// Both go through the same sshd and sudo. Ansible has pipelining, keeps its connections, and takes all hosts at once.
	overSSH := []string{"-e", d.connection(), "-e", "ansible_ssh_executable=ssh ansible_control_path_dir=" + t.TempDir(),
		"-e", `ansible_ssh_args="-o ControlMaster=auto -o ControlPersist=10s"`}
	var ours []time.Duration
	timed := func(run func()) time.Duration {
		start := time.Now()
		run()
		return time.Since(start)
	}
	rollOut := func() { ours = append(ours, timed(func() { d.start().expect("unchanged unchanged unchanged") })) }
	rollOut()
	rollOut()
	rollOut()
	theirs := timed(func() {
		if recap := d.ansible(overSSH...); recap.Changed != 0 {
			t.Errorf("Ansible found work:\n%s", recap.Log)
		}
	})
	rollOut()
	rollOut()
	slices.Sort(ours)
	t.Logf("with no change, ansible-playbook takes %s, and rolec rollout %s: %.1f times faster", theirs, ours, float64(theirs)/float64(ours[len(ours)/2]))

	const process = "systemctl show --value --property=MainPID etcd"
	first := hosts[0].Run(process)
	hosts[2].Run("systemctl stop etcd")
	d.vars["etcd_environment"] = map[string]string{"ETCD_SNAPSHOT_COUNT": "5000"}
	d.start().expect("task untouched untouched", "etcd3 is down")
	expect(t, hosts[0], process, first)
	d.start("--check").expect("drifted drifted drifted", "owes")
	d.start("-l", "etcd3").expect("changed")
	d.start("--restart-serial=1").expect("changed changed unchanged")
}

// gated is a project whose handler waits for as long as a host has /run/hang.
const gated = `
- hosts: all
  become: true
  gather_facts: false
  serial: 1
  tasks:
    - copy: {dest: /etc/app.conf, content: "{{ revision }}"}
      notify: Restart
  handlers:
    - name: Restart
      shell: while [ -e /run/hang ]; do touch /run/hanging; sleep 0.2; done; rm -f /run/hanging; cp /etc/app.conf /run/app.conf
`

func TestRolloutMishaps(t *testing.T) {
	t.Parallel()
	e := &example{Lab: lab.New(t), t: t, dir: t.TempDir()}
	a, b := e.Host("a", 11), e.Host("b", 12)
	d := e.deployer(a, b)
	d.write("ansible.cfg", "[defaults]\ninventory = hosts")
	d.write("hosts", "a ansible_host="+a.Address+"\nb ansible_host="+b.Address)
	d.write("site.yml", gated)

	start := func(revision string, args ...string) running {
		return d.start(append(args, "-e", "revision="+revision)...)
	}
	hangAt := func(h *lab.Host, revision string, args ...string) running {
		h.Run("rm -f /run/hanging; touch /run/hang")
		r := start(revision, args...)
		h.Await("test -e /run/hanging")
		return r
	}
	converges := func(revision, statuses string) {
		t.Helper()
		start(revision).expect(statuses)
		expect(t, a, "cat /run/app.conf", revision)
		expect(t, b, "cat /run/app.conf", revision)
	}

	r := hangAt(b, "twice")
	start("other").expect("busy untouched", "another rollout holds this host: process")
	b.Run("rm /run/hang")
	r.expect("changed changed")
	converges("twice", "unchanged unchanged")

	interrupt := func(r running) {
		testkit.Succeed(t, r.cmd.Process.Signal(os.Interrupt))
		for deadline := time.Now().Add(time.Minute); !strings.Contains(testkit.Read(t, r.log), "interrupt again") && time.Now().Before(deadline); {
			time.Sleep(50 * time.Millisecond)
		}
	}
	r = hangAt(a, "halted")
	interrupt(r)
	a.Run("rm /run/hang")
	r.expect("changed untouched", "the rollout stopped, as it was interrupted")
	converges("halted", "unchanged changed")

	r = hangAt(a, "aborted")
	interrupt(r)
	interrupt(r)
	r.expect("interrupted untouched", "owes Restart")
	a.Run("rm /run/hang")
	converges("aborted", "changed changed")

	r = hangAt(a, "dropped", "-e", "ansible_ssh_extra_args=-oServerAliveInterval=2")
	a.Run("ip link set eth0 down")
	r.expect("disconnected untouched", "the connection was lost, during Restart")
	start("dropped").expect("unreachable untouched", "the host cannot be reached")
	a.Run("ip link set eth0 up; rm /run/hang")
	a.Await("flock -n /var/lib/rolec/rollout.lock true")
	converges("dropped", "unchanged changed")

	b.Run("cd /etc/ssh; mkdir old; mv ssh_host_* old; ssh-keygen -A; systemctl restart ssh")
	start("rekeyed").expect("changed host-key", "the host key has changed")
	b.Run("cd /etc/ssh; mv old/* .; systemctl restart ssh")
	converges("rekeyed", "unchanged changed")

	b.Run("sed -i s/NOPASSWD:/PASSWD:/ /etc/sudoers.d/deploy")
	start("sudo").expect("changed become", "sudo wants a password")
	b.Run("sed -i s/PASSWD:/NOPASSWD:/ /etc/sudoers.d/deploy")
	converges("sudo", "unchanged changed")
	expect(t, a, "grep -rls 'Compiled by rolec' /tmp /var/tmp /var/lib/rolec /home /root /run || true", "/var/lib/rolec/apply.sh")

	expectUnitsArePruned(t, d, a)
}

// expectUnitsArePruned takes away a whole unit, and a drop-in of a unit that no handler knows.
func expectUnitsArePruned(t *testing.T, d deployer, h *lab.Host) {
	const unit = "[Service]\nExecStart=sleep infinity\n[Install]\nWantedBy=multi-user.target\n"
	h.WriteFile("/etc/systemd/system/theirs.service", unit, 0o644)
	d.write("ours.service", unit)
	const play = "- hosts: a\n  become: true\n  gather_facts: false\n  tasks:\n    - systemd: {name: theirs, state: started}\n"
	d.write("units.yml", strings.Replace(play, "tasks:\n", `tasks:
    - file: {path: /etc/systemd/system/theirs.service.d, state: directory}
    - copy: {dest: /etc/systemd/system/theirs.service.d/a.conf, content: "[Service]\nEnvironment=ADDED=1\n"}
    - copy: {dest: /etc/systemd/system/, src: ours.service}
    - systemd: {name: ours, state: started, enabled: true}
`, 1))
	const added = "grep -c ADDED /proc/$(systemctl show --value --property=MainPID theirs)/environ || true"
	d.start("units.yml").expect("changed")
	expect(t, h, added, "1")

	d.write("units.yml", play)
	d.start("units.yml", "--prune", "--check").expect("drifted", "would run Restart theirs.service")
	expect(t, h, "systemctl is-active ours", "active")
	d.start("units.yml", "--prune", "--restart-serial=1").expect("changed")
	expect(t, h, added, "0")
	expect(t, h, "find /etc/systemd/system -name ours.service; systemctl is-active ours theirs | xargs; cat /etc/app.conf", "inactive active\nsudo")
	d.start("units.yml", "--prune").expect("unchanged")
}

// A cluster keeps two cores busy, so it is not parallel.
func TestRolloutOfControlPlanes(t *testing.T) {
	k := withThreeControlPlanes(t)
	planes := k.nodes(shell, "cp", 3)
	d := k.deployer(planes...)
	d.start("-l", "control_plane").expect("changed changed changed")

	const process = "systemctl show --value --property=MainPID kube-apiserver"
	var before []string
	for _, h := range planes {
		h.Await("control-plane-wait kube-apiserver 0")
		before = append(before, h.Run(process))
	}

	// As behind a load balancer, a request goes to the next server if one refuses it.
	// They have this port since api_proxy has the usual one.
	var asked int
	var unanswered []error
	stop := meanwhile(func(round int) {
		var err error
		for i := range planes {
			_, err = planes[0].Try("cd /etc/kubernetes/admin; curl -fsS --max-time 30 -o /dev/null --cacert ca.crt --cert client.crt --key client.key " +
				"https://" + planes[(round+i)%len(planes)].Address + ":6442/api/v1/namespaces/default")
			if err == nil {
				break
			}
		}
		if asked++; err != nil {
			unanswered = append(unanswered, err)
		}
	})
	k.vars["control_plane_apiserver_extra_args"] = []string{"--v=1"}
	k.vars["etcd_environment"] = map[string]string{"ETCD_SNAPSHOT_COUNT": "5000"}
	d.start("-l", "control_plane", "--restart-serial=1").expect("changed changed changed", "staging on cp1, cp2, cp3", "batch 3 of 3")
	stop()
	if t.Logf("the API was asked %d times", asked); len(unanswered) > 0 || asked < 10 {
		t.Errorf("%d requests had no answer: %v", len(unanswered), unanswered[:min(len(unanswered), 3)])
	}
	for i, h := range planes {
		if h.Run(process) == before[i] {
			t.Errorf("%s did not restart its API server", h.Name)
		}
	}
	expectOneDownAtATime(t, planes)
}
