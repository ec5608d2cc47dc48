package compiler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/internal/testkit"
)

func TestSoundRolesHaveNoProblems(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/sound-roles.txtar")
	testkit.Succeed(t, err)
	dir := unpack(t, archive)
	for _, file := range archive.Files {
		role, isPlatform := strings.CutSuffix(strings.TrimPrefix(file.Name, "project/"), "/platform")
		if !isPlatform {
			continue
		}
		t.Run(role, func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(dir, role, "galaxy.yml")); err == nil {
				role += "/roles/a"
			}
			programs, problems := Compile(Options{Dir: dir, Role: role, ExtraVars: []string{"rolec_platform=" + string(file.Data)}})
			if expectOne(t, problems, ""); len(programs) != 1 {
				t.Errorf("there are %d programs", len(programs))
			}
		})
	}
}

func TestUnknownHandler(t *testing.T) {
	const warning = "warning: the run fails if this task changes something: no handler is named"
	for task, want := range map[string]string{
		"{copy: {content: a, dest: /a}, notify: nobody}":                               "error: no handler is named",
		"{command: a, when: r.rc == 1, notify: nobody}":                                warning,
		"{command: a, changed_when: r.rc == 1, notify: nobody}":                        warning,
		"{block: [{command: a, when: r.rc == 1, notify: nobody}], rescue: [ping: {}]}": "error: no handler is named",
		"{command: a, changed_when: false, notify: nobody}":                            "",
		"{stat: {path: /a}, notify: nobody}":                                           "",
	} {
		dir := unpack(t, txtar.Parse([]byte("-- project/r/tasks/main.yml --\n- {command: a, register: r}\n- "+task)))
		t.Run(task, func(t *testing.T) {
			_, problems := Compile(Options{Dir: dir, Role: "r"})
			expectOne(t, problems, want)
		})
	}
}
