package filter_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/filter"
	"github.com/rolec/rolec/compiler/internal/value"
)

// refusal returns the compile error of an expression that Ansible has an answer for.
func refusal(t *testing.T, s scope, expression string) *diag.Diagnostic {
	t.Helper()
	_, err := s.evaluate(expression)
	problem, ok := errors.AsType[*diag.Diagnostic](err)
	if !ok || value.IsRaised(err) || !problem.Pos.IsValid() {
		t.Errorf("%s: got %v, want a refusal with a position", expression, err)
		return new(diag.Diagnostic)
	}
	return problem
}

func TestImpureAndUnsupportedUsesGetARemedy(t *testing.T) {
	variables := recordedScope()
	for expression, remedy := range map[string]string{
		"(2 ** 61) | random":                                "two smaller",
		"60 | random(seed=1.5)":                             "a string or an integer",
		"'%Y' | strftime":                                   "run date",
		"'%Y' | strftime(0)":                                "utc=true",
		"'%E' | strftime(0, true)":                          "C standard",
		"'a' | password_hash":                               "stays the same",
		"'a' | password_hash('crypt16', 'b')":               "use sha512",
		"'a' | vault('b')":                                  "stays the same",
		"'~bo/a' | expanduser":                              "whole path",
		"'a' | relpath('/b')":                               "absolute paths",
		"'/a' is mount":                                     "module stat",
		"('2020-01-01 00:00:00' | to_datetime).timestamp()": "%z",
		"'<' + ('a' | e)":                                   "with ~",
		"(words | tojson | trim) + 'a' + '&'":               "with ~",
		"('%s' | safe) % '<'":                               "with ~",
		"('a' | safe).join(['<', '>'])":                     "with ~",
		"'<' | e | e":                                       "forceescape",
		"limits | attr('soft')":                             `x["soft"]`,
		"numbers is sameas numbers":                         "==",
		"'a.b.c' is filter":                                 "do without",
		"(text * 3) | pprint":                               "to_nice_json",
		"'[NaN]' | from_json":                               "apply float",
		"'YQ==YQ==' | b64decode":                            "each part",
		"'a' | b64encode('cp037')":                          "utf-8",
		"'a' | hash('blake2b')":                             "sha256",
		"'10.0.0.1' | ansible.netcommon.ipaddr('adres')":    `"address"`,
		"limits | json_query('items(@)')":                   "a filter after the query",
	} {
		if problem := refusal(t, variables, expression); !strings.Contains(problem.Hint, remedy) {
			t.Errorf("%s: the hint %q lacks %q", expression, problem.Hint, remedy)
		}
	}
}

func TestOneDrawDoesNotServeEveryItem(t *testing.T) {
	variables, _ := recordedScope().hidden()
	for _, expression := range []string{
		"{% for line in node.lines %}{{ 9 | random }}{% endfor %}",
		"node.lines | map('ternary', [1, 2], [3, 4]) | map('random') | list",
	} {
		if problem := refusal(t, variables, expression); !strings.Contains(problem.Hint, "loop of a task") {
			t.Errorf("%s: got %v", expression, problem)
		}
	}
}

func TestWhatTheNodeCannotComputeNamesItsSource(t *testing.T) {
	variables, _ := recordedScope().hidden()
	for _, expression := range []string{
		"[1] | to_yaml(width=node.count)", "node.out | wordwrap", "node.out | hash('sha3_256')",
		"node.number | int(base=0)", "node.count | round(-1)", "node.lines | map('wordcount')",
		"'a' | indent(node.count)", "'a' is match(node.lines | join('|'))", "'a' is match('(?s)' ~ node.word)", "node.out | regex_replace('a', mandatory_count=1)",
		"node.ipv4 is version('1.0.0', version_type='pep440')",
	} {
		problem := refusal(t, variables, expression)
		if !slices.ContainsFunc(problem.Notes, func(n diag.Note) bool { return strings.Contains(n.Message, probe.What) }) {
			t.Errorf("%s: %q does not say where the value comes from", expression, problem.Message)
		}
	}
}

