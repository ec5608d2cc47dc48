package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/secrets"
)

const day = 24 * time.Hour

const updatedSecrets = "updated the secrets; machines get them with the next build"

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
			a.say(updatedSecrets)
		}
		return err
	})
}

func (a *app) generateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "generate [PLAYBOOK]",
		Short: "Make the secrets that are missing",
		Long: "Make the secrets that the playbook (site.yml by default) declares and secrets/ lacks, as a build does, and build nothing. " +
			"No key is replaced. Run it before ansible-playbook, which makes none.",
		Example: "  rolec secrets generate",
		Args:    cobra.MaximumNArgs(1),
	}
	project := addProjectFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		return a.updateOrSay(project.options(a.dir, args), secrets.Request{}, "the secrets are up to date")
	}
	return command
}

func (a *app) renewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "renew [NAME...] [PLAYBOOK]",
		Short: "Sign certificates again, keeping their keys",
		Long: "Sign certificates again, keeping their keys: the named ones, or else all but the CAs. " +
			"A CA that is named renews its certificates too. For the names, see \"rolec secrets list\".",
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

func (a *app) acceptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "accept NAME... [PLAYBOOK]",
		Short: "Record in rolec.lock that you have changed or removed a secret",
		Long: "Record in rolec.lock that you have changed or removed a secret, or those in a folder. " +
			"Until then a build refuses, as it cannot tell your change from a lost or a wrong file.",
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
				news.Add(err)
				if err == nil && !store.Changed() {
					a.say("nothing has changed")
				}
				return a.report(append(news, done...), false)
			})
		},
	}
}
