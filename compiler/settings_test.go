package compiler

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

// unpack writes an archive's files, makes its folder home the home folder, and returns its folder project.
func unpack(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	top := t.TempDir()
	testkit.Succeed(t, txtar.Write(archive, top))
	t.Setenv("HOME", filepath.Join(top, "home"))
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "ANSIBLE_") {
			t.Setenv(name, "")
			testkit.Succeed(t, os.Unsetenv(name))
		}
	}
	return filepath.Join(top, "project")
}

// optionsOf reads a line of variables and of ansible-playbook's arguments, and sets the variables.
func optionsOf(t *testing.T, dir, line string) Options {
	options := Options{Dir: dir}
	lists := map[string]*[]string{"-e": &options.ExtraVars, "-i": &options.Inventories, "-t": &options.Tags, "--skip-tags": &options.SkipTags}
	for words := strings.Fields(line); len(words) > 0; words = words[1:] {
		switch name, text, isVariable := strings.Cut(words[0], "="); {
		case isVariable:
			t.Setenv(name, text)
		case lists[name] != nil:
			*lists[name], words = append(*lists[name], words[1]), words[1:]
		case name == "--role":
			options.Role, words = words[1], words[1:]
		case name == "--rollout":
			options.Rollout = true
		case name == "--confined":
			options.Confined = true
		default:
			options.Playbook = name
		}
	}
	return options
}

// messagesOf returns what the debug tasks print. One that only the node knows is "?".
func messagesOf(programs []*ir.Program) (messages []string) {
	for _, program := range programs {
		for _, play := range program.Plays {
			ir.Walk(play.Steps, func(step ir.Step) bool {
				if debug, ok := step.(*ir.Print); ok {
					text, known := ir.Known(debug.Message)
					if !known {
						text = "?"
					}
					messages = append(messages, text)
				}
				return true
			})
		}
	}
	return messages
}

// TestSettingsAsAnsible holds rolec to the runs that testdata/settings/record.py has recorded.
func TestSettingsAsAnsible(t *testing.T) {
	files, _ := filepath.Glob("testdata/settings/*.txtar")
	if len(files) == 0 {
		t.Fatal("there are no recorded runs")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		testkit.Succeed(t, err)
		dir := unpack(t, archive)
		for _, run := range strings.Split("\n"+string(archive.Comment), "\n$ ")[1:] {
			lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(run), "\n"), func(line string) bool { return line[0] == '#' })
			t.Run(filepath.Base(file)+" "+lines[0], func(t *testing.T) {
				programs, problems := Compile(optionsOf(t, dir, lines[0]))
				got := messagesOf(programs)
				if problems.HasErrors() {
					got = []string{"fails"}
				}
				if diff := cmp.Diff(lines[1:], got); diff != "" {
					t.Error(diff, problems)
				}
			})
		}
	}
}

const settingsProject = `
-- project/hosts --
[web]
node
-- project/odd --
[web-servers]
node
-- project/group_vars/db.yml --
a: 1
-- project/db --
[db]
node
-- project/site.yml --
- {hosts: all, gather_facts: false, tasks: [debug: {msg: hello}]}
-- project/work.yml --
- {hosts: all, tasks: [shell: "true"]}
-- project/become.yml --
- {hosts: all, gather_facts: false, tasks: [{command: "true", become: true}]}
-- project/label.yml --
- {hosts: all, gather_facts: false, tasks: [file: {path: /a, setype: etc_t}]}
-- project/fact.yml --
- {hosts: all, gather_facts: false, tasks: [debug: {msg: "{{ ansible_facts.hostname | default('none') }}"}]}
-- project/template.yml --
- {hosts: all, gather_facts: false, tasks: [template: {src: page.j2, dest: /a}]}
-- project/page.j2 --
{{ ansible_managed }}
-- project/role.yml --
- {hosts: all, gather_facts: false, roles: [far]}
-- project/lib/far/tasks/main.yml --
- debug: {msg: far}
-- project/outer.yml --
- import_playbook: sub/inner.yml
-- project/sub/inner.yml --
- {hosts: all, gather_facts: false}
-- project/python/copy.py --
-- project/shadow.yml --
- {hosts: all, gather_facts: false, collections: [acme.site], tasks: [ping: {}]}
-- project/collections/ansible_collections/acme/site/plugins/modules/ping.py --
-- project/between.yml --
- hosts: all
  gather_facts: false
  vars: {d: "{{ 1 }}"}
  tasks: [{debug: {msg: "{{ d }}"}, vars: {d: {b: 2}}}]
-- project/host_vars/node.yml --
d: {a: 1}
-- home/other.cfg --
[defaults]
gathering = explicit
`

