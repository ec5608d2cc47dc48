package describe

import (
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// AsWritten returns an expression that is described in the playbook's words wherever it has those.
// They do not show what its variables were, so it is for readers and not for comparing.
func AsWritten(e ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	return ir.Replace(e, func(part ir.Expr) ir.Expr {
		if written := ir.WrittenOf(part); written != "" {
			return &ir.Var{Name: written, Of: part.Type()}
		}
		return nil
	})
}

// Sources returns the playbook's words for the outermost parts of an expression that have some, each on one line.
func Sources(e ir.Expr) (sources []string) {
	if written := ir.WrittenOf(e); written != "" {
		return []string{strings.Join(strings.Fields(written), " ")}
	} else if e == nil {
		return nil
	}
	for _, part := range ir.Parts(e) {
		sources = append(sources, Sources(part)...)
	}
	return lists.Distinct(sources)
}
