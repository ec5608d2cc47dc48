package compiler

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/testkit"
)

// fakePython stands in for "rolec prepare". A plugin gives its name and its file, except for those that yield names.
type fakePython struct {
	mutex    sync.Mutex
	recorded map[answers.Key]answers.Answer
	calls    []answers.Request
	replays  bool
}

func (f *fakePython) Answer(request answers.Request) (answers.Answer, answers.State) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	answer, isRecorded := f.recorded[request.Key()]
	switch {
	case isRecorded && (request.Holds == nil || request.Holds(answer)):
		return answer, answers.Current
	case f.replays || request.OnlyRecorded:
		return answers.Answer{}, answers.Missing
	case request.Call != nil:
		answer = request.Call.Keep(yield(request.Call.Python))
		f.calls = append(f.calls, request)
	}
	if answer.Secret = answer.Secret || request.Secret; f.recorded == nil {
		f.recorded = map[answers.Key]answers.Answer{}
	}
	f.recorded[request.Key()] = answer
	return answer, answers.Current
}

func yield(call *answers.PythonCall) (y answers.Yield) {
	var args []json.RawMessage
	_ = json.Unmarshal(call.Args, &args)
	switch {
	case call.Name == "same":
		y.Value = args[0]
	case call.Name == "boom":
		y.Failure = "it has failed"
	case call.Name == "region" && call.Variables == nil && call.Unset == nil:
		y.Needs = []string{"region"}
	case call.Name == "region":
		y.Value = fmt.Appendf(nil, "%q", string(call.Variables))
	case call.Name == "dice" && !call.Once:
		y.Varies = true
	case call.Name == "table":
		y.Value, y.Read = args[0], []string{filepath.Join(call.Dir, "table.csv")}
	default:
		y.Value = fmt.Appendf(nil, `"%s from %s"`, call.Name, filepath.Base(strings.Join(call.Sources, "")))
	}
	if call.Kind == answers.Lookup && y.Value != nil {
		y.Value = fmt.Appendf(nil, "[%s]", y.Value)
	}
	return y
}

// The first play does not use the role "late". ansible-core 2.20 gives it the role's plugins all the same.
const pluginProject = `
-- project/ansible.cfg --
[defaults]
filter_plugins = configured:../outside
-- project/site.yml --
- {hosts: all, gather_facts: false, vars: {db_password: hunter2hunter2}, tasks: [{%s}]}
- {hosts: all, gather_facts: false, roles: [late, rival]}
-- project/table.csv --
-- project/filter_plugins/mine.py --
class FilterModule:
    def filters(self):
        return {
            # 'trim': encode,
            'b64encode': encode, 'same': f, 'boom': f, 'region': f, 'dice': f, 'table': f,
        }
-- project/configured/deep/table.py --
TABLE = dict(upper=shout)
class FilterModule:
    def filters(self):
        return TABLE
-- outside/far.py --
class FilterModule:
    def filters(self): return {"far": f, "title": f}
-- project/test_plugins/computed.py --
class TestModule:
    def tests(self): return {name: bool for name in ["even"]}
-- project/lookup_plugins/items.py --
-- project/lookup_plugins/vault.py --
-- project/roles/late/tasks/main.yml --
[]
-- project/roles/late/filter_plugins/late.py --
class FilterModule:
    def filters(self): return {"to_json": f, "twice": f, "same": f}
-- project/roles/rival/tasks/main.yml --
[]
-- project/roles/rival/filter_plugins/rival.py --
class FilterModule:
    def filters(self): return {"twice": g}
-- project/roles/included/tasks/main.yml --
- debug: {msg: "{{ 'A' | lower }}"}
-- project/roles/included/filter_plugins/included.py --
class FilterModule:
    def filters(self): return {"lower": f}
-- project/collections/ansible_collections/acme/tools/meta/runtime.yml --
plugin_routing: {filter: {old: {redirect: acme.tools.slug}, gone: {tombstone: {warning_text: Use slug.}}}}
-- project/collections/ansible_collections/acme/tools/plugins/filter/text.py --
class FilterModule:
    def filters(self): return {"slug": f}
`

func printing(expression string) string { return `debug: {msg: "{{ ` + expression + ` }}"}` }