// TestSettingsMatterOnlyWhenMet gives each setting a project that never meets it, and one that does.
func TestSettingsMatterOnlyWhenMet(t *testing.T) {
	for _, c := range []struct{ file, quiet, met, want string }{
		{"", "ANSIBLE_BECOME_FLAGS=-H become.yml", "ANSIBLE_BECOME_FLAGS=-i become.yml", "<environment>:1:1: error: rolec does not support this value of ANSIBLE_BECOME_FLAGS"},
		{"[privilege_escalation]\nbecome_flags = -i", "work.yml", "become.yml", "this value of become_flags"},
		{"[selinux]\nspecial_context_filesystems = nfs", "work.yml", "label.yml", "this value of special_context_filesystems"},
		{"facts_modules = setup, package_facts", "site.yml", "work.yml", "this value of facts_modules"},
		{"fact_caching = jsonfile", "work.yml", "fact.yml", `fact.yml:1:76: error: the fact "hostname" is not gathered`},
		{"force_valid_group_names = always", "site.yml", "site.yml -i odd", "this value of force_valid_group_names"},
		{"playbook_vars_root = all", "site.yml", "outer.yml", "this value of playbook_vars_root"},
		{"", "ANSIBLE_RUN_VARS_PLUGINS=demand site.yml -i db", "ANSIBLE_RUN_VARS_PLUGINS=start site.yml -i db", "this value of ANSIBLE_RUN_VARS_PLUGINS"},
		{"ansible_managed = on %Y by {uid}", "work.yml", "template.yml", "ansible.cfg:3:1: error: ansible_managed has a field or a date"},
		{"hash_behaviour = merge", "site.yml", "between.yml", "between.yml:4:47: error: this mapping is merged with another"},
		{"[inventory]\nenable_plugins = ansible.builtin.host_list, yaml", "site.yml -i a,", "site.yml", "needs the plugin ini, which is not enabled"},
		{"[ssh_connection]\nssh_executable = tsh", "work.yml", "work.yml --rollout", "this value of ssh_executable"},
		{"forks = 5 # many", "work.yml", "work.yml --rollout", "forks is not a whole number"},
		{"[privilege_escalation]\nbecome_method = su", "become.yml", "become.yml --rollout", "ansible.cfg:4:1: error: ansible_become_method is not sudo"},
		{"", "site.yml", "ANSIBLE_LIBRARY=python site.yml", "warning: Ansible would run the plugin copy"},
		{"", "site.yml", "shadow.yml", "error: the module acme.site.ping does not say what runs it"},

		// What comes from outside the project is named, if it changes the output.
		{"gathering = explicit", "ANSIBLE_GATHERING=explicit ANSIBLE_FORKS=2 site.yml", "ANSIBLE_GATHERING=implicit site.yml", "warning: ANSIBLE_GATHERING comes from outside"},
		{"", "ANSIBLE_BECOME=0 site.yml", "ANSIBLE_CONFIG=~/other.cfg site.yml -i hosts", "other.cfg:2:1: warning: gathering comes from outside"},
		{"no_log = true", "ANSIBLE_CONFIG=ansible.cfg site.yml", "ANSIBLE_CONFIG=/dev/null site.yml -i hosts", "ansible.cfg:3:1: warning: no_log is not read"},
		{"", "ANSIBLE_ROLES_PATH=lib site.yml", "ANSIBLE_ROLES_PATH=lib role.yml", "warning: ANSIBLE_ROLES_PATH comes from outside"},
		{"", "ANSIBLE_INVENTORY=db site.yml -i hosts", "ANSIBLE_INVENTORY=db site.yml", "warning: ANSIBLE_INVENTORY comes from outside"},
		{"", "ANSIBLE_CONFIG=~/other.cfg ANSIBLE_SKIP_TAGS=all site.yml --confined", "ANSIBLE_SKIP_TAGS=all site.yml", "warning: ANSIBLE_SKIP_TAGS comes from outside"},
	} {
		dir := unpack(t, txtar.Parse([]byte(settingsProject+"-- project/ansible.cfg --\n[defaults]\ninventory = hosts\n"+c.file)))
		for line, want := range map[string]string{c.quiet: "", c.met: c.want} {
			t.Run(c.file+" "+line, func(t *testing.T) {
				_, problems := Compile(optionsOf(t, dir, line))
				expectOne(t, problems, want)
			})
		}
	}
}

