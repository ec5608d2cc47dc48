package boot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/document"
	"github.com/rolec/rolec/targets/internal/payload"
)

// Form is one way to write a boot config.
type Form func() ([]byte, diag.List)

// Fit returns the first of the forms that the host's provider takes, and its
// index. If it takes none, the error names the largest tasks and snippets.
func Fit(p *ir.Program, file string, snippets []ir.Snippet, forms ...Form) ([]byte, int, diag.List) {
	provider, limited := platform.FindProvider(p.Host.Provider)
	var sizes []int
	var problems diag.List
	for i, form := range forms {
		var config []byte
		config, problems = form()
		if problems.HasErrors() {
			return nil, i, problems
		} else if !limited || provider.Count(len(config)) <= provider.Limit {
			return config, i, problems
		}
		sizes = append(sizes, provider.Count(len(config)))
	}
	problem := diag.Errorf(p.Host.ProviderPos, "%s is %d %s at its smallest, and %s takes %d", file, slices.Min(sizes), provider.Unit(), provider.Name, provider.Limit)
	problem.Public = true
	hint := "have the node fetch large files with get_url, or the whole config with --remote-base"
	modules := modulesPart(p)
	if modules != nil {
		hint = "have the node fetch the config, which holds the source of Ansible's modules, with --remote-base"
	}
	problem = problem.WithHint("%s", hint)
	for _, part := range largestParts(p, snippets, modules) {
		problem = problem.WithNote(part.pos, "%s is about %d bytes, compressed", part.name, part.size)
	}
	return nil, 0, append(problems, problem)
}

// part is a task or snippet, with the size of its text when compressed alone.
type part struct {
	name string
	pos  diag.Pos
	size int
}

// modulesPart returns the payload, at the first task that needs it, if there is one.
func modulesPart(p *ir.Program) []part {
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		if walk.Any(task.Steps, func(*ir.Module) bool { return true }) {
			source := payload.Of(p)
			size := len(source.Zip) + len(document.CompressorFor(p.Host).Gzip(strings.Join(source.Scripts, "")))
			return []part{{"the source of this module and any others of Ansible's", task.Origin.Pos, size}}
		}
	}
	return nil
}

// largestParts adds the tasks and snippets to some parts, and returns the largest.
func largestParts(p *ir.Program, snippets []ir.Snippet, parts []part) []part {
	const shown = 5
	compressor := document.CompressorFor(p.Host)
	for _, snippet := range snippets {
		parts = append(parts, part{"this snippet", snippet.Pos, len(compressor.Gzip(snippet.YAML))})
	}
	for task := range walk.Each[*ir.Task](walk.Plays(p)) {
		parts = append(parts, part{"this task", task.Origin.Pos, len(compressor.Gzip(literalsOf(task)))})
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.size, a.size) })
	parts = slices.Compact(parts) // A handler stands at each flush.
	return parts[:min(shown, len(parts))]
}

func literalsOf(task *ir.Task) string {
	var all strings.Builder
	for text := range walk.InputParts[ir.Text](task.Steps) {
		all.WriteString(string(text))
	}
	return all.String()
}
