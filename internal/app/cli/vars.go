package cli

import (
	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
)

func (a *app) varsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "vars HOST [NAME]",
		Short: "Show a host's variables, and where each was set",
		Long: "Show a host's variables as each role and play leaves them: the value, where it " +
			"is set, and the definitions that it overrides. With NAME, show that variable alone.",
		Example: "  rolec vars etcd1\n  rolec vars etcd1 etcd_version",
		Args:    cobra.RangeArgs(1, 2),
	}
	project := addProjectFlags(command)
	command.Flags().StringVar(&project.Playbook, "playbook", "", "read `FILE` in place of site.yml")
	command.RunE = func(_ *cobra.Command, args []string) error {
		host, name := args[0], append(args, "")[1]
		project.ModulesFromLock, project.Tentative = true, true
		variables, problems := compiler.Variables(project.options(a.dir, nil), host, name)
		for i, variable := range variables {
			varies := i > 0 && variables[i-1].Name == variable.Name || i+1 < len(variables) && variables[i+1].Name == variable.Name
			a.showVariable(variable, varies)
		}
		return a.report(problems, false)
	}
	return command
}

func (a *app) showVariable(variable compiler.Variable, varies bool) {
	if variable.Problem != "" {
		a.say("%s has no value yet: %s", variable.Name, variable.Problem)
	} else {
		a.say("%s = %s", variable.Name, variable.Value)
	}
	if varies {
		a.say("  in        %s", variable.Where)
	}
	for i, definition := range variable.Definitions {
		verb := "overrides"
		if i == 0 {
			verb = "set by"
		}
		a.say("  %-9s %s (%s)", verb, definition.Pos, definition.Origin)
	}
}
