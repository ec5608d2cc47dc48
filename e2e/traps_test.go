//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// traps is a project with one host, and a playbook for each test.
const traps = "testdata/traps"

func newNode(t *testing.T) *lab.Host { return lab.New(t).Host("node", 11) }

func hostileFiles() map[string]string {
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b))
	}
	return map[string]string{
		"quotes":             "'single' \"double\" '\\'' \\ \\\\ \\n\n",
		"expansions":         "$(touch /srv/run) `touch /srv/run` ${HOME} $1 %s %n !!\n",
		"jinja":              "## template: jinja\n{{ 6 * 7 }} {% raw %} {# ${#x}\n",
		"delimiters":         "EOF\nEND\n'\n---\n...\n#cloud-config\n",
		"yaml":               "  indented: yes\n\ttab \n\n\n",
		"nul":                "a\x00b\x00",
		"crlf":               "one\r\ntwo\r\n",
		"no-final-newline":   "last",
		"unicode":            "\ufeffé \u0085 \u2028 😀\n",
		"every-byte":         string(everyByte),
		"empty":              "",
		`a 'b' "c" é #: %41`: "a hostile name\n",
		"z $(touch run)":     "another\n",
	}
}

// TestDelivery covers files that exist already, files of a user who does not
// exist yet, and content that means something to a shell, to YAML or to Jinja.
func TestDelivery(t *testing.T) {
	project := t.TempDir()
	testkit.Succeed(t, os.CopyFS(project, os.DirFS(traps)))
	testkit.Succeed(t, os.Mkdir(filepath.Join(project, "hostile"), 0o755))
	for name, content := range hostileFiles() {
		testkit.Succeed(t, os.WriteFile(filepath.Join(project, "hostile", name), []byte(content), 0o644))
	}

	states := compareEndStates(t)
	each(t, allTargets, func(t *testing.T, target target) {
		h, out := newNode(t), lab.Build(t, project, "delivery.yml")
		if target.load != nil {
			expectMention(t, target.file, out.File(h.Name, target.file), "preload/etc/issue", "preload/srv/early/nul", "preload/srv/early/owned", "preload/srv/late/yaml")
		}
		target.configure(out, h)

		expectCleanBoot(t, h)
		if target.name == cloudInit.name {
			expectMention(t, "cloud-init's status", h.Run("cloud-init status --wait"), "status: done")
		}
		expect(t, h, "cat /etc/issue /etc/issue.net", "replaced early\nreplaced late")
		expect(t, h, "ls /etc/skel/.profile /srv", "/etc/skel/.profile\n\n/srv:\nearly\nlate")
		for _, who := range []string{"early", "late"} {
			expect(t, h, "stat -c '%a %U:%G' /srv/"+who+"/owned", "600 "+who+":"+who)
			expect(t, h, "stat -c '%a %U' /srv/"+who+"/folder", "750 "+who)
			for name, want := range hostileFiles() {
				if got := h.ReadFile("/srv/" + who + "/" + name); got != want {
					t.Errorf("/srv/%s/%s holds %q, want %q", who, name, got, want)
				}
			}
		}
		states.record(target.name, []*lab.Host{h})
		if recap := h.Apply(out.File(h.Name, "apply.sh")); recap.Changed != 0 {
			t.Errorf("apply.sh found work:\n%s", recap.Log)
		}
	})
}

func TestFailedStep(t *testing.T) {
	each(t, allTargets, func(t *testing.T, target target) {
		h, out := newNode(t), lab.Build(t, traps, "failure.yml")
		script := out.File(h.Name, "apply.sh")
		target.boot(out, h)

		var log string
		if target.load != nil {
			log = awaitFailure(h)
		} else if recap, err := h.TryApply(script); err == nil {
			t.Fatalf("apply.sh succeeded:\n%s", recap.Log)
		} else {
			log = recap.Log
		}
		place := "Step 2: non-zero"
		if target.load == nil {
			place = "failure.yml:8: non-zero"
		}
		expectMention(t, "the log", log, place, "/etc/mended: No such file")
		expect(t, h, "ls /srv", "one")
		if target.name == cloudInit.name {
			expectMention(t, "cloud-init's status", h.Run("cloud-init status --wait || echo failed"), "status: error", "failed")
		}

		// The boot unit does not give up at a reboot.
		lab.Reboot(h)
		expect(t, h, "ls /srv", "one")
		h.Run("touch /etc/mended")
		if target.load != nil {
			awaitBootUnit(h)
		} else {
			h.Apply(script)
		}
		expect(t, h, "cat /srv/one /srv/three", "1\n3")
	})
}