func pluginDir(t *testing.T, task string) string {
	t.Helper()
	return unpack(t, txtar.Parse(fmt.Appendf(nil, pluginProject, task)))
}

func compileWith(python *fakePython, options Options) string {
	options.Answers, options.Ansible = python, "none"
	if options.Inventories == nil {
		options.Inventories = []string{"node,"}
	}
	programs, problems := Compile(options)
	if problems.HasErrors() {
		return fmt.Sprint(problems, problems[0].Hint)
	}
	return fmt.Sprint("prints ", messagesOf(programs))
}

func TestPlugins(t *testing.T) {
	const gathering = "setup: }, {"
	for task, want := range map[string]string{
		printing("'a' | b64encode"):                           "[b64encode from mine.py]",
		printing("'a' | ansible.legacy.b64encode"):            "b64encode from mine.py",
		printing("['a'] | map('b64encode') | first"):          "[b64encode from mine.py]",
		printing("'a' | ansible.builtin.b64encode"):           "[YQ==]",
		printing("absent | default(' A ') | lower | trim "):   "[a]",
		printing("'a' | upper"):                               "[upper from table.py]",
		printing("1 | to_json"):                               "[to_json from late.py]",
		printing("1 is even"):                                 "[even from",
		printing("1 | acme.tools.slug"):                       "[acme.tools.slug from text.py]",
		printing("1 | acme.tools.old"):                        "[acme.tools.old from text.py]",
		printing("lookup('vault', 'db')"):                     "[vault from vault.py]",
		printing("'same' is filter and 'sane' is not filter"): "[True]",
		printing("item") + ", with_items: [1]":                "[items from items.py]",
		printing("item") + ", loop: [1]":                      "[1]",

		"block: [{" + printing("'A' | lower") + "}, {include_role: {name: included}}]": "[a lower from included.py]",

		printing("1 | regoin"):                   `did you mean "region"?`,
		printing("1 | b64encod"):                 `did you mean "b64encode"?`,
		printing("1 | acme.tools.slog"):          `did you mean "slug"?`,
		printing("1 | acme.tools.gone"):          "Use slug.",
		printing("lookup('valt')"):               `did you mean "vault"?`,
		printing("1 | twice"):                    "both have the filter twice",
		printing("1 | boom | default(2)"):        "site.yml:1:", // Ansible's default does not catch it either.
		printing("1 if true else 1 | boom"):      "[1]",
		printing("lookup('vault', absent)"):      `"absent" is undefined`,
		printing("absent | same | default('d')"): "[d]",

		gathering + printing("ansible_hostname | same(omit)"):                              "a node cannot pass the filter same what may be omit",
		gathering + printing("ansible_all_ipv4_addresses | map('same') | list"):            "only the node learns its argument, during the task",
		gathering + printing("item | same") + `, loop: "{{ ansible_all_ipv4_addresses }}"`: "only the node learns its argument, during the task",
		"command: a, register: r, failed_when: r.stdout | same":                            "only the node learns its argument, during the task",

		printing("[1, 1.0, (2,), {2: none, 'b': 1, '$a': 0}, {'z': 1, 'a': 'inf' | float}] | same | string"): "[[1, 1.0, (2,), {2: None, 'b': 1, '$a': 0}, {'z': 1, 'a': inf}]]",
		printing("('2020-01-02 03:04:05' | to_datetime | same).year"):                                        "[2020]",
		printing("'/w==' | b64decode | same | ansible.builtin.b64encode"):                                    "[/w==]",
		printing("('{' ~ '{ 1 }}') | same"):                                                                  "[{{ 1 }}]",

		printing("1 | region") + ", vars: {region: eu}":        `[{"region":"eu"}]`,
		`debug: {msg: "{% set region = 1 %}{{ 1 | region }}"}`: "the template sets that itself",
	} {
		if got := compileWith(&fakePython{}, Options{Dir: pluginDir(t, task)}); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", task, got, want)
		}
	}
}

