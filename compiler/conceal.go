package compiler

import (
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
)

func passwordFiles(options Options, input lower.Input) []project.Path {
	var files []project.Path
	for _, name := range options.VaultPasswordFiles {
		if name != "" {
			files = append(files, input.Root.Join(config.Expand(input.Root, name)))
		}
	}
	return append(files, input.Config.VaultPasswordFiles...)
}

// conceal deals with the diagnostics that may quote a secret. One that a
// redacted compilation gives too cannot, as that reads none. The rest are blanked.
func conceal(problems diag.List, options Options) diag.List {
	inDoubt := func(d *diag.Diagnostic) bool { return d.Concealed(d.Secrets...) != d }
	if !slices.ContainsFunc(problems, inDoubt) {
		return problems
	}
	type statement struct{ pos, message string }
	public := map[statement]*diag.Diagnostic{}
	options.Redact, options.holds = true, false
	_, redacted := compile(options, func(*ir.Program) struct{} { return struct{}{} })
	for _, d := range redacted {
		public[statement{d.Pos.String(), d.Message}] = d
	}
	shown := slices.Clone(problems)
	for i, d := range problems {
		twin := public[statement{d.Pos.String(), d.Message}]
		if twin == nil || !inDoubt(d) {
			shown[i] = d.Concealed(d.Secrets...)
			continue
		}
		whole := *d
		whole.Hint, whole.Secrets = twin.Hint, nil
		whole.Notes = slices.DeleteFunc(slices.Clone(d.Notes), func(note diag.Note) bool {
			return !slices.ContainsFunc(twin.Notes, func(other diag.Note) bool { return other.Message == note.Message })
		})
		shown[i] = &whole
	}
	return shown
}
