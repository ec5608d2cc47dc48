package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

// machine is a node that pretends to reboot. Its scripts name no program that could
// really do so, and have its own folders in place of /etc and /run.
type machine struct{ *testNode }

func eachMachine(t *testing.T, test func(*testing.T, machine)) {
	eachNode(t, func(t *testing.T, n *testNode) {
		n.standIn("pretend-reboot", `echo "reboot $*" >>~/log; [ ! -e ~/refuses ] || { echo inhibited; exit 1; }`)
		n.standIn("systemctl", `case " $* " in *" enable "*) : >~/enabled ;; *" disable "*) rm -f ~/enabled ;; *" is-enabled "*) test -e ~/enabled ;; esac`)
		for _, name := range []string{"etc/systemd/system/other", "etc/pam.d/other", "run/systemd/system/other", "boot"} {
			n.write(name, "1")
		}
		test(t, machine{n})
	})
}

func (m machine) reboot() *ir.Reboot {
	return &ir.Reboot{
		Command: ir.Text("pretend-reboot 'a  b' && if [ -e sudden ]; then kill -KILL $PPID; fi"), SearchPaths: ir.Texts(m.path("none"), m.path("bin")),
		BootTime: ir.Text("cat boot"), Test: ir.Text("test ! -e unwell"),
	}
}

// around returns a program in which a value from before the steps is read after them.
func (m machine) around(steps ...ir.Step) *ir.Program {
	kept := &ir.Var{Name: "kept", Of: ir.String}
	before := task(&ir.Run{Argv: ir.Texts("sh", "-c", "echo before >>log; cat boot"), Stdout: kept})
	after := task(&ir.Run{Argv: ir.Items{ir.Text("sh"), ir.Text("-c"), ir.Text(`echo "after $0 $(umask) $https_proxy$SSH_AUTH_SOCK" >>log; test ! -e sick`), kept}})
	return program(append(append([]ir.Step{before}, steps...), after)...)
}

func (m machine) confined(target func(*ir.Program) ([]byte, error)) func(*ir.Program) ([]byte, error) {
	// The temporary folder may well be in memory.
	own := strings.NewReplacer("/etc/", m.path("etc")+"/", "/run/", m.path("run")+"/", "tmpfs", "nofs")
	return func(p *ir.Program) ([]byte, error) {
		script, err := target(p)
		return []byte(own.Replace(string(script))), err
	}
}

func (m machine) run(p *ir.Program, flags ...string) outcome {
	m.t.Helper()
	return m.wait(m.shellWith("umask 027", m.command(m.confined(Apply), p, flags...)))
}

// shellWith has a shell run a line, and then become the command.
func (m machine) shellWith(line string, cmd *exec.Cmd) *exec.Cmd {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", line + `; exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

// comeBack boots the machine, and does what systemd would for the unit, if that is enabled.
func (m machine) comeBack() outcome {
	m.t.Helper()
	m.write("boot", m.read("boot")+"1")
	testkit.Succeed(m.t, os.Remove(m.path("enabled")))
	_, start, _ := strings.Cut(m.read("etc/systemd/system/rolec-resume.service"), "ExecStart=")
	start, _, _ = strings.Cut(start, "\n\n")
	cmd := exec.Command("/bin/sh", "-c", strings.NewReplacer("\\\n", "", "$$", "$", "%n", "rolec-resume.service", "%N", "rolec-resume").Replace(start))
	cmd.Env = []string{"HOME=" + m.root, "PATH=" + m.path("bin") + ":" + os.Getenv("PATH"), "ROLEC_REBOOT=" + m.state + "/reboot"}
	return m.wait(cmd)
}

func (m machine) wantLog(want string) {
	m.t.Helper()
	if got := m.read("log"); got != want {
		m.t.Errorf("the log is %q, want %q", got, want)
	}
}

func (m machine) wantNoUnit() {
	m.t.Helper()
	for _, pattern := range []string{m.path("enabled"), m.path("etc/*/rolec*"), m.path("etc/*/*/rolec*"), m.state + "/reboot/apply.sh"} {
		if left, _ := filepath.Glob(pattern); len(left) > 0 {
			m.t.Errorf("%s is left", left)
		}
	}
}

func (o outcome) exits(status int) outcome {
	o.t.Helper()
	if o.status != status {
		o.t.Fatalf("want status %d, got %d and:\n%s%s", status, o.status, o.stdout, o.stderr)
	}
	return o
}

func TestALoneScriptGoesOnAfterEachReboot(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		m.env = []string{"https_proxy=it's $a", "SSH_AUTH_SOCK=gone"}
		p := m.around(irtest.Notifying("again", m.reboot()), irtest.Flush(irtest.Handler("again", task(m.reboot()))))
		m.run(p, "--check").want("ok=2 changed=2 failed=0")
		m.run(p, "--play", "1").exits(3).says("waiting for a reboot", "rolec-resume.service")
		m.run(p, "--status").exits(1).says("waiting for a reboot")
		m.comeBack().exits(3)
		m.comeBack().want("ok=2 changed=2 failed=0")
		m.wantLog("before\nreboot a  b\nreboot a  b\nafter 1 0027 it's $a\n")
		m.wantNoUnit()
		m.run(p, "--status").exits(0)
	})
}

