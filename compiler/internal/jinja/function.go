package jinja

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// Function is a filter, a test, a method or a global function. A test returns
// a Bool, or an Unknown one.
type Function struct {
	// Version changes with the code of a plugin, and so does what it makes of a withheld secret.
	Version string
	// Params are the parameters after the operand, in order.
	Params []Param
	// Variadic collects other arguments in Call.Args and Call.Named. Without
	// it they are an error.
	Variadic bool
	Accepts  Accepts
	// Markup says that Jinja takes the result for escaped text (see markup.go).
	Markup bool
	// Layout says that the result is the text of the operand, only arranged, so
	// that a withheld secret in the operand can keep its place.
	Layout bool
	// Run must not change its operand or its arguments. An error with no
	// position is placed at the call.
	Run func(*Call) (value.Value, error)

	// OnNode, if set, takes over where Run cannot, as some input is not known. It gets
	// the inputs as they are, though none is a Choice or undefined.
	OnNode func(*Call) (value.Value, error)
	// Postpones, if set, chooses named arguments of a global function that are evaluated only once it asks: see Evaluated.
	Postpones func(args []value.Value, name string) bool
	// selects marks a method that neither reads all of its operand nor builds its result.
	selects bool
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
type Accepts uint16

const (
	// Undefined lets the operand be Undefined.
	Undefined Accepts = 1 << iota
	// UndefinedArgs lets an argument be Undefined.
	UndefinedArgs
	// Views lets the operand or an argument be a View.
	Views
	// PartialKeys lets the operand be the keys of a partial dict, which arrive as that dict.
	PartialKeys
	// AnyItems lets a list or dict hold anything: run-time values, Undefined,
	// Invalid, a View. It suits a function that only moves items, or that reads
	// them with the functions of package value.
	AnyItems
	// RunTime lets the operand be an Unknown, a Series or Data, or a container
	// as AnyItems does.
	RunTime
	// RunTimeArgs does for the arguments what RunTime does for the operand.
	RunTimeArgs
	// ChoiceArgs hands over the arguments just as they are, even a Choice or an
	// Invalid, for a function that only passes them on.
	ChoiceArgs
	// Secret lets the operand be a withheld secret, whose type is unknown.
	// Without it the function is not called, and the result is withheld too.
	Secret
)

// bind lines up the inputs of a call: the operand, the argument of each
// parameter (nil if it is not given), the other positional ones, and the other
// named ones, whose names it returns too.
func (f Function) bind(name string, operand value.Value, args []value.Value, named *value.Dict) (inputs, names []value.Value, err error) {
	if len(args) > len(f.Params) && !f.Variadic {
		return nil, nil, value.Raise("too many arguments for %s: it takes %d, not %d", name, len(f.Params), len(args))
	}
	inputs = make([]value.Value, 1+max(len(f.Params), len(args)))
	inputs[0] = operand
	copy(inputs[1:], args)
	for key, arg := range entries(named) {
		switch i := f.paramIndex(key); {
		case i >= 0 && inputs[1+i] != nil:
			return nil, nil, value.Raise("the argument %q of %s is given twice", key, name)
		case i >= 0:
			inputs[1+i] = arg
		case f.Variadic:
			inputs, names = append(inputs, arg), append(names, value.String(key))
		default:
			known := lists.Map(f.Params, func(p Param) string { return p.Name })
			return nil, nil, value.Raise("%s has no argument %q", name, key).WithHint("%s", wording.Hint(key, known, ""))
		}
	}
	for i, param := range f.Params {
		if inputs[1+i] == nil && param.Default == nil {
			return nil, nil, value.Raise("%s needs the argument %q", name, param.Name)
		}
	}
	return inputs, names, nil
}

func (f Function) paramIndex(name string) int {
	return slices.IndexFunc(f.Params, func(p Param) bool { return p.Name == name })
}
