package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/platform"
)

// projectFlags are the flags of every command that compiles.
type projectFlags struct {
	compiler.Options
	platform choice
}

// projectFlag is the annotation by which help lists these flags apart.
const projectFlag = "project"

func addProjectFlags(command *cobra.Command) *projectFlags {
	f, flags := addInventoryFlags(command), command.Flags()
	flags.StringSliceVarP(&f.Tags, "tags", "t", nil, "take only the tasks with these `TAGS`")
	flags.StringSliceVar(&f.SkipTags, "skip-tags", nil, "leave out the tasks with these `TAGS`")
	flags.StringVar(&f.Ansible, "ansible", "", "take the modules that rolec lacks from the Ansible in `DIR` (default: $ROLEC_ANSIBLE, or the one on the PATH)")
	f.platform.addTo(command, "platform", "compile for the system `NAME`, as -e rolec_platform=NAME does")
	markProjectFlags(flags, "tags", "skip-tags", "ansible", "platform")
	return f
}

// addInventoryFlags adds those of the project's flags that need no playbook.
func addInventoryFlags(command *cobra.Command) *projectFlags {
	f := &projectFlags{platform: choice{among: platform.Names()}}
	flags := command.Flags()
	flags.StringArrayVarP(&f.Inventories, "inventory", "i", nil, "read the inventory at `PATH`, or take a list of hosts such as web1,web2 (default: as ansible.cfg says)")
	flags.StringArrayVarP(&f.ExtraVars, "extra-vars", "e", nil, "set `VARS`, above all others: name=value, JSON, or @FILE")
	flags.StringVarP(&f.Limit, "limit", "l", "", "take only the hosts that match `PATTERN`")
	flags.StringArrayVar(&f.VaultPasswordFiles, "vault-password-file", nil, "read a password for Ansible Vault from `FILE`, or have rolec prepare run that script")
	flags.StringArrayVar(&f.VaultIDs, "vault-id", nil, "as --vault-password-file, with a label for a script named NAME-client: `LABEL@FILE`")
	markProjectFlags(flags, "inventory", "extra-vars", "limit", "vault-password-file", "vault-id")
	return f
}

func markProjectFlags(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		cobra.CheckErr(flags.SetAnnotation(name, projectFlag, nil))
	}
}

// options returns what to compile, given the optional PLAYBOOK argument.
func (f *projectFlags) options(dir string, playbook []string) compiler.Options {
	options := f.Options
	options.Dir = dir
	if len(playbook) > 0 {
		options.Playbook = playbook[0]
	}
	for _, name := range f.platform.chosen {
		options.ExtraVars = append(options.ExtraVars, "rolec_platform="+name)
	}
	options.Tags, options.SkipTags = lists.Map(f.Tags, strings.TrimSpace), lists.Map(f.SkipTags, strings.TrimSpace)
	return options
}

// choice is a flag that takes one of a few names, or with many set, a list of them.
type choice struct {
	among, chosen []string
	many          bool
}

func (c *choice) addTo(command *cobra.Command, name, usage string) {
	command.Flags().Var(c, name, usage+": "+strings.Join(c.among, ", "))
	completeFlag(command, name, c.complete)
}

// complete offers the names, and in a list, those that it does not have yet.
func (c *choice) complete(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	var listed string
	if c.many {
		listed = typed[:strings.LastIndex(typed, ",")+1]
	}
	for _, name := range c.among {
		if !slices.Contains(strings.Split(listed, ","), name) {
			offers = append(offers, listed+name)
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func (c *choice) String() string { return strings.Join(c.chosen, ",") }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(text string) error {
	names := strings.Split(text, ",")
	if !c.many {
		names, c.chosen = []string{text}, nil
	}
	for _, name := range names {
		if !slices.Contains(c.among, name) {
			return fmt.Errorf("%q is not one of: %s", name, strings.Join(c.among, ", "))
		}
		c.chosen = append(c.chosen, name)
	}
	return nil
}

// addFormatFlag adds --format, whose default is the first of the names.
func addFormatFlag(command *cobra.Command, names ...string) *choice {
	format := &choice{among: names, chosen: []string{names[0]}}
	format.addTo(command, "format", "print in this `FORMAT`")
	return format
}
