// Package value holds what variables and expressions evaluate to.
//
// Known values are Python's: None, Bool, Int, Float, String, List and Dict.
// Compiling is partial evaluation, so a value may also depend on the node:
//
//   - An Unknown is a boolean, number or string that the node computes.
//   - A Series is a list whose length only the node knows.
//   - A Choice is one of two values, of any kinds, by a run-time condition.
//   - A Data is a value of which only the node knows even the type.
//
// Lists and dicts may hold these, so a registered result is a plain Dict with
// Unknown leaves, and one that may have been skipped is a Choice between two
// Dicts. An operation on a Choice is done on both sides (see Across). So a field
// that nothing reads costs nothing, and plain conditions stay in the shell. Any
// value can become Data, and does where its shape is not known (see ToData).
package value

import "strings"

// Value is one of the types in this package, or a callable of the evaluator.
type Value interface {
	// TypeName is the name of the type in Python.
	TypeName() string
}

// AType returns the name of a value's type with its article, as in "an int".
func AType(v Value) string {
	name := v.TypeName()
	if strings.IndexAny(name, "aeiouAEIOU") == 0 {
		return "an " + name
	}
	return "a " + name
}

type (
	// None is Python's None, and YAML's null.
	None struct{}
	// Bool is a boolean.
	Bool bool
	// Int is an integer. For larger ones, see FromInteger.
	Int int64
	// Float is a floating-point number.
	Float float64
	// String is text. It is data, and is never rendered as a template.
	String string
	// Omit is the value of omit: the argument that it is given to is left out.
	Omit struct{}
	// Blank is the value of an inline if that is false and has no else. It is not
	// defined, yet it is false and empty, and default lets it pass.
	Blank struct{}
)

// Undefined is a name or attribute that does not exist. It can be passed
// around, tested and defaulted; any other use raises Err.
type Undefined struct{ Err *Error }

// Invalid is a value whose computation failed. Any use raises Err. It lets a
// container or one side of a Choice hold an error that may never matter.
type Invalid struct {
	Err *Error
	// The keys of a partial dict, and their number, serve the few uses that keysOf or atLeast can answer.
	keysOf  *Dict
	atLeast Int
}

func (None) TypeName() string      { return "NoneType" }
func (Bool) TypeName() string      { return "bool" }
func (Int) TypeName() string       { return "int" }
func (Float) TypeName() string     { return "float" }
func (String) TypeName() string    { return "str" }
func (Omit) TypeName() string      { return "omit" }
func (Blank) TypeName() string     { return "Undefined" }
func (Undefined) TypeName() string { return "undefined" }
func (Invalid) TypeName() string   { return "invalid" }

// Fault returns the error that using the values raises: that of the first which is Undefined or Invalid.
func Fault(values ...Value) error {
	for _, v := range values {
		switch v := v.(type) {
		case Undefined:
			return v.Err
		case Invalid:
			return v.Err
		}
	}
	return nil
}
