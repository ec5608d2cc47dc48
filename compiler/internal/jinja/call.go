package jinja

import (
	"iter"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Call is one use of a Function.
//
// Its typed accessors return a zero value for an argument that does not fit,
// and remember the error, which then replaces whatever Run returns.
type Call struct {
	// Name is the function's name as written.
	Name string
	// Operand is what stands before the |, the "is" or the dot. It is nil for a
	// global function.
	Operand value.Value
	// Args and Named are the arguments of a Variadic function that no parameter
	// took. Named is never nil.
	Args  []value.Value
	Named *value.Dict

	function Function
	bound    []value.Value
	site     site
	err      error
}

// Pos returns the place of the call.
func (c *Call) Pos() diag.Pos { return c.site.pos() }

// Arg returns the argument of a parameter, or its default.
func (c *Call) Arg(name string) value.Value {
	i := c.function.paramIndex(name)
	if c.bound[i] == nil {
		return c.Own(c.function.Params[i].Default)
	}
	return c.bound[i]
}

// Given reports whether the caller gave an argument for a parameter.
func (c *Call) Given(name string) bool { return c.bound[c.function.paramIndex(name)] != nil }

// IsNone reports whether an argument, or else its default, is None.
func (c *Call) IsNone(name string) bool { return c.Arg(name) == value.None{} }

// String returns an argument that must be a known string.
func (c *Call) String(name string) string {
	text, ok := c.Arg(name).(value.String)
	if !ok {
		c.reject(name, "a string")
	}
	return string(text)
}

// Int returns an argument that must be a known integer.
func (c *Call) Int(name string) int {
	number, ok := value.KnownInt(c.Arg(name))
	if !ok {
		c.reject(name, "an integer")
	}
	return int(number)
}

// IntOr is Int for an argument that may be None, which stands for fallback.
func (c *Call) IntOr(name string, fallback int) int {
	if c.IsNone(name) {
		return fallback
	}
	return c.Int(name)
}

// Bool returns whether Python takes an argument, which must be known, for true.
func (c *Call) Bool(name string) bool {
	e, _ := value.Truth(c.Arg(name))
	truth, ok := e.(ir.Truth)
	if !ok {
		c.reject(name, "true or false")
	}
	return bool(truth)
}

// Err returns the first error of the typed accessors.
func (c *Call) Err() error { return c.err }

func (c *Call) reject(name, want string) {
	arg := c.Arg(name)
	what := "the argument " + strconv.Quote(name) + " of " + c.Name
	if _, runTime := value.RunTimeSource(arg); c.err != nil {
		return
	} else if runTime {
		c.err = value.NotKnown(arg, what)
	} else if err := value.Fault(arg); err != nil {
		c.err = err
	} else {
		c.err = value.Raise("%s must be %s, not %s", what, want, arg.TypeName())
	}
}

// Result returns the value of an expression that was built from the operand
// and the arguments, remembering where its run-time part comes from.
func (c *Call) Result(e ir.Expr) value.Value {
	switch e.(type) {
	case ir.Truth, ir.Number, ir.Text:
		return value.FromExpr(e, value.Source{})
	}
	inputs := append([]value.Value{c.Operand}, c.bound...)
	return value.FromExpr(e, value.SourceOf(append(append(inputs, c.Args...), c.Named)...))
}

// Warn reports a warning of the named kind at the call.
func (c *Call) Warn(name, format string, args ...any) {
	c.site.run.host.Warn(diag.Warnf(name, c.Pos(), format, args...))
}

// Filter applies another filter. named may be nil.
func (c *Call) Filter(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return c.applyToItem(false, name, operand, args, named)
}

// Test applies a test. named may be nil.
func (c *Call) Test(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return c.applyToItem(true, name, operand, args, named)
}

// applyToItem counts as a loop on the node if only that knows the items of the call's operand.
func (c *Call) applyToItem(isTest bool, name string, item value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	switch c.Operand.(type) {
	case *value.Series, value.Data, value.Unknown:
		c.site.run.openLoops++
		defer func() { c.site.run.openLoops-- }()
	}
	return c.site.applyNamed(isTest, name, item, args, named)
}

// Method calls one of Python's methods of the operand. named may be nil.
func (c *Call) Method(name string, operand value.Value, args []value.Value, named *value.Dict) (value.Value, error) {
	return value.Across([]value.Value{operand}, func(sides []value.Value) (value.Value, error) {
		if err := value.Fault(sides[0]); err != nil {
			return nil, err
		} else if method := methodOf(sides[0], name); method.Run != nil {
			return c.site.apply(name, method, sides[0], args, named)
		}
		return nil, value.Raise("the %s has no method %q", sides[0].TypeName(), name)
	})
}

// Global calls one of Jinja's own functions, such as dict.
func (c *Call) Global(name string, args ...value.Value) (value.Value, error) {
	return globals[name].(callable).call(c.site, args, nil)
}

// Operate applies one of the operators + - * / // % ** and ~.
func (c *Call) Operate(operator string, a, b value.Value) (value.Value, error) {
	return c.site.operate(operator, a, b)
}

// Host returns the host of the evaluation.
func (c *Call) Host() Host { return c.site.run.host.outside() }

// Own returns a value that others share as one that the template may change.
func (c *Call) Own(v value.Value) value.Value { return c.site.run.own(v) }

// Attribute follows the attribute argument of filters such as map and sort
// from v: an index, or names and indexes with dots between them. What is not
// there is Undefined.
func (c *Call) Attribute(v, path value.Value) (value.Value, error) {
	text, ok := path.(value.String)
	if !ok {
		return c.site.item(v, path)
	}
	for part := range strings.SplitSeq(string(text), ".") {
		var err error
		v, err = c.site.item(v, keyOrIndex(part))
		if err != nil {
			return nil, err
		} else if err := c.Spend(1, 0); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func keyOrIndex(text string) value.Value {
	if index, err := strconv.ParseUint(text, 10, 63); err == nil {
		return value.Int(index)
	}
	return value.String(text)
}

// Spend accounts for making so many items or bytes, and fails past the limits.
// A function calls it before it builds something much larger than its input.
func (c *Call) Spend(items, bytes int) error { return c.site.run.spend(items, bytes) }

// Walk accounts for reading all of v, and fails if it is too large or holds itself.
func (c *Call) Walk(v value.Value) error { return c.site.run.walk(v) }

// entries yields named arguments, of which there may be none.
func entries(named *value.Dict) iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		if named == nil {
			return
		}
		for key, arg := range named.All() {
			if name, _ := key.(value.String); !yield(string(name), arg) {
				return
			}
		}
	}
}
