package filter_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var (
	documents = flag.Int("documents", 1, "how many random documents to compute on, from the seed on")
	share     = flag.Float64("share", 0.3, "the share of the rules that is tried on each document")
)

// In dataRules, X is any value, S a string, N an integer, F a number, B a boolean, L any list, W a list of strings,
// M a list of numbers, E a record, R a list of records and D a dict. T is a template, and U the body of a loop over x.
// J is the document, and P a key that records may have.
var dataRules = map[rune][]string{
	'J': {"data", "kept"},
	'P': {"'name'", "'size'", "'on'", "'tags'", "'meta'", "'meta.a'", "'name'", "'size'"},
	'X': {
		"J.x#", "J.x#", "J.x#", "S", "N", "F", "B", "L", "D", "none", "J.nothing", "X.a", "X[X]", "X[0]", "L[N]", "D[S]", "D.b", "E[P]", "L[-1]", "X[1:]",
		"(X | default(X))", "(X.a.b | default(X))", "(L[N] | default(X))", "(X | default(X, true))", "(X or X)", "(X and X)", "(X if X else X)",
		"(D[S] | default(X))", "((X + X)[0].a | default(1))", "((X.a + 1) | string | default(X))", "(X.a | string | default(X))", "((X.a if X.b else X) | default(X))",
		"(L | first | default(X))", "(L | max | default(X))", "(X.a | length | default(X))", "((X or D).a | default(X))", "(D.get('a', D).b | default(X))", "(R[N].meta.a | default(X))",
		"(X | ternary(X, X))", "(X | ternary(1, 2, 3))", "D.get(S)", "D.get('a', X)", "(L | first)", "(L | last)", "(X | first)", "(L | min)", "(L | max)",
		"(X + X)", "(X * N)", "(X - X)", "(X | to_json | from_json)", "(X | mandatory)", "(X | reverse)", "(X | abs)", "{'a': 1, 'b': 'c'}[X]", "[1, 'b'][X]",
	},
	'S': {
		"J.s#", "'a'", "E.name", "(X ~ X)", "(S + S)", "(X | string)", "(X | to_json)", "(X | to_nice_json)", "(X | to_json(ensure_ascii=false, sort_keys=true))",
		"({'k': [X]} | to_nice_json(indent=1))", "('' ~ X | tojson)", "(X | type_debug)", "(S | trim)", "(X | trim)", "(S | lower)", "S.upper()", "(S | capitalize)",
		"S[N:]", "S[::-1]", "(S * 2)", "(L | join(S))", "S.join(W)", "(R | join(',', attribute='name'))", "(X | join)", "(S | replace(S, S))", "S.strip(S)",
		"(S | hash('sha256'))", "(S | md5)", "(X | checksum)", "(S | b64encode)", "(S | b64encode | b64decode)", "(X | quote)", "(W | max)", "(W | min(true))",
		"('%s-%d' % (X, N))", "('%5.2f|%-4s|%03d' | format(F, S, N))", "'{}:{}'.format(X, S)", "S.removeprefix(S)", "S.removesuffix(S)", "S.zfill(4)", "S.ljust(3, '.')",
		"S.partition(S)[2]", "S.rpartition('a')[0]", "(S | regex_replace('[aé]', '-'))", "(S | basename)", "(S | indent(2))",
	},
	'N': {
		"J.n#", "1", "-2", "0", "E.size", "(N + N)", "(N - N)", "(N * N)", "(N // N)", "(N % N)", "(-N)", "(N ** 2)", "(N | abs)", "(X | int)", "(X | int(7))", "(F | int)",
		"(X | length)", "(L | length)", "(D | length)", "(S | length)", "L.count(X)", "L.index(X)", "S.count(S)", "S.find(S)", "(R | sum(attribute='size'))", "([N, N] | max)",
	},
	'F': {
		"J.f#", "N", "0.5", "(F + F)", "(F - F)", "(F * F)", "(F / F)", "(N / N)", "(F // F)", "(F % F)", "(-F)", "(F | abs)", "(X | float)", "(F | round(1))",
		"(F | round(1, 'ceil'))", "(M | sum)", "(M | sum(start=F))", "(M | max)", "(M | min)",
	},
	'B': {
		"J.b#", "(not X)", "(B and B)", "(B or B)", "(X == X)", "(X != X)", "(X < X)", "(X >= X)", "(F < F)", "(F <= N)", "(N == F)", "(S < S)", "(M < M)", "(L == L)", "(D == D)",
		"(X in X)", "(X in L)", "(S in D)", "(S not in W)", "(X in [1, 'a', none])", "(X in {'a': 1})", "(S in S)", "(X is defined)", "(X.a is defined)", "(L[N] is undefined)", "(E.meta.a is defined)",
		"(X is none)", "(X is string)", "(X is number)", "(X is integer)", "(X is float)", "(X is boolean)", "(X is mapping)", "(X is sequence)", "(X is iterable)",
		"(X is true)", "(X is false)", "(X is truthy)", "(X | bool)", "(L is any)", "(L is all)", "(L is subset(L))", "(W is superset(W))", "(L is contains(X))", "(N is odd)",
		"S.startswith(S)", "S.endswith(('a', S))", "(S is search('a'))", "S.isdigit()",
	},
	'L': {
		"J.l#", "W", "M", "R", "[X, X]", "(X | list)", "(L + L)", "(L + [X])", "L[N:N]", "L[::-2]", "(L | reverse | list)", "(L if B else L)", "(L | select | list)", "(X | select | list)",
		"(L | reject('none') | list)", "(L | select('eq', X) | list)", "(L | select('in', L) | list)", "(L | map('default', 1, true) | list)", "(L | map('length') | list)",
		"(R | map(attribute=P) | list)", "(R | map(attribute=P, default=X) | list)", "(R | map(attribute=P) | select('defined') | list)", "(L | sort)", "(L | unique)", "(X | unique)",
		"(L | flatten)", "(L | flatten(1))", "([L, X] | flatten(skip_nulls=false))", "(D | dict2items)", "(D | dictsort)", "(D | dictsort(by='value', reverse=true))",
		"(D.values() | list)", "(D.items() | list)", "(R | groupby(P))", "(R | groupby('name') | map('last') | map('length') | list)", "(R | subelements('tags', true))",
		"(L | zip(L) | list)", "(W | product(M) | list)", "(W | map('extract', D) | list)", "L.copy()", "X.copy()", "(L | batch(2) | list)", "(L | batch(3, 0) | list)",
		"(W | sort | unique | union(W) | difference(W) | sort(false, true) | map('trim') | unique | select | sort(true, true) | unique | reverse | list)",
	},
	'W': {
		"J.w#", "[S, S]", "(W + W)", "S.split()", "S.split(S)", "S.rsplit('a', 1)", "S.splitlines()", "(D | list)", "(D.keys() | list)", "(L | map('string') | list)", "(L | select('string') | list)",
		"(R | map(attribute='name') | list)", "(R | map(attribute='tags', default=[]) | flatten)", "(W | sort)", "(W | sort(true, true))", "(W | unique)", "(W | unique(true))", "(W | map('upper') | list)",
		"(W | select('match', 'a') | list)", "(W | union(W) | sort(false, true))", "(W | intersect(W) | sort(false, true))", "(W | difference(W) | sort(false, true))",
		"(W | symmetric_difference(W) | sort(false, true))",
	},
	'M': {
		"J.m#", "[F, F]", "(M + M)", "(M | sort)", "(M | sort(reverse=true))", "(M | unique)", "(M | select('gt', F) | list)", "(L | select('number') | list)", "(L | map('int') | list)",
		"(R | map(attribute='size') | list)", "(range(N % 4) | list)",
	},
	'E': {"J.e#", "R[0]", "(R | last)", "(R | max(attribute='size'))", "(R | min(attribute='name'))", "{'name': S, 'size': N}", "(E | combine({'size': N}))"},
	'R': {
		"J.r#", "[E, E]", "(R + R)", "R[1:]", "(R | selectattr(P) | list)", "(R | selectattr(P, 'defined') | list)", "(R | rejectattr(P, 'eq', X) | list)", "(R | selectattr('size', 'ge', N) | list)",
		"(R | selectattr('name', 'in', W) | list)", "(R | sort(attribute=P))", "(R | sort(attribute='name,size', reverse=true))", "(R | unique(attribute=P))", "(R | map('combine', D) | list)",
		"(R | groupby('size') | map(attribute='list') | flatten)",
	},
	'D': {
		"J.d#", "E", "{'a': X}", "{S: X, 'b': X}", "(D | combine(D))", "(D | combine(D, D, recursive=true))", "(X | combine(X))", "(R | combine)", "(D | combine(D, list_merge='append_rp'))",
		"(E | combine(E, recursive=true, list_merge='prepend'))", "(D | dict2items | items2dict)", "(D | dict2items | selectattr('value') | items2dict)", "(R | items2dict('name', 'size'))",
		"(L | items2dict)", "dict(W | zip(L))", "dict(D, a=X)", "dict(X)", "D.copy()", "(R | rekey_on_member('name'))", "(D if B else D)",
	},
	'T': {
		"{% if X %}<{{ X }}>{% endif %}.", "{% if B %}{{ X }}{% elif X %}b{% else %}{{ S }}{% endif %}", "{% set v = X %}{% if B %}{% set v = X %}{% endif %}{{ v }}",
		"{% for x in L %}U{% endfor %}", "<{% for x in X %}U{% else %}none{% endfor %}>", "<{% for x in L if x %}U{% else %}{{ S }}{% endfor %}>", "<{% for x in L if x != X %}U{% endfor %}>",
		"{% for x in L %}{{ x }}{% endfor %}", "<{% for k, x in D.items() %}{{ k }}=U{% endfor %}>", "<{% for k, x in L %}{{ k }}U{% endfor %}>", "<{% for k, x in D | dictsort %}{{ k }}U{% endfor %}>",
		"<{% for k, g in R | groupby('name') %}{{ k }}:{% for x in g %}U{% endfor %}{% endfor %}>",
		"<{% for r in R %}{% set outer = loop %}{% for x in r.tags | default([]) %}{{ outer.index }}{{ r.name }}U{% endfor %}{% endfor %}>",
		"<{% for y in L %}{% for x in L if x == y %}U{% endfor %};{% endfor %}>", "{% set v %}T{% endset %}{{ v }}.", "<T|T>",
		"{% macro m(x, y=X) %}<{{ x }}{{ y }}>{% endmacro %}<{% for x in L %}{{ m(x) }}{% endfor %}>", "<{% for x in [X, X] if x %}U{% endfor %}>",
		"{% set ns = namespace(v=0) %}{% for x in M %}{% set ns.v = ns.v + x %}{{ ns.v }},{% endfor %}={{ ns.v }}",
		"{% set ns = namespace(found=false) %}{% for x in L if not ns.found %}{% if x == X %}{% set ns.found = true %}{% endif %}{{ x }}{% endfor %}={{ ns.found }}",
		"{% set ns = namespace() %}{% for x in L %}{% if x %}{% set ns.v = x %}{% endif %}{% endfor %}{{ ns.v | default('unset') }}",
		"{% set ns = namespace(v='', n=0) %}{% for r in R %}{% for x in r.tags | default([]) %}{% set ns.v = ns.v ~ x %}{% set ns.n = ns.n + 1 %}{% endfor %}{% endfor %}{{ [ns.v, ns.n] }}",
		"{% set ns = namespace(v=[]) %}{% for x in L %}{% if x not in ns.v %}{% set ns.v = ns.v + [x] %}{% endif %}{% endfor %}{{ ns.v }}",
		"{% set ns = namespace(v={}) %}{% for x in R %}{% set ns.v = ns.v | combine({x.name: x.size}) %}{% endfor %}{{ ns.v }}",
		"{% set v = [] %}{% for x in L %}{% set _ = v.append(x) %}{% endfor %}{{ v }}", "{% set v = [] %}{% for x in L %}{{ v.append([x, v | length]) }}{% endfor %}{{ v }}",
		"{% set v = [X] %}{% for x in R if x.on is defined %}{% if x.on %}{{ v.append(x.name) }}{% else %}{{ v.extend(W) }}{% endif %}{% endfor %}{{ v | to_json }}",
		"{% set v = [] %}{% for y in W %}{% for x in M %}{% if v.append(y ~ x) %}{% endif %}{% endfor %}{% endfor %}{{ v }}",
		"{% set v = {} %}{% for x in R %}{% set _ = v.update({x.name: x}) %}{% endfor %}{{ v }}", "{% set v = {'a': 1} %}{% for k, x in D.items() if x %}{{ v.update({k: x}) }}{% endfor %}{{ v }}",
		"{% set v = {} %}{% for x in W %}{% set _ = v.update({x: v.get(x, 0) + 1}) %}{% endfor %}{{ v }}",
		"{% set v = {} %}{% for x in R %}{% set _ = v.setdefault(x.name, []).append(x.size) %}{% endfor %}{{ v }}",
		"{% set v = {'a': []} %}{% for x in L %}{% set _ = v.a.append(x) %}{% endfor %}{{ v }}",
		"{% set v = [] %}{% for x in R %}{% set e = {'n': x.name} %}{% if x.size > 1 %}{{ e.update(big=true) }}{% endif %}{{ v.append(e) }}{% endfor %}{{ v }}",
		"{% set v = L | list %}{% set _ = v.insert(N, X) %}{% set _ = v.reverse() %}{{ v }}", "{% set v = L | list %}{{ v.pop() }}:{{ v }}", "{% set v = D.copy() %}{{ v.pop(S, 0) }}:{{ v }}",
		"{% set v = [] %}{% for x in R %}{% set e = x.copy() %}{{ e.update({'size': N}) }}{{ v.append([e, x.size]) }}{% endfor %}{{ v }}",
		"{% set v = [] %}{% for x in R | to_json | from_json %}{{ x.update(name=x.size) }}{{ v.append(x) }}{% endfor %}{{ v }}",
		"{% set v = L.copy() %}{% if B %}{{ v.clear() }}{% endif %}{{ v.append(X) }}{{ v }}", "{% set v = D.copy() %}{% if B %}{{ v.clear() }}{% endif %}{{ [v, D] }}",
		"{% set v = M | list %}{% set _ = v.sort() %}{% if B %}{% set _ = v.remove(F) %}{% endif %}{{ v }}",
	},
	'U': {
		"{{ x }},", "{{ loop.index }}/{{ loop.length }}:{{ x }} ", "{{ loop.revindex0 }}{{ x | to_json }}", "{{ x }}{{ ',' if not loop.last }}", "{% if not loop.first %};{% endif %}{{ x }}",
		"{{ loop.cycle('a', 'b') }}", "{{ loop.previtem | default('^') }}{{ loop.nextitem | default('$') }}.", "{% if loop.changed(x) %}{{ x }}{% endif %}.", "{{ x.a | default(X) }}.",
		"{% if x is string %}{{ x }}{% elif x is mapping %}{{ x | length }}{% else %}U{% endif %}", "{% set v = x ~ S %}{{ v }}", "{% if x is iterable %}{% for x in x %}U{% endfor %}{% endif %}", "UU",
	},
}

