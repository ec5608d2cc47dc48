package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/spell"
	"github.com/rolec/rolec/roles"
)

func (a *app) rolesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "roles",
		Short: "List, show and eject the built-in roles",
		RunE:  a.listRoles,

		SuggestionsMinimumDistance: 2,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(command, args[0])
			}
			return nil
		},
	}
	command.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the built-in roles and the project's own",
		Args:  cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions, RunE: a.listRoles,
	}, &cobra.Command{
		Use:     "show NAME",
		Short:   "Show what a role does, its variables and its secrets",
		Example: "  rolec roles show etcd",
		Args:    cobra.ExactArgs(1), ValidArgsFunction: a.completeRoles, RunE: a.showRole,
	}, &cobra.Command{
		Use:   "eject NAME...",
		Short: "Copy a built-in role to roles/NAME, to change it or to run it with ansible-playbook",
		Args:  cobra.MinimumNArgs(1), ValidArgsFunction: cobra.FixedCompletions(builtinRoles(), cobra.ShellCompDirectiveNoFileComp), RunE: a.ejectRoles,
	})
	return command
}

func builtinRoles() []string {
	names, _ := fs.Glob(roles.FS, "*") // The pattern is valid.
	return names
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

// ejectRoles writes nothing if any of the roles is unknown or in the way.
func (a *app) ejectRoles(_ *cobra.Command, names []string) error {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	var problems diag.List
	for _, name := range names {
		dir := a.path(filepath.Join("roles", name))
		if !slices.Contains(builtinRoles(), name) {
			problems.Add(diag.Errorf(diag.Pos{}, "there is no built-in role %q", name).WithHint("%s", spell.Hint(name, builtinRoles(), "see them with: rolec roles list")))
		} else if _, err := os.Lstat(dir); err == nil {
			problems.Add(diag.Errorf(diag.Pos{}, "%s already exists", dir).WithHint("move it away first: rolec overwrites no role"))
		}
	}
	if !problems.HasErrors() {
		found, more := compiler.Roles(a.dir, names...)
		problems = append(problems, more...)
		for _, role := range found {
			if role.Dir != "" {
				problems.Add(diag.Errorf(diag.Pos{}, "the project has its own %s in %s, which the ejected one would hide", role.Name, role.Dir).WithHint("move it away first"))
			}
		}
	}
	if err := a.report(problems, false); err != nil {
		return err
	}
	for _, name := range names {
		dir := a.path(filepath.Join("roles", name))
		if err := a.fail(eject(name, dir)); err != nil {
			return err
		}
		a.say("copied the built-in role %s to %s, which builds now use in its place", name, dir)
	}
	if needed := a.builtinDependencies(names); len(needed) > 0 {
		a.say("ansible-playbook also needs what it depends on: rolec roles eject %s", strings.Join(needed, " "))
	}
	return nil
}

// builtinDependencies lists the built-in roles that the named ones depend on, at any depth.
func (a *app) builtinDependencies(names []string) (builtin []string) {
	seen := slices.Clone(names)
	for i := 0; i < len(seen); i++ {
		found, _ := compiler.Roles(a.dir, seen[i]) // A build reports what is wrong with one.
		for _, role := range found {
			if role.Dir == "" {
				builtin = append(builtin, role.Name)
			}
			for _, dependency := range role.Dependencies {
				if !slices.Contains(seen, dependency) {
					seen = append(seen, dependency)
				}
			}
		}
	}
	return builtin
}

// eject copies a role whole or not at all, since half of one would be used in place of the built-in.
func eject(name, dir string) error {
	files, err := fs.Sub(roles.FS, name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "."+name+".rolec-")
	if err != nil {
		return err
	}
	if err = os.CopyFS(filepath.Join(staging, name), files); err == nil {
		err = os.Rename(filepath.Join(staging, name), dir)
	}
	return errors.Join(err, os.RemoveAll(staging))
}
