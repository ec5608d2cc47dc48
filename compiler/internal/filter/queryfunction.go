package filter

import (
	"maps"
	"slices"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
)

// queryFunction is a function of JMESPath.
type queryFunction struct {
	// types lists those that each argument may have. An empty list allows any.
	// An "expression" arrives as the list of its values for the items of the array beside it.
	types []string
	run   func(c *jinja.Call, args []value.Value) (value.Value, error)
}

func viaFilter(name string, more ...value.Value) func(*jinja.Call, []value.Value) (value.Value, error) {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		answer, err := c.Filter(name, args[0], more, nil)
		if _, undefined := answer.(value.Undefined); undefined {
			return none, nil
		}
		return answer, err
	}
}

func viaMethod(name string) func(*jinja.Call, []value.Value) (value.Value, error) {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		return c.Method(name, args[0], args[1:], nil)
	}
}

var queryFunctions = map[string]queryFunction{
	"abs":         {[]string{"number"}, viaFilter("abs")},
	"length":      {[]string{"string array object"}, viaFilter("length")},
	"reverse":     {[]string{"string array"}, viaFilter("reverse")},
	"keys":        {[]string{"object"}, viaFilter("list")},
	"sum":         {[]string{"array"}, viaFilter("sum")},
	"min":         {[]string{"array"}, viaFilter("min", yes)},
	"max":         {[]string{"array"}, viaFilter("max", yes)},
	"sort":        {[]string{"array"}, viaFilter("sort", no, yes)},
	"values":      {[]string{"object"}, viaMethod("values")},
	"join":        {[]string{"string", "array"}, viaMethod("join")},
	"starts_with": {[]string{"string", "string"}, viaMethod("startswith")},
	"ends_with":   {[]string{"string", "string"}, viaMethod("endswith")},
	"contains": {[]string{"string array", ""}, func(c *jinja.Call, args []value.Value) (value.Value, error) {
		return c.Test("contains", args[0], args[1:], nil)
	}},
	"type": {[]string{""}, func(_ *jinja.Call, args []value.Value) (value.Value, error) {
		return value.String(queryType(args[0])), nil
	}},
	"to_string": {[]string{""}, func(c *jinja.Call, args []value.Value) (value.Value, error) {
		if queryType(args[0]) == "string" {
			return args[0], nil
		}
		return c.Filter("to_json", args[0], nil, value.NewDict().With("separators", pair(",", ":")))
	}},
	"map": {[]string{"expression", "array"}, func(_ *jinja.Call, args []value.Value) (value.Value, error) { return args[0], nil }},
	"sort_by": {[]string{"array", "expression"}, func(_ *jinja.Call, args []value.Value) (value.Value, error) {
		var all []keyed
		for i, item := range args[0].(*value.List).Items() {
			all = append(all, keyed{item, args[1].(*value.List).At(i)})
		}
		return sortKeyed(all, false)
	}},
}

func (q *query) function(name string, operands []queryNode, v value.Value) value.Value {
	f, ok := queryFunctions[name]
	if !ok {
		return q.check(nil, value.Refuse("the function %s of JMESPath is not supported", name).
			WithHint("use a filter after the query, or one of %s", strings.Join(slices.Sorted(maps.Keys(queryFunctions)), ", ")))
	} else if len(operands) != len(f.types) {
		return q.check(nil, value.Raise("%s takes %d arguments, not %d", name, len(f.types), len(operands)))
	}
	args := make([]value.Value, len(operands))
	for i, operand := range operands {
		kind := "expression"
		if operand.NodeType != parsing.ASTExpRef {
			args[i] = q.evaluate(operand, v)
			kind = queryType(args[i])
		}
		if !slices.Contains(strings.Fields(f.types[i]), kind) && (f.types[i] != "" || kind == "expression") {
			return q.check(nil, value.Raise("argument %d of %s cannot be %s", i+1, name, kind))
		}
	}
	if i := slices.Index(f.types, "expression"); i >= 0 {
		args[i] = value.ListOf(args[1-i].(*value.List).Items(), func(item value.Value) value.Value { return q.evaluate(operands[i].Children[0], item) })
	}
	return q.check(f.run(q.call, args))
}