// These are in JSON.
var (
	randomStrings = strings.Fields(`"" "a" "a" "A" "b" "B" "ab" "name" "1" "-07" "1e3" "2.50" "true" "None" "\u0020a\tb\n" "a,b\u0020a" "it's" "\"\\\/" "\\u0041" "$(id)&%s*" "\r\n\b\f"
		"é" "É" "\u00e9a" "ß" "日本" "☃" "\ud83d\ude00" "😀a" "\u00a0" "\u2028" "\u007f\u0001" "\u001f" "Привет" "שלום" "Łódź" "Ωμέγα" "ｆ" "[1]" "{\"a\":1}"`)
	randomInts   = strings.Fields(`0 0 1 1 2 2 3 -1 -1 -2 -0 7 10 255 -2147483649 4294967296 999999999999999 1000000000000000 9007199254740993 -4611686018427387905 9223372036854775807`)
	randomFloats = strings.Fields(`0.0 -0.0 1.0 2.0 0.1 0.5 -1.5 2.50 0.25 2.675 1e3 1E-7 -1e+16 123456789.125 0.30000000000000004 9007199254740992.0 1e22 1.5e300 5e-324`)
	randomKeys   = []string{`"a"`, `"a"`, `"b"`, `"b"`, `"A"`, `"key"`, `"value"`, `"1"`, `""`, `"é"`, `"a b"`}
)

