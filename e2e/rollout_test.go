//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/testkit"
)

// asRolec makes the test binary rolec. A rollout must be a process of its own, on the bridge.
const asRolec = "ROLEC_LAB_AS_ROLEC"

func TestMain(m *testing.M) {
	if os.Getenv(asRolec) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// deployer rolls a project out to a lab's hosts.
type deployer struct {
	*example
	access lab.SSH
}

func (e *example) deployer(hosts ...*lab.Host) deployer {
	lab.Boot(hosts...)
	return deployer{e, e.AllowSSH(hosts...)}
}

// connection returns the variables that lead to the hosts' sshd.
func (d deployer) connection() string {
	text, err := json.Marshal(map[string]string{
		"ansible_user": d.access.User, "ansible_ssh_private_key_file": d.access.Key, "ansible_ssh_common_args": "-F " + d.access.Config,
	})
	testkit.Succeed(d.t, err)
	return string(text)
}

// running is a rollout that has been started.
type running struct {
	t           *testing.T
	cmd         *exec.Cmd
	log, report string
}

func (d deployer) start(args ...string) running {
	d.t.Helper()
	d.saveVars()
	dir := d.t.TempDir()
	r := running{t: d.t, log: filepath.Join(dir, "log"), report: filepath.Join(dir, "report.json")}
	self, err := os.Executable()
	testkit.Succeed(d.t, err)
	log, err := os.Create(r.log)
	testkit.Succeed(d.t, err)
	defer log.Close()
	r.cmd = exec.Command(self, append([]string{"rollout", "-C", d.dir, "--report", r.report, "--timeout=8m", "-e", d.connection()}, args...)...)
	r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = append(os.Environ(), asRolec+"=1"), log, log
	d.StartOnBridge(r.cmd)
	return r
}

// wait returns each host's status, or the kind of its failure, and all that was printed.
func (r running) wait() (statuses, log string) {
	r.t.Helper()
	failed := r.cmd.Wait() != nil
	log = testkit.Read(r.t, r.log)
	var report rollout.Report
	if text, _ := os.ReadFile(r.report); json.Unmarshal(text, &report) != nil || failed == report.Succeeded() {
		r.t.Fatalf("the rollout ended with %s, and the report %s:\n%s", r.cmd.ProcessState, text, log)
	}
	var words []string
	for _, h := range report.Hosts {
		if words = append(words, string(h.Status)); h.Failure != nil {
			words[len(words)-1] = string(h.Failure.Kind)
		}
	}
	return strings.Join(words, " "), log
}

func (r running) expect(statuses string, mentions ...string) {
	r.t.Helper()
	got, log := r.wait()
	if got != statuses {
		r.t.Fatalf("the hosts are %q, want %q:\n%s", got, statuses, log)
	}
	expectMention(r.t, "the rollout's log", log, mentions...)
	r.t.Logf("rolec rollout %s\n%s", strings.Join(r.cmd.Args[9:], " "), log[strings.LastIndex(log, "HOST "):])
}

// meanwhile repeats work until the function that it returns is called.
func meanwhile(work func(round int)) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for round := 0; ; round++ {
			select {
			case <-stopping:
				return
			default:
				work(round)
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

const etcdAlone = "- hosts: etcd\n  become: true\n  gather_facts: false\n  serial: 1\n  roles: [etcd]\n"

// rollOutEtcd installs three members, one after the other.
func rollOutEtcd(t *testing.T, playbook string) (deployer, []*lab.Host) {
	e := openExample(t, "etcd", "etcd")
	hosts := []*lab.Host{e.member(shell, 1), e.member(shell, 2), e.member(shell, 3)}
	d := e.deployer(hosts...)
	d.write("site.yml", playbook)
	d.start("--strict").expect("changed changed changed")
	return d, hosts
}

func TestRollout(t *testing.T) {
	t.Parallel()
	d, hosts := rollOutEtcd(t, etcdAlone)

	d.vars["etcd_environment"] = map[string]string{"ETCD_SNAPSHOT_COUNT": "5000"}
	underWrites(t, hosts, func() { d.start().expect("changed changed changed") })

	const dropIn = "/etc/systemd/system/etcd.service.d/50-bad.conf"
	const traces = "systemctl show --value --property=MainPID etcd; find /etc/systemd/system/etcd.service.d /var/lib/rolec -printf '%p %C@\n'"
	before := []string{hosts[1].Run(traces), hosts[2].Run(traces)}
	d.write("site.yml", etcdAlone+`  tasks:
    - copy: {dest: `+dropIn+`, content: "[Service]\nEnvironment=ETCD_HEARTBEAT_INTERVAL=often\n"}
      notify: Restart etcd
`)
	d.start("-e", "etcd_health_timeout=2").expect("task untouched untouched", "Wait until etcd is healthy", "the rollout stopped, as etcd1 failed")
	expect(t, hosts[1], traces, before[0])
	expect(t, hosts[2], traces, before[1])

	d.write("site.yml", etcdAlone)
	d.start("--prune").expect("changed unchanged unchanged", "changed prune : "+dropIn, "changed etcd : Restart etcd")
	hosts[0].Run("test ! -e " + dropIn + " && etcdctl endpoint health --cluster")

	d.write("site.yml", etcdAlone+`  tasks:
    - {copy: {dest: /etc/kernel-options, content: new}, notify: Reboot}
  handlers:
    - {name: Reboot, reboot: {test_command: etcdctl endpoint health, connect_timeout: 2}}
`)
	underWrites(t, hosts, func() {
		rollout := d.start()
		for i, h := range hosts {
			h.AwaitShutdown()
			// Only if both of the others are up can one of them take a write.
			hosts[(i+1)%3].Await("etcdctl put /down " + h.Name)
			h.PowerOn()
		}
		rollout.expect("changed changed changed", "reboot  Reboot", "changed Reboot")
	})
}

// underWrites disrupts the members while they are written to. No write may be lost, and no two may be down at once.
func underWrites(t *testing.T, hosts []*lab.Host, disrupt func()) {
	t.Helper()
	var acknowledged []string
	stop := meanwhile(func(round int) {
		key := fmt.Sprint("/written/", round)
		if _, err := hosts[round%3].Try("etcdctl --command-timeout=1s put " + key + " yes"); err == nil {
			acknowledged = append(acknowledged, key)
		}
	})
	disrupt()
	stop()
	stored := strings.Fields(hosts[0].Await("etcdctl get --keys-only --prefix /written/"))
	if lost := slices.DeleteFunc(slices.Clone(acknowledged), func(key string) bool { return slices.Contains(stored, key) }); len(lost) > 0 || len(acknowledged) < 3 {
		t.Errorf("of %d acknowledged writes, these are lost: %s", len(acknowledged), lost)
	}
	t.Logf("%d writes were acknowledged", len(acknowledged))
	expectOneDownAtATime(t, hosts)
}

// expectOneDownAtATime reads from the journals, which share a clock, when each
// member was told to stop, and when it served again.
func expectOneDownAtATime(t *testing.T, hosts []*lab.Host) {
	t.Helper()
	var back float64
	for _, h := range hosts {
		moment := func(text string) float64 {
			line := h.Run("journalctl --sync; journalctl --output=short-unix --unit=etcd.service | grep -F '" + text + "' | tail -n 1")
			seconds, err := strconv.ParseFloat(strings.Split(line, " ")[0], 64)
			testkit.Succeed(t, err)
			return seconds
		}
		down, up := moment("Stopping etcd"), moment("ready to serve client requests")
		if down < back || up < down {
			t.Errorf("%s was down from %f to %f, and the member before it until %f", h.Name, down, up, back)
		}
		back = up
	}
}
