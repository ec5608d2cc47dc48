package output

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/targets/shell"
)

// renderFitting is renderTarget, but leaves out each snippet of a redacted program
// that the target refuses, since a placeholder is text where a list or number may be wanted.
func (r Request) renderFitting(scripts *shell.BootScripts, target *Target) ([]File, diag.List) {
	program := scripts.Program()
	files, problems := r.renderTarget(scripts, target)
	if !program.Redacted {
		return files, problems
	}
	var warnings diag.List
	isRefused := func(snippet ir.Snippet) bool {
		refused := snippet.Secrets != nil && !program.Host.DeliverSecrets &&
			slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error && d.Pos == snippet.Pos })
		if refused {
			warning := diag.Warnf("needs-secret", snippet.Pos, "this snippet is left out, as it is not valid without the secret %s", snippet.Secrets[0])
			warning.Public = true
			warnings.Add(warning.WithHint("rolec check sees it, given the secrets"))
		}
		return refused
	}
	rest := *program
	rest.Butane = slices.DeleteFunc(slices.Clone(rest.Butane), isRefused)
	rest.CloudConfig = slices.DeleteFunc(slices.Clone(rest.CloudConfig), isRefused)
	if rest.NetworkConfig != nil && isRefused(*rest.NetworkConfig) {
		rest.NetworkConfig = nil
	}
	if warnings != nil {
		files, problems = r.renderFitting(shell.NewBootScripts(&rest), target)
	}
	return files, append(warnings, problems...)
}
