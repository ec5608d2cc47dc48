package compiler

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/describe"
)

// sealed passes for a vault until it is opened.
const sealed = "$ANSIBLE_VAULT;1.1;AES256\n00\n"

// writeProject writes files, or for a text that starts with "-> ", symbolic links.
func writeProject(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(text, "-> "); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// playOf returns a playbook of tasks, in which key is the file secrets/key.
func playOf(tasks ...string) string {
	return "- hosts: all\n  gather_facts: false\n  vars: {key: \"{{ lookup('file', 'secrets/key') }}\"}\n  tasks:\n  - " + strings.Join(tasks, "\n  - ") + "\n"
}

func writing(content string) string { return fmt.Sprintf("copy: {dest: /a, content: %q}", content) }

func compileTasks(t *testing.T, options Options, files map[string]string, tasks ...string) (*ir.Program, diag.List) {
	t.Helper()
	all := map[string]string{"site.yml": playOf(tasks...)}
	maps.Copy(all, files)
	options.Dir, options.Inventories = writeProject(t, all), []string{"one,"}
	programs, problems := Compile(options)
	if problems.HasErrors() {
		t.Fatalf("%s: %v", tasks, problems)
	}
	return programs[0], problems
}

// operands spells every operand of a program's steps.
func operands(program *ir.Program) string {
	var words []string
	program.Walk(func(step ir.Step) bool {
		inputs, _ := ir.Operands(step)
		for _, input := range inputs {
			words = append(words, describe.Expr(*input))
		}
		return true
	})
	return strings.Join(words, "\n")
}

func redacted(t *testing.T, files map[string]string, tasks ...string) string {
	t.Helper()
	program, _ := compileTasks(t, Options{Redact: true}, files, tasks...)
	return operands(program)
}

func TestASecretSurvivesEveryFilterAndTest(t *testing.T) {
	var tasks []string
	for verb, functions := range map[string]map[string]jinja.Function{"|": filter.Filters(), "is": filter.Tests()} {
		for name, function := range functions {
			var args []string
			for _, param := range function.Params {
				if param.Default == nil {
					args = append(args, fmt.Sprintf("'%s'", param.Name))
				}
			}
			if !strings.ContainsAny(name, "=<>") {
				tasks = append(tasks, writing(fmt.Sprintf("{{ key.field %s %s(%s) }}", verb, name, strings.Join(args, ", "))))
			}
		}
	}
	program, _ := compileTasks(t, Options{Redact: true}, nil, tasks...)
	if steps := program.Plays[0].Steps; len(steps) != len(tasks) || len(tasks) < 200 {
		t.Fatalf("%d steps for %d tasks", len(steps), len(tasks))
	}
	for i, step := range program.Plays[0].Steps {
		alone := &ir.Program{Plays: []*ir.Play{{Steps: []ir.Step{step}}}}
		if !strings.Contains(operands(alone), "<secret secrets/key") || !slices.Equal(step.(*ir.Task).Secrets, []string{"secrets/key"}) {
			t.Errorf("%s lost its secret: %s", tasks[i], operands(alone))
		}
	}
}

func TestEachDerivationHasItsOwnFingerprint(t *testing.T) {
	seen := map[string]string{}
	for _, task := range []string{
		writing("{{ key }}"), writing("{{ key | b64encode }}"), writing("{{ key | hash }}"), writing("{{ key | hash('md5') }}"),
		writing("{{ key.a }}"), writing("{{ key.b }}"), writing("{{ key.a | default(1) }}"), writing("{{ key.a | default(2) }}"),
		writing("{{ key[1:] }}"), writing("{{ key[2:] }}"), writing("{{ key + 1 }}"), writing("{{ key - 1 }}"), writing("{{ -key }}"),
		writing("{{ key.split('a') }}"), writing("{{ key.split('b') }}"), writing("{{ key > 1 }}"), writing("{{ 1 in key }}"),
		writing("{{ [key] | sort | first }}"), writing("{{ ('a' ~ key) | hash }}"), writing("{{ ('b' ~ key) | hash }}"),
		writing("{{ ('a\n' ~ key) | indent(1) }}"), writing("{{ {'a': key} | to_yaml }}"), writing("{{ [key, {}] | combine }}"),
		writing("{% set d = {} %}{{ d.update(key) }}{{ d.a }}"), writing("{% set d = {} %}{{ d.update(key) }}{{ d.b }}"),
		writing("{% for a, b in key.items() %}{{ a }}{% endfor %}"), writing("{% for a, b in key.items() %}{{ b }}{% endfor %}"),
		writing("{{ (key.a if key.on else key.b).c }}"), writing("{{ {key: 1} }}"),
		`include_tasks: "{{ key }}.yml"`, `include_tasks: "{{ key }}.yaml"`, `include_role: {name: "{{ key }}"}`,
		`lineinfile: {path: /a, regexp: "{{ key }}", line: a}`, `lineinfile: {path: /a, regexp: "{{ key }}", line: b}`,
		`uri: {url: "http://a", headers: "{{ key }}"}`, `file: "{{ key }}"`, `{command: a, environment: "{{ key }}"}`,
		`{command: a, loop: "{{ key }}"}`, `{command: b, with_dict: "{{ key }}"}`, `{command: a, when: key}`, `action: "{{ key }} a=b"`,
		writing("{% for x in ['a', 'b'] | select('ne', key.a ~ 'c') %}{{ x }}{% endfor %}."), `{command: "{{ item }}", with_first_found: ["{{ key }}.yml", site.yml]}`, `{command: a, with_fileglob: "secrets/*"}`,
	} {
		got := redacted(t, nil, task)
		if !strings.Contains(got, "<secret secrets/") || seen[got] != "" || got != redacted(t, nil, "meta: noop", task) {
			t.Errorf("%s shows no secret, is like %q, or depends on its line:\n%s", task, seen[got], got)
		}
		seen[got] = task
	}
}

func TestNamesThatASealedFileMayDefine(t *testing.T) {
	files := map[string]string{"group_vars/all/vault.yml": sealed, "roles/r/defaults/main.yml": "word: ''",
		"roles/r/meta/argument_specs.yml": "argument_specs: {main: {options: {needed: {type: list, required: true}}}}",
		"roles/r/tasks/main.yml":          "[{assert: {that: word != ''}}, {command: reached}]",
	}
	for task, want := range map[string]string{
		writing("{{ name }}"):                            "<secret name ",
		writing("{{ name | default('a') }}"):             "<secret name ",
		writing("{{ hostvars.one.name }}"):               "<secret name ",
		writing("{{ lookup('vars', 'name') }}"):          "<secret name ",
		writing("{{ 'a' if name is defined else 'b' }}"): `"a" if <secret name `,
		writing("{{ 'a' if key is defined else 'b' }}"):  "\n\"a\"",
		writing("{{ ansible_eth9 | default('none') }}"):  `"none"`,
		"include_role: {name: r}":                        `["reached"]`,
	} {
		if got := redacted(t, files, task); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", task, want, got)
		}
	}
	_, problems := compileTasks(t, Options{Redact: true}, files, writing("{{ a }} {{ b }}"), writing("{{ c }}"))
	if len(problems) != 1 || problems[0].Name != "sealed-variables" {
		t.Errorf("got %v, want one warning", problems)
	}
	before := redacted(t, files, "command: a")
	if files["group_vars/all/vault.yml"] += "11\n"; before == redacted(t, files, "command: a") {
		t.Error("a vault that only overrides other variables changed unseen")
	}
}

