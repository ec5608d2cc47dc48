package shell

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func TestSearchAndSubstitute(t *testing.T) {
	hole := &ir.Var{Name: "hole", Of: ir.String}
	pattern := func(source string) ir.Pattern { return ir.Pattern{Source: ir.Text(source)} }
	search := func(p ir.Pattern, text string, all bool) ir.Expr {
		return ir.OpJoin.Of(&ir.Search{Pattern: p, Subject: ir.Text(text), All: all}, ir.Text("|"))
	}
	substitute := func(p ir.Pattern, with, text string, limit int) ir.Expr {
		return &ir.Substitute{Pattern: p, Replacement: ir.Text(with), Subject: ir.Text(text), Limit: limit}
	}
	tests := []struct {
		got  ir.Expr
		want string
	}{
		{search(pattern(`v(\d+)(-rc)?\.(\d+)`), "etcd v3.05 v4.1", false), "v3.05|3||05"},
		{search(pattern(`\w+`), "José, 2", true), "José|2"},
		{search(pattern(`z`), "", true), ""},
		{search(ir.Pattern{Source: ir.Text(`^B$`), IgnoreCase: true, Multiline: true}, "a\nb\n", false), "b"},
		{substitute(pattern(`(?P<x>a)`), `\g<x>&\n`, "aaa\n\n", 2), "a&\na&\na\n\n"},
		{substitute(pattern(``), `-`, "é=", 0), "-é-=-"},
		{substitute(ir.Pattern{Source: ir.Concat(ir.Text("^"), ir.OpRegexEscape.Of(hole), ir.Text(`\b`))}, "x", "a. b a. b", 0), "x a. b"},
	}
	steps := []ir.Step{&ir.Set{Var: hole, Value: ir.Text("a. b")}}
	var want []string
	for _, test := range tests {
		steps = append(steps, &ir.Print{Message: ir.Concat(ir.Text("<"), test.got, ir.Text(">"))})
		want = append(want, "<"+test.want+">")
	}
	eachNode(t, func(t *testing.T, n *testNode) {
		n.apply(task(steps...)).want("ok=1 changed=0 failed=0").says(want...)
		n.boot(task(steps...)).want("ok=1 changed=0 failed=0").says(want...)
		n.apply(task(&ir.Print{Message: substitute(pattern("a"), `\1`, "b", 0)})).want("ok=0 changed=0 failed=1").says("refers to a group")
	})
}

func TestTheMatcherIsIncludedOnlyWhenUsed(t *testing.T) {
	for source, want := range map[string]string{`^#?\s*Port `: "ere", `^Port (?!22)`: "matcher", `^Port \d`: "matcher digits", `\bPort`: "matcher words"} {
		script, err := Apply(program(task(&ir.Edit{Path: ir.Text("/f"), Change: &ir.Line{Absent: true, Match: &ir.Pattern{Source: ir.Text(source)}}})))
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{"ere", "matcher", "replace", "words", "digits"} {
			if included := strings.Contains(string(script), "regex_"+part+"_awk="); included != strings.Contains(want, part) {
				t.Errorf("for %s, whether %s is included is %t", source, part, included)
			}
		}
	}
}