func TestWhichAnswersOfPluginsAreSecret(t *testing.T) {
	for task, want := range map[string]bool{
		printing("'a' | same"):                                        false,
		printing("db_password | same"):                                true,
		printing("[db_password] | map('same') | list"):                true,
		printing("'a' | same") + ", no_log: true":                     true,
		printing("key") + `, vars: {key: "{{ 1 | dice }}"}`:           true,
		printing("lookup('vault', 'a')"):                              true,
		`set_fact: {api_token: "{{ 'a' | same }}"}`:                   true,
		printing("a_token") + `, vars: {a_token: "{{ 'a' | same }}"}`: true,
	} {
		python := &fakePython{}
		got := compileWith(python, Options{Dir: pluginDir(t, task)})
		if len(python.calls) == 0 || python.calls[len(python.calls)-1].Secret != want {
			t.Errorf("%s: want secret %v, got %s", task, want, got)
		}
	}
}

func TestWhatVariesIsAskedForEachUse(t *testing.T) {
	python := &fakePython{}
	dir := pluginDir(t, `debug: {msg: "{{ 1 | dice }} {% for i in [1, 2] %}{{ 1 | dice }}{% endfor %} {{ 1 | same }}"}, loop: [a, b]`)
	compileWith(python, Options{Dir: dir, Inventories: []string{"one,two"}})
	if want := 1 + 2*2*3 + 1; len(python.calls) != want {
		t.Errorf("got %d calls, want %d", len(python.calls), want)
	}
}

func TestWhenAPluginsAnswerHolds(t *testing.T) {
	const lacks, holds = "has no answer yet", "prints"
	appending := func(name string) func(string) {
		return func(dir string) {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			testkit.Write(t, filepath.Join(dir, name), string(text)+"# more\n")
		}
	}
	for _, c := range []struct {
		name, expression string
		change           func(dir string)
		want             string
	}{
		{"its source is edited", "1 | same", appending("filter_plugins/mine.py"), lacks},
		{"another plugin is edited", "1 | same", appending("configured/deep/table.py"), holds},
		{"a file that it read is edited", "1 | table", appending("table.csv"), lacks},
		{"a variable that it read is set", "1 | region", func(dir string) { testkit.Write(t, dir+"/group_vars/all.yml", "region: us") }, lacks},
		{"the project lies elsewhere", "(playbook_dir | same) == playbook_dir or 1 | boom", func(string) {}, holds},
		{"code from outside differs", "1 | far", appending("../outside/far.py"), lacks},
		{"one from outside that replaces rolec's is absent", "'a' | title", func(dir string) { testkit.Succeed(t, os.RemoveAll(dir+"/../outside")) }, holds},
		{"code from outside is absent", "1 | far", func(dir string) { testkit.Succeed(t, os.RemoveAll(dir+"/../outside")) }, holds},
	} {
		python := &fakePython{}
		before := compileWith(python, Options{Dir: pluginDir(t, printing(c.expression))})
		dir := pluginDir(t, printing(c.expression))
		c.change(dir)
		python.replays = true
		if after := compileWith(python, Options{Dir: dir}); !strings.Contains(after, c.want) || c.want == holds && after != before {
			t.Errorf("%s: got %s after %s", c.name, after, before)
		}
	}
}

func TestUnpreparedAnswersAreUnknown(t *testing.T) {
	for _, task := range []string{
		printing("1 | same + 1"),
		printing("1 | community.general.counter"),
		printing("lookup('csvfile', 'a').split()[0]"),
		"template: {src: t.j2, dest: /t}",
		"debug: {}, when: 1 is even",
		`debug: {}, when: "lookup('pipe', 'true') | int > 1"`,
		printing("item.a") + `, loop: "{{ [] | same }}"`,
		printing("item") + ", with_lines: ls",
		printing("item") + ", with_url: https://example.org/",
		`include_tasks: "{{ 'a' | same }}.yml"`,
		`include_role: {name: "{{ lookup('vault') }}"}`,
	} {
		dir := pluginDir(t, task)
		testkit.Write(t, dir+"/t.j2", "{% for line in 'a' | same %}{{ line | same }}{% endfor %}")
		for _, options := range []Options{{AllowUnprepared: true}, {Redact: true}, {Confined: true}, {}} {
			options.Dir = dir
			isBuild := !options.AllowUnprepared && !options.Redact && !options.Confined
			if got := compileWith(&fakePython{replays: true}, options); strings.HasPrefix(got, "prints") == isBuild || isBuild && !strings.Contains(got, "rolec prepare") {
				t.Errorf("%s, in a build %v: %s", task, isBuild, got)
			}
		}
	}
}
