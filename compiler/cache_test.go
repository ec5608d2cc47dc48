package compiler

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/ir"
)

// fleetOf returns a project whose role reads the variable x in each way that is
// cached. It does so twice, before and after some tasks. h3 and h7 are in the group odd.
func fleetOf(files map[string]string, tasks string) map[string]string {
	all := map[string]string{
		"hosts.ini":          "h[0:9]\n[odd]\nh3\nh7\n",
		"group_vars/all.yml": "is_odd: \"{{ 'odd' in group_names }}\"\n",
		"site.yml": "- hosts: all\n  name: '{{ is_odd }}'\n  gather_facts: false\n  tasks:\n  - include_role: {name: r}\n  - " +
			strings.ReplaceAll(tasks, "\n", "\n  - ") + "\n  - include_role: {name: r}\n",
		"roles/r/defaults/main.yml":       "x: plain\nouter: '{{ x }}'\nnested: {a: ['{{ outer }}']}\nchecked: '{{ x }}'\n",
		"roles/r/meta/argument_specs.yml": "argument_specs: {main: {options: {checked: {type: str}}}}\n",
		"roles/r/templates/t.j2":          "{{ nested.a[0] }} {% include 'part.j2' %} {{ template_destpath }}\n",
		"roles/r/templates/own.j2":        "{{ inventory_hostname }}: {{ x | string }} {% for v in nested.a %}{{ v }} {{ outer }}{% endfor %}\n",
		"roles/r/templates/part.j2":       "{{ outer }}",
		"roles/r/tasks/main.yml": `
- copy: {dest: /value, content: "is {{ outer }}"}
- copy: {dest: /twice, content: "{{ nested.a[0] }} and {{ x }}", owner: "o{{ nested.a[0] }}"}
- template: {src: t.j2, dest: "/{{ item }}"}
  loop: [one, two]
- template: {src: own.j2, dest: /own}
- copy: {dest: /condition, content: ""}
  when: outer == 'plain'
- copy: {dest: /loop, content: "is {{ item }}"}
  loop: "{{ nested.a }}"
- copy: {dest: /hidden, content: "is {{ x }} {{ nowhere | default('unset') }}"}
  vars: {x: own}
`,
	}
	maps.Copy(all, files)
	return all
}

func openFleet(t *testing.T, files map[string]string, redact bool) lower.Input {
	t.Helper()
	c := &compilation{options: Options{Dir: writeProject(t, files), Inventories: []string{"hosts.ini"}, Redact: redact}}
	if !c.open() {
		t.Fatal(c.ofOpening)
	}
	return c.Input
}

// These are values of CacheFrom.
const never, always = math.MaxInt, 1

func lowerAll(input lower.Input) ([]*ir.Program, diag.List) {
	playbook := lower.Read(input)
	for {
		round := playbook.NewRound()
		programs := make([]*ir.Program, len(round.Hosts))
		round.LowerAll(func(host int, program *ir.Program) { programs[host] = program })
		if !playbook.LearnFromHosts() {
			return slices.DeleteFunc(programs, func(p *ir.Program) bool { return p == nil }), playbook.Problems()
		}
	}
}