// expectOne wants one problem that has those words, or with no words, none.
func expectOne(t *testing.T, problems diag.List, want string) {
	t.Helper()
	if want == "" && len(problems) == 0 {
		return
	} else if want == "" || len(problems) != 1 || !strings.Contains(problems[0].Pos.String()+": "+problems[0].Severity.String()+": "+problems[0].Message, want) {
		t.Errorf("got %v, want %q", problems, want)
	}
}

func TestSettingsOfARollout(t *testing.T) {
	dir := unpack(t, txtar.Parse([]byte(`
-- project/ansible.cfg --
[defaults]
inventory = hosts
forks = 3
host_key_checking = False
any_errors_fatal = yes
timeout = 40
remote_user = ops
remote_port = 2222
[ssh_connection]
ssh_args = -o ForwardAgent=yes
-- project/hosts --
plain
own ansible_ssh_args="" ansible_host_key_checking=true ansible_ssh_timeout=5 ansible_user=me
-- project/site.yml --
- {hosts: all, gather_facts: false, max_fail_percentage: 50, tasks: [command: "true"]}
`)))
	programs, problems := Compile(optionsOf(t, dir, "ANSIBLE_SSH_EXTRA_ARGS=-4 ANSIBLE_REMOTE_PORT=22 --rollout"))
	expectOne(t, problems, "")
	for i, want := range []ir.Connection{
		{Address: "plain", User: "ops", Options: strings.Fields("-o ForwardAgent=yes -o StrictHostKeyChecking=no -o ConnectTimeout=40 -4")},
		{Address: "own", User: "me", Options: strings.Fields("-o ConnectTimeout=5 -4")},
	} {
		want.Port, want.Secret = "22", []string{"-4"}
		if diff := cmp.Diff(&ir.Rollout{Position: i, StopsWaiting: true, Forks: 3, Connection: want}, programs[i].Plays[0].Rollout); diff != "" {
			t.Error(diff)
		}
	}
}

func TestSettingsOfTasks(t *testing.T) {
	dir := unpack(t, txtar.Parse([]byte(settingsProject+`-- project/ansible.cfg --
[defaults]
inventory = hosts
gathering = explicit
executable = /bin/bash
no_log = true
[privilege_escalation]
become = true
become_user = app
`)))
	programs, problems := Compile(optionsOf(t, dir, "work.yml"))
	expectOne(t, problems, "")
	task := programs[0].Plays[0].Steps[0].(*ir.Task)
	call := task.Steps[0].(*ir.Call)
	argv, _ := ir.KnownList(call.Steps[0].(*ir.Run).Argv)
	if !task.Sensitive || call.User != ir.Text("app") || !slices.Equal(argv, []string{"/bin/bash", "-c", "true"}) {
		t.Errorf("sensitive: %t, user: %v, command: %q", task.Sensitive, call.User, argv)
	}
}

func TestFactsThatACacheCannotChange(t *testing.T) {
	dir := unpack(t, txtar.Parse([]byte(`
-- project/ansible.cfg --
[defaults]
fact_caching = jsonfile
-- project/site.yml --
- hosts: all
  gather_facts: false
  tasks:
    - assert: {that: "ansible_facts.architecture | default('none') == 'aarch64'"}
    - setup:
    - command: echo {{ groups.all | map('extract', hostvars, 'ansible_fqdn') | select('defined') | join(',') }}
`)))
	_, problems := Compile(Options{Dir: dir, Playbook: "site.yml", Inventories: []string{"a,b"}, ExtraVars: []string{"rolec_arch=arm64"}, Rollout: true})
	expectOne(t, problems, "")
}
