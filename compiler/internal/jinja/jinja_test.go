package jinja_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// What templates mean is tested in package templar, against Ansible's answers.

// host has one variable, the run-time string s, and one file: the template itself.
type host struct{ source *diag.Source }

func (host) Variable(name string) (value.Value, bool) {
	return value.Unknown{Expr: &ir.Var{Name: name, Of: ir.String}}, name == "s"
}
func (host) Names() []string                                       { return []string{"s"} }
func (h host) Template(string, *diag.Source) (*diag.Source, error) { return h.source, nil }
func (host) Markup(text string, _ diag.Pos) (value.Value, error)   { return value.String(text), nil }
func (host) Getenv(string, diag.Pos) (string, bool)                { return "", false }
func (host) Sealed(string) value.Value                             { return nil }

func (host) Draw(int64, value.Source) (value.Value, error) { return nil, errors.ErrUnsupported }

func (host) FileType(string, bool) (fs.FileMode, bool, error) { return 0, false, nil }
func (host) IsOwnFile(string) bool                            { return true }
func (host) FileNames(string) ([]string, error)               { return nil, nil }
func (host) RealPath(name string) (string, error)             { return name, nil }
func (host) Warn(*diag.Diagnostic)                            {}

func evaluate(text string) (value.Value, error) {
	source := &diag.Source{Name: "t", Text: text}
	return new(jinja.Environment).Evaluate(jinja.Template{Text: text, PosAt: source.PosAt}, host{source})
}

