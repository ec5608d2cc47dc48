package rollout

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// rebooting is a play's body. Its command is a stand-in whose name no system has.
const rebooting = `
  gather_facts: false
  tasks:
    - {name: Write, copy: {content: new, dest: ~/conf}, register: conf, notify: [Reboot, Finish]}
  handlers:
    - name: Reboot
      reboot:
        reboot_command: pretend-reboot
        search_paths: ["{{ bin }}"]
        boot_time_command: cat boot || true
        reboot_timeout: "{{ patience | default(100) }}"
        connect_timeout: 7
    - {name: Finish, shell: "echo {{ inventory_hostname }}-{{ conf.changed }} >>../../log"}
`

func newRebootingFleet(t *testing.T, inventory, plays string) *fleet {
	f := newFleet(t, inventory, plays+rebooting)
	bin, err := filepath.Abs("testdata/bin")
	testkit.Succeed(t, err)
	f.write("group_vars/all.yml", "bin: "+bin)
	f.options.Before, f.options.After = `echo "before-$ROLEC_HOST" >>log`, `echo "after-$ROLEC_HOST" >>log`
	return f
}

func TestAHostsTurnLastsThroughItsReboot(t *testing.T) {
	f := newRebootingFleet(t, "a\nb", "- hosts: all\n  serial: 1")
	f.options.Check = true
	f.run().want("drifted drifted")
	f.want("log", "-")

	f.options.Check = false
	report := f.run().want("changed changed").says("reboot  Reboot")
	f.want("log", "before-a reboot-a a-True after-a before-b reboot-b b-True after-b")
	if a := report.Hosts[0]; a.OK != 3 || a.Changed != 3 || len(a.Changes) != 3 || len(a.Handlers) != 2 || len(a.Owed) != 0 {
		t.Errorf("the report has %+v", a)
	}
	f.run().want("unchanged unchanged")
}

func TestAHostThatDoesNotReturnStopsTheRollout(t *testing.T) {
	f := newRebootingFleet(t, "a\nb\nc", "- hosts: all\n  max_fail_percentage: 100")
	f.options.Forks = 1
	f.write("hosts/a/slow", "")
	f.run("patience=1").want("no-return untouched untouched").says("a did not come back", "Connection refused", "owes Finish, Reboot")
	f.want("log", "before-a reboot-a")
}

func TestARolloutThatIsCutOffAtARebootIsFinishedByTheNext(t *testing.T) {
	f := newRebootingFleet(t, "a\nb", "- {hosts: all, gather_facts: false, tasks: [{shell: echo first >>count}]}\n- hosts: all")
	f.options.RestartSerial = &ir.BatchSize{Count: 1}
	f.write("hosts/a/slow", "")
	ctx, cutOff := context.WithCancel(t.Context())
	wait := f.start(ctx)
	f.await("hosts/a/refusal")
	cutOff()
	wait().want("interrupted staged")
	f.remove("hosts/a/refusal")

	// It cannot be told from a rollout that is about to come back, until that has had a minute.
	f.options.Holder = "another"
	f.run().want("busy untouched").says("another rollout waits for this host's reboot: the test's")
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	testkit.Succeed(t, err)
	f.write("hosts/a/state/reboot/wanted", string(boot[:len(boot)-1])+" -60\n")
	f.run().want("changed changed")
	f.want("log", "before-a reboot-a before-a a-True after-a before-b reboot-b b-True after-b")
	f.want("hosts/a/count", "first")
}

func TestASecondRolloutDoesNotPassAHostThatIsDown(t *testing.T) {
	f := newRebootingFleet(t, "a\nb", "- hosts: all\n  max_fail_percentage: 50")
	f.options.RestartSerial = &ir.BatchSize{Count: 1}
	f.write("hosts/a/slow", "")
	wait := f.start(t.Context())
	f.await("hosts/a/refusal")
	f.options.Holder = "another"
	f.run().want("unreachable busy")
	f.remove("hosts/a/refusal")
	wait().want("changed changed")
	f.want("log", "before-a reboot-a a-True after-a before-b reboot-b b-True after-b")
}

func TestAFailureBeforeARebootIsStillReported(t *testing.T) {
	f := newRebootingFleet(t, "a", "")
	f.write("site.yml", `
- hosts: all
  gather_facts: false
  tasks:
    - block: [{name: Upgrade, command: "false"}]
      always:
        - reboot: {reboot_command: pretend-reboot, search_paths: ["{{ bin }}"], boot_time_command: cat boot || true}
        - shell: echo tidied >>../../log
`)
	f.run().want("task").says("failed  Upgrade", "non-zero return code")
	f.want("log", "before-a reboot-a tidied")
}
