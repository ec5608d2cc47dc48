//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
)

const modulesProject = "testdata/modules"

// TestModules holds apply.sh to what the real Ansible does, over two revisions.
func TestModules(t *testing.T) {
	t.Parallel()
	w := newTwins(t, lab.New(t), "apt", `cut -d: -f1,2,4- /etc/shadow; grep -E '^(ada|bob):' /etc/passwd; getent group builders || :
		apt-mark showauto 'lab-.*'; debconf-get-selections | grep ^lab | sort
		findmnt -no FSTYPE,SIZE /srv/scratch || :; sysctl net.ipv4.ip_forward`,
		"/home/ada/.ssh/id_*", "/home/ada/.ansible", "/var/spool/cron/crontabs/*", "/var/cache/debconf")

	w.apply("first.yml")
	w.swap("first.yml")

	before := w.state(w.rolec)
	foreseen := w.rolec.Apply(w.script("second.yml"), "--check", "--diff")
	if diff := cmp.Diff(before, w.state(w.rolec)); diff != "" || foreseen.Changed == 0 {
		t.Errorf("check mode must foresee changes and make none:\n%s\n%s", foreseen.Log, diff)
	}
	w.apply("second.yml")
	w.swap("second.yml")
	w.apply("corners.yml")
}

// twins are two hosts, one for each tool.
type twins struct {
	t              *testing.T
	lab            *lab.Lab
	ansible, rolec *lab.Host
	variables      string
	// survey prints what lab.State leaves out, and ignored lists what it should.
	survey  string
	ignored []string
}

func newTwins(t *testing.T, l *lab.Lab, manager, survey string, ignored ...string) *twins {
	t.Helper()
	w := &twins{t: t, lab: l, ansible: l.Host("ansible", 11), rolec: l.Host("rolec", 12), survey: survey, ignored: ignored}
	publisher := l.Host("publisher", 10)
	debs := l.Provide("debs", append([]string{l.Provide("debian", l.Release)}, tools[manager]...)...)
	url := l.Serve("debs.tar", filepath.Join(debs, "debs.tar"))
	for _, h := range []*lab.Host{w.ansible, w.rolec, publisher} {
		h.Run("mkdir /tmp/debs; cd /tmp/debs; curl -fsS " + url + " | tar -x; dpkg -i ./*.deb")
	}
	w.variables = "--extra-vars=repo=" + publish(t, l, publisher, manager)
	lab.Boot(w.ansible, w.rolec)
	return w
}

func (w *twins) script(playbook string) string {
	return lab.Build(w.t, modulesProject, "--target=shell", w.variables, playbook).File("rolec", "apply.sh")
}

func (w *twins) state(h *lab.Host) lab.State {
	state := h.State(w.ignored...)
	state["survey"] = h.Run(w.survey)
	return state
}

// apply gives each tool its own host. Each task must end alike, and so must the hosts.
func (w *twins) apply(playbook string) {
	w.t.Helper()
	got := w.rolec.Apply(w.script(playbook))
	want := w.lab.Ansible(modulesProject, "--limit=ansible", w.variables, playbook)
	if diff := cmp.Diff(ansibleOutcomes(want.Log), scriptOutcome.FindAllString(got.Log, -1)); diff != "" || got.Changed != want.Changed {
		w.t.Errorf("%s: tasks end differently (-ansible +rolec):\n%s\n%s\n%s", playbook, diff, want.Log, got.Log)
	}
	if diff := cmp.Diff(w.state(w.ansible), w.state(w.rolec)); diff != "" {
		w.t.Errorf("%s: hosts end differently (-ansible +rolec):\n%s", playbook, diff)
	}
}

// swap gives each tool the other's host, where it must find nothing to do.
func (w *twins) swap(playbook string) {
	w.t.Helper()
	for _, run := range []lab.Recap{w.ansible.Apply(w.script(playbook)), w.lab.Ansible(modulesProject, "--limit=rolec", w.variables, playbook)} {
		if run.Changed != 0 {
			w.t.Errorf("%s changes the other tool's host:\n%s", playbook, run.Log)
		}
	}
}

var (
	scriptOutcome  = regexp.MustCompile(`(?m)^(ok {6}|changed |ignored ).*`)
	ansibleHeading = regexp.MustCompile(`(?m)^(?:TASK|RUNNING HANDLER) \[`)
)

// ansibleOutcomes spells how each task ended as apply.sh does.
func ansibleOutcomes(log string) []string {
	var outcomes []string
	for _, report := range ansibleHeading.Split(log, -1)[1:] {
		name, _, _ := strings.Cut(report, "]")
		switch {
		case strings.Contains(report, "\n...ignoring"):
			outcomes = append(outcomes, "ignored "+name)
		case strings.Contains(report, "\nchanged: "):
			outcomes = append(outcomes, "changed "+name)
		default:
			outcomes = append(outcomes, "ok      "+name)
		}
	}
	return outcomes
}

// tools lists what the hosts' image lacks for the test of each package manager.
var tools = map[string][]string{"apt": {"debconf-utils"}, "dnf": {"dnf", "python3-dnf", "rpm", "createrepo-c"}}

// publish serves a signed repository for a package manager, and returns its URL.
func publish(t *testing.T, l *lab.Lab, publisher *lab.Host, manager string) string {
	t.Helper()
	script, err := os.ReadFile(filepath.Join(modulesProject, "publish.sh"))
	if err != nil {
		t.Fatal(err)
	}
	publisher.WriteFile("/tmp/publish.sh", string(script), 0o644)
	publisher.Run("sh /tmp/publish.sh " + manager)

	folder := t.TempDir()
	unpack := exec.Command("tar", "-x", "-C", folder)
	unpack.Stdin = strings.NewReader(publisher.ReadFile("/tmp/repo.tar"))
	if out, err := unpack.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return l.Serve("repo", folder)
}
