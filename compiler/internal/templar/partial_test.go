package templar_test

import (
	"cmp"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit"
)

var (
	textVar    = &ir.Var{Name: "s", Of: ir.String}
	numberVar  = &ir.Var{Name: "n", Of: ir.Int}
	flagVar    = &ir.Var{Name: "b", Of: ir.Bool}
	listVar    = &ir.Var{Name: "l", Of: ir.List}
	skippedVar = &ir.Var{Name: "skipped", Of: ir.Bool}
)

// runTimeScope adds the string s, the integer n, the boolean b, the list l, and
// the result r of a task that may have been skipped.
func runTimeScope(t testing.TB) *scope { return scopeOn(t, nil) }

// scopeOn is runTimeScope, with those variables known that a node has.
func scopeOn(t testing.TB, n node) *scope {
	s := usualScope(t)
	from := value.Source{What: `the result "probe"`, Pos: sourceOf("register: probe").PosAt(0)}
	for _, v := range []*ir.Var{textVar, numberVar, flagVar, listVar} {
		s.vars[v.Name] = value.FromExpr(cmp.Or[ir.Expr](n[v], v), from)
	}
	s.vars["r"] = value.Choose(cmp.Or[ir.Expr](n[skippedVar], skippedVar), value.NewDict().With("skipped", value.Bool(true)),
		value.NewDict().With("stdout", s.vars["s"]).With("rc", s.vars["n"]).With("lines", s.vars["l"]), from)
	return s
}

// sampleNode returns one of many combinations of values.
func sampleNode(i int) node {
	texts := []ir.Text{"", "a", " A b,c=d=e ", "a,b\nc\n", "12", "\n"}
	lists := [][]string{{}, {"a"}, {"b", "a", "", "k=v"}, {"x", "y"}, {"a\n"}}
	return node{
		textVar: texts[i%len(texts)], listVar: ir.Texts(lists[i%len(lists)]...), numberVar: ir.Number(i%7 - 2),
		flagVar: ir.Truth(i%4 < 2), skippedVar: ir.Truth(i%11 < 3),
	}
}

// checkAgainstKnown fails unless some nodes each compute what knowing their values would have given.
func checkAgainstKnown(t *testing.T, nodes int, templates []string) {
	t.Parallel()
	if !testkit.Thorough {
		nodes /= 3
	}
	unknown := runTimeScope(t)
	left := make([]ir.Expr, len(templates))
	for i, template := range templates {
		var err error
		if left[i], err = reprOnNode(engine.Value(textOf(template), unknown)); err != nil {
			t.Fatalf("%v\n%q", err, template)
		}
	}
	for i := range nodes {
		n := sampleNode(i)
		known := scopeOn(t, n)
		for i, got := range n.answers(t, left) {
			want := failure
			if v, err := engine.Value(textOf(templates[i]), known); err == nil {
				want, _ = value.Repr(v)
			}
			if got != cmp.Or(want, failure) {
				t.Errorf("%q\nwith s=%q n=%v b=%v l=%q skipped=%v\n got %s\nwant %s",
					templates[i], n[textVar], n[numberVar], n[flagVar], n[listVar], n[skippedVar], got, want)
			}
		}
	}
}

