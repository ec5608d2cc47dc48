package module

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/internal/yaml"
	"github.com/rolec/rolec/compiler/ir"
)

// Arg is an argument, evaluated.
type Arg struct {
	Name         string
	NamePos, Pos diag.Pos
	Value        value.Value
	// Secrets names those that it has read.
	Secrets []string
	// Node is the argument as written. It is set only for Module.Expressions.
	Node *yaml.Node
}

// Request is one use of a module: a task, or one item of its loop.
type Request struct {
	Context
	Module *Module
	// Called is its name as the task has it.
	Called string
	Pos    diag.Pos
	Args   []Arg
	// Register is the name that the result is kept under, if any.
	Register string
	// PublicArgs says that no argument, other than Module.Expressions, depends on a secret.
	PublicArgs bool
	// Diff says that the task has "diff: true".
	Diff bool
	// Unread says that nothing reads the result, so that it need have no fields.
	Unread bool
	// OfItem says that the task has a loop.
	OfItem bool
	// Survivable says that the result may be read after a failure.
	Survivable bool
	// Async is nil unless the task has that keyword.
	Async *Async
	// Checking is whether the call runs in check mode.
	Checking ir.Expr
	// Message is why the call failed, or empty. Only the fields of the result may read it.
	Message ir.Expr
	// Controller, if set, has the call answered by Module.Look.
	Controller Controller
	// Stock is set for a call on a node.
	Stock Stock
}

// Lowered is what a Request comes to.
type Lowered struct {
	Steps []ir.Step
	// Fields is the module's own part of the result: a Dict, or a Choice of them.
	Fields value.Value
	// Skipped takes the place of Fields if the call is skipped.
	Skipped value.Value
	// Failed, if set, holds fields that the result has only if the module fails.
	Failed *value.Dict
	// Arrange is set if Fields is one Dict with all that the module returns. It gives a result
	// the fields of Ansible's, in their order, given whether the module has failed.
	Arrange func(result *value.Dict, failed bool) value.Value
	// Answer is set for a foreign module. The result has all that the module prints, below Fields.
	Answer *ir.Var
	// Assignments take effect if the steps succeed.
	Assignments []Assignment
	// Aborts comes with an error. It says that Ansible has that before the module
	// runs, so that changed_when, failed_when and until do not apply.
	Aborts bool
	// OnController has the steps that the controller takes after Steps.
	OnController []ir.Step
}

// Call is a Request while its module lowers it. Its methods record errors and
// return harmless values, so that a module reads as a straight line and every
// bad argument is reported at once.
type Call struct {
	Request
	steps   []ir.Step
	fields  *value.Dict
	skipped value.Value
	failed  *value.Dict
	arrange func(*value.Dict, bool) value.Value
	answer  *ir.Var
	errors  []error
	aborts  bool

	assignments  []Assignment
	onController []ir.Step
	// split is a run-time choice in an argument that the module needs to know.
	split *value.Choice
}

// maxCases bounds the forms that one call is lowered in.
const maxCases = 1024

// Lower checks the arguments' names and runs the module.
func Lower(request Request) (Lowered, error) {
	request.Checking = cmp.Or[ir.Expr](request.Checking, ir.Truth(false))
	request.Message = cmp.Or[ir.Expr](request.Message, ir.Text(""))
	args, nameErr := request.Module.canonical(request.Args)
	request.Args = args
	budget := maxCases
	lowered, err := lowerCases(request, &budget)
	if nameErr != nil {
		// What the module says of the rest may only be an echo of a misspelt name.
		return Lowered{}, nameErr
	}
	return lowered, err
}

