package cli

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/secrets"
)

const day = 24 * time.Hour

func (a *app) secretsCommand() *cobra.Command {
	command := a.generateCommand()
	command.Use = "secrets [PLAYBOOK]"
	command.Short = "Make, list and renew the CAs, certificates, keys and tokens in secrets/"
	command.Long = command.Short + ".\nAlone, it makes those that are missing."
	command.SuggestionsMinimumDistance = 2
	command.Args = func(command *cobra.Command, args []string) error {
		if _, names := splitPlaybook(args); len(names) > 0 {
			return unknownCommand(command, names[0])
		}
		return cobra.MaximumNArgs(1)(command, args)
	}
	command.AddCommand(a.generateCommand(), a.listSecretsCommand(), a.renewCommand(), a.rotateCommand(), a.acceptCommand(), a.kubeconfigCommand())
	return command
}

func unknownCommand(parent *cobra.Command, name string) error {
	if near := parent.SuggestionsFor(name); len(near) > 0 {
		return fmt.Errorf("unknown command %q for %q; did you mean %q?", name, parent.CommandPath(), near[0])
	}
	return fmt.Errorf("unknown command %q for %q", name, parent.CommandPath())
}

// splitPlaybook tells a playbook, by its extension, from the names of secrets.
func splitPlaybook(args []string) (playbook, names []string) {
	for _, arg := range args {
		if slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(arg)) && playbook == nil {
			playbook = []string{arg}
		} else {
			names = append(names, secrets.NameFor(arg))
		}
	}
	return playbook, names
}

// withStore calls use while it has a project's secrets open.
func (a *app) withStore(options compiler.Options, use func(*secrets.Store) error) error {
	store, err := openStore(options)
	if err != nil {
		return a.fail(err)
	}
	defer store.Close()
	return use(store)
}

// update carries out a request, says what that did, and returns what the playbook declares.
func (a *app) update(store *secrets.Store, options compiler.Options, request secrets.Request) (declared []ir.Declaration, changed bool, err error) {
	programs, problems := generate(store, options, request)
	// The playbook's other warnings are for build and check to give.
	problems = slices.DeleteFunc(problems, func(problem *diag.Diagnostic) bool {
		return problem.Severity == diag.Warning && !slices.Contains(secrets.Warnings, problem.Name)
	})
	if err := a.report(problems, false); err != nil {
		return nil, false, err
	}
	declared, err = secrets.Merge(programs)
	return declared, store.Changed(), a.fail(err)
}

// updateOrSay is update for a command that has nothing else to print.
func (a *app) updateOrSay(options compiler.Options, request secrets.Request, idle string) error {
	return a.withStore(options, func(store *secrets.Store) error {
		declared, changed, err := a.update(store, options, request)
		switch {
		case err != nil:
		case len(declared) == 0:
			a.say("this playbook declares no secrets")
		case !changed:
			a.say("%s", idle)
		default:
			a.say("updated the secrets; machines get them with the next build")
		}
		return err
	})
}

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate [PLAYBOOK]",
		Short: "Make the secrets that are missing, as a build does, and build nothing",
		Args:  cobra.MaximumNArgs(1),
	}
	project := addProjectFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		return a.updateOrSay(project.options(a.dir, args), secrets.Request{}, "the secrets are up to date")
	}
	return command
}

func (a *app) renewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "renew [NAME...] [PLAYBOOK]",
		Short:             "Sign certificates again, keeping their keys",
		Long:              "Sign certificates again, keeping their keys: the named ones, or else all but the CAs.\nA CA that is named renews its certificates too.",
		Example:           "  rolec secrets renew --within 60\n  rolec secrets renew kubernetes/admin",
		ValidArgsFunction: a.completeSecrets,
	}
	project := addProjectFlags(command)
	within := command.Flags().Uint16("within", 0, "renew only those that expire within `DAYS`")
	command.RunE = func(_ *cobra.Command, args []string) error {
		playbook, names := splitPlaybook(args)
		request := secrets.Request{Renew: names, RenewLeaves: len(names) == 0}
		if command.Flags().Changed("within") {
			request.Before = time.Now().Add(time.Duration(*within) * day)
		}
		return a.updateOrSay(project.options(a.dir, playbook), request, "no certificate is due")
	}
	return command
}

var errNoName = errors.New("name at least one secret")

