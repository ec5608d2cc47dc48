package module

import (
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
