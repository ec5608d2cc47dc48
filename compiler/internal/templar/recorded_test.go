package templar_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/internal/encode"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func TestConformanceSuite(t *testing.T) {
	book := parseFile(t, "../../../conformance/suite/templates.json")
	s := newScope(book.Get("vars"))
	s.vars["inventory_hostname"] = value.String("node")
	s.vars["groups"] = value.NewDict().With("all", value.Strings([]string{"node"}))
	s.vars["group_names"] = value.Strings([]string{"ungrouped"})
	s.vars["ansible_check_mode"] = value.Bool(false)
	s.vars["ansible_managed"] = value.String("Ansible managed")
	for _, c := range book.Get("cases").Items {
		name, _ := c.Get("name").Text()
		template, _ := c.Get("template").Text()
		want, _ := c.Get("expected").Text()
		if got, err := s.file(template); err != nil || got != ir.Text(want) {
			t.Errorf("%s: %q\n got %q, %v\nwant %q", name, template, got, err, want)
		}
	}
}

type recordedCase struct{ kind, text, answer string }

func recordedCases(t testing.TB) []recordedCase {
	t.Helper()
	book, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var cases []recordedCase
	lines := strings.Split(string(book), "\n")
	for i, line := range lines {
		if kind, text, _ := strings.Cut(line, " "); kind != "" && kind != "#" {
			cases = append(cases, recordedCase{kind, strings.NewReplacer("⏎", "\n", "␍", "\r").Replace(text), strings.TrimSpace(lines[i+1])})
		}
	}
	return cases
}

func (c recordedCase) run(s *scope) (ir.Expr, error) {
	var v value.Value
	var err error
	switch c.kind {
	case "value":
		v, err = engine.Value(textOf(c.text), s)
	case "when":
		v, err = engine.Expression(textOf(c.text), s)
	default:
		var text ir.Expr
		if text, err = s.file(c.text); err == nil {
			v = value.FromExpr(text, value.Source{})
		}
	}
	if err != nil {
		return nil, err
	}
	return encode.JSON(v, encode.JSONOptions{Unicode: true})
}

// The cases share one scope, so one that changed a variable would fail a later one.
func TestAgreesWithAnsible(t *testing.T) {
	s := usualScope(t)
	for _, c := range recordedCases(t) {
		got, err := c.run(s)
		if err != nil {
			got = ir.Text("error")
		}
		if got != ir.Text(c.answer) {
			t.Errorf("%s %s\n got %s (%v)\nwant %s", c.kind, c.text, got, err, c.answer)
		}
	}
}
