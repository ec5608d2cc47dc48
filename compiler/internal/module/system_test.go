package module_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/app/cli"
	"github.com/rolec/rolec/internal/testkit"
)

// planOf returns the plan of one task on a platform, or else the errors.
func planOf(t *testing.T, platform, task string) string {
	project := t.TempDir()
	playbook := fmt.Sprintf("- hosts: all\n  tasks:\n    - {command: uname, register: late}\n    - %s\n", task)
	testkit.Succeed(t, os.WriteFile(filepath.Join(project, "site.yml"), []byte(playbook), 0o600))
	var out strings.Builder
	cli.Run([]string{"plan", "-C", project, "-i", "node,", "--platform", platform}, &out, &out)
	return out.String()
}

func TestSystemModules(t *testing.T) {
	tests := []struct{ platform, task, want string }{
		{"debian-12", `package: {name: "a, b", install_recommends: no}`, "packages [a b] (apt, options [--no-install-recommends])"},
		{"el-9", `package: {name: a, state: removed, enablerepo: [x, y]}`, "packages [a] (dnf, absent, options [\"--enablerepo=x,y\"])"},
		{"el-9", `yum: name=* state=latest security=yes`, "packages (dnf, upgrade all, options [--security])"},
		{"debian-12", `apt: {upgrade: yes}`, "packages (apt, upgrade all)"},
		{"debian-12", `apt: {cache_valid_time: 60}`, "fresh seconds 60, attempts 5, longest pause seconds 12, counts"},
		{"debian-12", `apt_repository: {repo: "deb [arch={{ late.stdout }}] https://u:p@z.example:80/a_b/c-d/ a b"}`, "/z_example_80_a_b_c_d.list"},

		{"flatcar", `package: {name: a}`, "error: flatcar has no package manager"},
		{"el-9", `apt: {name: a}`, "error: apt is for systems with apt, and el-9 has dnf"},
		{"generic", `package: {name: a, purge: yes}`, `error: the option "purge" depends on the package manager`},
		{"el-9", `package: {name: a, purge: yes}`, `error: dnf has no option "purge"`},
		{"generic", `apt: {name: --purge}`, `error: "--purge" is not the name of a package`},
		{"generic", `apt: {name: a b}`, `error: "a b" is not a package for apt`},
		{"generic", `apt: {name: a, upgrade: dist}`, "error: apt takes only one of"},
		{"generic", `apt: {deb: a.deb, state: absent}`, "error: a .deb file can only be present"},
		{"generic", `dnf: {name: a, state: present, autoremove: yes}`, "error: autoremove goes only with the state absent"},
		{"generic", `dnf: {list: installed}`, `error: rolec does not support the option "list"`},
		{"generic", `apt_repository: {repo: "ppa:a/b"}`, "error: rolec cannot look up a PPA"},
		{"generic", `apt_repository: {repo: "http://a b c"}`, "error: the repository is not a line for sources.list"},
		{"generic", `apt_repository: {repo: "deb http://{{ late.stdout }} a b"}`, "error: the file cannot be named"},
		{"generic", `apt_key: {keyserver: keys.example}`, "error: apt_key does not say which key"},
		{"generic", `apt_key: {id: xyz}`, `error: "xyz" does not identify a key`},
		{"generic", `yum_repository: {name: a, description: b}`, "error: the repository has no address"},
		{"generic", `debconf: {name: a, question: b, vtype: string, value: [c]}`, "error: only a multiselect question takes a list"},
		{"generic", `service: {name: "a*", state: started}`, `error: "a*" is not the name of one unit`},
		{"generic", `group: {name: a, gid: b}`, "error: gid must be a whole number"},
		{"generic", `wait_for: {port: 1, state: drained}`, "error: rolec cannot wait for connections to drain"},
		{"generic", `uri: {url: "http://a.example", body: {a: b}}`, "error: the body must be text"},
		{"generic", `uri: {url: "http://a.example", method: PUT, follow_redirects: all}`, "error: rolec cannot follow a redirect of PUT"},
	}
	for _, test := range tests {
		if got := planOf(t, test.platform, test.task); !strings.Contains(got, test.want) {
			t.Errorf("%s on %s: want %q in:\n%s", test.task, test.platform, test.want, got)
		}
	}
}

func TestMain(m *testing.M) { testkit.WithoutAnsible(m) }
