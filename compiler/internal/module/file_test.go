package module_test

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

func TestFileModulesRefuse(t *testing.T) {
	tests := map[string]string{
		`copy {dest: f}`:                                             `needs the option "src" or "content"`,
		`copy {dest: f, content: x, src: y}`:                         "takes only one of",
		`copy {dest: d/, content: x}`:                                "cannot be copied to a folder",
		`file {path: f, mode: 644}`:                                  "decimal number",
		`file {path: f, owner: "a:b"}`:                               "no owner can have the name",
		`file {path: f, mode: rw}`:                                   "not a mode",
		`file {path: f, owner: ""}`:                                  "owner is empty",
		`file {path: f, setype: "system_u:object_r:etc_t"}`:          "more than one part",
		`file {path: f, attr: +i}`:                                   `does not support the option "attr"`,
		`file {path: //, state: absent}`:                             "would delete",
		`file {path: f, state: link}`:                                `needs the option "src"`,
		`file {path: f, state: touch, recurse: yes}`:                 "recurse needs",
		`find {paths: d, contains: "a("}`:                            "not a valid regular expression",
		`find {paths: d, age: soon}`:                                 "not a valid age",
		`get_url {url: example.com/a, dest: f}`:                      "not a URL",
		`get_url {url: "file:///a", dest: f, checksum: "sha256:ab"}`: "not 64 hexadecimal digits",
		`unarchive {src: "https://example.com/a.tar", dest: d}`:      "src is a URL",
		`pause {prompt: ready}`:                                      "wait for a person",
	}
	for _, task := range slices.Sorted(maps.Keys(tests)) {
		name, args, _ := strings.Cut(task, " ")
		if _, err := lowerEdit(t, name, args, false); !strings.Contains(fmt.Sprint(err), tests[task]) {
			t.Errorf("%s: got the error %v, want %q", task, err, tests[task])
		}
	}
}

func TestEveryFileModulePassesItsLabelOn(t *testing.T) {
	want := ir.Label{User: ir.Text("u"), Role: ir.Text("r"), Type: ir.Text("_default"), Level: ir.Text("s0:c1")}
	for _, task := range []string{
		"file path: /f", "file path: /f, state: directory", "file path: /f, state: touch",
		"file path: /f, state: link, src: /g", "file path: /f, state: hard, src: /g",
		"copy dest: /f, content: x", "copy dest: /f, src: /g, remote_src: yes",
		"lineinfile path: /f, line: x", "blockinfile path: /f, block: x", "replace path: /f, regexp: x",
		"ini_file path: /f, section: a, option: b, value: c",
		`get_url url: "file:///a", dest: /f`, "unarchive src: /a.tar, dest: /d, remote_src: yes",
		`yum_repository name: a, description: b, baseurl: "file:///a"`,
	} {
		name, args, _ := strings.Cut(task, " ")
		lowered, err := lowerEdit(t, name, "{"+args+`, seuser: u, serole: r, setype: _default, selevel: "s0:c1"}`, false)
		testkit.Succeed(t, err)
		found := false
		ir.Walk(lowered.Steps, func(step ir.Step) bool {
			if field := reflect.ValueOf(step).Elem().FieldByName("Label"); field.IsValid() && field.Interface() == want {
				found = true
			}
			return true
		})
		if !found {
			t.Errorf("%s: no step has the label", task)
		}
	}
}

func TestTheKeywordDiffReachesTasks(t *testing.T) {
	const site = `
- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: /a, content: a}
    - diff: false
      block:
        - copy: {dest: /b, content: b}
        - {copy: {dest: /c, content: c}, diff: true}
    - {copy: {dest: /d, content: d}, diff: "{{ item }}", loop: [true, false, true]}
`
	dir := t.TempDir()
	testkit.Succeed(t, os.CopyFS(dir, fstest.MapFS{"site.yml": {Data: []byte(site)}}))
	programs, problems := compiler.Compile(compiler.Options{Dir: dir})
	if len(programs) != 1 {
		t.Fatal(problems)
	}
	var got []ir.Switch
	programs[0].Walk(func(step ir.Step) bool {
		if task, ok := step.(*ir.Task); ok {
			got = append(got, task.Diff)
		}
		return true
	})
	if want := []ir.Switch{ir.Unset, ir.Off, ir.On, ir.Off}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
