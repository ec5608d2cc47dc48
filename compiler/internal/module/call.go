package module

import (
	"errors"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/spell"
)

// Arg is an argument, evaluated.
type Arg struct {
	Name         string
	NamePos, Pos diag.Pos
	Value        value.Value
	// Node is the argument as written. It is set only for Module.Expressions.
	Node *yaml.Node
}

// Request is one use of a module: a task, or one item of its loop.
type Request struct {
	Context
	Module *Module
	Pos    diag.Pos
	Args   []Arg
	// Register is the name that the result is kept under, if any.
	Register string
	// PublicArgs says that no argument, other than Module.Expressions, depends on a secret.
	PublicArgs bool
}

// Lowered is what a Request comes to.
type Lowered struct {
	Steps []ir.Step
	// Fields is the module's own part of the result: a Dict, or a Choice of them.
	Fields value.Value
	// Assignments take effect if the steps succeed.
	Assignments []Assignment
}

// Call is a Request while its module lowers it. Its methods record errors and
// return harmless values, so that a module reads as a straight line and every
// bad argument is reported at once.
type Call struct {
	Request
	steps  []ir.Step
	fields *value.Dict
	errors []error

	assignments []Assignment
	// split is a run-time choice in an argument that the module needs to know.
	split *value.Choice
}

// maxSplits bounds the nesting of choices that one call is lowered under.
const maxSplits = 6

// Lower checks the arguments' names and runs the module.
func Lower(request Request) (Lowered, error) {
	args, nameErr := request.Module.canonical(request.Args)
	request.Args = args
	lowered, err := lowerCases(request, 0)
	if nameErr != nil {
		// What the module says of the rest may only be an echo of a misspelt name.
		return Lowered{}, nameErr
	}
	return lowered, err
}

// lowerCases lowers the call once for each side of any run-time choice that
// the module asked about, as in `state: "{{ 'restarted' if x.changed else 'started' }}"`.
func lowerCases(request Request, depth int) (Lowered, error) {
	call := &Call{Request: request, fields: value.NewDict()}
	for _, name := range request.Module.Withheld {
		call.Withhold(call.fields, name)
	}
	request.Module.Lower(call)
	choice := call.split
	if choice == nil {
		return Lowered{call.steps, call.fields, call.assignments}, errors.Join(call.errors...)
	}
	if depth == maxSplits {
		return Lowered{}, value.At(request.Pos, value.NotKnown(choice, "an argument with this many alternatives"))
	}
	var sides [2]Lowered
	for i, holds := range [2]bool{true, false} {
		narrowed := request
		narrowed.Args = slices.Clone(request.Args)
		for j, arg := range narrowed.Args {
			narrowed.Args[j].Value = value.Assume(arg.Value, choice.If, holds)
		}
		var err error
		if sides[i], err = lowerCases(narrowed, depth+1); value.IsRaised(err) || err != nil && ir.IsSecret(choice.If) {
			sides[i] = Lowered{Steps: []ir.Step{Failure(err)}, Fields: value.NewDict()}
		} else if err != nil {
			return Lowered{}, err
		}
	}
	return Lowered{
		Steps:  []ir.Step{&ir.If{Cond: choice.If, Then: sides[0].Steps, Else: sides[1].Steps}},
		Fields: value.Choose(choice.If, sides[0].Fields, sides[1].Fields, choice.From),

		Assignments: append(onlyIf(choice.If, sides[0].Assignments), onlyIf(ir.Not(choice.If), sides[1].Assignments)...),
	}, nil
}

// Failure returns the step that fails on the node with an error found now.
func Failure(err error) *ir.Fail {
	return &ir.Fail{Message: ir.Text(value.At(diag.Pos{}, err).Message)}
}

// canonical replaces aliases by names, and refuses options that the module lacks.
func (m *Module) canonical(args []Arg) ([]Arg, error) {
	named := make([]Arg, 0, len(args))
	var problems []error
	for _, arg := range args {
		option, ok := m.Option(arg.Name)
		remedy, refused := m.Refused[arg.Name]
		switch {
		case ok:
			arg.Name = option.Name
			named = append(slices.DeleteFunc(named, func(a Arg) bool { return a.Name == arg.Name }), arg)
		case arg.Value == value.Omit{}:
		case refused:
			problems = append(problems, diag.Errorf(arg.NamePos, "rolec does not support the option %q of %s", arg.Name, m.Name).WithHint("%s", remedy))
		default:
			problems = append(problems, diag.Errorf(arg.NamePos, "%s has no option %q", m.Name, arg.Name).
				WithHint("%s", spell.Hint(arg.Name, m.optionNames(), "docs/reference.md lists the options of each module")))
		}
	}
	return named, errors.Join(problems...)
}

func (m *Module) optionNames() []string {
	var names []string
	for _, option := range m.Options {
		names = append(append(names, option.Name), option.Aliases...)
	}
	return names
}

// Emit adds steps to the call.
func (c *Call) Emit(steps ...ir.Step) { c.steps = append(c.steps, steps...) }

// Var returns a new variable for the module's own use.
func (c *Call) Var(name string, of ir.Type) *ir.Var {
	prefix := c.Register
	if prefix == "" {
		prefix = c.Module.Name
	}
	return &ir.Var{Name: prefix + "." + name, Of: of}
}

// Output returns a new variable that is also the field name of the result.
func (c *Call) Output(name string, of ir.Type) *ir.Var {
	output := c.Var(name, of)
	c.Return(name, c.Unknown(output))
	return output
}

// Unknown returns an expression as a value that comes from this call.
func (c *Call) Unknown(e ir.Expr) value.Value { return value.FromExpr(e, c.Source()) }

// Source is where this call's run-time values come from.
func (c *Call) Source() value.Source {
	return value.Source{What: "the result of this " + c.Module.Name + " task", Pos: c.Pos}
}

// Return sets a field of the result.
func (c *Call) Return(name string, v value.Value) { c.fields.With(name, v) }

// Withhold makes reading a field of a record in the result a compile error.
func (c *Call) Withhold(record *value.Dict, name string) {
	record.With(name, value.Defer(func() value.Value {
		return value.Invalid{Err: value.Refuse("rolec does not provide the field %q in the result of %s", name, c.Module.Name).
			WithNote(c.Pos, "the result comes from this task").
			WithHint("get the value with a command, and register its output")}
	}))
}

// Report records an error, at the argument of that name if it has no place of
// its own, and at the task if there is no such argument.
func (c *Call) Report(name string, err error) {
	if err != nil {
		c.errors = append(c.errors, value.At(c.PosOf(name), err))
	}
}

// Reject records that an argument is wrong, and how to put it right.
func (c *Call) Reject(name, problem, remedy string) {
	err := value.Refuse("%s", problem).WithHint("%s", remedy)
	err.Outline = c.Module.Name + " cannot take this value"
	c.Report(name, err)
}

// PosOf returns the position of an argument, or else of the task.
func (c *Call) PosOf(name string) diag.Pos {
	for _, arg := range c.Args {
		if arg.Name == name {
			return arg.Pos
		}
	}
	return c.Pos
}