func TestMistakesArePlacedAndExplained(t *testing.T) {
	for template, want := range map[string]string{
		"a\n{{ 1 ":                            "t:2:1: this tag is never closed with }}",
		"{{ 1 2 }}":                           `t:1:6: expected "}}", not "2"`,
		"{{ (1 }}":                            `t:1:7: expected ")", not "}"`,
		"{{ a = 1 }}":                         `t:1:6: expected "}}", not "="; compare with ==`,
		"{{ [1][2] }}":                        `t:1:8: the list has no item 2; test it with "is defined"`,
		"{{ 1 // 0 }}":                        "t:1:6: division by zero",
		"{{ }}":                               `t:1:4: expected an expression, not "}}"`,
		"{{ 'a }}":                            "t:1:4: this string is never closed",
		"{{ a && b }}":                        `t:1:6: unexpected character '&' in an expression; write "and"`,
		"{{ f({{ a }}) }}":                    "t:1:6: {{ }} cannot be used inside an expression; leave the braces out, and join strings with ~",
		"{{ f(a=1, 2) }}":                     "t:1:11: an argument without a name cannot follow one with a name or *",
		"echo ${#list}":                       "t:1:7: this comment is never closed with #}; if {# is meant as text, put it in a raw block",
		"{% raw %}":                           "t:1:1: this raw block is never closed; add {% endraw %}",
		"é\r\n {% if a %}":                    "t:2:5: this if is never closed; add the tag endif",
		"{% for a in b %}{% endif %}":         "t:1:20: unexpected endif: the for before it is still open; close that with endfor",
		"{% endfor %}":                        "t:1:4: this endfor belongs to no open tag",
		"{% if a %}{% elseif b %}":            `t:1:14: there is no tag named "elseif"; did you mean "elif"?`,
		"{% set a 1 %}":                       `t:1:10: expected "=", not "1"`,
		"{{ 'a'.spilt() }}":                   `t:1:8: the str has no attribute "spilt"; did you mean "split"?`,
		"{{ 'a'.split(seq=1) }}":              `t:1:8: split has no argument "seq"; did you mean "sep"?`,
		"{{ 'a'.encode() is defined }}":       `t:1:20: there is no test named "defined"`,
		"{{ 'a'.encode() }}":                  `t:1:8: the attribute "encode" of str is not supported; use a filter in its place`,
		"{{ {'keys': 1}.keys }}":              "t:1:4: the result is a function, not data; call it with (), or write x['name'] if it is meant as a key",
		"{% set ab = 1 %}\n{{ 1 + [ba][0] }}": `t:2:9: "ba" is undefined; did you mean "ab"?`,
	} {
		var problems diag.List
		_, err := evaluate(template)
		if problems.Add(err); err == nil {
			t.Errorf("%q is no error", template)
		} else if got := err.Error() + "; " + problems[0].Hint; problems[0].Hint == "" || !strings.HasPrefix(got, want) {
			t.Errorf("%q\n got %s\nwant %s", template, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	grow := func(start, step string) string {
		return "{% set ns = namespace(v=" + start + ") %}{% for i in range(5000) %}{% set ns.v = " + step + " %}{% endfor %}"
	}
	for template, want := range map[string]string{
		"{{ " + strings.Repeat("(", 5000):                         "nested or chained",
		"{{ 1" + strings.Repeat(" + 1", 5000) + " }}":             "nested or chained",
		"{{ a" + strings.Repeat(".a", 5000) + " }}":               "nested or chained",
		strings.Repeat("{% if 1 %}", 5000):                        "nested or chained",
		"{% macro m() %}{{ m() }}{% endmacro %}{{m()}}":           "call each other",
		"{% include 't' %}":                                       "call each other",
		"{% extends 't' %}":                                       "call each other",
		"{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}": "call each other",
		"{% macro m() %}" + strings.Repeat("{% for i in [1] %}", 900) + "{{ m() }}" + strings.Repeat("{% endfor %}", 900) + "{% endmacro %}{{ m() }}": "call each other",
		"{{ [" + strings.Repeat("a,", 500_000) + "] }}": "words and signs",
		"{% for c in 'a' * 10 ** 7 %}{% endfor %}":      "too large",
		"{{ 7 ** (10 ** 9) % 2 }}":                      "64 bits",
		"{{ range(10 ** 9) }}":                          "a range can have",
		"{{ 2 ** 64 }}":                                 "64 bits",
		"{{ 99999999999999999999 }}":                    "64 bits",
		"{{ 'ab' * 10 ** 12 }}":                         "too large",
		"{{ [1] * 10 ** 12 }}":                          "too large",
		"{{ 'a'.center(10 ** 12) }}":                    "too large",
		"{{ '%9999999999999999999999d' % 1 }}":          "too large",
		"{{ '{:.9999999999f}'.format(1) }}":             "too large",
		grow("'a'", "ns.v ~ ns.v"):                      "too large",
		grow("[]", "[ns.v, ns.v]"):                      "too large",
		grow("[]", "[ns.v]"):                            "nested more than",
		grow("s", "ns.v.replace(ns.v, 'a')"):            "terms",
		"{% set t = 'a' * 10 ** 6 %}{% for i in range(99) %}{{ t }}{% endfor %}":         "output is too large",
		"{% set t = 'a' * 10 ** 7 %}{% for i in range(999) %}{{ 'b' in t }}{% endfor %}": "too much work",
	} {
		_, err := evaluate(template)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "t:1:") || value.IsRaised(err) {
			t.Errorf("%.80s: got %v, want a refusal with %q", template, err, want)
		}
	}
}

func TestIntegersAroundTheEdgeOf32Bits(t *testing.T) {
	for template, want := range map[string]value.Int{
		"{{ 2147483647 + 2147483647 }}":   1<<32 - 2,
		"{{ -2147483648 - 2147483647 }}":  -(1<<32 - 1),
		"{{ -2147483648 * -2147483648 }}": 1 << 62,
		"{{ 2147483648 * -4294967296 }}":  -1 << 63,
	} {
		if got, err := evaluate(template); got != want || err != nil {
			t.Errorf("%s is %v, %v", template, got, err)
		}
	}
	if got, err := evaluate("{{ 4294967296 * 4294967296 }}"); err == nil {
		t.Errorf("a product beyond 64 bits is %v", got)
	}
}
