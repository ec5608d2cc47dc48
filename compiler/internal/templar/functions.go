package templar

import (
	"maps"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// oldSpelling names the warning for what only older versions of Ansible take.
const oldSpelling = "old-spelling"

// qualified adds the long names of ansible-core's own functions.
func qualified(functions map[string]jinja.Function) map[string]jinja.Function {
	all := maps.Clone(functions)
	for name, function := range functions {
		if !strings.Contains(name, ".") {
			all["ansible.builtin."+name], all["ansible.legacy."+name] = function, function
		}
	}
	return all
}

// oldFilters are the tests that could be written as filters until Ansible 2.9.
var oldFilters = []string{
	"changed", "change", "failed", "failure", "succeeded", "success", "successful", "skipped", "skip",
	"match", "search", "regex", "version", "version_compare", "issubset", "issuperset", "subset", "superset", "isnan",
}

func addOldSpellings(filters, tests map[string]jinja.Function) {
	for _, name := range oldFilters {
		test, ok := tests[name]
		if _, taken := filters[name]; !ok || taken {
			continue
		}
		run := test.Run
		test.Run = func(c *jinja.Call) (value.Value, error) {
			c.Warn(oldSpelling, "%q is a test, not a filter: write \"is %[1]s\"", name)
			return run(c)
		}
		filters[name] = test
	}
}

func globals() map[string]value.Value {
	return map[string]value.Value{
		"omit":   value.Omit{},
		"lookup": lookupFunction("lookup", false),
		"query":  lookupFunction("query", true),
		"q":      lookupFunction("q", true),
		"undef":  jinja.Global("undef", jinja.Function{Params: []jinja.Param{jinja.Optional("hint", value.None{})}, Run: undef}),
		"now": jinja.Global("now", jinja.Function{Variadic: true, Run: func(*jinja.Call) (value.Value, error) {
			return nil, value.Refuse("now() would make every build differ").
				WithHint("pass the time in with -e, or register the output of date on the node")
		}}),
	}
}

func undef(c *jinja.Call) (value.Value, error) {
	if !c.Bool("hint") {
		return value.Missing("a mandatory variable has not been given a value"), nil
	}
	hint, err := value.KnownText(c.Arg("hint"), "the hint")
	return value.Missing("%s", hint), err
}