var partialTemplates = []string{
	`{{ [s == 'a', s != name, s < 'b', n >= 1, 0 < n <= 2, n == 1.0, n < 1.5, b == 1, s == n, l == ['a'], l != []] }}`,
	`{{ [s in name, 'a' in s, s in ['a', 1], s in l, n in numbers, s in limits, 'stdout' in r, s not in l, n in l] }}`,
	`{{ [b and s, s or n, not s, b or n > 1, n and s and l, l or 'none', r.rc | default(0) or 'zero'] }}`,
	`{{ [n + 1, n - port, n * n, n // 2, n % 3, -n, b + 1] }}`,
	`{{ 7 // n }}`,
	`{{ [s[:2], s[1:], s[-2:], s[::-1], s[n:], name[:n], l[1:], l[::-1], numbers[n:], numbers[n], l[:-1]] }}`,
	`{{ s[0] }}`, `{{ l[n] }}`, `{{ l[-1] | default('none') }}`, `{{ {'a': 1, '12': [2]}[s] }}`,
	`{{ [s.split(), s.split(','), s.split('=', 1), s.split(',', 0), s.splitlines(), s.strip(), s.lstrip(' A'), s.lower(), s.upper()] }}`,
	`{{ [s.startswith('a'), s.endswith(('b', '2')), name.startswith(s), s.find('b'), s.replace('a', name), name.replace('a', s)] }}`,
	`{{ ['-'.join(l), s.join(words), ','.join([s, 'x']), ','.join(l[1:]), limits.get(s, 0), {'a': 1}.get(s), r.get('rc', 'none')] }}`,
	`{{ [l + ['z'], ['z'] + l, l + l, l + [1], s + 'x', s ~ n ~ b, ('a' if b else 'c') ~ ('d' if n else 1)] }}`,
	`{{ '%s:%d' % (s, n) }} {{ '{}/{x}'.format(n, x=s) }} {{ '%05d' % (1 if b else 2) }}`,
	`{{ range(n) | list }}`, `{{ range(3, n, -2) | list }}`,
	`{{ r.stdout }}`, `x{{ r.stdout }}`, `{{ r.stdout.strip() | default('skipped') }}`, `{{ r.rc is defined and r.rc == 0 }}`,
	`{{ r.rc == 0 or b }}`, `{{ 'x' if b }}y`, `{{ (words if b else limits) | length }}`, `{{ (name if b else 'x y').title() }}`,
	`{% if b %}{{ numbers }}{% elif n %}{{ n }}{% endif %}`,
	`{% if b %}{{ 1 }}{% endif %}{% if n > 0 %}{{ s }}{% endif %}{% if s %}{{ [1] }}{% endif %}`,
	`{% if b %}a{% endif %}{{ port }}`,
	`a{% if b %}{{ nope }}{% else %}b{% endif %}`,
	`{% if r.stdout is defined %}[{{ r.stdout }}]{% for x in r.lines %}{{ x }},{% endfor %}{% endif %}`,
	`{% set x = 1 %}{% if b %}{% set x = 'b' %}{% set name = 2 %}{% elif n %}{% set x = [n] %}{% set y = 3 %}{% endif %}{{ [x, name, y | default(0)] }}`,
	`{% set ns = namespace(t='', c=0) %}{% for i in range(-20, 20) %}{% if n > i %}{% set ns.t = ns.t ~ i %}{% set ns.c = ns.c + 1 %}{% endif %}{% endfor %}{{ [ns.t, ns.c] }}`,
	`{% set j = joiner() %}{% set c = cycler(1, 2) %}{% for i in range(3) %}{% if n > i %}{{ j() }}{{ c.next() }}{% endif %}{% endfor %}.`,
	`{% if b %}{% set own = [] %}{% set _ = own.append(s) %}{{ own }}{% endif %}`,
	`{% set own = [] %}{% set _ = own.append(s if b else n) %}{{ own }}`,
	`{% macro m(x) %}{% if x %}<{{ x }}>{% endif %}{% endmacro %}{{ [m(s), m(n), m(b)] }}`,
	`{% set k, v = s.split(',') %}{{ k }}:{{ v }}`,
	`{% for x in l %}{{ x }}{% endfor %}`, `{% for c in s %}{{ c }}.{% else %}none{% endfor %}`,
	`{% for x in l %}{{ loop.index }}/{{ loop.length }}{{ loop.first }}{{ loop.last }}{{ loop.revindex }}{{ loop.cycle('a', 'b') }}{{ loop.previtem | default('-') }}{{ loop.nextitem | default('-') }} {% endfor %}`,
	`{% for x in l if x and x != s %}{{ loop.index }}{{ x }}{{ ',' if not loop.last }}{{ loop.revindex0 }}{% else %}none{% endfor %}`,
	`{% for x in ['a', 'b', ''] | select('in', l) %}{{ loop.index }}{{ x }}{{ loop.last }} {% endfor %}.`,
	`{% for x in l | select %}{% for y in l %}{% set z = x ~ y %}{% if z > 'b' %}{{ z }}{% endif %}{% endfor %}{{ loop.index0 }};{% endfor %}`,
	`{% for x in l %}{% if x == 'a' %}{{ nope }}{% endif %}.{% endfor %}`,
	`{% for x in [0, 1, 2, 3] if x != n and (b or x == 2) %}{{ loop.index }}/{{ loop.length }}{{ loop.last }}{{ loop.previtem | default('-') }}{{ loop.nextitem | default('-') }} {% else %}none{% endfor %}`,
	`{% for x in (words if b else l) %}{{ x }} {% endfor %}`,
	"{{ s }}\n", "a{{ s }}\n\n", "a\n{% if b %}\nb\n{% endif %}\n{% if n %}c{% endif %}\n", "a\n{% for x in l %}\n{{ x }}\n{% endfor %}\n",
	"{% for x in l %}{{ x }}{% endfor %}\n", "{{ 'a' if b else n }}\n",
	`{{ [n ** 2, n // 0.5, 'a' * n, '%5s' % s, {s: 1}, s.split(none, 1)] }}`, `{{ l.index('a') }}`,
	`{% set o = [] %}{% if b %}{% set _ = o.append(1) %}{% endif %}{{ o }}`,
	`{% set ns = namespace() %}{% for x in l %}{% if x %}{% set ns.x = x %}{% endif %}{% endfor %}{{ ns.x | default('-') }}`,
	`{% for x in l + l %}{{ loop.changed(x) }} {% endfor %}`,
	`{{ lookup('list', s, 'a') }} {{ lookup('vars', 'port' if b else 'name') }}`,
}

