package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/app/plan"
	"github.com/rolec/rolec/internal/shared/warning"
)

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "plan [PLAYBOOK]",
		Short: "Show each host's steps in order, and what restarts what",
		Long: "Show each host's steps in order, and which change restarts which unit. " +
			"PLAYBOOK is site.yml by default. No secret is needed or shown.",
		Example: "  rolec plan -l etcd1\n  rolec plan --format mermaid",
		Args:    cobra.MaximumNArgs(1),
	}
	project := addProjectFlags(command)
	strict := command.Flags().Bool("strict", false, "fail on warnings too")
	format := addFormatFlag(command, "text", "json", "mermaid")
	command.Flags().StringVar(&project.Group, "group", "", "plan for any member of `GROUP`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		project.Redact, project.Tentative, project.Controller = true, true, true
		programs, problems := compiler.Compile(project.options(a.dir, args))
		if err := a.report(warning.Unsilenced(problems, programs), *strict); err != nil {
			return err
		}
		switch format.chosen[0] {
		case "json":
			fmt.Fprint(a.stdout, plan.JSON(programs))
		case "mermaid":
			fmt.Fprint(a.stdout, plan.Mermaid(programs))
		default:
			for i, program := range programs {
				if i > 0 {
					fmt.Fprintln(a.stdout)
				}
				fmt.Fprint(a.stdout, plan.Text(program))
			}
		}
		return nil
	}
	return command
}
