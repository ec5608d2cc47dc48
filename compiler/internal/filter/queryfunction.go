package filter

import (
	"maps"
	"slices"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/rolec/rolec/compiler/internal/jinja"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// queryFunction is a function of JMESPath. Being made of filters, it takes run-time values too.
type queryFunction struct {
	params []queryParam
	run    queryRun
}

type queryRun func(c *jinja.Call, args []value.Value) (value.Value, error)

// queryParam says what an argument must be.
type queryParam struct {
	wanted string
	// types are Python's names. If there are none, any will do.
	types []string
	// items lists the sets of types of which a list's items must all be in one.
	items [][]string
	// isExpression makes it arrive as the list of its values for the items of the array beside it.
	isExpression bool
	// repeats lets the last parameter take all further arguments.
	repeats bool
}

var (
	numberTypes, stringTypes = []string{"int", "float"}, []string{"str"}
	listTypes                = []string{"list"}

	anyParam      = queryParam{wanted: "a value"}
	numberParam   = queryParam{wanted: "a number", types: numberTypes}
	stringParam   = queryParam{wanted: "a string", types: stringTypes}
	arrayParam    = queryParam{wanted: "an array", types: listTypes}
	objectParam   = queryParam{wanted: "an object", types: []string{"dict"}}
	sequenceParam = queryParam{wanted: "a string or an array", types: []string{"str", "list"}}
	sizedParam    = queryParam{wanted: "a string, an array or an object", types: []string{"str", "list", "dict"}}
	numbersParam  = queryParam{wanted: "an array of numbers", types: listTypes, items: [][]string{numberTypes}}
	stringsParam  = queryParam{wanted: "an array of strings", types: listTypes, items: [][]string{stringTypes}}
	orderedParam  = queryParam{wanted: "an array of numbers or of strings", types: listTypes, items: [][]string{numberTypes, stringTypes}}
	yieldParam    = queryParam{wanted: "an expression", isExpression: true}
	keyParam      = queryParam{wanted: "an expression that gives numbers or strings", items: orderedParam.items, isExpression: true}
)

func (p queryParam) repeated() queryParam {
	p.repeats = true
	return p
}

func takes(params ...queryParam) []queryParam { return params }

var queryFunctions = map[string]queryFunction{
	"abs":         {takes(numberParam), viaFilter("abs")},
	"ceil":        {takes(numberParam), queryRounded("ceil")},
	"floor":       {takes(numberParam), queryRounded("floor")},
	"length":      {takes(sizedParam), viaFilter("length")},
	"reverse":     {takes(sequenceParam), viaFilter("reverse")},
	"contains":    {takes(sequenceParam, anyParam), queryContains},
	"keys":        {takes(objectParam), viaFilter("list")},
	"values":      {takes(objectParam), viaMethod("values")},
	"merge":       {takes(objectParam.repeated()), queryMerge},
	"sum":         {takes(numbersParam), viaFilter("sum")},
	"avg":         {takes(numbersParam), unlessEmpty(queryAverage)},
	"sort":        {takes(orderedParam), viaFilter("sort", no, yes)},
	"min":         {takes(orderedParam), unlessEmpty(viaFilter("min", yes))},
	"max":         {takes(orderedParam), unlessEmpty(viaFilter("max", yes))},
	"sort_by":     {takes(arrayParam, keyParam), querySortBy},
	"min_by":      {takes(arrayParam, keyParam), unlessEmpty(queryExtremeBy("min"))},
	"max_by":      {takes(arrayParam, keyParam), unlessEmpty(queryExtremeBy("max"))},
	"map":         {takes(yieldParam, arrayParam), func(_ *jinja.Call, args []value.Value) (value.Value, error) { return args[0], nil }},
	"join":        {takes(stringParam, stringsParam), viaMethod("join")},
	"starts_with": {takes(stringParam, stringParam), viaMethod("startswith")},
	"ends_with":   {takes(stringParam, stringParam), viaMethod("endswith")},
	"not_null":    {takes(anyParam.repeated()), queryNotNull},
	"type":        {takes(anyParam), queryType},
	"to_array":    {takes(anyParam), queryToArray},
	"to_number":   {takes(anyParam), queryToNumber},
	"to_string":   {takes(anyParam), queryToString},
}

func (q *query) function(name string, operands []queryNode, v value.Value) (value.Value, error) {
	f, ok := queryFunctions[name]
	if !ok {
		return nil, value.Refuse("JMESPath has no function %s", name).
			WithHint("%s", wording.Hint(name, slices.Sorted(maps.Keys(queryFunctions)), "use a filter after the query"))
	}
	for last := f.params[len(f.params)-1]; last.repeats && len(f.params) < len(operands); {
		f.params = append(slices.Clip(f.params), last)
	}
	if len(operands) != len(f.params) {
		return nil, value.Raise("%s takes %d arguments, not %d", name, len(f.params), len(operands))
	}
	for i, operand := range operands {
		if f.params[i].isExpression != (operand.NodeType == parsing.ASTExpRef) {
			return nil, f.params[i].misfit(name, i)
		}
	}
	// The array is checked before the expression beside it is applied to its items.
	at := slices.IndexFunc(f.params, func(p queryParam) bool { return p.isExpression })
	if at < 0 {
		return q.withAll(operands, v, nil, func(args []value.Value) (value.Value, error) { return f.call(q.call, name, args, 0) })
	}
	return q.with(operands[1-at], v, func(array value.Value) (value.Value, error) {
		return arrayParam.checked(name, 1-at, array, func() (value.Value, error) {
			keys, err := q.mapped(array, projection{yield: operands[at].Children[0], keepsNone: true})
			if err != nil {
				return nil, err
			}
			return shared(keys, func(keys value.Value) (value.Value, error) {
				return f.params[at].checked(name, at, keys, func() (value.Value, error) { return f.run(q.call, slices.Insert([]value.Value{array}, at, keys)) })
			})
		})
	})
}

// call checks the arguments from one on, and then runs the function.
func (f queryFunction) call(c *jinja.Call, name string, args []value.Value, from int) (value.Value, error) {
	if from == len(args) {
		return f.run(c, args)
	}
	return f.params[from].checked(name, from, args[from], func() (value.Value, error) { return f.call(c, name, args, from+1) })
}

// checked returns the answer, unless the argument does not fit.
func (p queryParam) checked(function string, index int, arg value.Value, answer lazyValue) (value.Value, error) {
	var fits ir.Expr = ir.Truth(true)
	if p.types != nil {
		fits = value.IsOfType(arg, p.types...)
	}
	if p.items != nil && fits != ir.Truth(false) {
		var ways []ir.Expr
		for _, types := range p.items {
			all, err := forAll(arg, func(item value.Value) (ir.Expr, error) { return value.IsOfType(item, types...), nil })
			if err != nil {
				return nil, err
			}
			ways = append(ways, all)
		}
		fits = ir.And(fits, ir.Or(ways...))
	}
	return either(fits, arg, answer, func() (value.Value, error) { return nil, p.misfit(function, index) })
}

func (p queryParam) misfit(function string, index int) error {
	return value.Raise("argument %d of %s must be %s", index+1, function, p.wanted)
}

func viaFilter(name string, more ...value.Value) queryRun {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		return c.Filter(name, args[0], more, nil)
	}
}

