package shlex

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"":                   {},
		" a\tb\r\nc ":        {"a", "b", "c"},
		`a"b c"'d e' '' #f`:  {"ab cd e", "", "#f"},
		`a\ b \' 'c\' é`:     {"a b", "'", `c\`, "é"},
		`"\"\\\$\n" $x;y|z*`: {`"\\$\n`, "$x;y|z*"},
		"a\\\nb":             {"a\nb"},
		`a "b`:               nil,
		`a\`:                 nil,
	} {
		got, err := Split(text)
		if diff := cmp.Diff(want, got); diff != "" || (err != nil) != (want == nil) {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestWords(t *testing.T) {
	got, err := Words("a '#b' c#d e\nf")
	if diff := cmp.Diff([]Word{{"a", 0, 1}, {"#b", 2, 6}, {"c", 7, 8}, {"f", 13, 14}}, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}
