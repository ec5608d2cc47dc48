package module_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/must"
)

func TestFileModulesRefuse(t *testing.T) {
	tests := map[string]string{
		`copy {dest: f}`:                                             `needs the option "src" or "content"`,
		`copy {dest: f, content: x, src: y}`:                         "takes only one of",
		`copy {dest: d/, content: x}`:                                "cannot be copied to a folder",
		`copy {dest: f, src: d, remote_src: yes, local_follow: yes}`: "as links",
		`file {path: f, mode: 644}`:                                  "decimal number",
		`file {path: f, owner: "a:b"}`:                               "no owner can have the name",
		`file {path: f, mode: rw}`:                                   "not a mode",
		`file {path: f, owner: ""}`:                                  "owner is empty",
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

func TestALabelIsRefusedWhereSELinuxIsOn(t *testing.T) {
	for system, isRefused := range map[string]bool{"el-9": true, "fcos": true, "debian-12": false, "generic": false} {
		site := "[{hosts: localhost, gather_facts: false, tasks: [file: {path: /etc/a, setype: etc_t}]}]"
		dir := t.TempDir()
		must.Succeed(t, os.CopyFS(dir, fstest.MapFS{"site.yml": {Data: []byte(site)}, "group_vars/all.yml": {Data: []byte("rolec_platform: " + system)}}))
		programs, problems := compiler.Compile(compiler.Options{Dir: dir})
		if strings.Contains(fmt.Sprint(problems), "where SELinux is on") != isRefused {
			t.Errorf("%s: %v", system, problems)
		}
		isGuarded := false
		for _, program := range programs {
			program.Walk(func(step ir.Step) bool {
				_, fails := step.(*ir.Fail)
				isGuarded = isGuarded || fails
				return true
			})
		}
		if !isRefused && !isGuarded {
			t.Errorf("%s: nothing fails on a node with SELinux", system)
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
	must.Succeed(t, os.CopyFS(dir, fstest.MapFS{"site.yml": {Data: []byte(site)}}))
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
