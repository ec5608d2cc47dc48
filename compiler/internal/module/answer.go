package module

import (
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// This file reads ir.Module.Answer.

var noFields = ir.OpLiteral.Of(ir.Text("{}"))

// FactsIn returns the dict of facts in an answer, which may be empty.
func FactsIn(answer ir.Expr) ir.Expr {
	const key = "ansible_facts"
	found := ir.OpGet.Of(answer, Datum(key))
	return ir.Select(ir.And(hasKey(answer, key), equals(ir.OpKind.Of(found), "dict")), found, noFields)
}

// Complaint is the msg of a failed call whose answer has none, and otherwise Absent. message is the node's own.
func Complaint(answer value.Data, failed, message ir.Expr) value.Value {
	text := ir.Select(answer.Apply(ir.OpTruth), ir.Text("Task failed: Action failed: Unknown error."), message)
	return value.Choose(ir.And(failed, ir.Not(hasKey(answer.Expr, "msg"))), value.FromExpr(text, answer.From), value.Absent("msg"), answer.From)
}

// returnAnsweredJob is returnAwaitedJob for a foreign module.
func (c *Call) returnAnsweredJob() {
	ended := ir.Not(equals(c.Message, c.Async.Limit().Message))
	for _, name := range []string{"started", "finished"} {
		c.Return(name, c.fieldIf(ended, name, ir.Truth(true)))
	}
	for _, stream := range []string{"stdout", "stderr"} {
		silent := ir.And(ended, ir.Not(hasKey(c.answer, stream)))
		c.Return(stream, c.fieldIf(silent, stream, ir.Text("")))
		c.Return(stream+"_lines", value.Choose(silent, value.NewList(), value.Absent(stream+"_lines"), c.Source()))
	}
	c.Unsupported("ansible_job_id", "results_file")
}

// Datum returns a text as Data.
func Datum(text string) ir.Expr { return ir.OpData.Of(ir.Text(text)) }

func hasKey(dict ir.Expr, key string) ir.Expr { return ir.OpIn.Of(dict, Datum(key)) }