func (a *app) rotateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rotate NAME... [PLAYBOOK]",
		Short: "Replace a key, a token or a password with a new one",
		Long: "Replace a key, a token or a password with a new one, and keep the old in secrets/.replaced/.\n" +
			"A new CA issues its certificates again, and no machine trusts those until it has been given the CA.",
		ValidArgsFunction: a.completeSecrets,
	}
	project := addProjectFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		playbook, names := splitPlaybook(args)
		if len(names) == 0 {
			return errNoName
		}
		if project.Limit != "" || len(project.Tags)+len(project.SkipTags) > 0 {
			return errors.New("rotate takes no limit and no tags: what they leave out would keep certificates of the old CA")
		}
		return a.updateOrSay(project.options(a.dir, playbook), secrets.Request{Rotate: names}, "nothing was replaced")
	}
	return command
}

func (a *app) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "accept NAME... [PLAYBOOK]",
		Short:             "Record in rolec.lock that you have changed or removed a secret",
		Long:              "Record in rolec.lock that you have changed or removed a secret, or those in a folder.",
		Example:           "  rolec secrets accept kubernetes/ca",
		ValidArgsFunction: a.completeSecrets,
		RunE: func(_ *cobra.Command, args []string) error {
			playbook, names := splitPlaybook(args)
			if len(names) == 0 {
				return errNoName
			}
			return a.withStore(a.plainOptions(playbook), func(store *secrets.Store) error {
				news, err := store.Recover()
				if err == nil {
					err = store.Accept(names)
				}
				var done diag.List
				if err == nil {
					done, _, err = store.Commit()
				}
				if news.Add(err); err == nil && !store.Changed() {
					a.say("nothing has changed")
				}
				return a.report(append(news, done...), false)
			})
		},
	}
}

// plainOptions name a project for a command that does not compile it.
func (a *app) plainOptions(playbook []string) compiler.Options {
	return compiler.Options{Dir: a.dir, Playbook: strings.Join(playbook, "")}
}

func (a *app) listSecretsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [PLAYBOOK]",
		Short: "List the secrets in rolec.lock, and when each certificate expires",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withStore(a.plainOptions(args), func(store *secrets.Store) error {
				rows := [][]string{{"NAME", "KIND", "EXPIRES", "DAYS", "STATE"}}
				for _, entry := range store.List() {
					expires, days := "-", "-"
					if !entry.Expires.IsZero() {
						expires, days = entry.Expires.UTC().Format(time.DateOnly), fmt.Sprint(int(math.Floor(time.Until(entry.Expires).Hours()/24)))
					}
					rows = append(rows, []string{entry.Name, string(entry.Kind), expires, days, string(entry.State)})
				}
				if len(rows) == 1 {
					a.say("there are no secrets yet; make them with: rolec secrets")
					return nil
				}
				return a.table(rows)
			})
		},
	}
}

func (a *app) completeSecrets(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	playbook, _ := splitPlaybook(args)
	if store, err := openStore(a.plainOptions(playbook)); err == nil {
		defer store.Close()
		for _, entry := range store.List() {
			names = append(names, entry.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) kubeconfigCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "kubeconfig [NAME] [PLAYBOOK]",
		Short:   "Print the kubeconfig of a cluster's administrator",
		Long:    "Print the kubeconfig of a cluster's administrator. It holds a private key.",
		Example: "  (umask 077; rolec secrets kubeconfig > ~/.kube/demo)",
	}
	project := addProjectFlags(command)
	server := command.Flags().String("server", "", "reach the cluster at `URL`, in place of the declared one")
	command.RunE = func(_ *cobra.Command, args []string) error {
		playbook, names := splitPlaybook(args)
		if len(names) > 1 {
			return errors.New("name one certificate at most")
		} else if parsed, err := url.Parse(*server); *server != "" && (err != nil || parsed.Scheme != "https" || parsed.Host == "") {
			return errors.New("--server takes a URL such as https://HOST:6443")
		}
		options := project.options(a.dir, playbook)
		return a.withStore(options, func(store *secrets.Store) error {
			declared, _, err := a.update(store, options, secrets.Request{})
			if err != nil {
				return err
			}
			admin, err := secrets.FindKubeconfig(declared, strings.Join(names, ""))
			if err != nil {
				return a.fail(err)
			} else if *server != "" {
				admin.Certificate.URL = *server
			}
			text, err := store.Kubeconfig(admin)
			if err == nil {
				_, err = a.stdout.Write(text)
			}
			return a.fail(err)
		})
	}
	return command
}
