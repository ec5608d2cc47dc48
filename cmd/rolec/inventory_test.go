package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/answers"
	"github.com/rolec/rolec/internal/testkit"
)

// Each project in testdata/inventories has a file "want", with what ansible-playbook reports of it.
// A value with "canary" in it is a secret, or is no script's or plugin's own.

const reportingPlay = `
- hosts: all
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ reports | default('/tmp') }}/{{ '%02d' | format(ansible_play_hosts_all.index(inventory_hostname)) }}"
        content: |
          {% if inventory_hostname == ansible_play_hosts_all[0] %}
          {% for name, hosts in groups.items() %}
          [{{ name }}] {{ hosts | join(' ') }}.
          {% endfor %}
          {% endif %}
          {{ inventory_hostname }} from {{ inventory_file | basename }}, port {{ ansible_port | default('none') }}, in {{ group_names | join(' ') }}
          {% for name in query('varnames', '^v_') | sort %}
            {{ name }} = {{ [lookup('vars', name)] }}
          {% endfor %}
`

type inventoryProject struct {
	*testing.T
	dir string
}

func newInventoryProject(t *testing.T, name string) inventoryProject {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "inventories", name+".txtar"))
	testkit.Succeed(t, err)
	p := inventoryProject{t, t.TempDir()}
	p.write("site.yml", reportingPlay)
	for _, file := range archive.Files {
		p.write(file.Name, string(file.Data))
	}
	return p
}

func (p inventoryProject) write(name, text string) {
	path, mode := filepath.Join(p.dir, name), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	testkit.Succeed(p, os.MkdirAll(filepath.Dir(path), 0o755))
	testkit.Succeed(p, os.WriteFile(path, []byte(text), mode))
}

func (p inventoryProject) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	testkit.Succeed(p, err)
	return string(text)
}

// run returns what a command prints.
func (p inventoryProject) run(succeeds bool, words ...string) string {
	p.Helper()
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = p.dir, append(os.Environ(), "HOME="+p.TempDir())
	printed, err := command.CombinedOutput()
	if succeeds != (err == nil) {
		p.Fatalf("%s: %v\n%s", words, err, printed)
	}
	return string(printed)
}

// agrees prepares the project, and holds what it then compiles to against the file "want".
func (p inventoryProject) agrees() {
	p.run(true, "rolec", "prepare")
	programs, problems := compiler.Compile(compiler.Options{Dir: p.dir, Ansible: "none"})
	if problems.HasErrors() {
		p.Fatal(problems)
	}
	var reports []string
	for _, program := range programs {
		program.Walk(func(step ir.Step) bool {
			if file, ok := step.(*ir.File); ok {
				content, _ := ir.Known(file.Content)
				reports = append(reports, fmt.Sprint(file.Path, "\x00", content))
			}
			return true
		})
	}
	slices.Sort(reports)
	var got strings.Builder
	for _, report := range reports {
		got.WriteString(report[strings.Index(report, "\x00")+1:])
	}
	if diff := cmp.Diff(p.read("want"), got.String()); diff != "" {
		p.Error(diff)
	}
	if public := p.read(answers.PublicFile); strings.Contains(public, "canary") || strings.Contains(public, p.dir) {
		p.Errorf("the public answers have too much:\n%s", public)
	}
	// A review has the same hosts, wherever the project lies.
	reviewed, problems := compiler.Compile(compiler.Options{Dir: p.dir, Confined: true})
	if problems.HasErrors() || len(reviewed) != len(programs) {
		p.Errorf("a review has %d of %d hosts: %v", len(reviewed), len(programs), problems)
	}
}

func TestInventoryScriptsAgreeWithAnsible(t *testing.T) {
	newInventoryProject(t, "scripts").agrees()
}

func TestAPasswordScriptCanAskOnTheTerminal(t *testing.T) {
	p := newInventoryProject(t, "scripts")
	p.write("password.sh", "#!/bin/sh\nhead -n 1 </dev/tty\n")
	command := exec.Command("rolec", "prepare")
	command.Dir, command.Env = p.dir, append(os.Environ(), "HOME="+t.TempDir())
	terminal, err := pty.Start(command)
	testkit.Succeed(t, err)
	defer terminal.Close()
	_, err = terminal.WriteString("opensesame\n")
	testkit.Succeed(t, err)
	printed, _ := io.ReadAll(terminal) // A terminal ends with an error.
	if err := command.Wait(); err != nil || !strings.Contains(p.read(answers.SecretFile), "kind: vault keys") {
		t.Errorf("%v: %s", err, printed)
	}
}
