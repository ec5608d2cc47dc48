package lower

import (
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// answered is outcome.fields for a module that rolec lacks. How the call has ended stays in
// the call's own variables, which the journal follows, and the rest is read from the answer.
func (o *outcome) answered(failed ir.Expr, isFinal bool) value.Value {
	answer, fields := value.Data{Expr: o.Answer, From: o.from}, o.Fields.(*value.Dict).Clone()
	known := func(e ir.Expr) value.Value { return value.FromExpr(e, o.from) }
	addIf := func(cond ir.Expr, name string, v value.Value) {
		fields.With(name, value.Choose(cond, v, value.Absent(name), o.from))
	}
	fields.With("failed", known(failed)).With("changed", known(o.changed()))
	addIf(o.call.Skipped, "skipped", value.Bool(true))
	addIf(failed, "exception", noTraceback)
	if isFinal {
		fields.With("msg", module.Complaint(answer, failed, o.call.Message))
	}
	if o.call.FailedWhen != nil {
		addIf(ir.Not(o.call.Skipped), "failed_when_result", known(failed))
	}
	o.addUnsupportedVerdicts(fields)
	if o.retries {
		fields.With("attempts", known(o.call.Attempts))
	}
	return value.Overlay{Fields: fields, Held: answer, Hidden: []string{"exception"}}.View()
}
