package rollout

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

// keyed is a playbook whose boot stands still wherever the host has a file "before" or "after".
const keyed = `
- hosts: all
  gather_facts: false
  tasks:
    - shell: touch begun; while [ -e before ]; do sleep 0.1; done; echo {{ revision | default(1) }}
    - copy: {src: secrets/ca.key, dest: ~/key}
    - shell: while [ -e after ]; do sleep 0.1; done
`

const plantedKey = "planted-key"

func newKeyedFleet(t *testing.T, inventory string) *fleet {
	f := newFleet(t, inventory+"\n[all:vars]\nrolec_provider=aws\nrolec_arch="+runtime.GOARCH, keyed)
	f.write("secrets/ca.key", plantedKey)
	return f
}

func (f *fleet) program(host string, vars ...string) *ir.Program {
	f.t.Helper()
	programs, problems := f.programs(vars...)
	for _, program := range programs {
		if program.Host.Name == host && !problems.HasErrors() {
			return program
		}
	}
	f.t.Fatalf("there is no program for %s: %v", host, problems)
	return nil
}

// boot runs a program's boot script on a host, and returns what cuts its power.
func (f *fleet) boot(host string, program *ir.Program) (stop func()) {
	f.t.Helper()
	script, err := shell.Boot(program)
	testkit.Succeed(f.t, err)
	home := filepath.Join(f.dir, "hosts", host)
	f.write("hosts/"+host+"/sudoer", "")
	f.write("hosts/"+host+"/state/boot.sh", string(script))
	cmd := detached(home, "sh", "state/boot.sh")
	cmd.Env = append(os.Environ(), "HOME="+home, "ROLEC_STATE_DIR="+home+"/state")
	testkit.Succeed(f.t, cmd.Start())
	stop = func() {
		if cmd.ProcessState == nil {
			terminate(cmd)
			_ = cmd.Wait() // It may have been ended.
		}
	}
	f.t.Cleanup(stop)
	return stop
}

// deliver begins a delivery, and returns the function that checks how it ended.
func (f *fleet) deliver(ctx context.Context, timeout time.Duration, hosts ...string) func(statuses string, texts ...string) {
	f.t.Helper()
	var recipients []Recipient
	for _, host := range hosts {
		program := f.program(host)
		delivery, err := shell.Delivery(program)
		testkit.Succeed(f.t, err)
		recipients = append(recipients, Recipient{host, program.Plays[0].Rollout.Connection, delivery})
	}
	log, err := os.Create(filepath.Join(f.dir, "printed"))
	testkit.Succeed(f.t, err)
	done := make(chan []Receipt, 1)
	go func() {
		defer log.Close()
		done <- Deliver(ctx, recipients, DeliveryOptions{Dir: f.dir, Forks: 1, Timeout: timeout}, NewProgress(log, false, hosts))
	}()
	return func(statuses string, texts ...string) {
		f.t.Helper()
		var got, notes []string
		for _, receipt := range <-done {
			got, notes = append(got, string(receipt.Status)), append(notes, receipt.Note)
		}
		printed := f.read("printed") + "\n" + strings.Join(notes, "\n")
		if strings.Join(got, " ") != statuses {
			f.t.Fatalf("want %s, got %s:\n%s", statuses, got, printed)
		}
		outcome{t: f.t, printed: printed}.says(texts...)
	}
}

func (f *fleet) awaitPrinted(text string) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !strings.Contains(f.read("printed"), text); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("%q never came:\n%s", text, f.read("printed"))
		}
	}
}

func (f *fleet) wantNoDelivery(host string) {
	f.t.Helper()
	if left, _ := filepath.Glob(filepath.Join(f.dir, "hosts", host, "state", "secrets*")); left != nil {
		f.t.Errorf("%s is left", left)
	}
}

func TestDeliveryWaitsForANewMachine(t *testing.T) {
	f := newKeyedFleet(t, "a\nb")
	f.write("hosts/a/refusal", "ssh: connect to host a port 22: Connection refused")
	f.write("hosts/a/before", "")
	f.boot("b", f.program("b"))
	end := f.deliver(t.Context(), time.Minute, "a", "b")
	f.awaitPrinted("a waiting: the host cannot be reached")
	f.await("hosts/b/key") // There is one fork, which a does not keep.

	f.boot("a", f.program("a"))
	f.remove("hosts/a/refusal")
	f.awaitPrinted("a waiting: the boot has not come to a task that needs a secret")
	f.wantNoDelivery("a")
	f.remove("hosts/a/before")
	end("accepted accepted")
	f.await("hosts/a/state/booted")
	f.want("hosts/a/key", plantedKey)
	f.deliver(t.Context(), 0, "a")("booted", "nothing was sent")
}