func TestHugeResultsAreRefused(t *testing.T) {
	variables := recordedScope()
	for _, expression := range []string{
		"'99999999999999999999' | int", "1e30 | int", "'1Y' | human_to_bytes", "'[99999999999999999999]' | from_json | first", "'[99999999999999999999]' | from_json | to_json", "'[99999999999999999999]' | from_json | string",
		"('[' * 300 ~ ']' * 300) | from_json", "text | indent(10 ** 12)", "'a' | comment(prefix_count=10 ** 12)",
		"[1] | batch(10 ** 12, 0)", "[1] | slice(10 ** 12)", "[1] | product(repeat=10 ** 12)",
		"range(20) | permutations", "range(60) | combinations(30)", "range(1000) | product(repeat=4)",
		"range(10 ** 4) | join('x' * 10 ** 6)", "('a' * 10 ** 4) | regex_replace('a', 'b' * 10 ** 6)",
		"('a ' * 10 ** 7) | wordwrap", "['a ' * 10 ** 7] | to_yaml", "range(10 ** 4) is subset(range(10 ** 4))", "(['a'] * 999) | path_join",
		"'a' | password_hash('sha512', 'b', rounds=10 ** 9)",
		"'a' | password_hash('bcrypt', 'b' * 22, rounds=31)",
	} {
		if refusal(t, variables, expression).Hint == "" {
			t.Errorf("%s: there is no hint", expression)
		}
	}
}

// A panic fails this test, and so does a function with neither a value nor an error.
func TestEveryFunctionSurvivesEveryKindOfInput(t *testing.T) {
	variables, _ := recordedScope().hidden()
	inputs := []string{
		"none", "true", "-1", "2", "-9223372036854775807 - 1", "1.5", "''", "'a'", "[]", "[1, 'a', [none]]", "limits", "users", "omit", "missing",
		"[missing]", "(1 if false)", "range", "node.word", "node.count", "node.count / 2", "node.lines", "node.results", "node.results[0]", "[node.word]",
	}
	for i, input := range inputs {
		inputs[i] = "v" + strings.Repeat("i", i)
		v, _ := variables.evaluate("[" + input + "]")
		variables.variables.With(inputs[i], v.(*value.List).At(0))
	}
	try := func(expression string) {
		defer func() {
			if cause := recover(); cause != nil {
				t.Errorf("%s: %v", expression, cause)
			}
		}()
		if v, err := variables.evaluate(expression); err == nil {
			v.TypeName()
		}
	}
	for operator, names := range map[string][]string{
		" | ": slices.Sorted(maps.Keys(filter.Filters())), " is ": slices.Sorted(maps.Keys(filter.Tests())),
	} {
		for n, name := range names {
			for i, operand := range inputs {
				try(operand + operator + name)
				for j := (n + i) % 3; j < len(inputs); j += 3 {
					try(operand + operator + name + "(" + inputs[j] + strings.Repeat(", "+inputs[(n+i+j)%len(inputs)], j/3%3) + ")")
				}
			}
		}
	}
}

func TestAChangeThatAnotherNameWouldMissIsRefused(t *testing.T) {
	variables := parsedOnBothSides(`{"a": {"b": {}}, "r": [{"n": 1}]}`).hidden
	for _, template := range []string{
		"{% set d = data.a %}{{ d.update(k=1) }}{{ data }}",
		"{% set d = data.a | default({}) %}{{ d.update(k=1) }}{{ data }}",
		"{% set d = data.a.copy() %}{{ d.b.update(k=1) }}{{ data }}",
		"{% for x in data.r | selectattr('n') | sort(attribute='n') %}{{ x.update(k=1) }}{% endfor %}{{ data }}",
		"{% for k, x in data.a.items() %}{{ x.update(k=1) }}{% endfor %}{{ data }}",
		"{% set v = [] %}{% for x in data.r %}{% set e = x.copy() %}{{ v.append(e) }}{{ e.update(k=1) }}{% endfor %}{{ v }}",
		"{% set v = {} %}{% for x in data.r %}{% set e = dict() %}{{ v.update({x.n: e}) }}{{ e.update(k=1) }}{% endfor %}{{ v }}",
	} {
		if problem := refusal(t, variables, template); !strings.Contains(problem.Message, "would not see") {
			t.Errorf("%s: %q", template, problem.Message)
		}
	}
}