func TestTheCacheChangesNothing(t *testing.T) {
	type files = map[string]string
	const idle = "meta: noop"
	forAll := func(x string) files {
		return files{"group_vars/ungrouped.yml": "x: " + x, "group_vars/odd.yml": "x: " + x}
	}
	forOdd := func(vars string) files { return files{"group_vars/odd.yml": vars} }
	with := func(some files, name, text string) files {
		some[name] = text
		return some
	}
	const theirs = `"{{ groups.odd | map('extract', hostvars, 'y') | map('default', 'none') | join }}"`
	ownTemplate := func(text string) files { return files{"roles/r/templates/own.j2": "{{ inventory_hostname }}: " + text} }
	var chain strings.Builder
	for i := range 210 {
		fmt.Fprintf(&chain, "v%d: '{{ v%d }}'\n", i, i+1)
	}
	for name, c := range map[string]struct {
		files files
		tasks string
	}{
		"name":         {forAll(`"{{ inventory_hostname }}"`), idle},
		"groups":       {forAll(`"{{ is_odd }}{{ groups.odd | join }}"`), idle},
		"role names":   {with(forAll(`"{{ ansible_role_names | join }}"`), "roles/s/tasks/main.yml", "[]"), "{include_role: {name: s}, when: is_odd}"},
		"group_vars":   {forOdd("x: other\nnowhere: here"), idle},
		"host_vars":    {files{"host_vars/h4.yml": "x: four", "host_vars/h5.yml": "nested: {a: [five]}"}, idle},
		"hostvars":     {with(forAll(`"{{ hostvars.h0.y | default('none') }}"`), "host_vars/h0.yml", "z: 1"), "set_fact: {y: set}"},
		"own hostvars": {forAll(theirs), "{set_fact: {y: set}, when: is_odd}"},
		"hostvars of a later play": {with(with(with(forAll(theirs), "two/group_vars/odd.yml", "y: two"), "two/play.yml", "- {hosts: all, gather_facts: false, roles: [../roles/r]}"),
			"site.yml", "- {hosts: all, gather_facts: false, roles: [r], tasks: [include_role: {name: r}]}\n- import_playbook: two/play.yml"), idle},
		"hostvars of facts":         {forAll(`"{{ hostvars.h0.ansible_architecture | default('none') }}"`), "{setup: , when: is_odd}"},
		"hostvars of package_facts": {forAll(`"{{ hostvars.h0.packages is defined }}"`), "{package_facts: , when: is_odd}"},
		"hostvars of a secret":      {with(with(forAll(theirs), "secrets/vars.yml", "y: plain"), "host_vars/h3.yml", "-> ../secrets/vars.yml"), idle},
		"hostvars of a sealed file": {with(forAll(theirs), "host_vars/h3.yml", sealed), idle},
		"hostvars with a warning": {with(with(with(forAll(`"{{ hostvars.far.y }}"`), "hosts.ini", "h[0:9]\n[odd]\nh3\nh7\n[away]\nfar y=1\n"),
			"host_vars/far.yml", "{z: 1, z: 2}"), "site.yml", "- {hosts: '!away', gather_facts: false, roles: [r], tasks: [include_role: {name: r}]}"), idle},
		"public role": {files{"roles/s/defaults/main.yml": "late: here",
			"roles/r/tasks/main.yml": strings.Repeat("- command: echo {{ late | default(0) }}\n- {include_role: {name: s, public: true}, when: is_odd}\n", 5)}, idle},
		"hostvars of a template":   {with(forAll(theirs), "host_vars/h3.yml", "y: '{{ z | default(1) }}'"), "{set_fact: {z: set}, when: is_odd}"},
		"hostvars of a password":   {with(forAll(`"{{ hostvars.h3.a_token }}"`), "host_vars/h3.yml", "a_token: word"), idle},
		"hostvars of a URL":        {with(forAll(theirs), "host_vars/h3.yml", "y: https://me:word@host"), idle},
		"hostvars of a register":   {with(forAll(`"{{ hostvars.h3.y is mapping }}"`), "host_vars/h3.yml", "y: 1"), "{debug: {msg: a}, register: y, when: is_odd}"},
		"hostvars of a regrouping": {with(forAll(theirs), "group_vars/late.yml", "y: late"), "group_by: {key: late}"},
		"hostvars in a loop":       {ownTemplate("{% for h in groups.odd %}{{ hostvars[h].y | default(x) }}{% endfor %}"), "{set_fact: {y: set}, when: is_odd}"},
		"item left to render":      {with(forAll(`"{{ pair[0] }}"`+"\npair: ['{{ inventory_hostname }}', 1]"), "host_vars/h4.yml", "pair: [four]"), idle},
		"vars lookup":              {with(forAll(`"{{ lookup('vars', 'y', default='none') }}"`), "host_vars/h4.yml", "y: four"), idle},
		"inventory line":           {files{"hosts.ini": "h0 x=1\nh1 x=True\nh2 x=1.0\nh4 x=0.0\nh5 x=-0.0\nh6 x=1\nh[8:9] x={{inventory_hostname}}\n[odd]\nh3\nh7\n"}, idle},
		"long list": {forOdd("long: \"{{ range(99) | map('string') | list }}\"\nalias: '{{ long }}'"),
			"{command: date, register: r}\n{command: 'echo {{ item }}', loop: '{{ long if r.rc else alias }}', when: is_odd}"},
		"loop after set":     {ownTemplate("{% if is_odd %}{% set x = 'local' %}{% endif %}{{ x | string }}{% for i in [1] %}{{ x }}{% endfor %}"), idle},
		"loop of markup":     {ownTemplate("{{ '<' | safe }}{{ '<' + '>' }}"), idle},
		"loop after markup":  {ownTemplate("{% if is_odd %}{{ inventory_hostname and '<' | safe }}{% endif %}{{ ('<' + '>') | string }}"), idle},
		"loop of a literal":  {with(ownTemplate("{{ '{{ x }}' | string }}{{ lookup('list', raw) }}"), "group_vars/ungrouped.yml", "raw: !unsafe '{{ x }}'"), idle},
		"platform":           {with(forAll(`"{{ rolec_platform }}"`), "host_vars/h4.yml", "rolec_platform: flatcar"), idle},
		"facts":              {with(forAll(`"{{ ansible_architecture | default('none') }}"`), "host_vars/h4.yml", "rolec_arch: arm64"), "setup:"},
		"package_facts":      {forAll(`"{{ packages is defined }}"`), "{package_facts: , when: is_odd}"},
		"set_fact":           {nil, "{set_fact: {x: set}, when: is_odd}"},
		"include_vars":       {files{"more.yml": "x: included"}, "{include_vars: more.yml, when: is_odd}"},
		"register":           {forAll(`"{{ r.stdout | default('none') }}"`), "{command: date, register: r, when: is_odd}"},
		"assumption":         {nil, "{command: date, register: r}\n{set_fact: {x: set}, when: r.rc == 0}\n{include_role: {name: r}, when: r.rc == 0}"},
		"parameter":          {nil, "{include_role: {name: r}, loop: ['{{ inventory_hostname }}', 0.0, -0.0], loop_control: {loop_var: x}}"},
		"lookup":             {with(forAll(`"{{ lookup('varnames', '^only') | length }}"`), "host_vars/h4.yml", "only: 1"), idle},
		"secret":             {with(forOdd(`x: "{{ lookup('file', 'secrets/key') }}"`), "secrets/key", "plain"), idle},
		"secret file":        {files{"secrets/vars.yml": "x: plain", "group_vars/odd.yml": "-> ../secrets/vars.yml"}, idle},
		"named secret":       {forAll(`"a {{ db_password }} {{ db_password | upper }}"` + "\ndb_password: word"), idle},
		"URL password":       {forOdd(`x: "https://me:{{ is_odd }}word@host"`), idle},
		"branch on a secret": {forAll(`"{{ 'a' if db_password == 'b' else db_password }}"` + "\ndb_password: word"), idle},
		"secret after another": {with(forAll(`"{{ 'https://me:word@host' ~ (a_token | upper) }}"`+"\na_token: word"), "secrets/key", "k"),
			`command: "{{ lookup('file', 'secrets/key') if is_odd else '' }}{{ x }}"` + "\n" + `{command: "{{ x }}", no_log: "{{ is_odd }}"}`},
		"secret that picks": {with(forAll(`"{{ a_token }}"`+"\na_token: word"), "word", "[{command: a}]"), `include_tasks: "{{ x }}"` + "\n" + `command: "{{ x }}"`},
		"declared public": {with(forAll(`"{{ a_token }}"`+"\na_token: word"), "roles/s/meta/argument_specs.yml", "argument_specs: {main: {options: {a_token: {no_log: false}}}}"),
			"{include_role: {name: s}, when: is_odd}"},
		"secret item": {files{"secrets/key": "plain"},
			`{command: "echo {{ item }}", loop: "{{ [lookup('file', 'secrets/key') if is_odd else 'plain'] }}"}`},
		"sealed":              {forOdd(sealed), idle},
		"sealed in an import": {with(with(forOdd(sealed), "t.j2", "{% import 'm.j2' as m %}{{ m.v }}"), "m.j2", "{% set v = y | default(1) %}"), "template: {src: t.j2, dest: /t}"},
		"warning":             {forAll(`"{{ 'a' if false }}"`), idle},
		"inventory":           {files{"group_vars/all.yaml": "y: 1"}, idle},
		"error":               {forOdd(`x: "{{ 1 / 0 }}"`), idle},
		"specification":       {forOdd("checked: [a]"), idle},
		"circle":              {forOdd(`x: "{{ outer }}"`), idle},
		"long chain":          {forOdd(chain.String() + "v210: end"), `{debug: {msg: "{{ v150 }}"}, when: is_odd}` + "\n" + `{debug: {msg: "{{ v0 }}"}, when: is_odd}`},
		"key":                 {forAll(`"{{ keyed | first }}"` + "\n" + `keyed: {"{{ inventory_hostname }}": 1}`), idle},
		"search path": {files{"t.j2": "{% include 'part.j2' %}", "roles/s/templates/part.j2": "s", "templates/part.j2": "play",
			"roles/s/tasks/main.yml": "- template: {src: t.j2, dest: /t}"}, "template: {src: t.j2, dest: /t}\ninclude_role: {name: s}"},
	} {
		for _, redact := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, redact %t", name, redact), func(t *testing.T) {
				input := openFleet(t, fleetOf(c.files, c.tasks), redact)
				var programs [2][]*ir.Program
				var problems [2]diag.List
				for i, from := range []int{never, always} {
					input.CacheFrom = from
					programs[i], problems[i] = lowerAll(input)
				}
				if len(programs[0]) != 10 || len(programs[1]) != 10 || len(programs[0][0].Plays[0].Steps) < 10 {
					t.Fatalf("the project does not compile: %v", problems)
				}
				for i, alone := range programs[0] {
					if !reflect.DeepEqual(alone, programs[1][i]) {
						t.Errorf("the cache changes the program of %s", alone.Host.Name)
					}
				}
				if !reflect.DeepEqual(problems[0], problems[1]) {
					t.Errorf("the cache changes the problems from\n%v\nto\n%v", problems[0], problems[1])
				}
			})
		}
	}
}

