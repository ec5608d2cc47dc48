package filter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/value"
)

// eachOf returns the expression for a filter's answers on each of a list of the node's.
func eachOf(list, call string) string { return fmt.Sprintf("node.%s | map(%s) | to_json", list, call) }

func words(text string) value.Value { return value.Strings(strings.Fields(text)) }

func TestTextFiltersAnswerOnTheNodeAsInTheCompiler(t *testing.T) {
	node := value.NewDict().
		With("texts", value.Strings([]string{"", "it's a-b (c)d 1x\u00a0éA", "ßa ªb", "A1", "a\n\nb\n", "a/b+c d~%41&=☃", "aXbXc"})).
		With("encoded", words("a+b%2B %C3%a9%zz%4 % %%41")).With("digits", words("ff 0xFF -0x_f 1_0 0b11 0o17 9 1.5 1e2 g _1 +7 0644")).
		With("sizes", words("10 1K 1.5kilobyte 2MB .5b 2.5 3BYTE 1t")).With("switches", value.Strings([]string{" No\n", "o ff", "", "yes", "0"})).
		With("mixed", value.String(`["17", 17, null, 1023, 1024, 1.5e9, -5000, {"a b": "c&d", "e": null}, [["k", 1]], [[1]]]`)).
		With("paths", words("/ // ///a //a/.. /../a a/./b//c/ a/.. a/../../b/.. ../.. 0/00")).
		With("word", value.String("X")).With("n", value.Int(5<<20))
	expressions := []string{
		eachOf("texts", "'title'"), eachOf("texts", "'urlencode'"), eachOf("texts", "'comment'"), eachOf("texts", "'comment', 'xml'"),
		eachOf("texts", "'to_uuid'"), eachOf("texts", "'to_uuid', '00ff0a27-5c25-0000-0000-000000000000'"), eachOf("texts", "'replace', 'X', node.word ~ '-', 1"),
		"node.texts | select('lower') | join('|')", "node.texts | select('upper') | join('|')", "node.texts[1].title() ~ node.texts[2].title()",
		"[node.texts[-1].rfind(node.word), node.texts[1].rfind('A'), node.word.rfind(''), node.word.rfind('y')]", "node.word.rindex('y')",
		eachOf("paths", "'normpath'"), "node.texts[0] | normpath",
		eachOf("encoded", "'urldecode'"), "{'q': node.texts[5], 'n': node.n} | urlencode", "node.n | urlencode",
		"(node.mixed | from_json)[:-1] | map('urlencode') | to_json", "(node.mixed | from_json)[-1] | urlencode",
		eachOf("digits", "'int', -1, 16"), eachOf("digits", "'int', base=8"), eachOf("digits", "'int', none, 2"), "(node.mixed | from_json)[:3] | map('int', base=8) | to_json",
		eachOf("sizes", "'human_to_bytes'"), eachOf("sizes", "'human_to_bytes', 'M'"), "(node.n ~ 'Kb') | human_to_bytes(isbits=true)",
		"(node.n ~ 'Kb') | human_to_bytes", "(node.n ~ 'Bytes') | human_to_bytes", "node.word | human_to_bytes",
		"(node.mixed | from_json)[3:7] | map('human_readable') | to_json", "node.n | human_readable(true, 'k')", "node.word | human_readable",
		"node.switches | select('truthy', convert_bool=true) | to_json", "node.mixed | from_json | select('falsy', convert_bool=true) | to_json",
		"node.sizes | batch(3) | to_json", "node.sizes | batch(3, 0) | to_json", "node.sizes[:0] | batch(2) | to_json", "node.mixed | from_json | batch(5) | last | to_json",
		"node.encoded | zip_longest([1], node.switches) | to_json", "[1, 2] | zip_longest(node.encoded, fillvalue='-') | to_json",
	}
	checkOnNodes(t, scope{value.NewDict().With("node", node)}, expressions)
}

func TestVersionsAreOrderedOnTheNodeAsInTheCompiler(t *testing.T) {
	node := value.NewDict().With("strict", words("1.2 1.2.0 1.02.1 1.10 1.2a1 1.2b0 1.2a10")).
		With("semver", words("1.2.3 1.10.0 1.2.3+b 1.2.3-1 1.2.3-rc 1.2.3-rc.2 1.2.3-rc.10 1.2.3-rc.a 1.2.3--"))
	checkOnNodes(t, scope{value.NewDict().With("node", node)}, []string{
		"node.strict | select('version', '1.2', 'eq', strict=true) | join(' ')", "node.strict | select('version', '1.2a2', '>', strict=true) | join(' ')",
		"node.semver | select('version', '1.2.3', '<', version_type='semver') | join(' ')", "node.semver | select('version', node.semver[5], '>', version_type='semver') | join(' ')",
		"node.strict[0] is version('1.2.3', version_type='semver')", "node.semver[3] is version('1.2', strict=true)", "node.strict[0] is version('x', strict=true)",
	})
}

func TestAPatternMayHavePlainRunTimeParts(t *testing.T) {
	node := value.NewDict().With("ip", value.String("10.0.1")).With("broken", words("a( * [")).With("name", value.String("É b-#~.")).
		With("lines", value.Strings([]string{"10.0.1", "10x0☃1 a", "10\n0.1", "110.0.12", "10.0.", "É b-#~", "É B-#~!"}))
	known := scope{value.NewDict().With("node", node)}
	checkOnNodes(t, known, []string{
		"node.lines | select('match', node.ip) | to_json", "node.lines | select('search', '(?:' ~ node.ip ~ ')$') | to_json",
		"node.lines | select('match', node.name, ignorecase=true) | to_json", "node.lines | select('search', node.ip | regex_escape ~ node.ip[:0]) | to_json",
		// The node fails on special characters. These make patterns that fail in Python too.
		"'a(' is match(node.broken[0])", "'*' is match(node.broken[1])", "'[' is search(node.broken[2])",
		eachOf("lines", `'regex_replace', '(1?)' ~ node.ip, '<\\1>'`), "'10x0x1y' is match(node.ip ~ '\\\\.')",
	})
}
