package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/roles"
)

func (a *app) ejectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "eject NAME...",
		Short: "Copy a built-in role into the project",
		Long: "Copy a built-in role to roles/NAME, to change it or to run it with ansible-playbook. " +
			"Builds then use the copy. A role that is already there is never overwritten.",
		Example:           "  rolec roles eject etcd",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(builtinRoles(), cobra.ShellCompDirectiveNoFileComp),
		RunE:              a.ejectRoles,
	}
}

func builtinRoles() []string {
	names, _ := fs.Glob(roles.FS, "*") // The pattern is valid.
	return names
}

// ejectRoles writes nothing if any of the roles is unknown or in the way.
func (a *app) ejectRoles(_ *cobra.Command, names []string) error {
	names = lists.Distinct(names)
	var problems diag.List
	for _, name := range names {
		dir := a.path(filepath.Join("roles", name))
		if !slices.Contains(builtinRoles(), name) {
			problems.Add(diag.Errorf(diag.Pos{}, "there is no built-in role %q", name).WithHint("%s", wording.Hint(name, builtinRoles(), "see them with: rolec roles list")))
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
				seen = lists.AppendNew(seen, dependency)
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