func TestARebootInALoopOfTasksHappensOnceInEachTurn(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		m.run(m.around(&ir.Each{Count: ir.Number(2), Steps: []ir.Step{task(m.reboot())}})).exits(3)
		m.comeBack().exits(3)
		m.comeBack().want("ok=2 changed=2 failed=0")
		m.wantLog("before\nreboot a  b\nreboot a  b\nafter 1 0027 \n")
	})
}

func TestTheUnitGoesWhateverTheOutcome(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		p := m.around(task(m.reboot()))
		m.write("sudden", "")
		m.write("unwell", "")
		m.run(p).exits(-1)
		m.comeBack().want("ok=0 changed=0 failed=1").says("Timed out waiting for post-reboot test command")
		m.wantNoUnit()

		// A newer script comes before the reboot does.
		m.run(p).exits(-1)
		m.run(program(task(sh("true")))).want("ok=1 changed=1 failed=0").says("warning")
		m.wantNoUnit()
	})
}

func TestARebootThatCannotBeSeenThroughIsNotBegun(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		const failure = "ok=1 changed=1 failed=1"
		p := m.around(task(m.reboot()))
		piped := m.command(m.confined(Apply), p)
		script := piped.Args[len(piped.Args)-1]
		piped.Args, piped.Stdin = piped.Args[:len(piped.Args)-1], strings.NewReader(testkit.Read(t, script))
		m.wait(piped).want(failure).says("this script is not a file")

		elsewhere := m.reboot()
		elsewhere.SearchPaths = ir.Texts(m.path("none"))
		m.run(m.around(task(elsewhere))).want(failure).says(`Unable to find command "pretend-reboot"`)

		testkit.Succeed(t, os.RemoveAll(m.path("run")))
		m.run(p).want(failure).says("systemd is not running here")
		m.wantLog("before\nbefore\nbefore\n")

		m.write("run/systemd/system/other", "")
		m.write("refuses", "")
		m.run(p).want(failure).says("Reboot command failed", "inhibited")
		m.wantNoUnit()
	})
}

func TestStagedAndAttendedRunsStopBeforeAReboot(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		p := m.around(task(m.reboot()))
		m.run(p, "--stage").exits(0).says("staged up to test")
		m.run(p, "--resume", "--attended").exits(3)
		m.wantLog("before\n")
		m.write("boot", "by hand")
		m.run(p, "--resume").exits(0)
		m.wantLog("before\nafter 1 0027 \n")
		m.wantNoUnit()
	})
}

func TestABootNeverRebootsTwiceForOneTask(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		p := m.around(task(m.reboot()))
		attempt := func() outcome { return m.wait(m.shellWith("umask 022", m.command(m.confined(Boot), p))) }
		attempt().exits(1).says("Timed out waiting for last boot time check")
		// The machine has stayed up, so it is asked again.
		m.write("sudden", "")
		attempt().exits(-1)
		m.wantLog("before\nreboot a  b\nreboot a  b\n")

		// The kernel has booted anew, though boot_time_command does not show it.
		testkit.Write(t, m.state+"/places/all/reboot/began", "0 an-earlier-boot\n")
		attempt().exits(1).says("Timed out")
		attempt().exits(1).says("Timed out")
		m.write("boot", "2")
		m.write("sick", "")
		attempt().exits(1)
		testkit.Succeed(t, os.Remove(m.path("sick")))
		attempt().want("ok=2 changed=2 failed=0")
		m.wantLog("before\nreboot a  b\nreboot a  b\nafter 1 0022 \nafter 1 0022 \n")
	})
}

func TestAScriptWithARelativePathCanStopAndGoOn(t *testing.T) {
	eachMachine(t, func(t *testing.T, m machine) {
		run := func(flag string) outcome {
			cmd := m.command(m.confined(Apply), m.around(task(m.reboot())), flag)
			script := &cmd.Args[len(cmd.Args)-2]
			cmd.Dir, *script = filepath.Split(*script)
			return m.wait(cmd)
		}
		run("--stage").exits(0)
		run("--resume").exits(3)
		m.comeBack().exits(0)
	})
}
