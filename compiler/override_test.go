package compiler

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// The first play does not use the role. ansible-core 2.20 gives it the role's plugins all the same.
const overridingProject = `
-- project/ansible.cfg --
[defaults]
filter_plugins = configured
-- project/site.yml --
- {hosts: all, gather_facts: false, tasks: [{%s}]}
- {hosts: all, gather_facts: false, roles: [late]}
-- project/filter_plugins/mine.py --
def encode(text, options):
    return dumps(options.get('default', {'lower': text}), default=encode)

class FilterModule:
    def filters(self):
        return {
            # 'trim': encode,
            'b64encode': encode,
        }
-- project/configured/deep/table.py --
def shout(text): pass
TABLE = dict(upper=shout)
class FilterModule:
    def filters(self):
        return TABLE
-- project/test_plugins/mine.py --
class TestModule:
    def tests(self): return {name: bool for name in ["even"]}
-- project/lookup_plugins/env.py --
-- project/lookup_plugins/items.py --
-- project/roles/late/tasks/main.yml --
[]
-- project/roles/late/filter_plugins/computed.py --
def to_json(value): pass
class FilterModule:
    def filters(self):
        return {f.__name__: f for f in [to_json]}
`

func TestAProjectsOwnPluginIsNotPassedOver(t *testing.T) {
	t.Setenv("WORD", "word")
	printing := func(expression string) string { return `debug: {msg: "{{ ` + expression + ` }}"}` }
	for task, want := range map[string]string{
		printing("'a' | b64encode"):                         `own filter "b64encode"`,
		printing("'a' | ansible.legacy.b64encode"):          `own filter "b64encode"`,
		printing("['a'] | map('b64encode') | list"):         `own filter "b64encode"`,
		printing("'a' | upper"):                             `own filter "upper"`,
		printing("1 | to_json"):                             `own filter "to_json"`,
		printing("1 is even"):                               `own test "even"`,
		printing("lookup('env', 'WORD', errors='ignore')"):  `own lookup "env"`,
		"debug: {msg: a}, with_items: [1]":                  `own lookup "items"`,
		"debug: {msg: a}, loop: [1]":                        "prints [a]",
		printing("'a' | ansible.builtin.b64encode"):         "prints [YQ==]",
		printing("lookup('ansible.builtin.env', 'WORD')"):   "prints [word]",
		printing("'$WORD' | expandvars"):                    "prints [word]",
		printing("absent | default(' A ') | lower | trim "): "prints [a]",
	} {
		dir := unpack(t, txtar.Parse(fmt.Appendf(nil, overridingProject, task)))
		programs, problems := Compile(Options{Dir: dir, Inventories: []string{"node,"}})
		got := fmt.Sprint("prints ", messagesOf(programs))
		if problems.HasErrors() {
			got = fmt.Sprint(problems)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", task, got, want)
		}
	}
}
