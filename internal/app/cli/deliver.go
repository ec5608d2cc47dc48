package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/syntax"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/rollout"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/targets/shell"
)

func (a *app) deliverCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "deliver [PLAYBOOK]",
		Short: "Bring secrets over ssh to new machines whose boot waits for them",
		Long: "Compile a playbook (site.yml by default), and send each host the secrets that its boot config leaves out, over this machine's ssh. " +
			"Give it the playbook and the flags that build had. It waits for machines that are still starting, " +
			"and sends nothing until a boot asks for this very host and revision.",
		Example: "  rolec deliver\n  rolec deliver -l cp1 --to 203.0.113.7 --accept-new-host-keys\n  rolec deliver --group workers --to 10.0.0.21,10.0.0.22",
		Args:    cobra.MaximumNArgs(1),
	}
	project, flags := addProjectFlags(command), command.Flags()
	var options rollout.DeliveryOptions
	flags.StringVar(&project.Group, "group", "", "serve machines that were started from the config of `GROUP`")
	addresses := flags.StringSlice("to", nil, "go to these `ADDRESSES`, in place of those of one host or of the group's listed members")
	flags.IntVarP(&options.Forks, "forks", "f", 20, "connect to at most `N` machines at once")
	flags.DurationVar(&options.Timeout, "timeout", 15*time.Minute, "wait at most `DURATION` for machines to come up and ask; 0 tries each once")
	flags.BoolVar(&options.AcceptNewHostKeys, "accept-new-host-keys", false, "trust, and record, the key of a machine that known_hosts does not list")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if options.Forks < 1 || options.Timeout < 0 {
			return errors.New("--forks must be at least 1, and --timeout at least 0")
		} else if i := slices.IndexFunc(*addresses, func(address string) bool { return !ir.IsAddress(address) }); i >= 0 {
			return fmt.Errorf("--to takes names and addresses, and %q is neither; the user and port come from ansible_user and ansible_port", (*addresses)[i])
		}
		project.Rollout, options.Dir = true, a.dir
		recipients, problems := findRecipients(project.options(a.dir, args), *addresses)
		// The warnings were for build to give.
		if err := a.report(slices.DeleteFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity == diag.Warning }), false); err != nil {
			return err
		}
		return a.deliver(recipients, options)
	}
	return command
}

// findRecipients returns the machines whose boots wait for secrets, each with its own.
func findRecipients(options compiler.Options, addresses []string) ([]rollout.Recipient, diag.List) {
	programs, problems := withSecrets(options, compileWithSecretsAtHand)
	if problems.HasErrors() {
		return nil, problems
	}
	var recipients []rollout.Recipient
	for _, program := range programs {
		delivery, err := shell.Delivery(program)
		problems = append(problems, problemsOf(program, err)...)
		if delivery != nil {
			recipients = append(recipients, recipientOf(program, delivery))
		}
	}
	switch {
	case problems.HasErrors():
	case len(recipients) == 0:
		problems.Add(diag.Errorf(diag.Pos{}, "no host has its secrets delivered").
			WithHint("give the playbook and the flags that build had, such as -e rolec_provider=NAME"))
	case len(addresses) > 0 && options.Group == "" && (len(recipients) > 1 || len(addresses) > 1):
		problems.Add(diag.Errorf(diag.Pos{}, "without --group, --to gives one address for one host").WithHint("choose the host with -l"))
	case len(addresses) > 0:
		return atAddresses(recipients[0], addresses, options.Group != ""), problems
	case options.Group != "":
		members, found := listedMembers(options, recipients[0].Delivery)
		return members, append(problems, found...)
	}
	return recipients, problems
}

// compileWithSecretsAtHand keeps secrets from being made: a boot would take a new CA as readily as the real one.
func compileWithSecretsAtHand(options compiler.Options) compilation[*ir.Program] {
	if supply := options.Supply; supply != nil {
		options.Supply = func(needs compiler.Needs) bool { return !needs.Redacted && supply(needs) }
	}
	done := compileAll(options)
	if done.redacted && !done.problems.HasErrors() {
		done.problems.Add(diag.Errorf(diag.Pos{}, "some secrets are missing, and deliver makes none").WithHint("run it where build was run, or restore secrets/"))
	}
	return done
}

func recipientOf(program *ir.Program, delivery []byte) rollout.Recipient {
	return rollout.Recipient{Name: program.Host.Name, Connection: program.Plays[0].Rollout.Connection, Delivery: delivery}
}

func atAddresses(recipient rollout.Recipient, addresses []string, namedByAddress bool) (all []rollout.Recipient) {
	for i, address := range addresses {
		recipient.Connection.Local, recipient.Connection.Address = false, address
		if namedByAddress {
			recipient.Name = address
		}
		if !slices.Contains(addresses[:i], address) {
			all = append(all, recipient)
		}
	}
	return all
}

// listedMembers returns a group's hosts, each with its own connection and the group's delivery.
func listedMembers(options compiler.Options, delivery []byte) ([]rollout.Recipient, diag.List) {
	group := options.Group
	options.Group, options.Limit = "", group
	members, problems := compiler.Each(options, func(program *ir.Program) rollout.Recipient { return recipientOf(program, delivery) })
	if len(members) == 0 {
		problems = diag.List{diag.Errorf(diag.Pos{}, "the inventory lists no machine of the group %s", group).WithHint("name them with --to")}
	}
	return members, problems
}

func (a *app) deliver(recipients []rollout.Recipient, options rollout.DeliveryOptions) error {
	names := lists.Map(recipients, func(recipient rollout.Recipient) string { return recipient.Name })
	ctx, stop := untilInterrupted()
	defer stop()
	progress := rollout.NewProgress(a.stdout, isTerminal(a.stdout), names)
	receipts := rollout.Deliver(ctx, recipients, options, progress)
	progress.Close()

	rows, failed := [][]string{{"HOST", "STATUS", "NOTE"}}, 0
	for _, receipt := range receipts {
		rows = append(rows, []string{receipt.Name, string(receipt.Status), receipt.Note})
		if receipt.Status == rollout.Undelivered {
			failed++
		}
	}
	fmt.Fprintln(a.stdout)
	if err := a.table(rows); err != nil || failed == 0 {
		return err
	}
	return a.fail(diag.Errorf(diag.Pos{}, "the delivery failed for %s", count(failed, "machine")).WithHint("mend what the table says, and run it again"))
}

// deliverLine returns the deliver command that goes with a build's command line.
func deliverLine(build *cobra.Command, args []string) string {
	var more []string
	if build.Flags().Changed("group") {
		more = []string{"--to", "ADDRESSES"}
	}
	return lineLike(build, append([]string{"deliver"}, args...), more...)
}

// lineLike returns a command line for the project that another command was given, with its flags between start and end.
// It does not repeat the values of -e, which may not be meant for a log.
func lineLike(given *cobra.Command, start []string, end ...string) string {
	words, rest := append([]string{"rolec"}, start...), ""
	given.Flags().Visit(func(flag *pflag.Flag) {
		if _, ofProject := flag.Annotations[projectFlag]; !ofProject && flag.Name != "group" && flag.Name != "directory" {
			return
		}
		name, values := "--"+flag.Name, []string{flag.Value.String()}
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand
		}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.Name == "extra-vars" && !strings.HasPrefix(value, "@") {
				rest = " # with the same -e as here"
			} else {
				words = append(words, name, value)
			}
		}
	})
	words = append(words, end...)
	for i, word := range words {
		words[i], _ = syntax.Quote(wording.Printable(word), syntax.LangPOSIX) // What is printable can be quoted.
	}
	return strings.Join(words, " ") + rest
}
