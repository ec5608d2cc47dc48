package filter

import (
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

var textFilters = table{
	"string":     {Accepts: jinja.RunTime, Run: func(c *jinja.Call) (value.Value, error) { return stringOf(c.Operand) }},
	"lower":      textMethod("lower"),
	"upper":      textMethod("upper"),
	"capitalize": textMethod("capitalize"),
	"trim":       textMethod("strip", optional("chars", none)),
	"center":     textMethod("center", optional("width", value.Int(80))),
	"title":      {Run: onText(title), OnNode: titleOnNode},
	"split":      {Params: params{optional("sep", none), optional("maxsplit", value.Int(-1))}, Accepts: runTimeInputs, Run: split},
	"replace":    {Params: params{required("old"), required("new"), optional("count", none)}, Accepts: runTimeInputs, Run: replace},
	"format":     {Variadic: true, Accepts: runTimeInputs, Run: format},
	"quote":      {Accepts: jinja.RunTime, Run: quote},
}

// textMethod makes a filter that calls a method of str(operand).
func textMethod(name string, parameters ...jinja.Param) jinja.Function {
	return jinja.Function{Params: parameters, Accepts: runTimeInputs, Run: func(c *jinja.Call) (value.Value, error) {
		args := lists.Map(parameters, func(param jinja.Param) value.Value { return c.Arg(param.Name) })
		return callOnText(c, c.Operand, name, args...)
	}}
}

// callOnText calls a method of str(v).
func callOnText(c *jinja.Call, v value.Value, method string, args ...value.Value) (value.Value, error) {
	text, err := stringOf(v)
	if err != nil {
		return nil, err
	}
	return c.Method(method, text, args, nil)
}

// titleGaps start a word, as white space does.
const titleGaps = "-({[<"

// title differs from the method: an apostrophe or a digit starts no word.
func title(c *jinja.Call, text string) (value.Value, error) {
	var out strings.Builder
	isGap := func(r rune) bool { return value.IsSpace(r) || strings.ContainsRune(titleGaps, r) }
	for rest := []rune(text); len(rest) > 0; {
		size := 1
		for !isGap(rest[0]) && size < len(rest) && !isGap(rest[size]) {
			size++
		}
		for i, part := range [2][]rune{rest[:1], rest[1:size]} {
			cased, err := c.Method([2]string{"upper", "lower"}[i], value.String(part), nil, nil)
			if err != nil {
				return nil, err
			}
			out.WriteString(string(cased.(value.String)))
		}
		rest = rest[size:]
	}
	return value.String(out.String()), nil
}

func titleOnNode(c *jinja.Call) (value.Value, error) {
	text, err := value.Text(c.Operand)
	if err != nil {
		return nil, err
	}
	return c.Result(value.MapLetters(text, func(before, letter ir.Expr) ir.Expr {
		isAfterGap := ir.Or(ir.OpContains.Of(ir.Text(titleGaps), before), ir.Not(nonEmpty(ir.OpFields.Of(before))))
		return ir.Select(isAfterGap, ir.OpUpper.Of(letter), ir.OpLower.Of(letter))
	})), nil
}

func split(c *jinja.Call) (value.Value, error) {
	if _, ok := value.StringExpr(c.Operand); !ok {
		return nil, wrongOperand(c, "a string")
	}
	return c.Method("split", c.Operand, []value.Value{c.Arg("sep"), c.Arg("maxsplit")}, nil)
}

func replace(c *jinja.Call) (value.Value, error) {
	args, err := lists.TryMap([]value.Value{c.Arg("old"), c.Arg("new")}, stringOf)
	if err != nil {
		return nil, err
	}
	if !c.IsNone("count") {
		args = append(args, c.Arg("count"))
	}
	return callOnText(c, c.Operand, "replace", args...)
}

func format(c *jinja.Call) (value.Value, error) {
	pattern, err := stringOf(c.Operand)
	switch {
	case err != nil:
		return nil, err
	case c.Named.Len() == 0:
		return c.Operate("%", pattern, value.NewTuple(c.Args...))
	case len(c.Args) == 0:
		return c.Operate("%", pattern, c.Named)
	}
	return nil, value.Raise("format takes arguments by position or by name, not both")
}

func quote(c *jinja.Call) (value.Value, error) {
	e, err := value.Text(value.Choose(value.IsOfType(c.Operand, "NoneType"), empty, c.Operand, value.SourceOf(c.Operand)))
	if err != nil {
		return nil, err
	}
	text, known := ir.Known(e)
	if !known {
		return c.Result(ir.OpShellQuote.Of(e)), nil
	} else if text != "" && strings.Trim(text, alphanumerics+"_@%+=:,./-") == "" {
		return value.String(text), nil
	}
	return value.String("'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"), nil
}

const (
	digits        = "0123456789"
	alphanumerics = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)
