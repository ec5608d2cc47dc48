// Package cli is the rolec command: its flags, what it prints and its exit
// codes, with a file for each subcommand. Tests call Run as main does.
package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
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
	root := &cobra.Command{
		Use:           "rolec",
		Short:         "Compile Ansible roles to Ignition, cloud-init and shell",
		Example:       "  rolec init demo && rolec build -C demo",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		DisableSuggestions:         true, // They are given as a hint, below.
		SuggestionsMinimumDistance: 2,
	}
	root.SetVersionTemplate("rolec {{.Version}}\n")
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "run as if started in `DIR`")
	root.AddCommand(a.initCommand(), a.buildCommand(), a.checkCommand(), a.planCommand(), a.rolloutCommand(), a.diffCommand(), a.varsCommand(),
		a.secretsCommand(), a.fetchCommand(), a.bundleCommand(), a.rolesCommand(), a.versionCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if len(args) == 0 {
		root.InitDefaultHelpCmd()
		root.InitDefaultCompletionCmd()
		fmt.Fprint(stderr, root.UsageString())
		return exitUsage
	}
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFailed):
		return exitFailed
	}
	problem := diag.Errorf(diag.Pos{}, "%s", err).WithHint("see: %s --help", command.CommandPath())
	if near := root.SuggestionsFor(args[0]); command == root && len(near) > 0 {
		problem = problem.WithHint("did you mean %q?", near[0])
	}
	fmt.Fprint(stderr, a.rendered(problem))
	return exitUsage
}

// path returns a path from the command line as this process reaches it.
func (a *app) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(a.dir, name)
}
