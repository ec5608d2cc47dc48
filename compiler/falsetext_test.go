package compiler

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func TestAFalseTextIsTakenInOneWay(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          []string
	}{
		{"x", "not x", []string{"second"}},
		{"not x", "x", []string{"first"}},
		{"x", "x and true", nil},
		{"x | bool", "not x", nil},
		{"x | bool", "x == 'false'", []string{"second"}},
	} {
		dir := unpack(t, txtar.Parse([]byte("-- project/r/tasks/main.yml --\n- set_fact: {x: \"{{ 'fal' ~ 'se' }}\"}\n"+
			"- {debug: {msg: first}, when: "+c.first+"}\n- {debug: {msg: second}, when: "+c.second+"}\n")))
		programs, problems := Compile(Options{Dir: dir, Role: "r"})
		if got := messagesOf(programs); problems.HasErrors() || !slices.Equal(got, c.want) {
			t.Errorf("%s, then %s: got %v and %v, want %v", c.first, c.second, got, problems, c.want)
		}
	}
}

func TestAConditionThatIsANumber(t *testing.T) {
	_, problems := Compile(Options{Dir: unpack(t, txtar.Parse([]byte("-- project/r/tasks/main.yml --\n- {command: a, when: 1 + 1}\n"))), Role: "r"})
	expectOne(t, problems, "this condition is an int,")
}
