package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/plan"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/packed"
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
		defer boundGarbage()()
		project.Redact, project.Tentative, project.Controller = true, true, true
		options := project.options(a.dir, args)
		switch format.chosen[0] {
		case "json":
			return showPlans(a, options, *strict, plan.HostJSON, func(hosts []packed.Text) { plan.WriteJSON(a.stdout, hosts) })
		case "mermaid":
			return showPlans(a, options, *strict, plan.PictureOf, func(hosts []plan.Picture) { fmt.Fprint(a.stdout, plan.Mermaid(hosts)) })
		}
		text := func(program *ir.Program) packed.Text { return packed.Of([]byte(plan.Text(program))) }
		return showPlans(a, options, *strict, text, func(hosts []packed.Text) {
			for i, host := range hosts {
				if i > 0 {
					fmt.Fprintln(a.stdout)
				}
				fmt.Fprintf(a.stdout, "%s", host.Bytes())
			}
		})
	}
	return command
}

// showPlans describes each host as soon as it is compiled, and shows all unless there are errors.
func showPlans[T any](a *app, options compiler.Options, strict bool, describe func(*ir.Program) T, show func([]T)) error {
	type described struct {
		ir.Host
		plan T
	}
	all, problems := compiler.Each(options, func(program *ir.Program) described { return described{program.Host, describe(program)} })
	hosts := lists.Map(all, func(host described) ir.Host { return host.Host })
	if err := a.report(warning.UnsilencedOn(problems, hosts), strict); err != nil {
		return err
	}
	show(lists.Map(all, func(host described) T { return host.plan }))
	return nil
}
