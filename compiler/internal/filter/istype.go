package filter

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var typeTests = table{
	"defined":   definedness(true),
	"undefined": definedness(false),
	"none":      ofType("NoneType"),
	"boolean":   ofType("bool"),
	"integer":   ofType("int"),
	"float":     ofType("float"),
	"number":    ofType("bool", "int", "float"),
	"string":    ofType("str"),
	"mapping":   ofType("dict"),
	"iterable":  ofType("str", "list", "tuple", "dict"),
	"sequence":  ofType("str", "list", "tuple", "dict"),
	"callable":  {Accepts: anything, Run: isCallable},
}

func definedness(want bool) jinja.Function {
	return jinja.Function{Accepts: anything | jinja.Undefined, Run: func(c *jinja.Call) (value.Value, error) {
		_, undefined := c.Operand.(value.Undefined)
		return value.Bool(undefined != want), nil
	}}
}

// ofType makes a test for Python's types, which even a run-time value has at compile time.
func ofType(names ...string) jinja.Function {
	return jinja.Function{Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		return value.Bool(slices.Contains(names, c.Operand.TypeName())), nil
	}}
}

func isCallable(c *jinja.Call) (value.Value, error) {
	data := []string{"NoneType", "bool", "int", "float", "str", "list", "tuple", "dict", "omit", "Namespace"}
	return value.Bool(!slices.Contains(data, c.Operand.TypeName())), nil
}
