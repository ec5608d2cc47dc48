package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/internal/testkit"
)

// places are where a task can hold a value. @ is the value inside a text, and % the same as an expression.
var places = []string{
	`copy: {content: "@", dest: /content}`,
	`copy: {content: {key: ["@"]}, dest: /json}`,
	`copy: {content: "{{ % | b64encode }} {{ % | upper | reverse }} {{ [%] | to_yaml }} {{ % | hash('sha256') }}", dest: /derived}`,
	`copy: {content: "{{ (% | default('x', true)) | urlencode }}{{ 'a' if % is search('old') else 'b' }}", dest: /branch}`,
	`copy: {content: a, dest: /validated, validate: "true %s '@'"}`,
	`template: {src: place.j2, dest: /template}, vars: {inner: "@"}`,
	`lineinfile: {path: /lines, line: "@"}`,
	`lineinfile: {path: /lines, regexp: "{{ % | regex_escape }}", state: absent}`,
	`blockinfile: {path: /block, block: "@"}`,
	`replace: {path: /replaced, regexp: a, replace: "@"}`,
	`ini_file: {path: /ini, section: a, option: b, value: "@"}`,
	`command: "tool '@'"`,
	`command: {argv: [tool, "@"], stdin: "@"}`,
	`shell: "tool '@' | cat"`,
	`script: "run.sh '@'"`,
	`command: env, environment: {WORD: "@"}`,
	`command: tool, register: result, failed_when: "result.stdout == %", changed_when: "% in result.stdout"`,
	`command: tool, register: result, until: "result.stdout is search(% | regex_escape)"`,
	`command: tool, when: "probe.stdout != %"`,
	`command: tool, when: ["probe.stdout is version('1', '>')", "probe.stderr != %"]`,
	`command: "tool {{ item | quote }}", loop: ["@"], register: looped}` + "\n" + `  - {debug: {var: looped}`,
	`command: tool, loop: [{a: "@"}], loop_control: {label: "{{ item.a }}"}, environment: {WORD: "{{ item.a }}"}`,
	`set_fact: {kept: "@"}}` + "\n" + `  - {copy: {content: "{{ kept }}", dest: /fact}`,
	`set_fact: {keyed: "{{ {%: 1} }}"}}` + "\n" + `  - {copy: {content: "{{ keyed }}", dest: /keys}`,
	`include_tasks: inner.yml, loop: ["@"]`,
	`include_role: {name: inner}, vars: {given: "@"}`,
	`debug: {msg: "@"}`,
	`assert: {that: probe.rc == 0, fail_msg: "@"}`,
	`fail: {msg: "@"}, when: probe.rc == 1`,
	`uri: {url: "https://example.test/", method: POST, body: {a: "@"}, body_format: json}`,
	`uri: {url: "https://example.test/", headers: {X-Word: "{{ % | b64encode }}"}}`,
	`get_url: {url: "https://example.test/{{ % | urlencode }}", dest: /download}`,
	`user: {name: someone, comment: "{{ % | b64encode }}"}`,
	`cron: {name: job, job: "tool {{ % | b64encode }}"}`,
	`debconf: {name: a, question: a/b, vtype: string, value: "{{ % | b64encode }}"}`,
	`command: tool, module_defaults: {command: {stdin: "@"}}`,
}

// A kind is one way for a value to be a secret. Every such value has CANARY and the word VERSION.
type kind struct {
	// literal is written into the task, and expression reads the value from elsewhere.
	literal, expression string
	keywords            string
}

var kinds = map[string]kind{
	"environment":    {expression: "lookup('env', 'WORD')"},
	"home":           {expression: "lookup('file', '~/.ssh/word')"},
	"outside":        {expression: "lookup('file', '../outside')"},
	"ignored":        {expression: "lookup('file', 'ignored.txt')"},
	"ignored-vars":   {expression: "local_word"},
	"named":          {expression: "db_password"},
	"named-key":      {expression: "accounts[0].apiKey"},
	"named-default":  {expression: "fallback_token"},
	"named-several":  {expression: "db_passwords.first"},
	"labelled":       {expression: "settings[0].value"},
	"extra":          {expression: "api_token"},
	"connection":     {expression: "ansible_become_pass"},
	"declared":       {expression: "pin"},
	"set-by-no_log":  {expression: "hidden_fact"},
	"read-by-no_log": {expression: "hidden_variable"},
	"key-file":       {expression: "lookup('file', 'server.pem')"},
	"no_log":         {literal: "CANARY-VERSION", keywords: ", no_log: true"},
	"private-key":    {literal: "-----BEGIN PRIVATE KEY----- CANARY-VERSION -----END PRIVATE KEY-----"},
	"url":            {literal: "https://me:CANARY-VERSION@example.test/"},
	"authorization":  {literal: "Authorization: Bearer CANARY-VERSION"},
}

// ownPlaces are those that make a secret of what is written there.
var ownPlaces = []string{
	`copy: {content: CANARY-VERSION, dest: /a}, diff: false`,
	`copy: {src: plain.txt, dest: /b}, diff: false`,
	`ini_file: {path: /values, section: s, option: o, values: [CANARY-VERSION]}, diff: false`,
	`template: {src: plain.txt, dest: /c}, no_log: true`,
	`script: plain.txt, no_log: true`,
	`lineinfile: {path: /d, line: "{{ item }}"}, loop: [CANARY-VERSION], diff: false`,
	`block: [{import_tasks: literal.yml}], no_log: true`,
	`include_tasks: ignored.yml`,
	`lineinfile: {path: /o, regexp: "{{ own_token }}", line: a}, vars: {own_token: CANARY-VERSION}`,
	`copy: {content: "{{ dict(password='CANARY-VERSION') | to_json | b64encode }}", dest: /n}`,
	`get_url: {url: "https://example.test/", dest: /e, url_username: me, url_password: CANARY-VERSION}`,
	`get_url: "url=https://example.test/ dest=/f username=me password=CANARY-VERSION"`,
	`get_url: {url: "https://example.test/?a=b&access_token=CANARY-VERSION", dest: /g}`,
	`get_url: {url: "https://me:{{ 'CANARY' }}-VERSION@example.test/", dest: /h}`,
	`uri: {url: "https://example.test/", headers: {Authorization: "Bearer CANARY-VERSION"}}`,
	`uri: {url: "https://example.test/", headers: "{{ {'X-Api-Key': 'CANARY-VERSION'} }}"}`,
	`command: "curl -H 'PRIVATE-TOKEN: CANARY-VERSION' https://example.test/"`,
	`command: tool, environment: {PGPASSWORD: CANARY-VERSION}`,
	`user: {name: someone, password: CANARY-VERSION}`,
	`debconf: {name: a, question: a/b, vtype: password, value: CANARY-VERSION}`,
	`ini_file: {path: /i, section: a, option: password, value: CANARY-VERSION}`,
	`copy: {src: server.pem, dest: /j}`,
	`copy: {src: ~/.ssh/word, dest: /k}`,
	`template: {src: ignored.txt, dest: /l}`,
	`get_url: {url: "https://example.test/", dest: /m, url_username: me, url_password: CANARY-VERSION, timeout: "{{ local_word | length }}"}`,
}

func (k kind) tasks() (tasks []string) {
	text, expression := "{{ "+k.expression+" }}", k.expression
	if k.literal != "" {
		text, expression = k.literal, "'"+k.literal+"'"
	}
	for _, place := range places {
		place = strings.NewReplacer("%s", "%s", "@", text, "%", expression).Replace(place)
		first, rest, isTwo := strings.Cut(place, "}\n")
		if tasks = append(tasks, first+k.keywords); isTwo {
			tasks[len(tasks)-1] += "}\n" + rest
		}
	}
	return tasks
}