// randomJSON writes JSON of each kind that dataRules has a variable for.
type randomJSON struct{ *rand.Rand }

func (r randomJSON) several(open, end string, item func() string) string {
	items := make([]string, oneOf(r.Rand, []int{0, 1, 2, 2, 3, 3, 5}))
	for i := range items {
		items[i] = item()
	}
	return open + strings.Join(items, oneOf(r.Rand, []string{",", ", ", " ,\n\t"})) + end
}

func (r randomJSON) of(kind rune, depth int) string {
	listOf := func(kinds string) string {
		return r.several("[", "]", func() string { return r.of(oneOf(r.Rand, []rune(kinds)), depth-1) })
	}
	switch kind {
	case 's':
		return oneOf(r.Rand, randomStrings[:oneOf(r.Rand, []int{8, len(randomStrings), len(randomStrings)})])
	case 'n':
		return oneOf(r.Rand, randomInts[:oneOf(r.Rand, []int{8, len(randomInts)})])
	case 'f':
		return oneOf(r.Rand, randomFloats)
	case 'b':
		return oneOf(r.Rand, []string{"true", "false"})
	case '0':
		return "null"
	case 'l':
		return listOf(oneOf(r.Rand, []string{"x", "x", "w", "d", "nfb"}))
	case 'w':
		return listOf("s")
	case 'm':
		return listOf("nnf")
	case 'r':
		return listOf("e")
	case 'd':
		return r.several("{", "}", func() string { return oneOf(r.Rand, randomKeys) + ": " + r.of('x', depth-1) })
	case 'e':
		fields := []string{`"name":` + r.of('s', 0), `"size":` + r.of('n', 0), `"tags":` + r.of('w', 0), `"on":` + r.of('b', 0), `"meta":` + r.of('d', 0)}
		return "{" + strings.Join(fields[:min(2+r.IntN(7), len(fields))], ",") + "}"
	}
	if depth <= 0 {
		return r.of(oneOf(r.Rand, []rune("ssnnfb0")), 0)
	}
	return r.of(oneOf(r.Rand, []rune("ssnnfb0llddw")), depth)
}

