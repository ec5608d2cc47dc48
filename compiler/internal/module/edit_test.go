package module_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
	"github.com/rolec/rolec/targets/shell"
)

var editsPath = flag.String("edits", "testdata/edits.jsonl", "what testdata/record_edits.py printed")

// recordedEdit is one run of a module of Ansible on a file, which may be missing.
type recordedEdit struct {
	Module string
	Args   json.RawMessage
	Before *string
	editOutcome
}

type editOutcome struct {
	After           *string
	Changed, Failed bool
	Msg             string
	// Ran has the arguments of each run of sysctl that changes something.
	Ran string `json:",omitempty"`
}

const sysctlStandIn = "#!/bin/sh\ncase \" $* \" in *' -n '*) echo 1 ;; *) echo \"$*\" >>\"$LOG\" ;; esac\n"

func TestEditsAgreeWithAnsible(t *testing.T) {
	data, err := os.ReadFile(*editsPath)
	testkit.Succeed(t, err)
	nodes := [][2]string{{"dash", "mawk"}, {"bash", "gawk"}, {"dash", "busybox"}}
	all := testkit.Thorough || *editsPath != flag.Lookup("edits").DefValue
	shares := make([][]recordedEdit, len(nodes))
	for i, line := range slices.Collect(strings.Lines(string(data))) {
		if i/len(nodes)%2 == 1 && !all {
			continue
		}
		var edit recordedEdit
		testkit.Succeed(t, json.Unmarshal([]byte(line), &edit))
		shares[i%len(nodes)] = append(shares[i%len(nodes)], edit)
	}
	for i, node := range nodes {
		t.Run(node[0]+" "+node[1], func(t *testing.T) {
			t.Parallel()
			replayEdits(t, testkit.Need(t, node[0]), testkit.Need(t, node[1]), shares[i])
		})
	}
}

// replayEdits runs the edits in one script, each on a file of its own.
func replayEdits(t *testing.T, sh, awk string, edits []recordedEdit) {
	testkit.Need(t, "flock")
	dir := t.TempDir()
	file := func(i int) string { return filepath.Join(dir, fmt.Sprint(i)) }
	var steps []ir.Step
	for i, edit := range edits {
		if edit.Before != nil {
			testkit.Succeed(t, os.WriteFile(file(i), []byte(*edit.Before), 0o644))
		}
		steps = append(steps, editTask(t, edit, file(i), i%2 == 0)...)
	}
	script, err := shell.Apply(&ir.Program{Plays: []*ir.Play{{Number: 1, Steps: steps}}})
	testkit.Succeed(t, err)
	testkit.Succeed(t, os.WriteFile(dir+"/apply.sh", script, 0o600))
	testkit.Succeed(t, os.Symlink(awk, dir+"/awk"))
	// A program that this process wrote could be "busy" while another test forks.
	testkit.Succeed(t, os.WriteFile(dir+"/sysctl.sh", []byte(sysctlStandIn), 0o600))
	testkit.Succeed(t, exec.Command("install", dir+"/sysctl.sh", dir+"/sysctl").Run())

	cmd := exec.Command(sh, dir+"/apply.sh")
	cmd.Env = []string{"PATH=" + dir + ":" + os.Getenv("PATH"), "HOME=" + dir, "ROLEC_STATE_DIR=" + dir + "/state"}
	output, err := cmd.CombinedOutput()
	reports := strings.Split(string(output), "outcome: ")[1:]
	if err != nil || len(reports) != len(edits) {
		t.Fatalf("%v\n%s", err, output)
	}
	for i, edit := range edits {
		report, _, _ := strings.Cut(reports[i], "\n")
		status, msg, _ := strings.Cut(report, ",")
		got := editOutcome{Changed: status == "changed", Failed: status == "failed", Msg: msg}
		if after, err := os.ReadFile(file(i)); err == nil {
			got.After = new(string(after))
		}
		ran, _ := os.ReadFile(file(i) + ".log")
		got.Ran = strings.ReplaceAll(string(ran), file(i), "FILE")
		if !cmp.Equal(edit.editOutcome, got) {
			recorded, _ := json.Marshal(edit)
			outcome, _ := json.Marshal(got)
			t.Errorf("Ansible: %s\nrolec: %s", recorded, outcome)
		}
	}
}

