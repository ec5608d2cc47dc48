package compiler

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// review compiles repository/deep, beside files that say OUTSIDE, and returns all that could be shown.
func review(t *testing.T, confined bool, files map[string]string) string {
	t.Helper()
	all := map[string]string{
		"outside/text": "OUTSIDE", "outside/all.yml": "word: OUTSIDE", "outside/hosts": "OUTSIDE", "outside/tasks/main.yml": "[{command: OUTSIDE}]",
		"repository/.git/config": "OUTSIDE", "repository/shared": "INSIDE",
		"repository/deep/hosts": "one", "repository/deep/ansible.cfg": "[defaults]\ninventory = hosts",
	}
	for name, text := range files {
		all["repository/deep/"+name] = text
	}
	dir := writeProject(t, all)
	t.Setenv("HOME", dir+"/outside")
	t.Setenv("TOKEN", "OUTSIDE")
	programs, problems := Compile(Options{
		Dir: filepath.Join(dir, "repository/deep"), Within: filepath.Join(dir, "repository"), Confined: confined,
		ExtraVars: []string{"absolute=" + dir + "/outside/text"},
	})
	var shown strings.Builder
	for _, program := range programs {
		fmt.Fprintln(&shown, program.Host.Name, operands(program))
	}
	for _, problem := range problems {
		shown.WriteString(problem.Render())
	}
	return shown.String()
}

func TestAConfinedProjectLearnsNothingOfTheMachine(t *testing.T) {
	for _, c := range []struct {
		task, want string
		files      map[string]string
	}{
		{task: writing("{{ lookup('env', 'TOKEN') }}"), want: "<secret env TOKEN>"},
		{task: writing("{{ '$TOKEN' | expandvars }}"), want: "$TOKEN"},
		{task: writing("{{ '~' | expanduser | replace('outside', 'OUTSIDE') }}"), want: "<secret env HOME "},
		{task: writing("{{ lookup('file', '~/text') }}"), want: "<secret file ~/text>"},
		{task: writing("{{ lookup('file', absolute) }}"), want: "<secret file "},
		{task: writing("{{ lookup('file', '../.git/config') }}"), want: ".git/config>"},
		{task: writing("{{ lookup('template', '../../outside/text') }}"), want: "<secret file /outside/text>"},
		{task: writing("{% include '../../outside/text' %}"), want: "<secret file /outside/text "},
		{task: "{command: '{{ item | replace(\"text\", \"OUTSIDE\") }}', with_fileglob: ../../outside/t*}", want: "<secret "},
		{task: writing("{{ 'link/t*' | fileglob | map('realpath') | join | upper }}"), want: "<secret file link", files: map[string]string{"link": "-> ../../outside"}},
		{task: "{command: '{{ item | upper }}', loop: \"{{ '../../outside/t*' | fileglob }}\"}", want: "<secret file outside"},
		{task: "copy: {src: link, dest: /a}", want: "<secret file link>", files: map[string]string{"link": "-> ../../outside/text"}},
		{task: "copy: {src: folder, dest: /a}", want: "<secret file folder/up>", files: map[string]string{"folder/up": "-> ../../../outside"}},
		{task: "include_vars: ../../outside/all.yml\n  - command: '{{ word }}'", want: "<secret word "},
		{task: "command: '{{ word }}'", want: "<secret word ", files: map[string]string{"group_vars": "-> ../../outside"}},
		{task: "include_tasks: ../../outside/tasks/main.yml", want: "lies outside the project"},
		{task: "command: a", want: "lies outside the project", files: map[string]string{"ansible.cfg": "[defaults]\ninventory = ../../outside/hosts"}},
		{task: "include_role: {name: outside}", want: "was not found", files: map[string]string{"ansible.cfg": "[defaults]\ninventory = hosts\nroles_path = ../.."}},
	} {
		files := map[string]string{"site.yml": playOf(c.task)}
		maps.Copy(files, c.files)
		if free := review(t, false, files); !strings.Contains(free, "OUTSIDE") {
			t.Errorf("%s reaches nothing outside even if it may:\n%s", c.task, free)
		}
		if got := review(t, true, files); strings.Contains(got, "OUTSIDE") || !strings.Contains(got, c.want) {
			t.Errorf("%s, confined, lacks %q or shows too much:\n%s", c.task, c.want, got)
		}
	}
}

func TestAConfinedProjectIsTheSameAnywhere(t *testing.T) {
	got := review(t, true, map[string]string{"site.yml": playOf(writing("{{ playbook_dir }} {{ lookup('file', playbook_dir ~ '/../shared') }}"))})
	if !strings.Contains(got, `"/<project>/deep INSIDE"`) {
		t.Error(got)
	}
}

func TestPathsAreFollowedThroughLinks(t *testing.T) {
	got := review(t, true, map[string]string{
		"site.yml": playOf(writing("{{ 'link/../*' | fileglob | join(' ') }} {{ ['link/../same', 'link/../none', 'a/dead'] | map('realpath') | join(' ') }}")),
		"a/b/file": "",
		"a/file":   "",
		"a/same":   "-> file",
		"a/dead":   "-> gone",
		"link":     "-> a/b",
	})
	if want := "link/../file link/../same /<project>/deep/a/file /<project>/deep/a/none /<project>/deep/a/gone"; !strings.Contains(got, want) {
		t.Errorf("lacks %q:\n%s", want, got)
	}
}
