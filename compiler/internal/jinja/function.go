package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/spell"
)

// Function is a filter, a test, a method or a global function. A test returns
// a Bool, or an Unknown one.
type Function struct {
	// Params are the parameters after the operand, in order.
	Params []Param
	// Variadic collects other arguments in Call.Args and Call.Named. Without
	// it they are an error.
	Variadic bool
	Accepts  Accepts
	// Run must not change its operand or its arguments. An error with no
	// position is placed at the call.
	Run func(*Call) (value.Value, error)
}

// Param is a parameter, which can be given by position or by name.
type Param struct {
	Name string
	// Default is nil if the argument is required.
	Default value.Value
}

// Required returns a parameter that must be given.
func Required(name string) Param { return Param{Name: name} }

// Optional returns a parameter with a default.
func Optional(name string, fallback value.Value) Param { return Param{name, fallback} }

// Accepts says which values a Function copes with besides plain data.
//
// With none of these, its operand and arguments are known all the way down:
// it is called once for each side of a Choice, a View arrives as a Dict, an
// Undefined or Invalid raises its error, and a run-time value is refused with
// its source. So a function cannot be wrong about a value that it never
// thought of.
type Accepts uint8

const (
	// Undefined lets the operand be Undefined.
	Undefined Accepts = 1 << iota
	// UndefinedArgs lets an argument be Undefined.
	UndefinedArgs
	// Views lets the operand or an argument be a View.
	Views
	// AnyItems lets a list or dict hold anything: run-time values, Undefined,
	// Invalid, a View. It suits a function that only moves items, or that reads
	// them with the functions of package value.
	AnyItems
	// RunTime lets the operand be an Unknown or a Series, or a container as
	// AnyItems does.
	RunTime
	// RunTimeArgs does for the arguments what RunTime does for the operand.
	RunTimeArgs
	// ChoiceArgs hands over the arguments just as they are, even a Choice or an
	// Invalid, for a function that only passes them on.
	ChoiceArgs
)

// bind sorts the arguments of a call into those of the parameters, with nil
// for one that is not given, and the rest.
func (f Function) bind(name string, args []value.Value, named *value.Dict) (bound, rest []value.Value, restNamed *value.Dict, err error) {
	bound, restNamed = make([]value.Value, len(f.Params)), value.NewDict()
	rest = args[copy(bound, args):]
	if len(rest) > 0 && !f.Variadic {
		return nil, nil, nil, value.Raise("too many arguments for %s: it takes %d, not %d", name, len(f.Params), len(args))
	}
	for key, arg := range entries(named) {
		switch i := f.paramIndex(key); {
		case i >= 0 && bound[i] != nil:
			return nil, nil, nil, value.Raise("the argument %q of %s is given twice", key, name)
		case i >= 0:
			bound[i] = arg
		case f.Variadic:
			restNamed.With(key, arg)
		default:
			return nil, nil, nil, value.Raise("%s has no argument %q", name, key).WithHint("%s", spell.Hint(key, f.paramNames(), ""))
		}
	}
	for i, param := range f.Params {
		if bound[i] == nil && param.Default == nil {
			return nil, nil, nil, value.Raise("%s needs the argument %q", name, param.Name)
		}
	}
	return bound, rest, restNamed, nil
}

func (f Function) paramIndex(name string) int {
	return slices.IndexFunc(f.Params, func(p Param) bool { return p.Name == name })
}

func (f Function) paramNames() []string {
	names := make([]string, len(f.Params))
	for i, param := range f.Params {
		names[i] = param.Name
	}
	return names
}
