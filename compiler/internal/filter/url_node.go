package filter

import (
	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

func urlSplitOnNode(c *jinja.Call, text ir.Expr) (value.Value, error) {
	// The empty URL tells whether the query names a part, and whether that is always a string.
	sample, err := urlSplit(c, "")
	parts := ir.OpSplitURL.Of(text)
	if err != nil || !c.Bool("query") {
		return result(c, parts, err)
	}
	part := ir.OpQueryItem.Of(parts, ir.OpData.Of(ir.Text(c.String("query"))))
	if sample != none {
		part = ir.OpAsString.Of(part)
	}
	return c.Result(part), nil
}

func urlDecodeOnNode(c *jinja.Call, text ir.Expr) (value.Value, error) {
	return c.Result(ir.OpURLDecode.Of(text)), nil
}

func urlEncodeOnNode(c *jinja.Call) (value.Value, error) {
	v := c.Operand
	return either(value.IsOfType(v, "dict", "list", "tuple"), v, func() (value.Value, error) {
		pairs, err := either(value.IsOfType(v, "dict"), v, func() (value.Value, error) { return c.Method("items", v, nil, nil) }, just(v))
		if err != nil {
			return nil, err
		}
		return eachSide(pairs, func(pairs value.Value) (value.Value, error) { return queryString(c, pairs) })
	}, func() (value.Value, error) {
		text, err := value.Text(v)
		if err != nil {
			return nil, err
		}
		return c.Result(replaceAll(replaceAll(ir.OpURLEncode.Of(text), "+", "%20"), "%2F", "/")), nil
	})
}

func queryString(c *jinja.Call, pairs value.Value) (value.Value, error) {
	items, err := seriesOf(pairs)
	if err != nil {
		return nil, err
	}
	fields, err := items.Collect(ir.String, func(pair value.Value) (ir.Expr, error) {
		held, err := value.ToData(pair)
		if err != nil {
			return nil, err
		}
		sides := ir.OpIterate.Of(held)
		side := func(i ir.Number) ir.Expr { return ir.OpURLEncode.Of(ir.OpText.Of(ir.OpAt.Of(sides, i))) }
		return ir.Select(value.IntEqual(ir.OpCount.Of(sides), ir.Number(2)), ir.Concat(side(0), ir.Text("="), side(1)),
			value.Abort(wrongOperand(c, "a string, a dict or a list of pairs"), ir.String)), nil
	})
	if err != nil {
		return nil, err
	}
	return c.Result(ir.Join(fields, "&")), nil
}
