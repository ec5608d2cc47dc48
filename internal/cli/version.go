package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print rolec's version",
		Example: "  rolec version",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { a.say("rolec %s", version()) },
	}
}

// version is the tag or commit that Go stamps on the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