// plantTasks returns a project whose secrets have a version, and sets the environment for it.
func plantTasks(t *testing.T, version string, tasks []string) *planted {
	top := &planted{T: t, dir: t.TempDir()}
	site := `- hosts: all
  gather_facts: false
  roles: [declaring]
  pre_tasks:
  - {command: probe, register: probe}
  - {set_fact: {hidden_fact: CANARY-VERSION}, no_log: true}
  - {include_vars: hidden.yml, no_log: true}
`
	for _, task := range tasks {
		site += "  - {" + task + "}\n"
	}
	for name, text := range map[string]string{
		"home/.ssh/word": "CANARY-VERSION", "outside": "CANARY-VERSION",
		"project/ignored.playbook": "[{hosts: all, gather_facts: false, vars: {word: CANARY-VERSION}, tasks: [command: tool CANARY-VERSION]}]",
		"project/site.yml":         site + "- import_playbook: ignored.playbook\n", "project/ansible.cfg": "[defaults]\ninventory = hosts\n",
		"project/hosts":       "one ansible_become_pass=CANARY-VERSION\n",
		"project/.gitignore":  "ignored.*\nlocal.yml\n",
		"project/ignored.txt": "CANARY-VERSION", "project/plain.txt": "CANARY-VERSION", "project/run.sh": "true",
		"project/server.pem":               "-----BEGIN EC PRIVATE KEY-----\nCANARY-VERSION\n-----END EC PRIVATE KEY-----\n",
		"project/group_vars/all/local.yml": "local_word: CANARY-VERSION",
		"project/group_vars/all/all.yml": `db_password: CANARY-VERSION
accounts: [{name: a, apiKey: CANARY-VERSION}]
fallback_token: "{{ lookup('env', 'UNSET') | default('CANARY-VERSION', true) }}"
db_passwords: {first: CANARY-VERSION}
settings: [{name: ADMIN_PASSWORD, value: CANARY-VERSION}]
pin: CANARY-VERSION
rolec_cloud_config: [{password: CANARY-VERSION}, "users: [{name: a, passwd: CANARY-VERSION, hashed_passwd: 'CANARY-VERSION'}]", "password: |\n  CANARY-VERSION"]
rolec_butane: [{passwd: {users: [{name: core, password_hash: CANARY-VERSION}]}}]`,
		"project/vars/hidden.yml": "hidden_variable: CANARY-VERSION", "project/templates/place.j2": "a = {{ inner }}\n",
		"project/inner.yml":                               `[{copy: {content: "{{ item }}", dest: /included}}]`,
		"project/ignored.yml":                             `[{command: tool CANARY-VERSION}]`,
		"project/literal.yml":                             `[{command: tool CANARY-VERSION}]`,
		"project/roles/inner/tasks/main.yml":              `[{copy: {content: "{{ given }}", dest: /role}}]`,
		"project/roles/declaring/meta/argument_specs.yml": "argument_specs: {main: {options: {pin: {no_log: true}}}}",
		"empty/site.yml":                                  "- hosts: all\n", "empty/ansible.cfg": "[defaults]\ninventory = hosts\n", "empty/hosts": "one\n",
	} {
		top.write(name, strings.ReplaceAll(text, "VERSION", version))
	}
	t.Setenv("HOME", top.path("home"))
	t.Setenv("WORD", "CANARY-"+version)
	return &planted{T: t, dir: top.path("project"), flags: []string{"-C", top.path("project"), "-e", "api_token=CANARY-" + version}}
}

// reviewed returns all that the reviews of a project print and write.
func (p *planted) reviewed(commands ...string) map[string]string {
	seen := map[string]string{}
	for _, command := range commands {
		status, out := p.rolec(command)
		if seen[command] = strings.ReplaceAll(out, p.dir, ""); status != exitDone {
			p.Fatalf("rolec %s: exit status %d\n%s", command, status, out)
		}
	}
	maps.Copy(seen, p.files("redacted"))
	return seen
}

