package facts

import (
	"cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Query is a question for getent. Each of its expressions may be nil.
type Query struct {
	Database                string
	Key, Service, Separator ir.Expr
}

// Ask returns each entry's other fields by its first, and getent's exit status as text.
func (q Query) Ask(probe func(...ir.Step), pos diag.Pos) (entries *value.View, status ir.Expr) {
	from := value.Source{What: "getent_" + q.Database, Pos: pos}
	args := ir.Items{cmp.Or[ir.Expr](q.Separator, ir.Text(""))}
	if q.Service != nil {
		args = append(args, ir.Text("-s"), q.Service)
	}
	args = append(args, ir.Text("--"), ir.Text(q.Database))
	if q.Key != nil {
		args = append(args, q.Key)
	}
	rows := &ir.Var{Name: from.What, Of: ir.String}
	probe(&ir.Probe{Property: ir.NodeDatabase, Of: args, Into: rows})
	all := table{rows: rows, prefix: ir.Text(""), from: from}
	return byAnyName(from.What, func(name ir.Expr) value.Value {
		var missing value.Value = value.Missing("%s has no such entry", from.What)
		if q.Key != nil {
			missing = value.Choose(ir.And(all.is("status", "2"), ir.OpEqual.Of(name, q.Key)), value.None{}, missing, from)
		}
		entry := all.under(name)
		repeated := value.Invalid{Err: value.Raise("%s has several entries of one name, which rolec cannot give", from.What)}
		return entry.ifHas("exists", entry.ifHas("repeated", repeated, entry.texts("fields")), missing)
	}), all.entry("status")
}