// lowerCases lowers the call once for each side of any run-time choice that
// the module asked about, as in `state: "{{ 'restarted' if x.changed else 'started' }}"`.
func lowerCases(request Request, budget *int) (Lowered, error) {
	call := &Call{Request: request, fields: value.NewDict()}
	call.Unsupported(request.Module.Unsupported...)
	if !request.Module.Computes && request.Module.Code == nil {
		call.Unsupported(remarks...)
	}
	switch {
	case request.Controller != nil:
		request.Module.Look(call)
	case request.Async != nil:
		call.lowerAsync()
	default:
		request.Module.Lower(call)
	}
	if call.skipped == nil && !request.Unread {
		message := "remote module (" + request.Module.Name + ") does not support check mode"
		call.skipped = value.NewDict().With("failed", value.Bool(false)).With("msg", value.String(message))
	}
	choice := call.split
	if choice == nil {
		return Lowered{call.steps, call.fields, call.skipped, call.failed, call.arrange, call.answer, call.assignments, call.aborts, call.onController}, errors.Join(call.errors...)
	}
	*budget--
	if *budget <= 0 {
		return Lowered{}, value.At(request.Pos, value.NotKnown(choice, "which of so many options this task is given").WithHint("give some of them in a second task"))
	}
	var sides [2]Lowered
	var errs [2]error
	for i, holds := range [2]bool{true, false} {
		narrowed := request
		narrowed.Args = slices.Clone(request.Args)
		for j, arg := range narrowed.Args {
			narrowed.Args[j].Value = value.Assume(arg.Value, choice.If, holds)
		}
		var err error
		sides[i], err = lowerCases(narrowed, budget)
		errs[i] = err
		if failsOnNode(err) || err != nil && ir.IsSecret(choice.If) {
			sides[i] = Lowered{Steps: []ir.Step{Failure(err)}, Fields: value.NewDict(), Skipped: value.NewDict()}
		} else if err != nil {
			return Lowered{}, err
		}
	}
	// An option that only some of the cases need may be left out, but not one that all need.
	if i := slices.IndexFunc(errs[:], func(err error) bool { return !value.IsRaised(err) }); i >= 0 && failsOnNode(errs[0]) && failsOnNode(errs[1]) {
		return Lowered{}, errs[i]
	}
	var onController []ir.Step
	if sides[0].OnController != nil || sides[1].OnController != nil {
		onController = []ir.Step{&ir.If{Cond: choice.If, Then: sides[0].OnController, Else: sides[1].OnController}}
	}
	return Lowered{
		OnController: onController,
		Steps:        []ir.Step{&ir.If{Cond: choice.If, Then: sides[0].Steps, Else: sides[1].Steps}},
		Fields:       value.Choose(choice.If, sides[0].Fields, sides[1].Fields, choice.From),
		Skipped:      value.Choose(choice.If, sides[0].Skipped, sides[1].Skipped, choice.From),

		Assignments: append(onlyIf(choice.If, sides[0].Assignments), onlyIf(ir.Not(choice.If), sides[1].Assignments)...),
	}, nil
}

// Failure returns the step that fails on the node with an error found now.
func Failure(err error) *ir.Fail {
	return &ir.Fail{Message: ir.Text(value.At(diag.Pos{}, err).InAnsiblesWords())}
}

// Emit adds steps to the call.
func (c *Call) Emit(steps ...ir.Step) { c.steps = append(c.steps, steps...) }

// Report records an error, at the argument of that name if it has no place of
// its own, and at the task if there is no such argument.
func (c *Call) Report(name string, err error) {
	if err != nil {
		c.errors = append(c.errors, value.At(c.PosOf(name), err))
	}
}

// Abort is Report for an error that Lowered.Aborts.
func (c *Call) Abort(name string, err error) {
	c.aborts = c.aborts || err != nil
	c.Report(name, err)
}

// Reject records that an argument is wrong, and how to put it right.
func (c *Call) Reject(name, problem, remedy string) {
	c.Report(name, c.refusal(problem, remedy))
}

func (c *Call) refusal(problem, remedy string) *value.Error {
	err := value.Refuse("%s", problem).WithHint("%s", remedy)
	err.Outline = c.Module.Name + " cannot take this value"
	return err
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
