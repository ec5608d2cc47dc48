// Rolec compiles Ansible roles to Ignition configs, cloud-init user-data and
// idempotent shell scripts.
package main

import (
	"os"

	"github.com/rolec/rolec/internal/app/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }
