package cli

import "github.com/spf13/cobra"

func (a *app) secretsCommand() *cobra.Command {
	return &cobra.Command{Use: "secrets", Short: "Make, list and renew the CAs, certificates, keys and tokens in secrets/"}
}
