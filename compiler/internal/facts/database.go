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
	json, exit := &ir.Var{Name: documentPrefix + from.What, Of: ir.String}, &ir.Var{Name: "getent_status", Of: ir.String}
	found := register{json: json, from: from}
	probe(&ir.Probe{Property: ir.NodeDatabase, Of: args, Into: json, Status: exit})
	return byAnyName(from.What, func(name ir.Expr) value.Value {
		return found.find(name, anything, value.Missing("%s has no such entry", from.What))
	}, found.all().data), exit
}