func TestEqualLongListsStayTwoLists(t *testing.T) {
	const long = "{{ range(99) | map('string') | list }}"
	const task = `{debug: {msg: "{{ (a if ansible_check_mode else b).append('x') }}{{ a | length }}"}, vars: {a: "` + long + `", b: "` + long + `"}}`
	input := openFleet(t, fleetOf(nil, task), false)
	for _, input.CacheFrom = range []int{never, always} {
		_, problems := lowerAll(input)
		if !strings.Contains(fmt.Sprint(problems), "is changed, and is in no variable, must be known") {
			t.Errorf("caching from %d: a list that the node picks is changed, with the problems %v", input.CacheFrom, problems)
		}
	}
}

// The items of a long list are passed over, unless one shows a secret by its looks.
func TestALongListKeepsItsSecretsFromAReview(t *testing.T) {
	const task = `{debug: {msg: "{{ range(99) | map('string') | map('regex_replace', '^', start ~ 'word@') | list }}"}, vars: {start: 'https://me:'}}`
	programs, problems := lowerAll(openFleet(t, fleetOf(nil, task), true))
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	var texts []string
	programs[9].Walk(func(step ir.Step) bool {
		inputs, _ := ir.Operands(step)
		for _, input := range inputs {
			ir.WalkExpr(*input, func(part ir.Expr) { texts = append(texts, fmt.Sprint(part)) })
		}
		return true
	})
	if all := strings.Join(texts, ""); strings.Contains(all, "word@") || !strings.Contains(all, "@98") {
		t.Errorf("the review has %.200s", all)
	}
}

func TestHostsShareCostlyResults(t *testing.T) {
	const costly = "{% for i in range(2000) %}{{ i }}{% endfor %}"
	files := fleetOf(map[string]string{
		"roles/r/templates/part.j2": costly, "roles/r/templates/own.j2": "{{ inventory_hostname }} {{ db_password }}" + costly,
		"roles/r/templates/t.j2": "{{ outer }} {% include 'part.j2' %}", "roles/r/vars/main.yml": "db_password: word",
	}, "meta: noop")
	for _, redact := range []bool{false, true} {
		input := openFleet(t, files, redact)
		run := func() { lowerAll(input) }
		shared := testing.AllocsPerRun(1, run)
		input.CacheFrom = never
		if alone := testing.AllocsPerRun(1, run); shared > alone/4 {
			t.Errorf("redact %t: ten hosts that share make %.0f allocations, and %.0f if they do not", redact, shared, alone)
		}
	}
}
