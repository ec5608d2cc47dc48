package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// The node has its own reader of addresses, and answers the same queries.

func addressFilterOnNode(bits int) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		query, err := value.Text(c.Arg("query"))
		if _, known := ir.Known(query); known {
			_, err = queryOf(c.Arg("query"))
		}
		if err != nil {
			return nil, err
		}
		held, err := value.ToData(c.Operand)
		if err != nil {
			return nil, err
		}
		answer := c.Result(ir.OpAddress.Of(held, query, ir.Number(bits)))
		if d, ok := answer.(value.Data); ok && isList(c.Operand) {
			return d.List(), nil
		}
		return answer, nil
	}
}

// nthHostOnNode takes an index that is written as text too.
func nthHostOnNode(c *jinja.Call) (value.Value, error) {
	index, err := c.Filter("int", c.Arg("query"), []value.Value{c.Result(beyondNode(c, ir.Int, "takes only a number"))}, nil)
	if err != nil {
		return nil, err
	}
	return withAmount(c, ir.OpNthHost, index)
}

func addressMathOnNode(c *jinja.Call) (value.Value, error) {
	return withAmount(c, ir.OpAddressSum, c.Arg("amount"))
}

func subnetOnNode(c *jinja.Call) (value.Value, error) {
	query, err := value.Text(c.Arg("query"))
	if err != nil {
		return nil, err
	}
	inputs, err := lists.TryMap([]value.Value{c.Operand, c.Arg("index")}, value.ToData)
	if err != nil {
		return nil, err
	}
	return c.Result(ir.OpSubnet.Of(inputs[0], query, inputs[1])), nil
}

func withAmount(c *jinja.Call, op ir.Op, amount value.Value) (value.Value, error) {
	number, ok := value.IntExpr(amount)
	if !ok {
		return nil, value.Raise("the argument of %s must be an integer, not %s", c.Name, amount.TypeName())
	}
	held, err := value.ToData(c.Operand)
	if err != nil {
		return nil, err
	}
	return c.Result(op.Of(held, number)), nil
}