func TestRunTimeValuesGiveWhatKnownOnesWould(t *testing.T) {
	checkAgainstKnown(t, 12, partialTemplates)
}

// grammar makes templates: each capital letter stands for one of its rules.
var grammar = map[rune][]string{
	'S': {"s", "'a'", "x", "r.stdout", "(S ~ N)", "S.strip()", "S[N:]", "L[N]", "(S if B else S)", "(S or S)", "','.join(L)", "(S | default('d'))", "ns.t"},
	'N': {"n", "1", "r.rc", "(N + N)", "(N % 2)", "(L | length)", "(N if B else N)", "(N and N)", "S.find('a')"},
	'B': {"b", "(N > 0)", "(S == S)", "(S in L)", "(B and B)", "(B or B)", "(not B)", "(r.rc is defined)", "S", "L"},
	'L': {"l", "['a', 'b']", "r.lines", "S.split(',')", "L[1:]", "(L + L)", "(L if B else L)"},
	'T': {
		"-", "{{ S }}", "{{ N }}", "\n", "TT", "TT", "{% if B %}T{% endif %}", "{% if B %}T{% else %}T{% endif %}", "{% for x in L %}T{% endfor %}",
		"{% for x in L if B %}{{ loop.index }}T{% else %}T{% endfor %}", "{% if B %}{% set x = s ~ 1 %}{% endif %}", "{% set ns.t = ns.t ~ s %}",
	},
}

func generate(random *rand.Rand, pattern string, depth int) string {
	var out strings.Builder
	for _, r := range pattern {
		if rules := grammar[r]; rules == nil {
			out.WriteRune(r)
		} else if depth <= 0 {
			out.WriteString(generate(random, rules[random.IntN(2)], depth-1))
		} else {
			out.WriteString(generate(random, rules[random.IntN(len(rules))], depth-1))
		}
	}
	return out.String()
}

func TestRandomTemplatesGiveWhatKnownValuesWould(t *testing.T) {
	const made = 100
	random, unknown := rand.New(rand.NewPCG(1, 2)), runTimeScope(t)
	var templates []string
	for range made {
		template := "{% set x = 'x' %}{% set ns = namespace(t='') %}" + generate(random, "TT{{ x if x != 'x' else none }}{{ ns.t or none }}", 4)
		if _, err := engine.Value(textOf(template), unknown); err == nil || value.IsRaised(err) {
			templates = append(templates, template)
		}
	}
	if refused := made - len(templates); refused > made/20 {
		t.Errorf("%d of %d templates were refused", refused, made)
	}
	checkAgainstKnown(t, 6, templates)
}

func TestWhatTheNodeCannotDoIsRefusedWithItsSource(t *testing.T) {
	s := runTimeScope(t)
	for _, template := range []string{
		`{{ s.expandtabs() }}`, `{{ s % 1 }}`, `x{{ [1 if b else omit] }}`, `{{ s.replace('', 'b', 1) }}`, `{% include s %}`,
		`{% set o = [[]] | list %}{% if b %}{% set _ = (o | first).append(1) %}{% endif %}`,
		`{% set o = [] %}{% set _ = (o if b else []).append(1) %}`,
	} {
		_, err := engine.Value(textOf(template), s)
		var problems diag.List
		if problems.Add(err); value.IsRaised(err) || len(problems) != 1 || !problems[0].Pos.IsValid() ||
			len(problems[0].Notes) != 1 || problems[0].Notes[0].Message != `it comes from the result "probe"` {
			t.Errorf("%s: got %+v", template, err)
		}
	}
}

func TestLittleIsLeftToTheNode(t *testing.T) {
	s := runTimeScope(t)
	for template, want := range map[string]int{
		"ip={{ s }};\n":                                       4,
		"a\n{% if b %}\nb\n{% endif %}\n":                     6,
		"a\n{% for x in l %}\n{{ x }}\n{% endfor %}\n":        13,
		"a {% if r.rc is defined %}{{ r.stdout }}{% endif %}": 6,
	} {
		text, err := s.file(template)
		if size := value.Measure(value.Unknown{Expr: text}); err != nil || size.Terms != want {
			t.Errorf("%q leaves %d terms (%v), want %d", template, size.Terms, err, want)
		}
	}
}
