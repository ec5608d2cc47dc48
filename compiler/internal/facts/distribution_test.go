package facts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

const everyDistributionFact = `{% for name in ' release version major_version minor_version file_path file_variety file_search_string'.split(' ') -%}
{{ ansible_facts[('distribution_' ~ name).rstrip('_')] | default('-') }}|{% endfor %}`

// onSystem runs a program on a node with these lines in /etc/os-release.
func onSystem(t *testing.T, program *ir.Program, release string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "os-release")
	testkit.Succeed(t, os.WriteFile(file, []byte(strings.ReplaceAll(release, "; ", "\n")), 0o644))
	return run(t, func(program *ir.Program) ([]byte, error) {
		script, err := shell.Apply(program)
		return []byte(strings.ReplaceAll(string(script), ". /etc/os-release", ". "+file)), err
	}, program)
}

// The answers are those of ansible-core 2.20.3, over each system's release files.
func TestDistributionsAreAsAnsibleFindsThem(t *testing.T) {
	const like = `; ID_LIKE="rhel centos fedora"`
	for _, c := range []struct{ platforms, release, want string }{
		{"rhel-9 el-9", `ID=rhel; VERSION_ID=9.6; VERSION="9.6 (Plow)"`, "RedHat|Plow|9.6|9|-|/etc/redhat-release|RedHat|Red Hat|"},
		{"rhel-10", `ID=rhel; VERSION_ID=10.0`, "RedHat|Coughlan|10.0|10|-|/etc/redhat-release|RedHat|Red Hat|"},
		{"rocky-9 el-9", `ID=rocky; VERSION_ID=9.5` + like, "Rocky|Blue Onyx|9.5|9|-|/etc/redhat-release|RedHat|-|"},
		{"rocky-10", `ID=rocky; VERSION_ID=10.0` + like, "Rocky|Red Quartz|10.0|10|-|/etc/redhat-release|RedHat|-|"},
		{"almalinux-9 el-9", `ID=almalinux; VERSION_ID=9.6; VERSION="9.6 (Sage Margay)"` + like, "AlmaLinux|Sage Margay|9.6|9|-|/etc/redhat-release|RedHat|-|"},
		{"almalinux-10", `ID=almalinux; VERSION_ID=10.0; VERSION="10.0 (Purple Lion)"` + like, "AlmaLinux|Purple Lion|10.0|10|-|/etc/redhat-release|RedHat|-|"},
		{"centos-stream-9 el-9", `ID=centos; VERSION_ID=9; VERSION=9` + like, "CentOS|Stream|9|9|-|/etc/centos-release|CentOS|-|"},
		{"centos-stream-10", `ID=centos; VERSION_ID=10; VERSION="10 (Coughlan)"` + like, "CentOS|Stream|10|10|-|/etc/centos-release|CentOS|-|"},
		{"el-9", `ID=ol; VERSION_ID=9.5; ID_LIKE=fedora`, "OracleLinux|NA|9.5|9|-|/etc/oracle-release|OracleLinux|Oracle Linux|"},
		{"amazon-2023", `ID=amzn; VERSION_ID=2023`, "Amazon|NA|2023|2023|NA|/etc/os-release|Amazon|-|"},
		{"fedora-43 fcos", `ID=fedora; VERSION_ID=43`, "Fedora||43|43|-|/etc/redhat-release|RedHat|-|"},
		{"ubuntu-26.04", `ID=ubuntu; VERSION_ID=26.04`, "Ubuntu|resolute|26.04|26|-|/etc/os-release|Debian|-|"},

		{"rocky-9", `ID=almalinux; VERSION_ID=9.6` + like, "compiled for rocky-9, which this is not"},
		{"rhel-10", `ID=rhel; VERSION_ID=9.6`, "compiled for rhel-10, which this is not"},
		{"el-9", `ID=eurolinux; VERSION_ID=9.4` + like, "does not know this distribution's facts"},
		{"almalinux-9", `ID=almalinux; VERSION_ID=9.9; VERSION="9.9 (Cat)"`, "cannot tell this release's name"},
	} {
		for name := range strings.FieldsSeq(c.platforms) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				if got := onSystem(t, mustCompile(t, "", everyDistributionFact, "rolec_platform="+name), c.release); !strings.Contains(got, c.want) {
					t.Errorf("on %s: got %q, want %q", c.release, got, c.want)
				}
			})
		}
	}
}

// A module that rolec lacks is an error wherever it can run.
func TestWhatNoCloneCanBeIsRuledOut(t *testing.T) {
	for _, condition := range []string{
		"ansible_distribution == 'Ubuntu'",
		"ansible_facts.distribution | lower in ['debian', 'fedora']",
		"ansible_distribution not in ['RedHat', 'CentOS', 'Rocky', 'AlmaLinux', 'OracleLinux']",
		"ansible_distribution is match('Open|SLES')",
		"ansible_distribution_release in ['xenial', 'Core']",
		"ansible_distribution_release | lower == 'jammy'",
		"ansible_distribution_version == '7.9'",
		"lookup('first_found', [ansible_distribution | lower ~ '-' ~ ansible_distribution_version | lower, 'site.yml']) is not search('site')",
		"ansible_distribution_file_variety == 'Debian'",
		"ansible_distribution ~ '-' ~ ansible_distribution_major_version == 'CentOS-7'",
	} {
		program := mustCompile(t, `{lacking: , when: "`+condition+`"},`, "done", "rolec_platform=el-9")
		if got := onSystem(t, program, "ID=rhel; VERSION_ID=9.6"); got != "done" {
			t.Errorf("%s: %s", condition, got)
		}
	}
	if _, problems := compile(t, `{lacking: , when: "ansible_distribution == 'Rocky'"},`, "", "rolec_platform=el-9"); !problems.HasErrors() {
		t.Error("what el-9 can be is ruled out too")
	}
}