func TestDeliveryMistrustsTheStampOfAnImage(t *testing.T) {
	f := newKeyedFleet(t, "a")
	f.write("hosts/a/sudoer", "")
	f.write("hosts/a/state/booted", "")
	f.write("hosts/a/state/boot.sh", "not started yet")
	f.deliver(t.Context(), 0, "a")("failed", "the boot has not come to a task that needs a secret")
	f.write("hosts/a/up", "")
	f.deliver(t.Context(), 0, "a")("booted", "nothing was sent")
}

func TestDeliveryAgainBeforeTheBootHasFinished(t *testing.T) {
	f := newKeyedFleet(t, "a")
	f.write("hosts/a/after", "")
	f.boot("a", f.program("a"))
	f.await("hosts/a/state/waiting")
	f.deliver(t.Context(), 0, "a")("accepted", "its boot goes on")
	if info, err := os.Stat(filepath.Join(f.dir, "hosts/a/state/secrets")); err != nil || info.Mode() != 0o600 {
		t.Errorf("the delivery is %v, %v", info, err)
	}
	first := f.read("hosts/a/state/secrets")
	if arguments := f.read("hosts/a/arguments"); !strings.HasSuffix(arguments, "-- a "+rootShell) {
		t.Errorf("ssh was given %s", arguments)
	}
	f.deliver(t.Context(), 0, "a")("accepted", "it had them already")
	f.write("secrets/ca.key", "rotated")
	f.deliver(t.Context(), 0, "a")("replaced")
	if f.read("hosts/a/state/secrets") == first {
		t.Error("the delivery is the old one")
	}
}

func TestNothingIsSentToABootThatWouldRefuseIt(t *testing.T) {
	f := newKeyedFleet(t, "a\nb\nc\nd")
	f.boot("a", f.program("a", "revision=2"))
	f.boot("b", f.program("a"))
	f.write("hosts/c/sudoer", "")
	f.write("hosts/c/up", "")
	f.write("hosts/d/refusal", "Host key verification failed.")
	// None of these is worth waiting for.
	f.deliver(t.Context(), time.Hour, "a", "b", "c", "d")("failed failed failed failed", "the boot wants revision ", "the boot wants host a, not host b",
		"the machine has no boot that waits for secrets", "--accept-new-host-keys")
	f.wantNoDelivery("a")
	f.wantNoDelivery("b")
	f.want("hosts/c/state/rollout.lock", "-")
}

func TestDeliveryGivesUp(t *testing.T) {
	f := newKeyedFleet(t, "a\nb\nc")
	f.write("hosts/a/refusal", "Permission denied (publickey).")
	f.write("hosts/c/sudoer", "")
	f.deliver(t.Context(), time.Second, "a", "b", "c")("failed failed failed",
		"after 1s, the login was refused", "after 1s, sudo wants a password", "after 1s, the machine has no boot script yet")

	ctx, interrupt := context.WithCancel(t.Context())
	end := f.deliver(ctx, time.Hour, "a")
	f.awaitPrinted("waiting")
	interrupt()
	end("failed", "interrupted")
}

func TestSecretsThatAreNotTakenDoNotStay(t *testing.T) {
	f := newKeyedFleet(t, "a")
	stop := f.boot("a", f.program("a"))
	f.await("hosts/a/state/waiting")
	stop()
	f.deliver(t.Context(), 0, "a")("failed", "the boot did not take the secrets")
	f.wantNoDelivery("a")
}

func TestDeliveryThatIsCutShortLeavesNothing(t *testing.T) {
	f := newKeyedFleet(t, "a")
	f.write("secrets/ca.key", strings.Repeat(plantedKey, 1000))
	f.boot("a", f.program("a"))
	f.await("hosts/a/state/waiting")
	f.write("hosts/a/cut", strconv.Itoa(len(sessionScript+deliverScript)+1000))
	f.deliver(t.Context(), 0, "a")("failed", "the secrets did not reach")
	f.wantNoDelivery("a")
}
