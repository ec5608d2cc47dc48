//go:build e2e && full

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/e2e/lab"
)

const resultsSetup = `printf page >/srv/index.html; cd /etc/systemd/system
printf '[Service]\nExecStart=/usr/bin/busybox httpd -f -h /srv -p 127.0.0.1:8080\nExecReload=/bin/true\n[Install]\nWantedBy=multi-user.target\n' >web.service
printf '[Service]\nType=oneshot\nExecStart=/bin/false\n' >broken.service
printf '[Service]\nExecStart=/usr/bin/python3 /srv/lock.py\n' >locker.service
echo 'import fcntl, time; f = open("/var/lib/apt/lists/lock", "w"); fcntl.lockf(f, fcntl.LOCK_EX); open("/srv/locked", "w"); time.sleep(600)' >/srv/lock.py`

// TestResultFields reads each field of each result. rolec must refuse it, or have what Ansible has.
func TestResultFields(t *testing.T) {
	t.Parallel()
	w := newTwins(t, lab.New(t), "apt", "")
	cases := readResultCases(t)
	w.compareResults(cases, w.ansibleResults(cases))
}

// resultCase is the keywords of a task, as the inside of a flow mapping.
type resultCase string

func (c resultCase) module() string { return string(c[:strings.IndexByte(string(c), ':')]) }

func readResultCases(t *testing.T) (cases []resultCase) {
	text, err := os.ReadFile(filepath.Join(modulesProject, "results.yml"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if task, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			if task[0] == '{' {
				task = task[1 : len(task)-1]
			}
			cases = append(cases, resultCase(task))
		}
	}
	return cases
}

// resultsPlay writes a playbook whose first lines are the last tasks, and which registers the cases as r0, r1 and so on.
func (w *twins) resultsPlay(cases []resultCase, last []string) string {
	play := "- post_tasks:\n  - " + strings.Join(last, "\n  - ") + "\n  hosts: all\n  gather_facts: false\n  ignore_errors: true\n  tasks:\n"
	for i, task := range cases {
		play += fmt.Sprintf("  - {%s, register: r%d}\n", task, i)
	}
	file := filepath.Join(w.t.TempDir(), "results.yml")
	if err := os.WriteFile(file, []byte(play), 0o644); err != nil {
		w.t.Fatal(err)
	}
	return file
}

func (w *twins) ansibleResults(cases []resultCase) (results []map[string]any) {
	var names []string
	for i := range cases {
		names = append(names, fmt.Sprint("r", i))
	}
	dump := "copy: {dest: /tmp/results.json, content: '{{ [" + strings.Join(names, ", ") + "] | to_json }}'}"
	w.ansible.Run(resultsSetup)
	w.lab.Ansible(modulesProject, "--limit=ansible", w.variables, w.resultsPlay(cases, []string{dump}))
	if err := json.Unmarshal([]byte(w.ansible.ReadFile("/tmp/results.json")), &results); err != nil {
		w.t.Fatal(err)
	}
	return results
}

// reading is one field of the result of one case.
type reading struct {
	result int
	field  string
}

func (r reading) String() string { return fmt.Sprintf("r%d.%s", r.result, r.field) }

func printTasks(readings []reading) (tasks []string) {
	for _, r := range readings {
		tasks = append(tasks, fmt.Sprintf(`debug: {msg: "%[1]s is {{ %[1]s | to_json if %[1]s is defined else '\"(undefined)\"' }}"}`, r))
	}
	return tasks
}

// sampledKeys stand for the mappings that rolec reads only by name.
var sampledKeys = map[string][]string{
	"status": {"ActiveState", "LoadState"}, "ansible_facts": {"ansible_hostname", "ansible_nodename"},
}

// readings asks each result for every field that Ansible ever gives for its module, and for some common ones.
func readings(cases []resultCase, results []map[string]any) (all []reading) {
	fields := map[string][]string{}
	for i, result := range results {
		for field, keys := range sampledKeys {
			if mapping, ok := result[field].(map[string]any); ok {
				delete(result, field)
				for _, key := range keys {
					if v, ok := mapping[key]; ok {
						result[field+"."+key] = v
					}
				}
			}
		}
		fields[cases[i].module()] = slices.AppendSeq(fields[cases[i].module()], maps.Keys(result))
	}
	for i, task := range cases {
		names := append(strings.Fields("msg rc name state stdout backup_file"), fields[task.module()]...)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			all = append(all, reading{i, name})
		}
	}
	return all
}

// lessRefused leaves the readings that compile.
func (w *twins) lessRefused(cases []resultCase, all []reading) (kept []reading) {
	_, problems := compiler.Compile(compiler.Options{
		Dir: modulesProject, Playbook: w.resultsPlay(cases, printTasks(all)), Limit: "rolec", ExtraVars: []string{strings.TrimPrefix(w.variables, "--extra-vars=")},
	})
	refused := map[int]bool{}
	for _, problem := range problems {
		if problem.Severity == diag.Error && strings.Contains(problem.Message, "rolec does not provide the field") {
			refused[problem.Pos.Line-2] = true
		}
	}
	for i, r := range all {
		if !refused[i] {
			kept = append(kept, r)
		}
	}
	return kept
}

var (
	printedField = regexp.MustCompile(`(?m)^ +(r\d+\.\S+) is (.*)$`)
	// varyingFields depend on the moment, so only their presence is compared.
	varyingFields = strings.Fields("elapsed date etag last_modified")
	// unsteady matches the parts of a text that docs/differences.md says differ, and the speed of a download.
	unsteady = regexp.MustCompile(`(?s)^(Failed to install new cronfile|Failed to lock apt for exclusive operation): .*` +
		`|^.*(E: Held packages)|(Fetched \d+ B) in [^\n]*|\n$`)
)

func steady(text string) string { return unsteady.ReplaceAllString(text, "$1$2$3") }

func (w *twins) compareResults(cases []resultCase, results []map[string]any) {
	asked := w.lessRefused(cases, readings(cases, results))
	w.rolec.Run(resultsSetup)
	printed := map[string]string{}
	for _, match := range printedField.FindAllStringSubmatch(w.rolec.Apply(w.script(w.resultsPlay(cases, printTasks(asked)))).Log, -1) {
		printed[match[1]] = match[2]
	}
	alike := cmp.Comparer(func(a, b string) bool { return steady(a) == steady(b) })
	const undefined = "(undefined)"
	for _, r := range asked {
		want, has := results[r.result][r.field]
		if !has {
			want = undefined
		}
		var got any
		if err := json.Unmarshal([]byte(printed[r.String()]), &got); err != nil {
			w.t.Errorf("%s: %s is %q: %v", cases[r.result], r, printed[r.String()], err)
		} else if has != (got != undefined) || !slices.Contains(varyingFields, r.field) && !cmp.Equal(want, got, alike) {
			w.t.Errorf("%s: %s is %#v, and Ansible's is %#v", cases[r.result], r, got, want)
		}
	}
	w.t.Logf("compared %d fields of %d results", len(asked), len(cases))
}
