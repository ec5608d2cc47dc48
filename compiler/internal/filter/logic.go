package filter

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

var logicFilters = aliased(table{
	"default": {
		Params:  params{optional("default_value", empty), optional("boolean", no)},
		Accepts: anything | jinja.Undefined | jinja.ChoiceArgs | jinja.Secret, Run: defaultTo,
	},
	"mandatory": {Params: params{optional("msg", none)}, Accepts: anything | jinja.Undefined, Run: mandatory},
	"ternary": {
		Params:  params{required("true_val"), required("false_val"), optional("none_val", none)},
		Accepts: anything | jinja.ChoiceArgs | jinja.Secret, Run: ternary,
	},
	"bool":       {Accepts: anything, Run: toBool},
	"type_debug": {Accepts: anything | jinja.Undefined, Run: typeDebug},
}, map[string]string{"d": "default"})

func defaultTo(c *jinja.Call) (value.Value, error) {
	fallback := c.Arg("default_value")
	if boolean := c.Arg("boolean"); value.IsKey(boolean) && boolean.TypeName() != "bool" {
		return nil, value.Raise("the second argument of %s must be true or false, not %s", c.Name, boolean.TypeName())
	} else if _, undefined := c.Operand.(value.Undefined); undefined {
		return fallback, nil
	} else if value.IsSecret(c.Operand) && (value.SourceOf(c.Operand).MayBeUndefined || c.Given("boolean")) {
		return value.Derive("default", c.Operand, fallback, c.Arg("boolean")), nil
	} else if !c.Bool("boolean") {
		return c.Operand, nil
	}
	return chooseBy(c.Operand, c.Operand, fallback)
}

// chooseBy returns then if Python takes condition for true, and otherwise otherwise.
func chooseBy(condition, then, otherwise value.Value) (value.Value, error) {
	holds, err := value.Truth(condition)
	if err != nil {
		return nil, err
	}
	var from value.Source
	if _, known := holds.(ir.Truth); !known {
		from = value.SourceOf(condition)
	}
	return value.Choose(holds, then, otherwise, from), nil
}

func mandatory(c *jinja.Call) (value.Value, error) {
	missing, undefined := c.Operand.(value.Undefined)
	if !undefined {
		return c.Operand, nil
	} else if c.IsNone("msg") {
		return nil, uncatchable(missing, "a mandatory value is missing: ")
	}
	message, err := value.KnownText(c.Arg("msg"), "the message")
	if err != nil {
		return nil, err
	}
	return nil, value.Raise("%s", message)
}

// uncatchable returns the error of an undefined value as one that default does not catch.
func uncatchable(missing value.Undefined, prefix string) error {
	err := *missing.Err
	err.Kind, err.Message = value.Raised, prefix+err.Message
	return &err
}

func ternary(c *jinja.Call) (value.Value, error) {
	chosen, err := chooseBy(c.Operand, c.Arg("true_val"), c.Arg("false_val"))
	if err != nil {
		return nil, err
	}
	takesNone := ir.And(ir.Not(value.IsOfType(c.Arg("none_val"), "NoneType")), value.IsOfType(c.Operand, "NoneType"))
	return value.Choose(takesNone, c.Arg("none_val"), chosen, value.SourceOf(c.Operand, c.Arg("none_val"))), nil
}

var trueWords = ir.Texts("true", "yes", "on", "1")

func isOneOf(words ir.Items, word string) bool { return slices.Contains(words, ir.Expr(ir.Text(word))) }

func toBool(c *jinja.Call) (value.Value, error) {
	switch v := c.Operand.(type) {
	case value.String:
		return value.Bool(isOneOf(trueWords, strings.ToLower(string(v)))), nil
	case value.Unknown:
		if v.Expr.Type() == ir.Bool {
			return v, nil
		} else if v.Expr.Type() == ir.String {
			return c.Result(ir.OpHas.Of(trueWords, ir.OpLower.Of(v.Expr))), nil
		}
	case value.Data:
		isOne, _ := value.Equal(v, value.Int(1)) // The node can hold both.
		return c.Result(ir.Select(value.IsOfType(v, "str"), ir.OpHas.Of(trueWords, ir.OpLower.Of(v.Apply(ir.OpAsString))), isOne)), nil
	}
	isOne, err := value.Equal(c.Operand, value.Int(1))
	return result(c, isOne, err)
}

func typeDebug(c *jinja.Call) (value.Value, error) {
	switch v := c.Operand.(type) {
	case value.Data:
		return v.To(ir.OpKind), nil
	case value.Undefined:
		return value.String("UndefinedMarker"), nil
	case value.Omit:
		return value.String("_OmitType"), nil
	}
	return value.String(c.Operand.TypeName()), nil
}
