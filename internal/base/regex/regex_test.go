package regex

import (
	"errors"
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"
)

var answersPath = flag.String("answers", "testdata/answers.tsv", "what testdata/record.py printed")

// answer is what Python's re.sub returned, or else the error that it raised.
type answer struct{ pattern, replacement, text, result, fault string }

func answers(t *testing.T) []answer {
	t.Helper()
	data, err := os.ReadFile(*answersPath)
	if err != nil {
		t.Fatal(err)
	}
	var all []answer
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		raised := strings.HasPrefix(fields[3], "!")
		for i, field := range fields {
			if fields[i], err = strconv.Unquote(strings.TrimPrefix(field, "!")); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
		}
		all = append(all, answer{fields[0], fields[1], fields[2], choose(raised, "", fields[3]), choose(raised, fields[3], "")})
	}
	return all
}

func TestSubAgreesWithPython(t *testing.T) {
	for _, want := range answers(t) {
		var got string
		re, err := Compile(want.pattern, 0)
		if err == nil {
			got, err = re.Sub(want.text, want.replacement, 0)
		}
		var fault *Error
		if errors.As(err, &fault) && (want.fault == fault.Error() || want.fault == fault.Message) {
			continue
		}
		if err != nil || want.fault != "" || got != want.result {
			t.Errorf("got %q, %v; want %#v", got, err, want)
		}
	}
}

func TestFramings(t *testing.T) {
	re, err := Compile(`a|ab`, IgnoreCase)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name       string
		find       func(string) (*Match, error)
		text, want string
	}{
		{"Search", re.Search, "xAb", "A"},
		{"Match", re.Match, "xab", ""},
		{"Match", re.Match, "abx", "a"},
		{"FullMatch", re.FullMatch, "ab", "ab"},
		{"FullMatch", re.FullMatch, "ab\n", ""},
	} {
		got := ""
		match, err := test.find(test.text)
		if match != nil {
			got, _ = match.Group(0)
		}
		if err != nil || got != test.want {
			t.Errorf("%s(%q) = %q, %v; want %q", test.name, test.text, got, err, test.want)
		}
	}
}

func TestHolesAreNeverSyntax(t *testing.T) {
	for _, parts := range [][]string{{"[", "]"}, {`\`, ""}, {"a{", "}"}, {"", "*"}, {"(?", ")"}, {"(?P<", ">)"}, {`(a)\1`, ""}} {
		if _, err := Prepare(parts, 0); err == nil {
			t.Errorf("Prepare(%q) succeeded", parts)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add(`^(?P<a>[^#\s]+?){2,}(?<!x)\1|\b$`)
	f.Fuzz(func(t *testing.T, pattern string) {
		portable, err := Prepare([]string{pattern}, 0)
		if err != nil {
			return
		}
		ere, _ := portable.ERE()
		if parts := portable.Program().Parts; len(parts) != 1 || strings.ContainsAny(parts[0], "\n\x00") || strings.Contains(ere, "\n") {
			t.Errorf("%q became %q and %q", pattern, parts, ere)
		}
	})
}