func TestNoKindOfSecretShowsFromAnyPlace(t *testing.T) {
	tasks := slices.Clone(ownPlaces)
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		tasks = append(tasks, kinds[name].tasks()...)
	}
	commands := []string{
		"vars one", "diff ../empty . --format json", "build --redact -o redacted --remote-base https://me:CANARY@example.test/ --target " + allTargets,
	}
	p := plantTasks(t, "old", tasks)
	old := p.reviewed(append(commands, "plan", "plan --format json", "plan --format mermaid", "check")...)
	for what, text := range old {
		p.inspect(what, text)
	}
	// Nor is there a hash of one, which would differ.
	for what, text := range plantTasks(t, "newer", tasks).reviewed(commands...) {
		if text != old[what] {
			t.Errorf("%s differs with the secrets:\n%.2000s", what, cmp.Diff(old[what], text))
		}
	}
}

// Each task is a host's, as a file is marked as a whole.
func TestARealBuildKeepsEachSecretPrivate(t *testing.T) {
	tasks := slices.Concat(ownPlaces, kinds["no_log"].tasks(), kinds["url"].tasks())
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		tasks = append(tasks, kinds[name].tasks()[0])
	}
	p := plantTasks(t, "old", nil)
	site := "- {hosts: all, gather_facts: false, roles: [declaring]}\n"
	for i, task := range tasks {
		site += fmt.Sprintf("- hosts: h%d\n  gather_facts: false\n  tasks:\n  - {command: probe, register: probe}\n", i)
		if strings.Contains(task, "hidden_") {
			site += "  - {set_fact: {hidden_fact: CANARY}, no_log: true}\n  - {include_vars: hidden.yml, no_log: true}\n"
		}
		site += "  - {" + task + "}\n"
	}
	p.write("site.yml", site)
	p.write("hosts", fmt.Sprintf("h[0:%d] ansible_become_pass=CANARY\nbystander\n", len(tasks)-1))
	p.flags = append(p.flags, "-e", `{"rolec_butane": [], "rolec_cloud_config": []}`)

	p.want(exitDone, "build --target shell")
	for name := range p.files("out") {
		info, err := os.Stat(p.path("out/" + name))
		testkit.Succeed(t, err)
		if isPublic := name == ".gitignore" || name == "bystander/apply.sh"; isPublic == (info.Mode().Perm() == 0o600) {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}

	p.flags = append(p.flags, "-e", "rolec_secrets=deliver")
	p.want(exitDone, "build --target cloud-init")
	files := p.files("out")
	for i, task := range tasks {
		p.inspect(task, files[fmt.Sprintf("h%d/user-data", i)])
		if files[fmt.Sprintf("h%d/secrets", i)] == "" {
			t.Errorf("nothing is delivered for %s", task)
		}
	}
}

func TestAChangedSecretShowsAsChanged(t *testing.T) {
	tasks := slices.DeleteFunc(slices.Clone(ownPlaces), func(task string) bool { return strings.Contains(task, "~") }) // Both sides have one home.
	tasks = slices.Concat(tasks, kinds["no_log"].tasks(), kinds["named"].tasks(), kinds["url"].tasks())
	for _, name := range []string{"ignored", "ignored-vars", "named-default", "declared", "set-by-no_log", "key-file"} {
		tasks = append(tasks, kinds[name].tasks()[0])
	}
	sides := map[string]*planted{}
	for _, version := range []string{"old", "new"} {
		p := plantTasks(t, version, nil)
		site := "- {hosts: all, gather_facts: false, roles: [declaring], tasks: [{command: probe, register: probe}, {set_fact: {hidden_fact: CANARY-VERSION}, no_log: true}]}\n"
		for i, task := range tasks {
			site += fmt.Sprintf("- hosts: h%d\n  gather_facts: false\n  tasks:\n  - {%s}\n", i, task)
		}
		p.write("site.yml", strings.ReplaceAll(site, "VERSION", version))
		p.write("hosts", fmt.Sprintf("h[0:%d]\nbystander\n", len(tasks)-1))
		p.flags, sides[version] = []string{"-e", `{"rolec_butane": [], "rolec_cloud_config": []}`}, p
	}
	p := sides["new"]
	_, out := p.rolec("diff --format json " + sides["old"].dir + " " + p.dir)
	p.inspect("the diff", out, `secret db_password v1`, `secret db_password v2`)
	var report struct{ Hosts struct{ Untouched []string } }
	testkit.Succeed(t, json.Unmarshal([]byte(out[strings.Index(out, "{\n"):]), &report))
	for i, task := range tasks {
		if slices.Contains(report.Hosts.Untouched, fmt.Sprint("h", i)) {
			t.Errorf("no change shows for %s", task)
		}
	}
	if !slices.Contains(report.Hosts.Untouched, "bystander") {
		t.Error("a host that uses no secret changes")
	}
	p.want(exitDone, "diff --exit-code "+p.dir+" "+p.dir)
}

