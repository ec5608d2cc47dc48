package module

import (
	"github.com/rolec/rolec/compiler/internal/facts"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Assignment gives variables to the host, for the rest of the playbook. One of
// Facts, Included and Gathered is set, and each has its own precedence.
type Assignment struct {
	// When is the run-time condition under which it happens.
	When ir.Expr
	// Facts are finished values, as set_fact makes them.
	Facts *value.Dict
	// Cached says that the Facts appear in ansible_facts too.
	Cached bool
	// Included variables are rendered each time that they are read.
	Included yaml.Vars
	// Gathered facts appear in ansible_facts, and as variables with Prefix
	// before their names.
	Gathered *value.View
	Prefix   string
}

// Assign makes an assignment if the call succeeds.
func (c *Call) Assign(assignment Assignment) {
	assignment.When = ir.Truth(true)
	c.assignments = append(c.assignments, assignment)
}

// Later returns a function that adds steps at this point of the call, even
// after the module has returned. With it a fact is probed only if it is read.
func (c *Call) Later() func(...ir.Step) {
	slot := &ir.If{Cond: ir.Truth(true)}
	c.Emit(slot)
	return func(steps ...ir.Step) { slot.Then = append(slot.Then, steps...) }
}

func onlyIf(cond ir.Expr, assignments []Assignment) []Assignment {
	for i := range assignments {
		assignments[i].When = ir.And(cond, assignments[i].When)
	}
	return assignments
}

// gather gives the host facts whose variables have a prefix.
func (c *Call) gather(gathered *value.View) {
	c.Return("ansible_facts", facts.AsVariables(gathered))
	c.Assign(Assignment{Gathered: gathered, Prefix: facts.Prefix})
}

// addFact gives the host a fact that has no prefix as a variable.
func (c *Call) addFact(name string, fact value.Value) {
	gathered := &value.View{
		Keys: func() ([]string, error) { return []string{name}, nil },
		Get: func(key string) value.Value {
			if key != name {
				return value.Missing("there is no fact %q", key)
			}
			return fact
		},
	}
	c.Return("ansible_facts", gathered)
	c.Assign(Assignment{Gathered: gathered})
}
