package compiler

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

func TestAFolderIsListedLiveIfANodeNamesItsFiles(t *testing.T) {
	for maker, isLive := range map[string]bool{
		`{copy: {content: x, dest: "gen/{{ r.stdout }}.pem"}, delegate_to: localhost}`:         true,
		`{fetch: {src: /a, dest: "gen/{{ r.stdout }}.pem", flat: true}}`:                       true,
		`{shell: "echo >gen/{{ r.stdout }}.pem", delegate_to: localhost}`:                      true,
		`{command: "openssl req -subj {{ r.stdout }} -out gen/a.pem", delegate_to: localhost}`: true,
		`{copy: {content: x, dest: "other/{{ r.stdout }}.pem"}, delegate_to: localhost}`:       false,
	} {
		if loops := loopsOverFiles(t, maker, `{copy: {src: "{{ item }}", dest: /dest/}, with_fileglob: gen/*.pem}`); loops != isLive {
			t.Errorf("%s: the node loops over the files: %v", maker, loops)
		}
	}
}

func TestWhatACommandMakesAndFillsIsAFolder(t *testing.T) {
	if !loopsOverFiles(t, `{shell: "mkdir -p ./new; echo >new/{{ r.stdout }}", delegate_to: localhost}`, "copy: {src: new, dest: /dest/}") {
		t.Error("it is copied as a file")
	}
}

func loopsOverFiles(t *testing.T, maker, taker string) bool {
	programs, problems := Compile(Options{Dir: unpack(t, txtar.Parse([]byte(`
-- project/ansible.cfg --
[defaults]
inventory = hosts
-- project/hosts --
one
-- project/gen/stale.pem --
-- project/site.yml --
- hosts: all
  gather_facts: false
  tasks:
    - {command: a, register: r}
    - `+maker+`
    - `+taker+`
`)))})
	if problems.HasErrors() {
		t.Fatalf("%s: %v", maker, problems)
	}
	return walk.Any(walk.Plays(programs[0]), walk.Is[*ir.Each])
}