func TestWhatCanHaveNoPlaceholderIsAWarning(t *testing.T) {
	for _, keyword := range []string{"ignore_errors", "become", "notify", "tags"} {
		program, problems := compileTasks(t, Options{Redact: true}, nil, "{command: kept, "+keyword+": '{{ key }}'}")
		if len(problems) != 1 || problems[0].Name != "needs-secret" || !strings.Contains(operands(program), "kept") {
			t.Errorf("%s: got %v and %s", keyword, problems, operands(program))
		}
	}
}

func TestSnippetsAreMarkedAndRedacted(t *testing.T) {
	files := map[string]string{"secrets/key": "word", "group_vars/all.yml": `
hash: "{{ lookup('file', 'secrets/key') }}"
rolec_cloud_config: [{password: "{{ hash }}"}, "a: b\n{% if hash %}c: d{% endif %}\n"]`}
	for redact, want := range map[bool][]string{
		false: {"password: word", "c: d"},
		true:  {"password: <secret secrets/key>", "# what depends on <secret secrets/key "},
	} {
		program, _ := compileTasks(t, Options{Redact: redact}, files, "command: a")
		for i, text := range want {
			if got := program.CloudConfig[i]; !strings.Contains(got.YAML, text) || !slices.Equal(got.Secrets, []string{"secrets/key"}) {
				t.Errorf("snippet %d lacks %q or its mark: %v", i, text, got)
			}
		}
	}
}

func TestWhichTasksAreMarked(t *testing.T) {
	files := map[string]string{
		"secrets/key": "k", "secrets/vars.yml": "named: v", "files/link": "-> ../secrets/key", "inner.yml": "[{command: '{{ item }}'}]",
		"roles/r/tasks/main.yml": "[{command: '{{ given }}'}]", "roles/unread/tasks/main.yml": "[{command: a}]",
		"roles/unread/meta/argument_specs.yml": "argument_specs: {main: {options: {key: {type: str}}}}",
	}
	const none, content, all = "", "[secrets/key] false", "[secrets/key] true"
	for want, cases := range map[string][][]string{
		none: {
			{writing("{{ key }}"), "command: a"}, {"{command: a, when: key == 'k'}"}, {"{command: a, name: '{{ key }}'}"},
			{"{command: '{{ both.a }}', vars: {both: {a: a, b: '{{ key }}'}}}"}, {"include_role: {name: unread}"},
		},
		content: {
			{writing("{{ key | length }}")}, {writing("{{ 'a' if key == 'k' else 'b' }}")}, {"copy: {src: link, dest: /a}"},
			{"{command: a, register: r}", "{include_tasks: inner.yml, loop: [a], when: r.stdout == key}"},
			{"{command: '{{ key }}', register: r}", "{command: a, when: r.rc == 0}"},
		},
		all: {
			{"copy: {content: a, dest: '/{{ key }}'}"}, {"{command: a, environment: {A: '{{ key }}'}}"},
			{"{set_fact: {a: b}, when: key == 'k'}", "command: '{{ a }}'"},
			{"set_fact: {mine: '{{ vars }}'}", "command: '{{ mine.key }}'", "command: '{{ mine.key }}'"},
			{"{include_tasks: inner.yml, loop: ['{{ key }}']}"}, {"{include_role: {name: r}, vars: {given: '{{ key }}'}}"},
		},
		"[named] true": {{"include_vars: secrets/vars.yml", "command: '{{ named }}'"}},
	} {
		for _, tasks := range cases {
			program, _ := compileTasks(t, Options{}, files, tasks...)
			got := "no task"
			program.Walk(func(step ir.Step) bool {
				if task, ok := step.(*ir.Task); ok && task.Secrets == nil {
					got = none
				} else if ok {
					got = fmt.Sprint(task.Secrets, " ", task.SecretArguments)
				}
				return true
			})
			if got != want || program.Redacted {
				t.Errorf("the last task of %q has %q, want %q", tasks, got, want)
			}
		}
	}
}
