package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
)

func (a *app) rolesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "roles",
		Short: "List and describe roles, and copy built-in ones out",
		Long: "List and describe the project's roles and those that are built into rolec. " +
			"A playbook uses a built-in role if the project has none of that name. With no command, this is \"rolec roles list\".",
		Example: "  rolec roles\n  rolec roles show etcd",
		RunE:    a.listRoles,

		SuggestionsMinimumDistance: 2,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(command, args[0])
			}
			return nil
		},
	}
	command.AddCommand(&cobra.Command{
		Use:     "list",
		Short:   "List the built-in roles and the project's own",
		Example: "  rolec roles list",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions, RunE: a.listRoles,
	}, &cobra.Command{
		Use:     "show NAME",
		Short:   "Show what a role does, its variables and its secrets",
		Example: "  rolec roles show etcd",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: a.completeRoles, RunE: a.showRole,
	}, a.ejectCommand())
	return command
}

func (a *app) completeRoles(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		all, _ := compiler.Roles(a.dir) // A role with a fault still has a name.
		for _, role := range all {
			names = append(names, cobra.CompletionWithDesc(role.Name, role.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) listRoles(*cobra.Command, []string) error {
	all, problems := compiler.Roles(a.dir)
	if len(all) == 0 {
		return a.report(problems, false)
	}
	// A fault in one role is for show and check to report.
	rows := [][]string{{"NAME", "FROM", "DESCRIPTION"}}
	for _, role := range all {
		rows = append(rows, []string{role.Name, cmp.Or(role.Dir, "built-in"), cmp.Or(role.Summary, "-")})
	}
	return a.table(rows)
}

func (a *app) showRole(_ *cobra.Command, args []string) error {
	found, problems := compiler.Roles(a.dir, args[0])
	if err := a.report(problems, false); err != nil {
		return err
	}
	role := found[0]
	a.say("%s", strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", role.Name, cmp.Or(role.Dir, "built-in"), role.Summary), ": "))
	for _, line := range role.Description {
		a.say("  %s", line)
	}
	section := func(title string, items int) {
		if items > 0 {
			fmt.Fprintf(a.stdout, "\n%s\n", title)
		}
	}
	section("Depends on these roles, whose variables apply too:", len(role.Dependencies))
	for _, name := range role.Dependencies {
		a.say("  %s", name)
	}
	section("Variables:", len(role.Variables))
	for _, variable := range role.Variables {
		a.showRoleVariable(variable)
	}
	section("Secrets:", len(role.Secrets))
	for _, secret := range role.Secrets {
		a.say("  %-11s  %s", secret.Kind, secret.Name)
		if len(secret.When) > 0 {
			a.say("  %-11s  when %s", "", strings.Join(secret.When, ", and "))
		}
	}
	return nil
}

func (a *app) showRoleVariable(variable compiler.RoleVariable) {
	var traits []string
	if variable.Type != "" {
		traits = append(traits, variable.Type)
	}
	if len(variable.Choices) > 0 {
		traits = append(traits, "one of "+strings.Join(variable.Choices, ", "))
	}
	if variable.Required {
		traits = append(traits, "required")
	}
	if len(traits) == 0 {
		a.say("  %s", variable.Name)
	} else {
		a.say("  %s (%s)", variable.Name, strings.Join(traits, "; "))
	}
	for _, line := range variable.Description {
		a.say("      %s", line)
	}
	if variable.Default != "" {
		a.say("      default: %s", variable.Default)
	}
}