// variablesOfAKind is how many the document has of each.
const variablesOfAKind = 4

func (r randomJSON) document() string {
	var fields []string
	for _, kind := range "xsnfblwmerd" {
		for i := range variablesOfAKind {
			fields = append(fields, fmt.Sprintf(`"%c%d": %s`, kind, i, r.of(kind, 2)))
		}
	}
	return "{" + strings.Join(fields, ",\n") + "}"
}

// nodeLimits matches the errors for what the manual says that the node cannot do.
var nodeLimits = regexp.MustCompile(`smaller than 2\*\*62|must be finite|the node cannot|on the node, |too large`)

// parsedOnBothSides has a document as data, which each expression parses, and as kept, which a variable holds.
func parsedOnBothSides(document string) comparison {
	parse := func(text value.Value) value.Value {
		return must(scope{value.NewDict().With("text", text)}.evaluate("text | from_json"))
	}
	var h hider
	known, hidden := parse(value.String(document)), parse(h.hide(value.String(document)))
	written := must(encode.JSON(known, encode.JSONOptions{}))
	kept := h.variable(must(value.ToData(value.NewList(parse(h.hide(value.FromExpr(written, probe)))))))
	return comparison{
		known:  scope{value.NewDict().With("data", known).With("kept", known)},
		hidden: scope{value.NewDict().With("data", hidden).With("kept", value.FromExpr(ir.OpAt.Of(kept, ir.Number(0)), probe))},
		steps:  h.steps, limits: nodeLimits,
	}
}

func TestRandomDataAnswersOnTheNodeAsInTheCompiler(t *testing.T) {
	for n := range uint64(*documents) {
		t.Run(strconv.FormatUint(*seed+n, 10), func(t *testing.T) {
			random := rand.New(rand.NewPCG(*seed+n, 0))
			document := randomJSON{random}.document()
			both := parsedOnBothSides(document)
			// The node may skip an error that cannot affect the result, so no operand fails by itself.
			g := grammar{dataRules, variablesOfAKind, func(kind rune, operand string) bool {
				_, err := both.known.answer(operand)
				return err == nil || kind == 'U'
			}}
			var cases []string
			for _, kind := range "XSNFBLWMERDT" {
				for _, rule := range dataRules[kind] {
					if random.Float64() < *share {
						cases = append(cases, g.generate(random, rule, random.IntN(4)))
					}
				}
			}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(document)
				}
			})
			both.check(t, cases)
		})
	}
}
