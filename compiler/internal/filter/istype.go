package filter

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

var typeTests = table{
	"defined":   definedness(value.Defined),
	"undefined": definedness(opposite(value.Defined)),
	"none":      ofType("NoneType"),
	"boolean":   ofType("bool"),
	"integer":   ofType("int"),
	"float":     ofType("float"),
	"number":    ofType("bool", "int", "float"),
	"string":    ofType("str"),
	"mapping":   ofType("dict"),
	"iterable":  ofType("str", "list", "tuple", "dict", "Undefined"),
	"sequence":  ofType("str", "list", "tuple", "dict", "Undefined"),
	"callable":  {Accepts: anything, Run: isCallable},
}

func definedness(holds property) jinja.Function {
	return jinja.Function{Accepts: anything | jinja.Undefined | jinja.Secret, Run: propertyTest(holds).Run}
}

// ofType makes a test for Python's types.
func ofType(names ...string) jinja.Function {
	return jinja.Function{Accepts: anything, Run: func(c *jinja.Call) (value.Value, error) {
		return c.Result(value.IsOfType(c.Operand, names...)), nil
	}}
}

func isCallable(c *jinja.Call) (value.Value, error) {
	data := []string{"NoneType", "bool", "int", "float", "str", "list", "tuple", "dict", "omit", "Namespace", "datetime", "timedelta"}
	return value.Bool(!value.IsData(c.Operand) && !slices.Contains(data, c.Operand.TypeName())), nil
}

// nameIn makes the test for the name of a function. A name from a collection
// that is not here may still exist for Ansible, so it gets no answer.
func nameIn(functions table) jinja.Function {
	return jinja.Function{Run: onString(func(_ *jinja.Call, name string) (value.Value, error) {
		name = strings.TrimPrefix(strings.TrimPrefix(name, "ansible.builtin."), "ansible.legacy.")
		_, found := functions[name]
		if !found && strings.Contains(name, ".") {
			return nil, value.Refuse("whether %s exists depends on the collections that Ansible has", name).WithHint("do without this test")
		}
		return value.Bool(found), nil
	})}
}
