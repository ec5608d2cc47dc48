package filter

import (
	"cmp"
	"math"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var comparisonTests = aliased(table{
	"eq":          relationTest("b", value.Equal),
	"ne":          relationTest("b", differs),
	"lt":          relationTest("b", value.Less),
	"le":          relationTest("b", atMost),
	"gt":          relationTest("b", flipped(value.Less)),
	"ge":          relationTest("b", flipped(atMost)),
	"in":          relationTest("seq", flipped(value.Contains)),
	"contains":    relationTest("value", value.Contains),
	"sameas":      relationTest("other", identical),
	"subset":      subsetTest(subset),
	"superset":    subsetTest(flipped(subset)),
	"true":        propertyTest(func(v value.Value) (ir.Expr, error) { return identical(v, yes) }),
	"false":       propertyTest(func(v value.Value) (ir.Expr, error) { return identical(v, no) }),
	"any":         propertyTest(func(v value.Value) (ir.Expr, error) { return exists(v, value.Truth) }),
	"all":         propertyTest(func(v value.Value) (ir.Expr, error) { return forAll(v, value.Truth) }),
	"nan":         propertyTest(isNaN),
	"truthy":      truthiness(true),
	"falsy":       truthiness(false),
	"even":        {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return leaves(c, value.Int(2), 0) }},
	"odd":         {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return leaves(c, value.Int(2), 1) }},
	"divisibleby": {Params: params{required("num")}, Accepts: runTimeInputs, Run: func(c *jinja.Call) (value.Value, error) { return leaves(c, c.Arg("num"), 0) }},
	"lower":       textMethod("islower"),
	"upper":       textMethod("isupper"),
}, map[string]string{
	"==": "eq", "equalto": "eq", "!=": "ne", "<": "lt", "lessthan": "lt", "<=": "le", ">": "gt", "greaterthan": "gt", ">=": "ge",
	"issubset": "subset", "issuperset": "superset", "isnan": "nan",
})

type (
	property func(value.Value) (ir.Expr, error)
	relation func(a, b value.Value) (ir.Expr, error)
)

func propertyTest(holds property) jinja.Function {
	return jinja.Function{Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		answer, err := holds(c.Operand)
		return result(c, answer, err)
	}}
}

func relationTest(param string, holds relation) jinja.Function {
	return jinja.Function{Params: params{required(param)}, Accepts: anything | jinja.RunTimeArgs, Run: func(c *jinja.Call) (value.Value, error) {
		answer, err := holds(c.Operand, c.Arg(param))
		return result(c, answer, err)
	}}
}

func flipped(holds relation) relation {
	return func(a, b value.Value) (ir.Expr, error) { return holds(b, a) }
}

func differs(a, b value.Value) (ir.Expr, error) { return value.Negated(value.Equal(a, b)) }

func atMost(a, b value.Value) (ir.Expr, error) {
	before, err := value.Less(a, b)
	if err != nil {
		return nil, err
	}
	same, err := value.Equal(a, b)
	if err != nil {
		return nil, err
	}
	return ir.Or(before, same), nil
}

// identical is Python's is, where that does not depend on how the values were made.
func identical(a, b value.Value) (ir.Expr, error) {
	if value.IsData(b) && !value.IsData(a) {
		a, b = b, a
	}
	if value.IsData(a) && (b == none || b.TypeName() == "bool") {
		same, err := value.Equal(a, b)
		return ir.And(value.IsOfType(a, b.TypeName()), same), err
	} else if value.IsData(a) && b != (value.Omit{}) {
		return nil, value.NotKnown(a, "a value that is tested with sameas")
	} else if a.TypeName() != b.TypeName() {
		return ir.Truth(false), nil
	}
	same, err := value.Equal(a, b)
	if err != nil || same == ir.Truth(false) || a == none || a.TypeName() == "bool" || a == (value.Omit{}) {
		return same, err
	}
	return nil, value.Refuse("whether two equal values of type %s are the same object is an accident of Python", a.TypeName()).
		WithHint("compare them with ==")
}

