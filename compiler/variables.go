package compiler

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// Variable is a variable of a host, as one part of the playbook leaves it.
type Variable struct {
	Name string
	// Where names the first role or play that leaves it so.
	Where string
	// Value is the value in words. It is empty if Problem says why there is none yet.
	Value, Problem string
	// Definitions lists the places that set it: the winner, then those it overrides.
	Definitions []Definition
}

// Definition is one place that sets a variable.
type Definition struct {
	// Origin is the level of precedence, such as "role defaults".
	Origin string
	Pos    diag.Pos
}

// Variables explains the variable of that name for a host, or all of its
// variables if name is empty. They are sorted by name, and one whose value
// differs among roles and plays is listed once for each value. Secrets are redacted.
func Variables(options Options, host, name string) ([]Variable, diag.List) {
	options.Redact, options.Supply, options.watcher = true, nil, &lower.Watcher{Host: host, Name: name}
	hosts, done := compile(options, func(program *ir.Program) string { return program.Host.Name })
	problems := done.problems()
	if done.playbook == nil {
		return nil, problems.Merged()
	}
	var variables []Variable
	for _, view := range options.watcher.Views {
		variable := Variable{Name: view.Name, Where: view.Where}
		if text, known := ir.Known(view.Value); view.Err != nil {
			variable.Problem = view.Err.Error()
		} else if known {
			variable.Value = text
		} else {
			variable.Problem = "only the node knows it"
		}
		for _, definition := range view.Definitions {
			variable.Definitions = append(variable.Definitions, Definition(definition))
		}
		variables = append(variables, variable)
	}
	slices.SortStableFunc(variables, func(a, b Variable) int { return strings.Compare(a.Name, b.Name) })

	if !slices.Contains(hosts, host) && len(hosts) > 0 {
		problems.Add(diag.Errorf(diag.Pos{}, "no play is for a host named %q", host).WithHint("%s", wording.Hint(host, hosts, "name a host of the inventory")))
	} else if len(variables) == 0 && name != "" && len(hosts) > 0 {
		problems.Add(diag.Errorf(diag.Pos{}, "%s has no variable %q", host, name).
			WithHint("%s", wording.Hint(name, options.watcher.Names, "leave out the name to see them all")))
	}
	return variables, done.conceal(problems).Merged()
}
