// Package filter holds the filters and tests of Jinja2 and ansible-core, and the
// few from collections that most roles use.
//
// A function sees only known data unless its Accepts says more, so a run-time
// value either has a form here that the node can compute or is refused. What
// would read the clock or the controller is refused too (impure.go).
package filter

import (
	"cmp"
	"maps"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Filters returns the filters by name, without the prefix ansible.builtin.
func Filters() map[string]jinja.Function {
	return merge(
		logicFilters, numberFilters, sizeFilters, randomFilters, timeFilters,
		textFilters, layoutFilters, regexFilters, markupFilters, pathFilters, environmentFilters, urlFilters, addressFilters,
		listFilters, selectFilters, orderFilters, setFilters, tupleFilters, dictFilters,
		encodeFilters, decodeFilters, queryFilters, base64Filters, digestFilters, vaultFilters, fileFilters,
	)
}

// Tests returns the tests by name, without the prefix ansible.builtin.
func Tests() map[string]jinja.Function {
	tests := merge(typeTests, comparisonTests, resultTests, versionTests, regexTests, pathTests, fileTests, urlTests, impureTests)
	tests["filter"], tests["test"] = nameIn(Filters()), nameIn(tests)
	return tests
}

type (
	table  = map[string]jinja.Function
	params = []jinja.Param
)

func merge(tables ...table) table {
	all := table{}
	for _, part := range tables {
		maps.Copy(all, part)
	}
	return all
}

// aliased gives functions more names: each key of aliases is one for its value.
func aliased[F any](functions map[string]F, aliases map[string]string) map[string]F {
	for alias, name := range aliases {
		functions[alias] = functions[name]
	}
	return functions
}

const (
	// anything admits every defined operand as it is.
	anything = jinja.RunTime | jinja.Views
	// runTimeInputs admits run-time values in the operand and the arguments.
	runTimeInputs = jinja.RunTime | jinja.RunTimeArgs
)

// The common defaults of parameters.
var (
	none  value.Value = value.None{}
	no    value.Value = value.Bool(false)
	yes   value.Value = value.Bool(true)
	empty value.Value = value.String("")
)

var required, optional = jinja.Required, jinja.Optional

// result is Call.Result for the outcome of a function that can fail.
func result(c *jinja.Call, e ir.Expr, err error) (value.Value, error) {
	if err != nil {
		return nil, err
	}
	return c.Result(e), nil
}

// stringOf returns str(v), known or not.
func stringOf(v value.Value) (value.Value, error) {
	text, err := value.Text(v)
	if err != nil {
		return nil, err
	}
	return value.FromExpr(text, value.SourceOf(v)), nil
}

// operandText returns str() of an operand that is known.
func operandText(c *jinja.Call) (string, error) {
	return value.KnownText(c.Operand, "the input of "+c.Name)
}

// wrongOperand returns the error for an operand that is not what the function wants.
func wrongOperand(c *jinja.Call, want string) error {
	return value.Raise("%s takes %s, not %s", c.Name, want, c.Operand.TypeName())
}

// maxParsed is the most text for a function that takes it apart, which costs far more than copying it.
const maxParsed = 4 << 20

func spendForParsing(c *jinja.Call, bytes int) error {
	if bytes > maxParsed {
		return value.Refuse("%s takes at most %d MiB of text", c.Name, maxParsed>>20).WithHint("do this work on the node in a command")
	}
	return c.Spend(bytes/4, 0)
}

// onText makes a function of str() of a known operand.
func onText(run func(c *jinja.Call, text string) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		text, err := operandText(c)
		if err != nil {
			return nil, err
		} else if err := spendForParsing(c, len(text)); err != nil {
			return nil, err
		}
		return run(c, text)
	}
}

// onString makes a function of an operand that must be a known string.
func onString(run func(c *jinja.Call, text string) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		if _, ok := c.Operand.(value.String); !ok {
			return nil, wrongOperand(c, "a string")
		}
		return onText(run)(c)
	}
}

// onItems makes a function of the items of an operand, whose number must be known.
func onItems(run func(c *jinja.Call, items []value.Value) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		items, err := itemsOf(c.Operand)
		if err != nil {
			return nil, err
		}
		return run(c, items)
	}
}

// itemsOf is value.Iterate for a function to which an undefined item is an error.
func itemsOf(v value.Value) ([]value.Value, error) {
	items, err := value.Iterate(v)
	return items, cmp.Or(err, value.Fault(items...))
}

// plainText makes a filter of a function from string to string.
func plainText(convert func(string) string) jinja.Function {
	return jinja.Function{Run: onString(func(_ *jinja.Call, text string) (value.Value, error) {
		return value.String(convert(text)), nil
	})}
}

func pair(a, b string) value.Value { return value.NewTuple(value.String(a), value.String(b)) }

func withNodeForm(f jinja.Function, onNode func(*jinja.Call) (value.Value, error)) jinja.Function {
	f.OnNode = onNode
	return f
}

// onNodeString makes the form of a function for an operand that must be a string, which only the node knows.
func onNodeString(run func(c *jinja.Call, text ir.Expr) (value.Value, error)) func(*jinja.Call) (value.Value, error) {
	return func(c *jinja.Call) (value.Value, error) {
		text, ok := value.StringExpr(c.Operand)
		if !ok {
			return nil, wrongOperand(c, "a string")
		}
		return run(c, text)
	}
}

// beyondNode returns the expression that stops the node where it cannot give Ansible's answer.
func beyondNode(c *jinja.Call, of ir.Type, reason string) ir.Expr {
	return &ir.Abort{Of: of, Pos: c.Pos(), Message: "on the node, " + c.Name + " " + reason}
}