func TestNoMessageShowsAWrittenSecret(t *testing.T) {
	p := plantTasks(t, "old", []string{
		`import_tasks: faulty.yml, no_log: true`,
		`command: "{{ faulty_token }}"`,
		`command: "{{ accounts[0][db_password] }}"`,
		`command: "{{ lookup('file', lookup('env', 'WORD')) }}"`,
		`command: "{{ accounts[0]['CANARY'] }}", no_log: true`,
		`command: "{{ 'CANARY' CANARY }}", no_log: true`,
		`command: "{{ item }}", loop: CANARY, no_log: true`,
		`template: {src: faulty.j2, dest: /a}, diff: false`,
		`lineinfile: {path: /a, regexp: "CANARY(", line: a}, no_log: true`,
		`file: {path: /a, state: "{{ local_word }}"}`,
		`user: {name: a, password: "CANARY:"}`,
		`user: name=a password=CANARY CANARY`,
		`get_url: {url: "ftps://me:CANARY@example.test/", dest: /a}`,
		`include_tasks: "{{ db_password }}.yml"`,
		`include_role: {name: "{{ lookup('env', 'WORD') }}"}`,
		`command: a, notify: "{{ db_password }}"`,
		`assert: {that: "'CANARY' == ''", fail_msg: CANARY}, no_log: true`,
	})
	p.write("faulty.yml", `[{command: "CANARY {{ absent }}"}, {kopy: CANARY}, {command: CANARY, wrong: a}, {file: CANARY}]`)
	p.write("templates/faulty.j2", "CANARY {{ absent }}")
	p.write("host_vars/one.yml", `{pin: CANARY, faulty_token: "CANARY {{ absent }}"}`)
	p.write("alias.yml", "password: *CANARY")
	p.write("tag.yml", "password: !CANARY")
	p.flags = append(p.flags, "-e", "@alias.yml", "-e", "@tag.yml", "-e", "other_token=CANARY CANARY")
	for _, command := range []string{"check", "check --format json", "check --confined", "plan", "vars one", "diff . ."} {
		p.want(exitFailed, command, "is undefined", "has no module", "has no keyword", "the dict has no key")
	}
	p.want(exitFailed, "check", "error: the password is not a hash")
}

func TestAnAddedHostKeepsItsSecrets(t *testing.T) {
	p := plantTasks(t, "old", nil)
	p.write("site.yml", `- hosts: all
  gather_facts: false
  tasks:
  - add_host: {name: "{{ item.name }}", word: "a {{ item.apiKey }}", ansible_password: CANARY}
    loop: "{{ accounts }}"
    when: lookup('env', 'WORD') != ''
- {hosts: a, gather_facts: false, tasks: [{command: "tool {{ word }} {{ ansible_password }}"}]}
`)
	p.want(exitDone, "plan --strict", "host a ", "tool")
	p.want(exitDone, "build --target shell")
	if info, err := os.Stat(p.path("out/a/apply.sh")); err != nil || info.Mode().Perm() != 0o600 || strings.Count(p.files("out")["a/apply.sh"], "CANARY") != 2 {
		t.Errorf("the script lacks the secrets, or is not private: %v", err)
	}
	p.write("site.yml", `[{hosts: all, tasks: [{group_by: {key: "a{{ pin }}{{ db_password }}"}}]}]`)
	p.want(exitFailed, "build", "the name of this host or group depends on a secret")
}
