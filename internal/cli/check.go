package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
)

func (a *app) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "check [PLAYBOOK]",
		Short:   "List every error and warning, and write nothing",
		Example: "  rolec check --strict\n  rolec check --role roles/nginx --platform ubuntu-24.04",
		Args:    cobra.MaximumNArgs(1),
	}
	project, targets := addProjectFlags(command), addTargetFlags(command)
	command.Flags().StringVar(&project.Role, "role", "", "check the role in `DIR` alone, with its defaults, on one host")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if project.Role != "" && len(args) > 0 {
			return errors.New("give a playbook or --role, not both")
		}
		programs, problems := compiler.Compile(project.options(a.dir, args))
		_, err := a.render(programs, problems, targets)
		if err == nil {
			a.say("no errors for %s", count(len(programs), "host"))
		}
		return err
	}
	return command
}
