package cli

import (
	"errors"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/warning"
)

// targetFlags are the flags of the commands that render targets.
type targetFlags struct {
	names  choice
	strict bool
	// remote is the value of --remote-base, if that is given.
	remote *url.URL
}

func addTargetFlags(command *cobra.Command) *targetFlags {
	names := lists.Map(output.Targets, func(target *output.Target) string { return target.Name })
	f := &targetFlags{names: choice{among: names, many: true}}
	f.names.addTo(command, "target", "make these `TARGETS`, in place of shell and the platform's boot format")
	command.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	command.Flags().Func("remote-base", "make boot configs small stubs, which fetch the files in OUT/"+output.RemoteFolder+" from `URL`", f.setRemote)
	return f
}

func (f *targetFlags) setRemote(text string) error {
	base, err := url.Parse(text)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.Fragment != "" {
		return errors.New("give the http:// or https:// URL of a folder")
	}
	f.remote = base
	return nil
}

func (f *targetFlags) request() output.Request {
	targets := slices.DeleteFunc(slices.Clone(output.Targets), func(t *output.Target) bool { return !slices.Contains(f.names.chosen, t.Name) })
	return output.Request{Targets: targets, RemoteBase: f.remote}
}

// allProblems adds what is wrong with the hosts' output to the compiler's problems, less what is silenced.
func allProblems(hosts []output.Host, problems diag.List) diag.List {
	settings := make([]ir.Host, len(hosts))
	for i, host := range hosts {
		settings[i], problems = host.Host, append(problems, host.Problems...)
	}
	return warning.UnsilencedOn(problems, settings)
}
