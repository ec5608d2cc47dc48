package compiler

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolec/rolec/compiler/diag"
)

func TestAFalseTextIsTakenInOneWay(t *testing.T) {
	const mixed = "takes x for a text, and another takes it for a boolean"
	for _, text := range []string{"{{ 'fal' ~ 'se' }}", "{% if r.rc == 0 %}false{% else %}true{% endif %}"} {
		for _, c := range []struct{ first, second, want string }{
			{"x", "not x", mixed},
			{"not x", "x", mixed},
			{"x", "x == 'false'", mixed},
			{"x", "not x | bool", ""},
			{"x", "x is defined", ""},
			{"x", "x or false", ""},
			{"x", "[not x, false]", ""},
			{"x | bool", "not x", ""},
		} {
			dir := unpack(t, txtar.Parse([]byte("-- project/r/tasks/main.yml --\n- {command: a, register: r}\n- set_fact: {x: \""+text+"\"}\n"+
				"- {command: b, when: "+c.first+"}\n- {command: c, when: "+c.second+"}\n")))
			_, problems := Compile(Options{Dir: dir, Role: "r"})
			t.Run(c.first+" and "+c.second, func(t *testing.T) {
				expectOne(t, slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity != diag.Error }), c.want)
			})
		}
	}
}

func TestAConditionThatIsANumber(t *testing.T) {
	_, problems := Compile(Options{Dir: unpack(t, txtar.Parse([]byte("-- project/r/tasks/main.yml --\n- {command: a, when: 1 + 1}\n"))), Role: "r"})
	expectOne(t, problems, "this condition is an int,")
}
