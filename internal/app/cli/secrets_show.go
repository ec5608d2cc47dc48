package cli

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/internal/shared/secrets"
)

func (a *app) listSecretsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list [PLAYBOOK]",
		Short:   "List the secrets, and when each certificate expires",
		Long:    "List the secrets in rolec.lock, when each certificate expires, which rotations are under way, and which files are missing or changed. No secret is shown.",
		Example: "  rolec secrets list",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return a.withStore(a.plainOptions(args), func(store *secrets.Store) error {
				rows := [][]string{{"NAME", "KIND", "EXPIRES", "DAYS", "STATE"}}
				for _, entry := range store.List() {
					expires, days := "-", "-"
					if !entry.Expires.IsZero() {
						expires, days = entry.Expires.UTC().Format(time.DateOnly), fmt.Sprint(int(math.Floor(time.Until(entry.Expires).Hours()/24)))
					}
					state := string(entry.State)
					if entry.Rotating != 0 {
						state += ", in rotation at " + entry.Rotating.String()
					}
					rows = append(rows, []string{entry.Name, string(entry.Kind), expires, days, state})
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

func (a *app) kubeconfigCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "kubeconfig [NAME] [PLAYBOOK]",
		Short: "Print the kubeconfig of a cluster's administrator",
		Long: "Print the kubeconfig of a cluster's administrator. It holds a private key. " +
			"NAME chooses the certificate if the playbook declares several.",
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
