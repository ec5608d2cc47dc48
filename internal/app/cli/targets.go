package cli

import (
	"errors"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/app/output"
	"github.com/rolec/rolec/internal/shared/warning"
)

// targetFlags are the flags of the commands that render targets.
type targetFlags struct {
	names  choice
	strict bool
	remote remoteBase
}

func addTargetFlags(command *cobra.Command) *targetFlags {
	f := &targetFlags{names: choice{many: true}}
	for _, target := range output.Targets {
		f.names.among = append(f.names.among, target.Name)
	}
	f.names.addTo(command, "target", "make these `TARGETS`, in place of shell and the platform's boot format")
	command.Flags().BoolVar(&f.strict, "strict", false, "fail on warnings too")
	command.Flags().Var(&f.remote, "remote-base", "make boot configs small stubs, which fetch the files in OUT/"+output.RemoteFolder+" from `URL`")
	return f
}

// remoteBase is a flag that takes the URL of a folder.
type remoteBase struct{ url *url.URL }

func (r *remoteBase) String() string { return "" }
func (r *remoteBase) Type() string   { return "url" }

func (r *remoteBase) Set(text string) error {
	base, err := url.Parse(text)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || base.Fragment != "" {
		return errors.New("give the http:// or https:// URL of a folder")
	}
	r.url = base
	return nil
}

func (f *targetFlags) request() output.Request {
	targets := slices.DeleteFunc(slices.Clone(output.Targets), func(t *output.Target) bool { return !slices.Contains(f.names.chosen, t.Name) })
	return output.Request{Targets: targets, RemoteBase: f.remote.url}
}

// allProblems adds what is wrong with the hosts' output to the compiler's problems, less what is silenced.
func allProblems(hosts []output.Host, problems diag.List) diag.List {
	settings := make([]ir.Host, len(hosts))
	for i, host := range hosts {
		settings[i], problems = host.Host, append(problems, host.Problems...)
	}
	return warning.UnsilencedOn(problems, settings)
}
