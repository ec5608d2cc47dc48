package document

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func TestStringSurvives(t *testing.T) {
	pieces := []string{"a", "/", " ", "\t", "\n", "\n", "\r", "#", ": ", "- ", "---", "...", `"`, "'", `\`, "é", "😀", "\x00", "\u0085", "\u2028", "\ufeff", "{{", "|", "null"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		checkRecord(t, text)
		root := Mapping()
		Set(root, "list", Sequence(Sequence(String(text), String(text))))
		Set(root, "last", String(text))
		encoded, err := Encode(root)
		var decoded struct {
			List [][]string
			Last string
		}
		if err != nil || yaml.Unmarshal(encoded, &decoded) != nil || decoded.List[0][0] != text || decoded.Last != text {
			t.Fatalf("%q does not survive as:\n%s", text, encoded)
		}
	}
}

// checkRecord compares AppendRecord with the library.
func checkRecord(t *testing.T, text string) {
	t.Helper()
	root, record := Mapping(), Mapping()
	Set(record, "first", String(text))
	Set(record, "last", String(text))
	Set(root, "list", Sequence(record))
	want, _ := Encode(root)
	if got, err := AppendRecord([]byte("list:\n"), Field{"first", text}, Field{"last", text}); err != nil || string(got) != string(want) {
		t.Fatalf("%q gives %v and\n%s\nwant\n%s", text, err, got, want)
	}
}

func TestRecordsAreWhatTheLibraryWrites(t *testing.T) {
	for _, text := range irtest.AwkwardContents {
		checkRecord(t, strings.ToValidUTF8(text, "\ufffd"))
	}
	// Every sequence of up to four pieces, after a letter, as a block must start.
	pieces := []string{"a", " ", "\t", "\n", "#", "é", "😀"}
	texts := []string{"a"}
	for i := 0; i < len(texts); i++ {
		checkRecord(t, texts[i])
		for _, piece := range pieces {
			if utf8.RuneCountInString(texts[i]) <= 4 {
				texts = append(texts, texts[i]+piece)
			}
		}
	}
	checkRecord(t, strings.Repeat("a long line ", 40)+"\n\x00")
}

func TestStringQuotesWhatYAML11Reads(t *testing.T) {
	for _, text := range []string{"yes", "Off", "N", "0644", "1_000", "22:22", "2024-01-02", "~", "=", "<<", ".inf", "a: b"} {
		if String(text).Style != yaml.DoubleQuotedStyle {
			t.Errorf("%q is not quoted", text)
		}
	}
}

func TestReadSnippet(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name < 'k'; name++ {
		bomb += string(name) + ": &" + string(name) + " [" + strings.Repeat("*"+string(name-1)+", ", 8) + "]\n"
	}
	for text, want := range map[string]string{
		"# nothing\n":                             "{}\n",
		"a: yes\nb: 'no'\nc: 0644\nd:\n":          "a: yes\nb: 'no'\nc: 0644\nd:\n",
		"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}":   "a:\n  b: 1\n  c: 2\nd:\n  c: 3\n  b: 1\n",
		"a: >\n  b\n  c\nd: |2\n   e\nf: >-\n no": "a: |\n  b c\nd: \" e\\n\"\nf: \"no\"\n",
		"a: 1\na: 2":                              `cannot read this snippet: the key "a" is repeated`,
		"- a":                                     "cannot read this snippet: it is not a mapping",
		"a: 1\n---\nb: 2":                         "cannot read this snippet: it holds a second document",
		"a: &a [*a]":                              "cannot read this snippet: it is over the limit",
		bomb:                                      "cannot read this snippet: it is over the limit",
	} {
		root, err := ReadSnippet(ir.Snippet{YAML: text})
		var got []byte
		if err == nil {
			got, err = Encode(root)
		}
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && string(got) != want {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}
