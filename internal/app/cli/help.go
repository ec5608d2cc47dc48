package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the width of a terminal that nobody has resized.
const helpWidth = 80

// help returns what --help prints: what a command does, and then its usage.
func help(command *cobra.Command) string {
	about := cmp.Or(command.Long, command.Short+".")
	var text strings.Builder
	for paragraph := range strings.SplitSeq(about, "\n\n") {
		text.WriteString(wrap("", paragraph) + "\n")
	}
	return text.String() + usage(command)
}

// usage returns a command's forms, examples, subcommands and flags.
func usage(command *cobra.Command) string {
	var sections []string
	add := func(title, body string) {
		if body != "" {
			sections = append(sections, title+":\n"+body)
		}
	}
	var forms string
	if command.Runnable() {
		forms = "  " + command.UseLine() + "\n"
	}
	if command.HasAvailableSubCommands() {
		forms += "  " + command.CommandPath() + " COMMAND\n"
	}
	add("Usage", forms)
	add("Examples", command.Example+"\n")
	for _, group := range command.Groups() {
		add(group.Title, commandList(command, group.ID))
	}
	if len(command.Groups()) > 0 {
		add("Other commands", commandList(command, ""))
	} else {
		add("Commands", commandList(command, ""))
	}
	own, project := flagLists(command)
	add("Flags", own)
	add("Flags that choose what to compile", project)
	if command.HasAvailableSubCommands() {
		sections = append(sections, fmt.Sprintf("For more on a command, run: %s COMMAND --help\n", command.CommandPath()))
	}
	return strings.Join(sections, "\n")
}

func commandList(parent *cobra.Command, group string) (list string) {
	for _, command := range parent.Commands() {
		if command.GroupID == group && !command.Hidden {
			list += wrap(fmt.Sprintf("  %-12s", command.Name()), command.Short)
		}
	}
	return list
}

// flagLists sets the project flags, which are the same for many commands, apart from the rest.
func flagLists(command *cobra.Command) (own, project string) {
	command.InitDefaultHelpFlag() // It also takes in the flags of the parents.
	command.Flag("help").Usage = "show this help"
	var flags []*pflag.Flag
	var width int
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		flags, width = append(flags, flag), max(width, len(flagForm(flag)))
	})
	for _, flag := range flags {
		_, meaning := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
			meaning += " (default: " + flag.DefValue + ")"
		}
		entry := wrap(fmt.Sprintf("  %-*s  ", width, flagForm(flag)), meaning)
		if _, chooses := flag.Annotations[projectFlag]; chooses {
			project += entry
		} else {
			own += entry
		}
	}
	return own, project
}

// flagForm returns a flag as it is typed, such as "-l, --limit PATTERN".
func flagForm(flag *pflag.Flag) string {
	form := "    --" + flag.Name
	if flag.Shorthand != "" {
		form = "-" + flag.Shorthand + ", --" + flag.Name
	}
	switch placeholder, _ := pflag.UnquoteUsage(flag); {
	case flag.Value.Type() == "bool":
		return form
	case flag.NoOptDefVal != "":
		return form + "[=" + placeholder + "]"
	default:
		return form + " " + placeholder
	}
}

// wrap fills lines with the words of text, in a column to the right of label.
func wrap(label, text string) string {
	var lines strings.Builder
	line := label
	for i, word := range strings.Fields(text) {
		if i > 0 && len(line)+1+len(word) > helpWidth {
			lines.WriteString(line + "\n")
			line = strings.Repeat(" ", len(label))
		} else if i > 0 {
			line += " "
		}
		line += word
	}
	return lines.String() + line + "\n"
}

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Show a command's help",
		Example: "  rolec help build\n  rolec help secrets renew",
		ValidArgsFunction: func(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if topic, err := findTopic(command.Root(), args); err == nil {
				for _, sub := range topic.Commands() {
					if sub.IsAvailableCommand() {
						names = append(names, cobra.CompletionWithDesc(sub.Name(), sub.Short))
					}
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			topic, err := findTopic(command.Root(), args)
			if err != nil {
				return err
			}
			return topic.Help()
		},
	}
}

func findTopic(root *cobra.Command, names []string) (*cobra.Command, error) {
	topic, rest, _ := root.Find(names) // An unknown name is left in rest.
	if len(rest) > 0 {
		return nil, unknownCommand(topic, rest[0])
	}
	return topic, nil
}

func unknownCommand(parent *cobra.Command, name string) error {
	if near := parent.SuggestionsFor(name); len(near) > 0 {
		return fmt.Errorf("unknown command %q for %q; did you mean %q?", name, parent.CommandPath(), near[0])
	}
	return fmt.Errorf("unknown command %q for %q", name, parent.CommandPath())
}
