package filter_test

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
)

var seed = flag.Uint64("seed", 1, "the seed of the random expressions")

// grammar has rules for each of some capital letters. The first rule of each ends an expression.
type grammar struct {
	rules map[rune][]string
	// variables is how many there are of each kind: a # becomes the number of one.
	variables int
	// admits, if set, says whether an operand will do.
	admits func(kind rune, operand string) bool
}

// In shellRules, S is a string, N an integer, F a float, B a boolean, L a list of strings, V a version and P a pattern.
var shellRules = map[rune][]string{
	'S': {
		"node.s#", "'a'", "' '", `'"$x\\*'`, "(S ~ N)", "(S + S)", "(B | string)", "(S or S)", "(S if B else S)", "(B | ternary(S, S))",
		"(S | trim)", "S.strip(S)", "S.lstrip()", "S.rstrip('\\n*é')", "(S | lower)", "(S | upper)", "S[N:]", "S[:N]", "S[::-1]",
		"(S[N] | default('-'))", "(L[N] | default(S))", "L[0]", "(S | default('d', true))", "(L | first | default(''))", "(L | last)", "(S | last)",
		"(L | join(S))", "(S | replace(S, S))", "(S | b64encode)", "(S | b64encode | b64decode)", "(S | quote)", "(S | regex_escape)",
		"(S | regex_search(P) or '')", `(S | regex_replace(P, '<\\g<0>&>'))`, "(S | regex_replace(S | regex_escape, '-'))",
		"(S | basename)", "(S | dirname)", "([S, S] | path_join)", "(S | indent(2))", "('%s:%d' % (S, N))",
		"(L | string)", "({'k': (S, N, B)} | string)", "(L | max | default(''))",
	},
	'N': {
		"node.n#", "1", "-2", "(N + N)", "(N - N)", "(N * N)", "(N // N)", "(N % N)", "(-N)", "(N | abs)", "([N, N] | max)", "(N if B else N)",
		"(S | length)", "(L | length)", "(S | int)", "(N | string | int)", "(V | int(7))", "S.find(S)", "(B | int)",
		"(F | int)", "(F | round | int)", "(N | round)", "(L | map('length') | sum)", "(L | map('int') | min | default(5))",
	},
	'F': {
		"(node.n# % 100000 / 8)", "(F * 0.7)", "(F + F)", "(F - N % 99)", "(F / (N % 7))", "(-F)", "(F | abs)", "(V | float)", "(S | float)", "([F, 1.5] | max)",
		"(F | round(1))", "(F | round(2, 'floor'))", "(F | round(0, 'ceil'))", "((N % 999) | float)",
	},
	'B': {
		"node.b#", "(not B)", "(B and B)", "(B or B)", "(not S)", "(not L)", "(N == N)", "(N < N)", "(N >= N > N)", "(N is even)",
		"(F < F)", "(F >= 1)", "(F == F)", "(not F)",
		"(S == S)", "(S != S)", "(S < S)", "(S >= S)", "(L == L)", "(S in S)", "(S in L)", "(S not in L)", "(N in [N, 1])", "(L[N] is defined)",
		"S.startswith(S)", "S.endswith(S)", "(S | bool)", "(S is match(P))", "(S is search(P))", "(V is version(V, '<'))", "(V is version('1.10', '>='))",
	},
	'L': {
		"node.l#", "[S, S]", "S.split()", "S.split(S)", "(S | split('a', 1))", "S.splitlines()", "(L + L)", "L[N:]", "(L | reverse)", "(L if B else L)",
		"(L | map('trim'))", "(L | select)", "(L | reject('eq', S))", "(L | select('search', P))", "(L | unique)", "(L | difference(L))", "(S | regex_findall(P))",
		"((L + L) | sort)", "(L | sort(true, true))", "(L | map('length') | sort(reverse=true) | map('string'))",
	},
	'V': {"node.v#", "(N | abs ~ '.' ~ V)"},
	'P': {`'a'`, `'^-'`, `'\\s+'`, `'[0-9]+$'`, `'(a|\\*)+?.'`, `'\\b\\w'`, `'x*'`, `'(?i)^[^A]'`, `'[\\\\"é]'`},
}

func (g grammar) generate(random *rand.Rand, pattern string, depth int) string {
	var out strings.Builder
	for _, r := range pattern {
		switch rules := g.rules[r]; {
		case r == '#':
			out.WriteString(strconv.Itoa(random.IntN(g.variables)))
		case rules == nil:
			out.WriteRune(r)
		case r == 'P':
			out.WriteString(oneOf(random, rules))
		case depth <= 0:
			out.WriteString(g.generate(random, rules[0], 0))
		default:
			out.WriteString(g.operand(random, r, depth))
		}
	}
	return out.String()
}

func (g grammar) operand(random *rand.Rand, kind rune, depth int) string {
	for {
		if operand := g.generate(random, oneOf(random, g.rules[kind]), depth-1-random.IntN(2)); g.admits == nil || g.admits(kind, operand) {
			return operand
		}
	}
}

func oneOf[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

var (
	awkwardTexts = []string{
		"", " ", "a", "-n", "-e a\\tb", "--", "!", "(", "=", "*", "[a-z]?", "it's", `"$HOME" $(id) ` + "`id`", `\`, `a\nb\\`, "%s%d&", "~/a//b/",
		"a\nb a\n\n", "\n", " \ta\r\n", "Café ☃ à ß", "é", "日本", "Yes", "-007", " 12 ", "1e3", "0", "x;a|b", "{{ a }}",
	}
	awkwardNumbers  = []int64{0, 1, -1, 2, 3, -3, 7, 10, 255, -2147483649, 4294967296, 9007199254740993}
	awkwardVersions = []string{"1", "1.10", "1.9.2", "01.10.0", "2.0-rc1", "5.15.0-91-generic", "v1.2", "10", "1.99999999999999999999"}
)

func awkwardNode(random *rand.Rand) *value.Dict {
	node := value.NewDict()
	for i, text := range awkwardTexts {
		list := value.NewList()
		for range i % 4 {
			list.Append(value.String(awkwardTexts[random.IntN(len(awkwardTexts))]))
		}
		digit := strconv.Itoa(i)
		node.With("s"+digit, value.String(text)).With("l"+digit, list).With("b"+digit, value.Bool(i%2 == 0)).
			With("n"+digit, value.Int(awkwardNumbers[i%len(awkwardNumbers)])).With("v"+digit, value.String(awkwardVersions[i%len(awkwardVersions)]))
	}
	return node
}

// The shell's operators have the meaning of Python's, which the compiler folds.
func TestRandomExpressionsAnswerOnTheNodeAsFolded(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	var expressions []string
	for _, kind := range "SNFBL" {
		// Every rule is tried, with operands by chance.
		for _, rule := range shellRules[kind] {
			for depth := range 2 {
				expressions = append(expressions, grammar{rules: shellRules, variables: len(awkwardTexts)}.generate(random, rule, 2*depth))
			}
		}
	}
	checkOnNodes(t, scope{value.NewDict().With("node", awkwardNode(random))}, expressions)
}