func viaMethod(name string) queryRun {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		return c.Method(name, args[0], args[1:], nil)
	}
}

// unlessEmpty makes a function give none for an empty array.
func unlessEmpty(run queryRun) queryRun {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		hasItems, err := value.Truth(args[0])
		if err != nil {
			return nil, err
		}
		return either(hasItems, args[0], func() (value.Value, error) { return run(c, args) }, just(none))
	}
}

func queryRounded(method value.String) queryRun {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		return either(value.IsOfType(args[0], "int"), args[0], just(args[0]), func() (value.Value, error) {
			rounded, err := c.Filter("round", args[0], []value.Value{value.Int(0), method}, nil)
			if err != nil {
				return nil, err
			}
			return c.Filter("int", rounded, nil, nil)
		})
	}
}

func queryContains(c *jinja.Call, args []value.Value) (value.Value, error) {
	return c.Test("contains", args[0], args[1:], nil)
}

func queryMerge(_ *jinja.Call, args []value.Value) (merged value.Value, err error) {
	merged = args[0]
	for _, next := range args[1:] {
		under, isKnown := merged.(*value.Dict)
		if over, ok := next.(*value.Dict); ok && isKnown {
			merged = under.Clone().Update(over)
		} else if merged, err = value.OnNode(ir.OpUpdate, []value.Value{merged, next}); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func queryAverage(c *jinja.Call, args []value.Value) (value.Value, error) {
	total, err := c.Filter("sum", args[0], nil, nil)
	if err != nil {
		return nil, err
	}
	count, err := value.Length(args[0])
	if err != nil {
		return nil, err
	}
	return c.Operate("/", total, count)
}

// byKeys applies a filter such as sort to the pairs of an item and its key.
func byKeys(c *jinja.Call, name string, args []value.Value) (value.Value, error) {
	pairs, err := c.Filter("zip", args[0], args[1:], nil)
	if err != nil {
		return nil, err
	}
	return c.Filter(name, pairs, nil, value.NewDict().With("case_sensitive", yes).With("attribute", value.Int(1)))
}

func querySortBy(c *jinja.Call, args []value.Value) (value.Value, error) {
	pairs, err := byKeys(c, "sort", args)
	if err != nil {
		return nil, err
	}
	return c.Filter("map", pairs, nil, value.NewDict().With("attribute", value.Int(0)))
}

func queryExtremeBy(name string) queryRun {
	return func(c *jinja.Call, args []value.Value) (value.Value, error) {
		pair, err := byKeys(c, name, args)
		if err != nil {
			return nil, err
		}
		return value.Item(pair, value.Int(0))
	}
}

func queryNotNull(_ *jinja.Call, args []value.Value) (value.Value, error) {
	found := none
	for _, arg := range slices.Backward(args) {
		found = value.Choose(value.IsOfType(arg, "NoneType"), found, arg, value.SourceOf(arg))
	}
	return found, nil
}

var queryTypes = [][2]string{
	{"NoneType", "null"}, {"bool", "boolean"}, {"int", "number"}, {"float", "number"}, {"str", "string"}, {"list", "array"}, {"dict", "object"},
}

func queryType(c *jinja.Call, args []value.Value) (value.Value, error) {
	var name ir.Expr = nothing
	for _, names := range queryTypes {
		name = ir.Select(value.IsOfType(args[0], names[0]), ir.Text(names[1]), name)
	}
	return c.Result(name), nil
}

func queryToArray(_ *jinja.Call, args []value.Value) (value.Value, error) {
	return either(value.IsOfType(args[0], "list"), args[0], just(args[0]), just(value.NewList(args[0])))
}

func queryToNumber(c *jinja.Call, args []value.Value) (value.Value, error) {
	v := args[0]
	return either(value.IsOfType(v, numberTypes...), v, just(v), func() (value.Value, error) {
		return ifOfType(v, "str", func() (value.Value, error) {
			// The filter int would cut off a fraction, so what has a sign of one is a float.
			hasFraction, err := exists(value.Strings(strings.Split(".eEnN", "")), func(sign value.Value) (ir.Expr, error) { return value.Contains(v, sign) })
			if err != nil {
				return nil, err
			}
			as := func(name string) lazyValue {
				return func() (value.Value, error) { return viaFilter(name, none)(c, args) }
			}
			return either(hasFraction, v, as("float"), as("int"))
		})
	})
}

func queryToString(c *jinja.Call, args []value.Value) (value.Value, error) {
	return either(value.IsOfType(args[0], "str"), args[0], just(args[0]), func() (value.Value, error) {
		return c.Filter("to_json", args[0], nil, value.NewDict().With("separators", pair(",", ":")))
	})
}
