package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is the version that the linker sets for "make VERSION=...".
var release string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print rolec's version",
		Long: "Print rolec's version: a release's tag, or else the date and the commit that it was built from, " +
			"with +dirty if the sources had been edited. It is (devel) if the build knew neither.",
		Example: "  rolec version",
		Args:    cobra.NoArgs,
		Run:     func(*cobra.Command, []string) { a.say("rolec %s", version()) },
	}
}

// version is the tag or commit that Go stamps on the binary, unless the build named another.
func version() string {
	if release != "" {
		return release
	} else if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
