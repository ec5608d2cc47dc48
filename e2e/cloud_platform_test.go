//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rolec/rolec/e2e/lab"
	"github.com/rolec/rolec/internal/testkit"
)

// The host is Debian with Oracle Linux's release files, whose ID_LIKE does not name RHEL.
func TestOracleLinuxIsEnterpriseLinux(t *testing.T) {
	t.Parallel()
	l, project := lab.New(t), t.TempDir()
	testkit.Write(t, filepath.Join(project, "ansible.cfg"), "[defaults]\ninventory = hosts.ini\n")
	testkit.Write(t, filepath.Join(project, "hosts.ini"), "a\n")
	testkit.Write(t, filepath.Join(project, "site.yml"), `
- hosts: all
  tasks:
    - copy:
        dest: /etc/facts
        content: "{{ ansible_facts.distribution }} {{ ansible_facts.os_family }} {{ ansible_facts.distribution_major_version }} {{ ansible_facts.distribution_version }}"
`)
	script := lab.Build(t, project, "--platform=el-9").File("a", shell.file)
	h := l.Host("a", 11)
	lab.Boot(h)
	h.Run("rm -f /etc/os-release /etc/debian_version")
	become := func(id, version string) {
		h.WriteFile("/etc/os-release", fmt.Sprintf("NAME=\"Oracle Linux Server\"\nID=%q\nID_LIKE=\"fedora\"\nVERSION_ID=%q\n", id, version), 0o644)
	}
	for id, version := range map[string]string{"ol": "8.10", "amzn": "9.4"} {
		become(id, version)
		_, err := h.TryApply(script)
		expectMention(t, "the error", fmt.Sprint(err), "compiled for el-9, which this is not")
	}
	become("ol", "9.4")
	h.WriteFile("/etc/oracle-release", "Oracle Linux Server release 9.4\n", 0o644)
	h.WriteFile("/etc/redhat-release", "Red Hat Enterprise Linux release 9.4 (Plow)\n", 0o644)
	h.Apply(script)
	expect(t, h, "cat /etc/facts", "OracleLinux RedHat 9 9.4")
	if recap := l.Ansible(project, "site.yml"); recap.Changed != 0 {
		t.Errorf("Ansible's facts are %s:\n%s", h.ReadFile("/etc/facts"), recap.Log)
	}
}
