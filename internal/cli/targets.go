package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/output"
)

// targetFlags are the flags of the commands that render targets.
type targetFlags struct {
	names  choice
	strict bool
}

func addTargetFlags(command *cobra.Command) *targetFlags {
	f := &targetFlags{names: choice{many: true}}
	for _, target := range output.Targets {
		f.names.among = append(f.names.among, target.Name)
	}
	f.names.addTo(command, "target", "make these `TARGETS`, in place of shell and the platform's boot format")
	command.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	return f
}

// render makes the output in memory, and prints what is wrong with it.
func (a *app) render(programs []*ir.Program, problems diag.List, f *targetFlags) ([]output.File, error) {
	targets := slices.DeleteFunc(slices.Clone(output.Targets), func(t *output.Target) bool { return !slices.Contains(f.names.chosen, t.Name) })
	files, found := output.Render(programs, targets)
	return files, a.report(append(problems, found...), f.strict)
}
