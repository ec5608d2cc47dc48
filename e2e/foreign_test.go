//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// foreignPlay is a playbook of testdata/foreign, whose modules come from the real Ansible.
type foreignPlay struct {
	playbook string
	// packages are those that it installs.
	packages []string
	// survey prints what lab.State leaves out, which must mention each of wants.
	survey string
	wants  []string
	// unequal is what no two runs leave alike.
	unequal []string
}

func TestForeignTools(t *testing.T) {
	foreignPlay{
		playbook: "tools.yml",
		packages: []string{"git", "python3-venv", "python3-packaging", "iptables"},
		survey: `/opt/venv/bin/greet; iptables -S; getfacl -p /opt/app; grep ^app /etc/security/limits.conf
			runuser -u app -- git -C /opt/app/source describe --tags; cat /etc/app-release`,
		wants: []string{"hello from a wheel", "--dport 8080", "default:user:daemon:r-x", "hard\tnofile\t8192", "\nv1\n", "nothing to "},
		unequal: []string{
			"/opt/app/source/.git/index", "/opt/app/source/.git/logs",
			"/opt/venv/lib/*/site-packages/pip", "/opt/venv/lib/*/site-packages/__pycache__",
		},
	}.compare(t)
}

// compare holds a host from apply.sh, and one from cloud-init, to one from
// ansible-playbook. On none of them may apply.sh find anything left to do.
func (p foreignPlay) compare(t *testing.T) {
	t.Parallel()
	states := compareEndStates(t)
	for _, way := range []target{{name: "ansible"}, shell, cloudInit} {
		t.Run(way.name, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			h := l.Host("node", 11)
			repository := filepath.Join(l.Provide("apt", filepath.Dir(l.Debs(p.packages...))), "repository")
			h.WriteFile("/etc/apt/sources.list", "deb [trusted=yes] "+l.Serve("apt", repository)+" ./\n", 0o644)

			project := t.TempDir() // A build writes rolec.lock.
			testkit.Succeed(t, os.CopyFS(project, os.DirFS("testdata/foreign")))
			out := lab.Build(t, project, "--ansible="+l.AnsibleFolder(), "--platform="+l.Platform(), p.playbook)
			if way.file == "" {
				lab.Boot(h)
				h.Run("mkdir -m 1777 /tmp/ansible") // Tasks of several users keep files there.
				l.Ansible(project, p.playbook)
			} else {
				way.configure(out, h)
			}

			if again := h.Apply(out.File(h.Name, shell.file)); again.Changed != 0 {
				t.Errorf("a second run changes something:\n%s", again.Log)
			}
			survey := h.Run(p.survey)
			expectMention(t, "the survey", survey, p.wants...)
			h.WriteFile("/survey", survey, 0o644)
			states.record(way.name, []*lab.Host{h}, p.unequal...)
		})
	}
}