func TestLateUnitDoesNotHangTheBoot(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, target target) {
		for _, vars := range []string{"after=multi-user.target", "after='multi-user.target cloud-final.service'"} {
			t.Run(vars, func(t *testing.T) {
				h := newNode(t)
				target.configure(lab.Build(t, traps, "late-unit.yml", "-e", vars), h)
				h.Await("systemctl is-active late.service")
				expect(t, h, "systemctl --failed --no-legend", "")
			})
		}
	})
}

func TestNewerApplyStands(t *testing.T) {
	each(t, bootFormats, func(t *testing.T, target target) {
		t.Run("between attempts", func(t *testing.T) {
			h := bootOldRevision(t, target, "cat /etc/mended")
			awaitFailure(h)
			expectNewerToStand(t, h)
		})
		t.Run("during an attempt", func(t *testing.T) {
			expectNewerToStand(t, bootOldRevision(t, target, "until cat /etc/mended; do sleep 1; done"))
		})
	})
}

func TestApplySparesADaemonThatTheBootStarted(t *testing.T) {
	for command, want := range map[string]string{"setsid -f sleep 9999": "1\nactive", "cd": "0\ninactive"} {
		t.Run(command, func(t *testing.T) {
			h := bootOldRevision(t, ignition, command)
			h.Await("systemctl show --property=SubState " + bootUnit + " | grep exited")
			h.Apply(lab.Build(t, traps, "revision.yml", "-e", "revision=new").File(h.Name, shell.file))
			expect(t, h, "grep -als '^sleep.999[9]' /proc/[0-9]*/cmdline | wc -l; systemctl show --property=ActiveState --value "+bootUnit, want)
		})
	}
}

// bootOldRevision returns a host whose boot script has come to a command.
func bootOldRevision(t *testing.T, target target, obstacle string) *lab.Host {
	h := newNode(t)
	target.boot(lab.Build(t, traps, "revision.yml", "-e", "revision=old obstacle='"+obstacle+"'"), h)
	h.Await("test -e /run/reached")
	return h
}

func expectNewerToStand(t *testing.T, h *lab.Host) {
	h.Apply(lab.Build(t, traps, "revision.yml", "-e", "revision=new").File(h.Name, shell.file))

	// From now on, the old revision would get to its end.
	h.Run("touch /etc/mended")
	expectNewer := func() {
		t.Helper()
		expect(t, h, "systemctl show --property=LoadState,ActiveState "+bootUnit, "LoadState=not-found\nActiveState=inactive")
		expect(t, h, "find /var/lib/rolec -name boot.sh", "")
		expect(t, h, "cat /srv/early /srv/late", "new\nnew")
	}
	h.Await("systemctl is-system-running | grep -Ex 'running|degraded'")
	expectNewer()
	lab.Reboot(h)
	expectCleanBoot(t, h)
	expectNewer()
}

func TestGoldenUserDataMeetsTheSchema(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Release = "trixie" // Its cloud-init refuses unknown keys.
	h := l.Host("node", 11)
	validate := func(userData string) error {
		h.WriteFile("/run/payload", userData, 0o600)
		_, err := h.Try("zcat -f /run/payload >/run/user-data; cloud-init schema --config-file /run/user-data")
		return err
	}
	if validate("#cloud-config\nwrite_file: []\n") == nil {
		t.Fatal("cloud-init accepts an unknown key")
	}

	checked := 0
	testkit.Succeed(t, filepath.WalkDir("../golden", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "user-data" {
			checked++
			if err := validate(testkit.Read(t, path)); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return err
	}))
	if checked == 0 {
		t.Error("golden has no user-data")
	}
}
