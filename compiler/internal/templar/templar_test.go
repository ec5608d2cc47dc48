package templar_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func describe(problems diag.List) []string {
	var lines []string
	for _, d := range problems {
		lines = append(lines, strings.TrimSuffix(d.Error()+"; "+d.Hint, "; "))
	}
	return lines
}

func TestErrors(t *testing.T) {
	for template, want := range map[string][]string{
		"{{ naem }}\n{{ limits.hrad }}{% for i in [1, 2] %}{{ 1 + name }}{% endfor %}": {
			`t:1:4: "naem" is undefined; did you mean "name"?`,
			`t:2:11: the dict has no key 'hrad'; did you mean "hard"?`,
			`t:2:44: + cannot be used between int and str; join text with ~, or make it a number with | int`,
		},
		"{{ limits.iteritems() }}":     {`t:1:11: the dict has no key 'iteritems'; only Python 2 had this method: write items()`},
		"{{ name | lowr }}":            {`t:1:11: there is no filter named "lowr"; did you mean "lower"?`},
		"{{ name | defined }}":         {`t:1:11: there is no filter named "defined"; it is a test: write x is defined`},
		"{{ name | my.own.upper }}":    {`t:1:11: there is no filter named "my.own.upper"; did you mean "upper"?`},
		"{{ now() }}":                  {`t:1:4: now() would make every build differ; pass the time in with -e, or register the output of date on the node`},
		"{{ undef('set the token') }}": {`t:1:4: set the token; ` + value.HintUndefined},
		"#jinja2: trim_blocks: True\n {{ nope_at_all }}": {
			`t:2:5: "nope_at_all" is undefined; set it, or give it a default with | default(...)`,
		},
		"#jinja2: trim_blocks: True, lstrip_block: True\n": {`t:1:29: there is no setting named "lstrip_block"; did you mean "lstrip_blocks"?`},
		"{% from 'macros.j2' import named %}{{ named() }}": {
			`macros.j2:1:23: "name" is undefined; add "with context" where this file is imported or included`,
		},
	} {
		var problems diag.List
		_, err := usualScope(t).file(template)
		problems.Add(err)
		if diff := cmp.Diff(want, describe(problems)); diff != "" {
			t.Errorf("%q:\n%s", template, diff)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		template, name string
		want           value.Value
	}{
		{"{{ {'changed': true} | changed }}", "old-spelling", value.Bool(true)},
		{"{{ '1.2' | version_compare('1.10', '>') }}", "old-spelling", value.Bool(false)},
		{"#jinja2: lstrip_blocks: \"True\"\n {% if 1 %}a{% endif %}", "old-spelling", value.String("a")},
		{"{{ 'a' if disabled }}", "old-spelling", value.String("")},
		{"{{ lookup('file', 'nope', errors='warn') }}", "lookup-failed", value.None{}},
	} {
		s := usualScope(t)
		got, err := engine.Value(textOf(c.template), s)
		if got != c.want || len(s.warnings) != 1 || s.warnings[0].Name != c.name || !s.warnings[0].Pos.IsValid() {
			t.Errorf("%s: got %v, %v and the warnings %q", c.template, got, err, describe(s.warnings))
		}
	}
}

func TestPathsExpandFromTheEnvironment(t *testing.T) {
	const want = "/home/me/a /home/me a/~ /home/me//home/me/ $NOPE ${} $"
	got, err := usualScope(t).file("{{ ['~/a', '~', 'a/~'] | map('expanduser') | join(' ') }} {{ '$HOME${HOME} $NOPE ${} $' | expandvars }}")
	if got != ir.Text(want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOptions(t *testing.T) {
	for _, c := range []struct {
		options        templar.Options
		template, want string
	}{
		{templar.Options{}, "{% if 1 %}\na{% endif %}\n", "\na\n"},
		{templar.Options{TrimBlocks: true, LstripBlocks: true}, "  {% if 1 %}\n a\n  {% endif %}\n", " a\n"},
		{templar.Options{Newline: "\r\n"}, "{{ name }}\nb\n", "Harbor\r\nb\r\n"},
		{templar.Options{Newline: "\r\n"}, "{{ name }}\n\n", "Harbor\r\n\r\n"},
		{templar.Options{Newline: "\r\n"}, "a\nb\n", "a\nb\n"},
		{templar.Options{VariableStart: "[[", VariableEnd: "]]"}, "[[ words[0] ]] {{ a }}", "pear {{ a }}"},
	} {
		if got, err := engine.File(sourceOf(c.template), c.options, usualScope(t)); got != value.String(c.want) {
			t.Errorf("%q with %+v: got %q, %v; want %q", c.template, c.options, got, err, c.want)
		}
	}
}

func TestAValueThatHoldsItselfIsAnError(t *testing.T) {
	s := usualScope(t)
	ring := value.NewList()
	ring.Append(value.Defer(func() value.Value { return ring }), value.Defer(func() value.Value { return ring }))
	s.vars["ring"] = ring
	for _, template := range []string{
		"{{ ring }}", "a{{ ring }}", "{{ ring ~ '' }}", "{{ ring == ring }}", "{{ '%s' % ring }}", "{{ ring.count(1) }}",
		"{{ numbers.append(numbers) }}a{{ numbers }}", "{% set l = [] %}{{ l.append([l]) }}a{{ l }}",
	} {
		if _, err := s.file(template); err == nil || !strings.Contains(err.Error(), "holds itself") {
			t.Errorf("%s: got %v", template, err)
		}
	}
}

// A stack overflow, or a walk without end, fails this test.
func TestEveryFunctionEndsOnAValueThatHoldsItself(t *testing.T) {
	s := usualScope(t)
	list, dict := value.NewList(), value.NewDict()
	list.Append(value.Defer(func() value.Value { return list }), value.Defer(func() value.Value { return list }))
	dict.With("a", value.Defer(func() value.Value { return dict })).With("b", value.Defer(func() value.Value { return dict }))
	filters, tests := engine.Names()
	for operator, names := range map[string][]string{" | ": filters, " is ": tests} {
		for _, name := range names {
			for _, s.vars["v"] = range []value.Value{list, dict} {
				for _, use := range []string{"v" + operator + name, "v" + operator + name + "(v)", "[v, v]" + operator + name} {
					var problems diag.List
					_, err := s.file("a{{ " + use + " }}")
					if problems.Add(err); err != nil && (!problems[0].Pos.IsValid() || problems[0].Hint == "") {
						t.Errorf("%s: %v has no position, or no hint", use, err)
					}
				}
			}
		}
	}
}

func TestNamesAreShort(t *testing.T) {
	filters, tests := engine.Names()
	if !slices.Contains(filters, "default") || !slices.Contains(tests, "defined") || slices.Contains(filters, "ansible.builtin.default") {
		t.Errorf("got %q and %q", filters, tests)
	}
}

const typicalTemplate = `# {{ name }}
{% for user in users if user.admin %}
[{{ user.name | upper }}]
shell={{ user.shell | default('/bin/sh') }}
{% endfor %}
{% for key, limit in limits.items() %}
{{ key }}={{ limit * 2 }}{{ ',' if not loop.last }}
{% endfor %}
{% if extra is defined and extra %}{{ extra }}{% endif %}
listen={{ service.name ~ ':' ~ port }} ciphers={{ service.tls.ciphers | join(',') }}
`

func TestHostsShareAnEngineAndVariables(t *testing.T) {
	shared := usualScope(t)
	var hosts sync.WaitGroup
	for i := range 8 {
		hosts.Go(func() {
			s := &scope{vars: map[string]value.Value{"i": value.Int(i), "service": shared.vars["service"]}}
			want := fmt.Sprintf("['a', 'b', %d]", i)
			if got, err := s.file("{{ service.tls.ciphers.append(i) }}{{ service.tls.ciphers }}"); got != ir.Text(want) {
				t.Errorf("got %v, %v; want %s", got, err, want)
			}
		})
	}
	hosts.Wait()
}

func BenchmarkFile(b *testing.B) {
	s := usualScope(b)
	for b.Loop() {
		if _, err := s.file(typicalTemplate); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	for _, c := range recordedCases(f) {
		f.Add(c.text)
	}
	for _, template := range partialTemplates {
		f.Add(template)
	}
	s := runTimeScope(f)
	f.Fuzz(func(t *testing.T, template string) {
		s.warnings = nil
		_, fileErr := engine.File(sourceOf(template), templar.Options{LstripBlocks: true}, s)
		_, valueErr := engine.Value(textOf(template), s)
		_, expressionErr := engine.Expression(textOf(template), s)
		var problems diag.List
		for _, err := range []error{fileErr, valueErr, expressionErr} {
			problems.Add(err)
		}
		for _, problem := range problems {
			if !problem.Pos.IsValid() || problem.Hint == "" {
				t.Errorf("the error %q has no position, or no hint", problem)
			}
		}
	})
}
