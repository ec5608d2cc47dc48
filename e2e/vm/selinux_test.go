//go:build e2e && vm

package vm_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/e2e/vm"
)

// The play starts by making /srv/lab anew, so one machine serves the boot unit,
// apply.sh and ansible-playbook in turn.
func TestLabelsEndAsUnderAnsible(t *testing.T) {
	const project = "testdata/labels"
	l := lab.New(t)
	out := lab.Build(t, project, "--target=shell,ignition")
	m := vm.Boot(t, l, vm.Options{Ignition: out.File("vm", "config.ign"), SELinux: true})
	expect(t, m, "getenforce", "Enforcing")

	bootLog := awaitBootUnit(t, m)
	booted := outcome{rolecResults(bootLog), labels(m)}

	m.WriteFile("/root/apply.sh", out.File("vm", "apply.sh"), 0o644)
	applied := outcome{rolecResults(m.Run("sh /root/apply.sh")), labels(m)}

	want := outcome{ansibleResults(m.Ansible(project, "site.yml").Log), labels(m)}
	if len(want.Results) < 30 || !strings.Contains(want.Labels["type"], ":etc_t:") {
		t.Fatalf("ansible-playbook has not done the play: %v", want)
	}
	if diff := cmp.Diff(want, applied); diff != "" {
		t.Errorf("(-ansible-playbook +apply.sh):\n%s", diff)
	}
	if diff := cmp.Diff(applied, booted); diff != "" {
		t.Errorf("(-apply.sh +the boot unit):\n%s", diff)
	}
	expect(t, m, "getenforce", "Enforcing")
}

// outcome has the result of each task by its name, and the label and mode of each path.
type outcome struct {
	Results, Labels map[string]string
}

var (
	backupName = regexp.MustCompile(`\.\d+\.\d{4}-[^ ]+~`)
	rolecTask  = regexp.MustCompile(`(?m)^(ok|changed|ignored) +(.+)$`)
)

func labels(m *vm.Machine) map[string]string {
	all := map[string]string{}
	for line := range strings.Lines(m.Run(`find /srv/lab -mindepth 1 -printf '%P %Z %M\n'`)) {
		name, label, _ := strings.Cut(strings.TrimSpace(line), " ")
		all[backupName.ReplaceAllString(name, "~")] = label
	}
	return all
}

func rolecResults(log string) map[string]string {
	results := map[string]string{}
	for _, match := range rolecTask.FindAllStringSubmatch(log, -1) {
		results[match[2]] = match[1]
	}
	return results
}

func ansibleResults(log string) map[string]string {
	results := map[string]string{}
	for _, task := range strings.Split(log, "\nTASK [")[1:] {
		name, lines, _ := strings.Cut(task, "]")
		switch {
		case strings.Contains(lines, "\n...ignoring"):
			results[name] = "ignored"
		case strings.Contains(lines, "\nchanged: "):
			results[name] = "changed"
		default:
			results[name] = "ok"
		}
	}
	return results
}
