package compiler

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/walk"
)

func TestFilesNamedByOSRelease(t *testing.T) {
	const (
		cat = "{raw: cat /etc/os-release, register: r}"
		id  = `(r.stdout_lines | map('split', '=') | community.general.dict).ID`
	)
	all := []string{"debian", "flatcar", "rhel", "rocky", "ubuntu"}
	for _, c := range []struct {
		platform, read, name string
		want                 []string
	}{
		{"ubuntu-24.04", cat, id, []string{"ubuntu"}},
		{"ubuntu-24.04", cat, id + "_LIKE", []string{"debian", "ubuntu"}},
		{"el-9", cat, id, []string{"rhel", "rocky"}},
		{"debian-13", "{slurp: {src: /etc/os-release}, register: r}", `r.content | b64decode | regex_search('(?m)(?<=^ID=).*')`, []string{"debian"}},
		{"generic", cat, id, all},
		{"debian-13", "{shell: cat /etc/os-release | choose, register: r}", "r.stdout", all},
	} {
		project := "-- project/r/tasks/main.yml --\n- " + c.read + "\n- set_fact:\n    id: \"{{ " + c.name + " }}\"\n" +
			"- {include_tasks: '{{ item }}', with_first_found: [{files: ['{{ id }}.yml'], skip: true}]}\n"
		for _, system := range all {
			project += "-- project/r/tasks/" + system + ".yml --\n- {name: " + system + ", command: a}\n"
		}
		programs, problems := Compile(Options{Dir: unpack(t, txtar.Parse([]byte(project))), Role: "r", ExtraVars: []string{"rolec_platform=" + c.platform}})
		if expectOne(t, problems, ""); len(programs) != 1 {
			continue
		}
		var got []string
		for task := range walk.Each[*ir.Task](walk.Plays(programs[0])) {
			if slices.Contains(all, task.Origin.Name) {
				got = append(got, task.Origin.Name)
			}
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s on %s: compiled %v, want %v", c.name, c.platform, got, c.want)
		}
	}
}
