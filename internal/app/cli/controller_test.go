package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rolec/rolec/internal/testkit"
)

// withTasks returns a project of two hosts, whose one play has these tasks.
func withTasks(t *testing.T, tasks ...string) *planted {
	t.Helper()
	return withPlays(t, "- hosts: all\n  gather_facts: false\n  tasks:\n    - "+strings.Join(tasks, "\n    - ")+"\n")
}

func withPlays(t *testing.T, plays string) *planted {
	t.Helper()
	p := &planted{T: t, dir: t.TempDir()}
	p.flags = []string{"-C", p.dir, "-i", "one,two"}
	p.write("site.yml", plays)
	return p
}

func (p *planted) has(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

const (
	local   = ", delegate_to: localhost}"
	usesOut = `{copy: {dest: /etc/x, content: "{{ r.stdout }}"}}`
)

// Each of these makes the file "ran" if it is run.
func TestWhichTasksArePrepared(t *testing.T) {
	for name, c := range map[string]struct {
		prepared bool
		tasks    []string
	}{
		"only acts":              {false, []string{`{command: touch ran` + local}},
		"guards itself":          {false, []string{`{command: touch ran creates=ran` + local}},
		"writes an unused file":  {false, []string{`{copy: {dest: ran, content: x}` + local}},
		"output is only printed": {false, []string{`{command: touch ran, register: r` + local, `{set_fact: {x: "{{ r.stdout }}"}}`, `{debug: {var: x}}`}},
		"output is only checked": {false, []string{`{command: touch ran, register: r` + local, `{assert: {that: r.stdout == ''}}`}},
		"status is read":         {false, []string{`{command: touch ran, register: r` + local, `{command: "true", when: r is changed and r.rc == 0}`}},
		"feeds what only acts":   {false, []string{`{command: touch ran, register: r` + local, `{command: "echo {{ r.stdout }}"` + local}},
		"waits":                  {false, []string{`{command: touch ran, register: r, until: r.rc == 0` + local, usesOut}},
		"is known to act":        {false, []string{`{shell: touch ran; kubectl drain one, register: r` + local, usesOut}},
		"names a used file":      {false, []string{`{shell: cat site.yml >ran` + local, `{copy: {src: site.yml, dest: /etc/x}}`}},
		"rescues":                {false, []string{`{block: [{command: "true"}], rescue: [{command: touch ran, register: r` + local + `, ` + usesOut + `]}`}},
		"only checks":            {false, []string{`{command: touch ran, register: r, check_mode: true` + local, usesOut}},
		"is one item of two":     {false, []string{`{shell: "{{ item }}", loop: [echo, touch ran; sleep 0], register: r` + local, `{command: "echo {{ r.results[0].stdout }}"}`}},
		"is in a loop of files":  {false, []string{`{include_tasks: run.yml, vars: {line: "touch {{ item }}"}, loop: [ran]}`}},
		"takes a node's value":   {false, []string{`{command: hostname, register: n}`, `{command: "touch ran {{ n.stdout }}", register: r` + local, usesOut}},
		"is included twice":      {false, []string{`{include_tasks: run.yml, vars: {line: echo}}`, usesOut, `{include_tasks: run.yml, vars: {line: touch ran}}`}},
		"is told not to":         {false, []string{`{command: touch ran, register: r, vars: {rolec_prepare: false}` + local, usesOut}},

		"is told to":              {true, []string{`{command: touch ran, vars: {rolec_prepare: true}` + local}},
		"output is used":          {true, []string{`{command: touch ran, register: r` + local, usesOut}},
		"output decides":          {true, []string{`{command: touch ran, register: r` + local, `{command: "true", when: r.stdout == ''}`}},
		"output of a loop":        {true, []string{`{command: touch ran, loop: [1], register: r` + local, `{command: "echo {{ item.stdout }}", loop: "{{ r.results }}"}`}},
		"output of one for all":   {true, []string{`{command: touch ran, register: r, run_once: true` + local, `{command: "echo {{ r.stdout }}", when: inventory_hostname == 'two'}`}},
		"status of a look":        {true, []string{`{command: touch ran, register: r, changed_when: false` + local, `{command: "true", when: r.rc == 0}`}},
		"file is copied":          {true, []string{`{command: touch ran` + local, `{copy: {src: ran, dest: /etc/x}}`}},
		"file is looked up":       {true, []string{`{command: touch ran` + local, `{command: "echo {{ lookup('file', 'ran') }}"}`}},
		"file feeds what is used": {true, []string{`{command: touch ./ran` + local, `{command: cat ./ran, register: r` + local, usesOut}},
		"works in a used folder":  {true, []string{`{file: {path: d, state: directory}` + local, `{shell: "f=key; : >$f; : >$PWD/../ran", args: {chdir: d}` + local, `{copy: {src: d/key, dest: /etc/x}}`}},
	} {
		t.Run(name, func(t *testing.T) {
			p := withTasks(t, c.tasks...)
			p.write("run.yml", `- {command: "{{ line }}", register: r`+local)
			if c.prepared {
				p.want(0, "check", "rolec prepare")
				p.want(1, "build -o "+p.path("out"), "rolec prepare")
				if p.has("ran") {
					t.Fatal("compiling has run it")
				}
				p.want(0, "prepare")
				p.want(0, "build -o "+p.path("out"))
			} else {
				p.want(0, "prepare")
				p.want(0, "check", "warning[needs-rollout]: this task runs on the controller")
			}
			if p.has("ran") != c.prepared {
				t.Errorf("it has run: %v", p.has("ran"))
			}
		})
	}
}

func TestAnEditDoesNotRemakeAGuardedKey(t *testing.T) {
	const plays = `
- hosts: localhost
  gather_facts: false
  tasks:
    - {stat: {path: ca.key}, register: ca}
    - {shell: "echo {{ days }} >ca.key", when: not ca.stat.exists}
    - {copy: {dest: ca.conf, content: same}, register: conf}
    - {shell: "echo {{ days }} >ca.crt", when: conf is changed}
    - {copy: {dest: other, content: "{{ days }}"}}
- hosts: all
  gather_facts: false
  tasks: [{copy: {src: "{{ item }}", dest: /etc/}, loop: [ca.key, ca.crt, other]}]
`
	p := withPlays(t, plays)
	p.want(0, "prepare -e days=1")
	p.want(0, "prepare -e days=2")
	p.want(0, "build -e days=2 -o "+p.path("out"))
	if got := testkit.Read(t, p.path("ca.key")) + testkit.Read(t, p.path("ca.crt")) + testkit.Read(t, p.path("other")); got != "1\n1\n2" {
		t.Errorf("the files hold %q", got)
	}
}

func TestAFileThatIsUsedAndThenRemadeIsRefused(t *testing.T) {
	p := withTasks(t,
		`{shell: echo 1 >made`+local, `{copy: {src: made, dest: /etc/one}}`,
		`{shell: echo 2 >made`+local, `{copy: {src: made, dest: /etc/two}}`)
	p.want(1, "prepare", "site.yml:6", "an earlier task reads")
}

func TestMadeFilesAreSecretsUnlessTracked(t *testing.T) {
	p := withTasks(t, `{shell: "echo CANARY-key | tr -d x >made; echo known >tracked"`+local, `{copy: {src: "{{ item }}", dest: /etc/}, loop: [made, tracked]}`)
	p.write("site.yml", strings.Replace(testkit.Read(t, p.path("site.yml")), "CANARY", "CANxARY", 1))
	git := func(args ...string) {
		testkit.Succeed(t, exec.Command(testkit.Need(t, "git"), append([]string{"-C", p.dir}, args...)...).Run())
	}
	git("init", "-q")
	p.want(0, "prepare")
	git("add", "tracked")
	p.want(0, "build --redact --target shell -o "+p.path("out"))
	p.inspect("the redacted script", testkit.Read(t, p.path("out/one/apply.sh")), "known")
}

func TestUnpreparedNamesAreUnknownInReviews(t *testing.T) {
	p := withTasks(t, `{command: echo name, register: r`+local, `{shell: ./make.sh, args: {creates: gen/tasks.yml}`+local,
		`{include_tasks: "{{ r.stdout }}.yml"}`, `{include_role: {name: "{{ r.stdout }}"}}`, `{include_tasks: gen/tasks.yml}`,
		`{include_vars: gen/vars.yml}`, `{template: {src: "{{ r.stdout }}.j2", dest: /etc/x}}`, `{copy: {src: gen/, dest: /etc/}}`,
		`{copy: {src: "{{ item }}", dest: /etc/}, with_fileglob: ["gen/*"]}`, `{command: "true", when: (playbook_dir ~ '/gen/a') is file, notify: "{{ r.stdout }}"}`)
	for _, command := range []string{"check", "plan"} {
		if status, out := p.rolec(command); status != 0 || strings.Count(out, "notice:") != 1 || strings.Contains(out, "warning:") {
			t.Errorf("%s: exit status %d\n%s", command, status, out)
		}
	}
}

func TestAListedLocalhostPreparesOnlyWhatOthersNeed(t *testing.T) {
	p := withPlays(t, `
- {hosts: localhost, gather_facts: false, tasks: [{shell: echo 1 >made}, {command: touch ran, register: r}, `+usesOut+`]}
- {hosts: one, gather_facts: false, tasks: [{copy: {src: made, dest: /etc/x}}]}
`)
	p.flags = []string{"-C", p.dir, "-i", "localhost,one"}
	p.want(0, "prepare")
	p.want(0, "build --target shell -o "+p.path("out"))
	if script := testkit.Read(t, p.path("out/localhost/apply.sh")); p.has("ran") || !strings.Contains(script, "touch ran") || strings.Contains(script, ">made") {
		t.Errorf("it has run: %v, and the script is:\n%.2000s", p.has("ran"), script)
	}
}

func TestALimitLeavesPreparedWorkPrepared(t *testing.T) {
	p := withTasks(t, `{command: touch made, run_once: true`+local, `{copy: {src: made, dest: /etc/x}, when: inventory_hostname == 'two'}`)
	p.want(0, "prepare")
	if status, out := p.rolec("check -l one"); status != 0 || strings.Contains(out, "on the controller") {
		t.Errorf("exit status %d\n%s", status, out)
	}
}
