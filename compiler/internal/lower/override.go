package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/lookup"
	"github.com/rolec/rolec/compiler/internal/templar"
	"github.com/rolec/rolec/compiler/internal/value"
)

// overridesSoFar returns the project's plugins that have the name of one of rolec's. Any other is an error where it is used.
func (p *Playbook) overridesSoFar() templar.Overrides {
	found := templar.Overrides{}
	for _, own := range p.Library.OwnPlugins() {
		if p.engine.Has(own.Plugin) || own.Kind == templar.LookupPlugin && slices.Contains(lookup.Names(), own.Name) {
			found[own.Plugin] = own.Pos
		}
	}
	return found
}

// runLookup runs one for a module that looks for its files in a folder.
func (s *scope) runLookup(call templar.LookupCall, folder string) (value.Value, error) {
	if err := s.overrides.Check(templar.LookupPlugin, call.Name); err != nil {
		return nil, err
	}
	return lookup.Run(call, lookupContext{s, folder})
}
