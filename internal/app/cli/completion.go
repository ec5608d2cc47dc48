package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// completionExamples load each shell's script now, and then for good.
var completionExamples = map[string]string{
	"bash":       "  source <(rolec completion bash)\n  rolec completion bash >~/.local/share/bash-completion/completions/rolec",
	"zsh":        "  source <(rolec completion zsh)\n  rolec completion zsh >\"${fpath[1]}/_rolec\"",
	"fish":       "  rolec completion fish | source\n  rolec completion fish >~/.config/fish/completions/rolec.fish",
	"powershell": "  rolec completion powershell | Out-String | Invoke-Expression\n  rolec completion powershell >>$PROFILE",
}

// addCompletionCommand adds Cobra's command, with help like that of the others.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	command, _, _ := root.Find([]string{"completion"}) // It was just added.
	command.Short = "Print the script that makes a shell complete rolec's arguments"
	command.Long = command.Short + ". The Debian package sets it up for bash, zsh and fish.\n\n" +
		"bash needs the bash-completion package, and zsh needs compinit to have run."
	command.Example = completionExamples["bash"]
	// Without this, an unknown shell would get the help as its script.
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	for _, shell := range command.Commands() {
		shell.Short = "Print the completion script for " + shell.Name()
		shell.Long = shell.Short + ". The first example loads it into this shell, and the second into every new one."
		shell.Example = completionExamples[shell.Name()]
		shell.Flag("no-descriptions").Usage = "offer names alone, with no descriptions"
	}
}

// completePaths has the shell offer the kind of path that the help of an
// argument or a flag names, in a command and in all below it.
func completePaths(command *cobra.Command) {
	if command.ValidArgsFunction == nil {
		switch {
		case strings.Contains(command.Use, "DIR"):
			command.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case strings.Contains(command.Use, "PLAYBOOK") && !command.HasSubCommands():
			command.ValidArgsFunction = cobra.FixedCompletions([]string{"yml", "yaml"}, cobra.ShellCompDirectiveFilterFileExt)
		}
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
		case "DIR", "OUT":
			completeFlag(command, flag.Name, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
		case "FILE", "PATH":
			completeFlag(command, flag.Name, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault))
		}
	})
	for _, sub := range command.Commands() {
		completePaths(sub)
	}
}

func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, complete))
}
