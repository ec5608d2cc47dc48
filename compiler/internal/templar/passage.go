package templar

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// Sharer is a Scope that may know what a part of its template file prints.
type Sharer interface {
	// Shared returns what passage.Run would in this scope, or else nil.
	Shared(passage Passage) value.Value
}

// Passage is a jinja.Passage that runs in a Scope.
type Passage struct {
	jinja.Passage
	engine *Engine
}

// Run is as in jinja.Passage.
func (p Passage) Run(scope Scope) value.Value {
	h := &host{Scope: scope, engine: p.engine}
	if result := p.Passage.Run(h); h.literals == nil {
		return result
	}
	return nil
}

// Shared implements jinja.Sharer. The literals that a host holds are state too.
func (h *host) Shared(passage jinja.Passage) value.Value {
	if sharer, ok := h.Scope.(Sharer); ok && h.literals == nil {
		return sharer.Shared(Passage{passage, h.engine})
	}
	return nil
}
