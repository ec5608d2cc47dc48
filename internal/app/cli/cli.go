// Package cli is the rolec command: its flags, what it prints and its exit
// codes, with a file for each subcommand. Tests call Run as main does.
//
// A command gathers its flags, compiles the project, and hands the programs to a
// package beside this one, such as output, review or rollout, which does the work.
package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/secrecy"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// app is what every command shares.
type app struct {
	dir            string
	stdout, stderr io.Writer
}

// errFailed ends a command that has already said what is wrong with its input.
// Any other error from a command is wrong usage.
var errFailed = errors.New("failed")

// Run carries out a command line, and returns the exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	if len(args) == 0 {
		fmt.Fprint(stderr, help(root))
		return exitUsage
	}
	root.SetArgs(args)
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFailed):
		return exitFailed
	}
	problem := diag.Errorf(diag.Pos{}, "%s", secrecy.Masked(err.Error())).WithHint("see: %s --help", command.CommandPath())
	if near := root.SuggestionsFor(args[0]); command == root && len(near) > 0 {
		problem = problem.WithHint("did you mean %q?", near[0])
	}
	fmt.Fprint(stderr, a.rendered(problem))
	return exitUsage
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rolec",
		Short: "Compile Ansible roles to Ignition, cloud-init and shell",
		Long: "rolec compiles an ordinary Ansible project into what a machine can use with no Ansible, Python or SSH: " +
			"an Ignition config, cloud-init user-data, or an idempotent shell script.\n\n" +
			"It exits with 0 when done, 1 if the input has errors or the run failed, and 2 for wrong usage. " +
			"It uses colour only on a terminal, and never if NO_COLOR is set.",
		Example:       "  rolec init demo && rolec build -C demo\n  rolec check -i hosts.ini site.yml",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		DisableSuggestions:         true, // Run gives them as a hint.
		SuggestionsMinimumDistance: 2,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("rolec {{.Version}}\n")
	root.SetHelpFunc(func(command *cobra.Command, _ []string) { fmt.Fprint(a.stdout, help(command)) })
	root.Flags().BoolP("version", "v", false, "print rolec's version")
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")

	addGroup(root, "Start and compile", a.initCommand(), a.factsCommand(), a.checkCommand(), a.prepareCommand(), a.buildCommand(), a.rolesCommand(), a.secretsCommand())
	addGroup(root, "Review", a.planCommand(), a.diffCommand(), a.varsCommand())
	addGroup(root, "Deliver", a.fetchCommand(), a.bundleCommand(), a.deliverCommand(), a.rolloutCommand())
	root.AddCommand(a.versionCommand())
	root.SetHelpCommand(helpCommand())
	root.InitDefaultHelpCmd()
	addCompletionCommand(root)

	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	completePaths(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// path returns a path from the command line as this process reaches it.
func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}
