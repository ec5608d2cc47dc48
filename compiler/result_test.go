package compiler_test

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler"
)

// The conformance plays have what can be asked of a result's keys, and what Ansible's own modules list.
func TestListingAResultIsRefusedWithoutAnsiblesModule(t *testing.T) {
	const tasks = `
- hosts: a
  gather_facts: false
  vars: {fewer: "{{ one | length - 5 }}"}
  tasks:
    - {stat: {path: /}, register: one}
    - {stat: {path: /}, loop: [1], register: each}
    - {command: "true", loop: [1], register: commands}
    - {find: {paths: /}, register: found}
    - {debug: {msg: x}, register: shown}
    - set_fact: {kept: "{{ one }}"}
    - copy: {dest: /etc/out, content: "USE"}
`
	for _, use := range []string{
		"{{ one.keys() }}", "{{ one | length }}", "{{ one | list }}", "{{ one | join }}", "{{ one | first }}", "{{ one | sort }}",
		"{% for name in one %}{{ name }}{% endfor %}", "{% for name, _ in one.items() %}{{ name }}{% endfor %}",
		"{% for name in one.keys() %}{{ name }}{% endfor %}", "{{ one.values() | length }}", "{{ one | select('match', 'w') | list }}",
		"{{ one | length > 3 }}", "{{ one | length == 3 }}", "{{ fewer > 0 }}", "{{ one | list == [] }}", "{{ (one | list)[0] }}",
		"{{ one.stat | length }}", "{{ one.stat.keys() | list }}", "{{ kept | length }}", "{{ kept.stat | list }}",
		"{{ one.copy() | list }}", "{{ dict(one) | list }}", "{{ query('dict', one) | length }}",
		"{{ each | list }}", "{{ each.results[0] | length }}", "{{ each.results | map('length') | list }}", "{{ commands.results[0] | list }}",
		"{{ query('list', one)[0] | list }}", "{{ lookup('vars', 'one') | length }}", "{{ hostvars.a.one | list }}", "{{ one | dictsort | length }}",
		"{{ one | unique }}", "{{ one | max }}", "{{ one | difference(['failed']) }}", "{{ ['a'] | union(one) }}", "{{ ','.join(one) }}", "{{ one | zip([1]) | list }}",
		"{{ found.files[0] | list }}", "{{ shown | list }}", "{{ shown | dict2items }}", "{{ {'a': 1} | combine(shown) | list }}",
	} {
		_, problems := compileRegrouped(t, strings.Replace(tasks, "USE", use, 1), compiler.Options{})
		if len(problems) != 1 || !strings.Contains(problems[0].Message, "cannot list or count") || !problems[0].Pos.IsValid() || problems[0].Hint == "" {
			t.Errorf("%s: want one error with a remedy, got %v", use, problems)
		}
	}
}
