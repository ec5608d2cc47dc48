package origin

import (
	"fmt"
	"testing"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/templar"
)

func TestTextFindsTheLineThatWasWritten(t *testing.T) {
	const loop = "a:\n{% for x in xs %}\n  - {{ x }}\n{% endfor %}\n  - end\n"
	for name, test := range map[string]struct {
		template, rendered string
		line, column       int
		want               string
	}{
		"no template":           {"a: 1\nb: é 2\n", "a: 1\nb: é 2\n", 2, 6, "t:2:6 true"},
		"in a loop":             {loop, "a:\n  - 1\n  - 2\n  - 3\n  - end\n", 3, 5, "t:3:5 false"},
		"after a loop":          {loop, "a:\n  - 1\n  - 2\n  - 3\n  - end\n", 5, 5, "t:5:5 true"},
		"after an expression":   {"a: [{{ x }}, 5]\n", "a: [long, 5]\n", 1, 11, "t:1:5 false"},
		"after a comment":       {"{# one\ntwo #}\na: 1", "a: 1", 1, 4, "t:3:4 true"},
		"no last line break":    {"a: 1\nb: {{ x }}", "a: 1\nb: 2", 2, 4, "t:2:4 false"},
		"twins with neighbours": {"a:\n  - x\nb: {{ y }}\nc:\n  - x\n", "a:\n  - x\nb: 1\nc:\n  - x\n", 5, 5, "t:5:5 true"},
		"twins with none":       {"{% if a %}\nx: {{ b }}\n{% else %}\nx: {{ c }}\n{% endif %}\n", "x: 1\n", 1, 4, " false"},
		"from a variable":       {"a: 1\n{{ more }}\n", "a: 1\nb: 2\nc: 3\n", 3, 1, " false"},
		"past the end":          {"a: [", "a: [", 2, 1, " false"},
	} {
		source := &diag.Source{Name: "t", Text: test.template}
		text := &Text{Template: templar.Text{Source: source.Text, PosAt: source.PosAt}}
		pos, verbatim := text.Locate(diag.Pos{Source: &diag.Source{Text: test.rendered}, Line: test.line, Column: test.column})
		if got := fmt.Sprint(pos, " ", verbatim); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
