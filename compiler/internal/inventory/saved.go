package inventory

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/saved"
)

// FactFiles returns the file of saved facts of each source. The slice is shared.
func (inv *Inventory) FactFiles() []*saved.File { return slices.Clip(inv.factFiles) }

// openFacts reads the saved facts of the source that is about to be read.
// listsAll says that a host which that source lacks is gone.
func (b *builder) openFacts(path project.Path, listsAll bool) {
	if i := slices.IndexFunc(b.factFiles, func(file *saved.File) bool { return file.Path == path }); i >= 0 {
		b.facts = b.factFiles[i]
		return
	}
	file, problems := saved.Read(path, b.loader)
	b.report(problems...)
	if listsAll {
		file.Listed = map[string]bool{}
	}
	b.facts, b.factFiles = file, append(b.factFiles, file)
}

// recall gives a host the facts that are saved beside the first of its sources to have any.
func (b *builder) recall(host *Host) {
	if b.facts == nil {
		return
	} else if b.facts.Listed != nil {
		b.facts.Listed[host.Name] = true
	}
	if found := b.facts.Hosts[host.Name]; host.FactFile == nil || host.Saved == nil && found != nil {
		host.FactFile, host.Saved = b.facts, found
	}
}
