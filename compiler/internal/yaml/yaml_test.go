package yaml

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project/projecttest"
	"github.com/rolec/rolec/compiler/internal/value"
)

// recorded holds what ansible-core 2.20 loads from each text, with times as text.
//
//go:embed testdata/ansible.json
var recorded []byte

func read(text string) (*Node, diag.List) { return Parse(&diag.Source{Name: "f", Text: text}) }

func show(node *Node, problems diag.List) string {
	text, err := value.Repr(node.Plain())
	if err != nil || problems.HasErrors() {
		return "error"
	}
	return text
}

func TestAgreesWithAnsible(t *testing.T) {
	var cases []struct{ Text, Value string }
	if err := json.Unmarshal(recorded, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if got := show(read(c.Text)); got != c.Value {
			t.Errorf("%q: got %s, want %s", c.Text, got, c.Value)
		}
	}
}

func TestEncodings(t *testing.T) {
	for _, text := range []string{"\ufeffa: é\r\n", "\xff\xfea\x00:\x00 \x00\xe9\x00", "\xfe\xff\x00a\x00:\x00 \x00\xe9"} {
		if node, problems := read(text); show(node, problems) != "{'a': 'é'}" || node.Get("a").Pos.String() != "f:1:4" {
			t.Errorf("%q: got %s, %v", text, show(node, problems), problems)
		}
	}
}

func TestProblems(t *testing.T) {
	aliases := "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ text, pos, says string }{
		{"a: 1\nb: {{ x }}", "2:4", `"{{ name }}"`},
		{"a: 1\nb: {{ x }}/y", "2:4", `"{{ name }}"`},
		{"- a:\n   - {{ x | f('a') }} y", "2:6", `"{{ name }}"`},
		{"a:\n\tb: 1", "2:1", "indent with spaces"},
		{"a:\n  b: 1\n  \tc: 2", "3:3", "indent with spaces"},
		{"x: 1\né: echo a: b", "2:10", "whole value in quotes"},
		{"a: 1\n  b: 2", "2:4", "line it up"},
		{"a:\n  - b\n  - c\n d: 1", "4:2", "indented"},
		{"a: 1\nb:2\nc: 3", "2:1", "space after the colon"},
		{"a: 1\nb: \"x\nc: 2", "2:4", "never closed"},
		{`a: "\d"`, "1:5", "double the backslash"},
		{`a: "x" == y`, "1:8", "whole value in quotes"},
		{"a: [x\nb: 1", "2:2", "close the bracket"},
		{"a: 1\nb: *x", "2:4", "names no anchor"},
		{"a: @x", "1:4", "cannot start"},
		{"a: &x [*x]", "1:8", "cannot hold itself"},
		{"a: 1\n---\nb: 2", "2:1", "second YAML document"},
		{"a: 1\nb: \x1b", "2:4", "control character"},
		{"a: caf\xe9", "1:7", "save it as UTF-8"},
		{"$ANSIBLE_VAULT;1.1;AES256\n00", "1:1", "ansible-vault"},
		{"a: 1\na: 2", "2:1", "warning[duplicate-key]"},
		{strings.Repeat("[", 300) + strings.Repeat("]", 300), "1:202", "limit of 200"},
		{aliases, "19:18", "limit of 2000000"},
	} {
		_, problems := read(c.text)
		if len(problems) != 1 || problems[0].Pos.String() != "f:"+c.pos || !strings.Contains(problems[0].Render(), c.says) {
			t.Errorf("%.40q: got %v, want %q at %s", c.text, problems, c.says, c.pos)
		}
	}
}

func TestPosAt(t *testing.T) {
	for _, text := range []string{
		"é: é b X", "a: b\n\n   c  X", "a: 'it''s\n  X'", `a: "\t\"\u00e9\x20 \/ X"`, "a: \"b\\\n   \\ X\"", `a: "\nX"`,
		"a: | # c\n  b\n\n    c X\n", "a: >2-\n   b\n  c\n  X", "a: &n !unsafe # c\n  b X", "a: [b?c, 'd X']",
		"{\"b\": 1,\n\t\"a\": \"\\ud83d\\ude00 X\"}",
	} {
		root, problems := read(text)
		if problems != nil {
			t.Fatalf("%q: %v", text, problems)
		}
		node := root.Pairs[len(root.Pairs)-1].Value
		if node.Kind == Sequence {
			node = node.Items[1]
		}
		offset, want := strings.Index(node.Raw, "X"), node.Pos.Source.PosAt(strings.Index(text, "X"))
		if got := node.PosAt(offset); got != want || node.Slice("X", offset).Pos != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestTagsActWhenUsed(t *testing.T) {
	root, problems := read("a: !vault |\n  00\nb: 99999999999999999999\nc: !unsafe {d: ['{{ x }}']}")
	if problems != nil {
		t.Fatal(problems)
	}
	for key, want := range map[string]string{"a": "f:1:4: a value encrypted with ansible-vault", "b": "f:3:4: this integer"} {
		if err := value.Fault(root.Get(key).Value); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", key, err, want)
		}
	}
	if !root.Get("c").Get("d").Items[0].Unsafe || root.Unsafe {
		t.Error("!unsafe must mark what is below it, and nothing else")
	}
}

func TestDecodeIsNeverJSON(t *testing.T) {
	if v, err := Decode("[1e3]"); err != nil || show(FromValue(v, diag.Pos{}), nil) != "['1e3']" {
		t.Errorf("got %v, %v", v, err)
	}
	if _, err := Decode("["); !value.IsRaised(err) {
		t.Errorf("got %v, want an error that Ansible raises too", err)
	}
}

func TestVarsNamed(t *testing.T) {
	root := projecttest.New(t, map[string]string{
		"main/a.yml": "v: folder", "main.yaml": "v: file", "list.yml": "- v",
		"x/a.yml": "v: a", "x/b/c": "v: c", "x/d.txt": "v: d", "x/e~": "v: e", "x/.f": "[", "x.yml": "v: x",
	})
	for name, want := range map[string]string{"main": "'file'", "x": "'c'", "absent": "None", "list": "error"} {
		vars, problems := NewLoader().VarsNamed(root, name)
		if got := show(vars["v"], problems); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &x {b: [1, 0644, 1:30.5]}\nc: {<<: *x}", `{"a": [1e3, "\u00e9"]}`, "- !unsafe |\n  x\n- \"a\\/\\x41?\"", "a: 2001-12-14 1:02:03Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, problems := read(text)
		for _, problem := range problems {
			if problem.Pos.Line < 1 || problem.Pos.Column < 1 {
				t.Errorf("no position: %s", problem.Render())
			}
		}
		for queue := []*Node{root}; root != nil && len(queue) > 0; queue = queue[1:] {
			node := queue[0]
			if pos := node.PosAt(len(node.Raw)); pos.Line < node.Pos.Line {
				t.Errorf("the value at %v ends at %v", node.Pos, pos)
			}
			queue = append(queue, node.Items...)
			for _, pair := range node.Pairs {
				queue = append(queue, pair.Key, pair.Value)
			}
		}
	})
}