// editTask lowers an edit, and prints its outcome. If late, its texts are run-time values.
func editTask(t *testing.T, edit recordedEdit, file string, late bool) []ir.Step {
	me, err := user.Current()
	testkit.Succeed(t, err)
	lowered, err := lowerEdit(t, edit.Module, strings.NewReplacer("FILE", file, "USER", me.Username).Replace(string(edit.Args)), late)
	msg := ir.Expr(ir.Text(""))
	if err != nil {
		lowered.Steps = []ir.Step{module.Failure(err)}
	} else if field, ok := lowered.Fields.(*value.Dict).Get(value.String("msg")); ok {
		msg = field.(value.Unknown).Expr
	}
	call := &ir.Call{
		Steps: lowered.Steps, Env: []ir.EnvVar{{Name: "LOG", Value: ir.Text(file + ".log")}},
		Changed: &ir.Var{Of: ir.Bool}, Failed: &ir.Var{Of: ir.Bool},
	}
	outcome := ir.Select(call.Failed, ir.Text("failed"), ir.Concat(ir.Select(call.Changed, ir.Text("changed,"), ir.Text("ok,")), msg))
	return []ir.Step{
		&ir.Task{Steps: []ir.Step{call}, IgnoreErrors: true},
		&ir.Task{Steps: []ir.Step{&ir.Call{Steps: []ir.Step{&ir.Print{Message: ir.Concat(ir.Text("outcome: "), outcome)}}}}},
	}
}

var lateOptions = strings.Fields("path line search_string block marker replace section option value name job key key_options comment src opts")

// lowerEdit lowers a module with arguments in YAML. If late, those among
// lateOptions are run-time values, as is any that starts with "late ".
func lowerEdit(t *testing.T, name, args string, late bool) (module.Lowered, error) {
	decoded, err := yaml.Decode(args)
	testkit.Succeed(t, err)
	m, _ := module.Find(name)
	request := module.Request{Module: m}
	var sets []ir.Step
	for key, v := range decoded.(*value.Dict).All() {
		option := string(key.(value.String))
		if text, ok := v.(value.String); ok && (late && slices.Contains(lateOptions, option) || strings.HasPrefix(string(text), "late ")) {
			set := &ir.Set{Var: &ir.Var{Name: option, Of: ir.String}, Value: ir.Text(text)}
			sets, v = append(sets, set), value.Unknown{Expr: set.Var}
		}
		request.Args = append(request.Args, module.Arg{Name: option, Value: v})
	}
	lowered, err := module.Lower(request)
	lowered.Steps = append(sets, lowered.Steps...)
	return lowered, err
}

func TestEditsRefuse(t *testing.T) {
	tests := map[string]string{
		`lineinfile {path: f}`:                                         `needs the option "line"`,
		`lineinfile {path: f, state: absent}`:                          "which lines to remove",
		`lineinfile {path: f, line: x, regexp: "a("}`:                  "missing ), unterminated subpattern at position 1",
		`lineinfile {path: f, line: x, regexp: late a}`:                "must be known at compile time",
		`lineinfile {path: f, line: x, backrefs: true}`:                `needs the option "regexp"`,
		`lineinfile {path: f, line: '\2', regexp: (a), backrefs: yes}`: "invalid group reference 2",
		`lineinfile {path: f, line: x, encoding: latin-1}`:             "only files in UTF-8",
		`blockinfile {path: f, insertafter: a, insertbefore: b}`:       "takes only one of",
		`replace {path: f, regexp: a, before: "(?m)^b"}`:               "global flags not at the start",
		`replace {path: f, regexp: a, replace: '\q'}`:                  `bad escape \q`,
		`ini_file {path: f, state: absent}`:                            `needs the option "option"`,
		`ini_file {path: f, value: v}`:                                 `needs the option "option"`,
		`sysctl {name: a, value: " "}`:                                 "value of the kernel parameter is empty",
		`cron {name: a, job: b, cron_file: c}`:                         `needs the option "user"`,
		`cron {name: a, job: b, user: u, cron_file: /etc/crontab}`:     "does not manage /etc/crontab",
		`mount {path: /m, state: mounted}`:                             `needs the option "src"`,
		`authorized_key {user: u, key: "https://example.com/u.keys"}`:  "does not fetch keys",
	}
	for _, task := range slices.Sorted(maps.Keys(tests)) {
		name, args, _ := strings.Cut(task, " ")
		if _, err := lowerEdit(t, name, args, false); !strings.Contains(fmt.Sprint(err), tests[task]) {
			t.Errorf("%s: got the error %v, want %q", task, err, tests[task])
		}
	}
}
