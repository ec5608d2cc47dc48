package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// resultTests read what a task registered.
var resultTests = aliased(table{
	"changed":     resultTest(hasChanged),
	"failed":      resultTest(flag("failed", no)),
	"succeeded":   resultTest(opposite(flag("failed", no))),
	"skipped":     resultTest(flag("skipped", no)),
	"unreachable": resultTest(flag("unreachable", no)),
	"reachable":   resultTest(opposite(flag("unreachable", no))),
	"started":     resultTest(flag("started", yes)),
	"finished":    resultTest(flag("finished", yes)),
	"timedout":    resultTest(timedOut),
}, map[string]string{
	"change": "changed", "failure": "failed", "success": "succeeded", "successful": "succeeded", "skip": "skipped",
})

func resultTest(holds property) jinja.Function {
	return jinja.Function{Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		if d, ok := c.Operand.(value.Data); ok {
			c.Operand = d.To(ir.OpAsDict)
		} else if c.Operand.TypeName() != "dict" {
			return nil, wrongOperand(c, "the result of a task")
		}
		return propertyTest(holds).Run(c)
	}}
}

func opposite(holds property) property {
	return func(v value.Value) (ir.Expr, error) { return value.Negated(holds(v)) }
}

// field applies present to a key of a result, or gives absent where there is no such key.
func field(result value.Value, key string, present property, absent func() (ir.Expr, error)) (ir.Expr, error) {
	item, err := value.Item(result, value.String(key))
	if err != nil {
		return nil, err
	}
	item, _ = value.Exposed(value.Used(item, false))
	answer, err := value.Across([]value.Value{item}, func(sides []value.Value) (value.Value, error) {
		var e ir.Expr
		var err error
		if _, undefined := sides[0].(value.Undefined); undefined {
			e, err = absent()
		} else {
			e, err = present(sides[0])
		}
		if err != nil {
			return nil, err
		}
		return value.FromExpr(e, value.Source{}), nil
	})
	if err != nil {
		return nil, err
	}
	return value.Truth(answer)
}

func flag(key string, fallback value.Value) property {
	return func(result value.Value) (ir.Expr, error) {
		return field(result, key, value.Truth, func() (ir.Expr, error) { return value.Truth(fallback) })
	}
}

func never() (ir.Expr, error) { return ir.Truth(false), nil }

// hasChanged looks into the results of a loop if there is no verdict on the whole.
func hasChanged(result value.Value) (ir.Expr, error) {
	return field(result, "changed", value.Truth, func() (ir.Expr, error) {
		return field(result, "results", func(results value.Value) (ir.Expr, error) {
			isList := value.IsOfType(results, "list")
			if isList == ir.Truth(false) {
				return never()
			}
			changed, err := exists(results, flag("changed", no))
			if err != nil {
				return nil, err
			}
			return ir.And(isList, changed), nil
		}, never)
	})
}

func timedOut(result value.Value) (ir.Expr, error) {
	return field(result, "timedout", flag("period", no), never)
}