// exists returns whether a property holds for some item of a list.
func exists(list value.Value, holds property) (ir.Expr, error) {
	items, err := streamOf(list)
	if err != nil {
		return nil, err
	}
	if items.selection == nil {
		return items.firstWhere(holds)
	}
	found, err := items.then(func(item value.Value) (value.Value, ir.Expr, error) {
		kept, err := holds(item)
		return item, kept, err
	})
	if err != nil {
		return nil, err
	}
	if _, kept := found.selection.At(value.NewIndex()); kept == ir.Truth(false) && !ir.CanFail(found.selection.Count) {
		return kept, nil
	}
	return value.Truth(value.Selected(found.selection, found.from))
}

// firstWhere looks at no candidate after one that decides.
func (s stream) firstWhere(holds property) (ir.Expr, error) {
	var terms []ir.Expr
	for _, c := range s.candidates {
		term, err := holds(c.item)
		if value.IsRaised(err) && (len(terms) > 0 || c.kept != ir.Truth(true)) {
			term = value.Abort(err, ir.Bool)
		} else if err != nil {
			return nil, err
		}
		term = ir.And(c.kept, term)
		if term != ir.Truth(false) {
			terms = append(terms, term)
		}
		if term == ir.Truth(true) {
			break
		}
	}
	return ir.Or(terms...), nil
}

func forAll(list value.Value, holds property) (ir.Expr, error) {
	return value.Negated(exists(list, func(item value.Value) (ir.Expr, error) { return value.Negated(holds(item)) }))
}

// subsetTest accounts for comparing each item with each.
func subsetTest(holds relation) jinja.Function {
	test := relationTest("b", holds)
	run := test.Run
	test.Run = func(c *jinja.Call) (value.Value, error) {
		a, b := value.MeasureWhole(c.Operand), value.MeasureWhole(c.Arg("b"))
		if err := cmp.Or(a.Err(), b.Err(), c.Spend(0, a.Items*b.Items)); err != nil {
			return nil, err
		}
		return run(c)
	}
	return test
}

func subset(part, whole value.Value) (ir.Expr, error) {
	members, err := sequenceOf(whole)
	if err != nil {
		return nil, err
	}
	unhashable, err := exists(part, func(item value.Value) (ir.Expr, error) { return value.IsOfType(item, "list", "dict"), nil })
	if err != nil {
		return nil, err
	} else if unhashable == ir.Truth(true) {
		return nil, errNoMember
	}
	found, err := forAll(part, func(item value.Value) (ir.Expr, error) { return value.Contains(members, item) })
	if err != nil {
		return nil, err
	}
	return ir.Select(unhashable, value.Abort(errNoMember, ir.Bool), found), nil
}

func isNaN(v value.Value) (ir.Expr, error) {
	if d, ok := v.(value.Data); ok {
		return ir.OpEqual.Of(d.Apply(ir.OpDataRepr), ir.Text("nan")), nil
	}
	f, ok := v.(value.Float)
	return ir.Truth(ok && math.IsNaN(float64(f))), nil
}

var falseWords = ir.Texts("n", "no", "off", "0", "false", "f")

func isFalseWord(text ir.Expr) ir.Expr {
	if word, known := ir.Known(text); known {
		return ir.Truth(isOneOf(falseWords, strings.ToLower(strings.TrimFunc(word, value.IsSpace))))
	}
	return ir.OpHas.Of(falseWords, ir.OpLower.Of(ir.Join(ir.OpFields.Of(text), " ")))
}

func truthiness(want bool) jinja.Function {
	return jinja.Function{Params: params{optional("convert_bool", no)}, Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		truth, err := value.Truth(c.Operand)
		if err != nil {
			return nil, err
		}
		if text, ok := value.StringExpr(c.Operand); ok && c.Bool("convert_bool") {
			truth = ir.And(truth, ir.Not(ir.And(value.IsOfType(c.Operand, "str"), isFalseWord(text))))
		}
		if !want {
			truth = ir.Not(truth)
		}
		return c.Result(truth), nil
	}}
}

// leaves returns whether dividing the operand leaves a remainder of rest.
func leaves(c *jinja.Call, divisor value.Value, rest value.Int) (value.Value, error) {
	remainder, err := c.Operate("%", c.Operand, divisor)
	if err != nil {
		return nil, err
	}
	same, err := value.Equal(remainder, rest)
	return result(c, same, err)
}
