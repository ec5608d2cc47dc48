package module

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
)

// Foreign returns a module that rolec lacks, and whose own code the node runs.
// Modules are compared by their address, so the caller keeps one for each code.
func Foreign(code *ir.ModuleCode) *Module {
	m := &Module{Name: code.Name, Code: code, Lower: lowerForeign}
	if code.SetsFacts {
		m.Sets = SetsFacts
	}
	return m
}

func lowerForeign(c *Call) {
	given := value.NewDict()
	for _, arg := range c.Args {
		// Each is tried alone, so that an error has its place.
		_, err := value.ToData(value.NewList(arg.Value))
		if err = cmp.Or(refusedPart(arg.Value), err); err != nil {
			c.Report(arg.Name, err)
		} else {
			given.With(arg.Name, value.Hold(arg.Value))
		}
	}
	arguments, err := value.ToData(given)
	c.Report("", err)
	c.answer = &ir.Var{Name: cmp.Or(c.Register, c.Module.Code.ShortName()), Of: ir.Data}
	if c.Async != nil { // A job that is ended gives no answer.
		c.Emit(&ir.Set{Var: c.answer, Value: noFields})
	}
	c.Emit(&ir.Module{Code: c.Module.Code, Called: c.Called, Interpreter: c.interpreter(), Arguments: arguments, KeepsInvocation: c.OfItem && !c.Unread, Answer: c.answer})
}

// refusedPart returns the error of the first part of v that rolec cannot give.
func refusedPart(v value.Value) error {
	var parts []value.Value
	switch v := v.(type) {
	case value.Invalid:
		if !value.IsRaised(v.Err) {
			return v.Err
		}
	case *value.Choice:
		parts = []value.Value{v.Then, v.Else}
	case *value.List:
		parts = v.Items()
	case *value.Dict:
		parts = v.Values().Items()
	}
	for _, part := range parts {
		if err := refusedPart(part); err != nil {
			return err
		}
	}
	return nil
}

const python = "python"

// discoveryModes are the values of ansible_python_interpreter that name no program.
var discoveryModes = []string{"auto", "auto_silent", "auto_legacy", "auto_legacy_silent"}

// interpreter returns the command that the host names for the module's language, or nil.
func (c *Call) interpreter() ir.Expr {
	language := c.Module.Code.Interpreter
	if language == "" {
		return nil
	}
	command, err := namedInterpreter(c.Context, language)
	c.Report("", err)
	if err != nil || command != ir.Text("") {
		return command
	}
	if on := c.Platform(); language == python && on.LacksPython() {
		c.Report("", value.Refuse("%s is written in Python, and %s has none", c.Module.Name, on.Name).
			WithHint("do the work with command; or put a Python on the node in an earlier task, and name it in ansible_python_interpreter"))
	}
	return nil
}

// namedInterpreter is empty where the node is to find one.
func namedInterpreter(host Context, language string) (ir.Expr, error) {
	var convert func(value.Value) (ir.Expr, error)
	convert = func(named value.Value) (ir.Expr, error) {
		switch named := named.(type) {
		case *value.Choice:
			then, thenErr := convert(named.Then)
			otherwise, elseErr := convert(named.Else)
			if err := cmp.Or(thenErr, elseErr); err != nil {
				return nil, err
			}
			return ir.Select(named.If, then, otherwise), nil
		case value.None:
			return ir.Text(""), nil
		}
		text, err := value.Text(named)
		if known, isKnown := ir.Known(text); err != nil || language != python || isKnown && !slices.Contains(discoveryModes, known) {
			return text, err
		} else if isKnown {
			return ir.Text(""), nil
		}
		return ir.Select(ir.OpHas.Of(ir.Texts(discoveryModes...), text), ir.Text(""), text), nil
	}
	return convert(host.Interpreter(language))
}
