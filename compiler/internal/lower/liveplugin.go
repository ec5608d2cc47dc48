package lower

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/marks"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/plugin"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/value"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// This file has a rollout run a filter or a test in Python, on what only a node knows. An expression cannot
// wait, so the call is made before its task, and any failure is kept until the task comes to use the result.

// livePlugin is one such call.
type livePlugin struct {
	step *ir.Plugin
	pos  diag.Pos
	// arguments is their JSON, and asked receives it once the call is made.
	arguments ir.Expr
	asked     *ir.Var
	// conditions are those of the task that lead to the call.
	conditions []ir.Expr
	read       marks.Set
}

// runLive returns the result of a call whose arguments depend on the node.
func (s *scope) runLive(call plugin.Python, repeats bool) (value.Value, error) {
	if repeats {
		return nil, tooLateFor(call.Pos, string(call.Kind), call.Name)
	} else if call.Found.Problem != nil {
		return nil, call.Found.Problem
	}
	data, err := value.ToData(value.NewList(value.NewList(call.Args...), call.Named))
	if err != nil {
		return nil, err
	}
	mayBeOmit := func(v value.Value) bool {
		return value.AnySide(v, func(side value.Value) bool { return side == value.Omit{} })
	}
	if slices.ContainsFunc(slices.Concat(call.Args, call.Named.Values().Items()), mayBeOmit) {
		return nil, value.Refuse("a node cannot pass the %s %s what may be omit", call.Kind, call.Name).WithHint("pass none instead").Late()
	}
	live := &livePlugin{
		step: &ir.Plugin{Kind: string(call.Kind), Name: call.Name, Version: plugin.OwnSource(call.Found), Answer: &ir.Var{Name: call.Name, Of: ir.Data}},
		pos:  call.Pos, arguments: plainJSON(data, call), asked: &ir.Var{Name: "arguments", Of: ir.String}, read: s.read.And(s.readAround),
	}
	live.step.Arguments = live.asked
	for a := s.assumed; a != nil && a != s.reads.assumed; a = a.earlier {
		live.conditions = slices.Insert(live.conditions, 0, ir.Select(ir.Truth(a.holds), a.cond, ir.Not(a.cond)))
	}
	if s.Rollout {
		if live.step.Setup, err = s.setupOf(call); err != nil {
			return nil, err
		}
	}
	s.reads.plugins = append(s.reads.plugins, live)
	return value.FromExpr(live.result(), value.Source{What: fmt.Sprintf("the %s %s", call.Kind, call.Name), Pos: call.Pos}), nil
}

func tooLateFor(pos diag.Pos, kind, name string) error {
	return value.At(pos, value.Refuse("the %s %s runs on the controller before its task, and only the node learns its argument, during the task", kind, name).
		WithHint("call it once, in a task of its own; for each item of a list, loop over include_tasks").Late())
}

// plainJSON returns the JSON of some data, and fails if that would read back as something else.
func plainJSON(data ir.Expr, call plugin.Python) ir.Expr {
	text := ir.OpToJSON.Of(data, value.NoneData, ir.Text(","), ir.Text(":"), ir.Truth(false), ir.Truth(false))
	textIf := func(holds ir.Expr, otherwise string) ir.Expr {
		return ir.Select(holds, text, value.Abort(value.At(call.Pos, value.Raise("a node cannot pass the %s %s %s", call.Kind, call.Name, otherwise)), ir.String))
	}
	text = textIf(ir.OpSame.Of(ir.OpFromJSON.Of(text), data), "a tuple, or a dict whose keys are not text")
	if call.Found.TakesUndefined { // Otherwise the result is undefined too.
		text = textIf(ir.OpDefined.Of(data), "what is undefined")
	}
	return text
}

func (s *scope) setupOf(call plugin.Python) (*ir.PluginSetup, error) {
	python, err := s.Library.Python()
	setup := &ir.PluginSetup{
		Python: python.Program, Site: python.Site, ProjectDir: python.Dir, PlaybookDir: python.PlaybookDir,
		PlayDir: s.play.Dir.Abs(), Homes: lists.Map(call.Found.Homes, project.Path.Abs),
	}
	if call.Found.Sure {
		setup.Sources = lists.Map(call.Found.Files, project.Path.Abs)
	}
	return setup, err
}

// result works out the arguments again, so that an error in them is raised where Ansible would raise it.
func (p *livePlugin) result() ir.Expr {
	answer, key := p.step.Answer, module.Datum("value")
	failure := ir.OpRaise.Of(ir.OpText.Of(ir.OpField.Of(answer, module.Datum("msg"))))
	stale := value.At(p.pos, value.Raise("the %s %s was not run on these arguments before the task", p.step.Kind, p.step.Name))
	return ir.Select(ir.OpEqual.Of(p.arguments, p.asked), ir.Select(ir.OpIn.Of(answer, key), ir.OpField.Of(answer, key), failure), value.Abort(stale, ir.Data))
}

// callsBefore returns the tasks that call the plugins of a task, which has some steps.
func (l *lowerer) callsBefore(steps []ir.Step, origin func() ir.Origin) (tasks []ir.Step) {
	if l.reads.plugins == nil {
		return nil
	}
	own := walk.Outputs(steps)
	isLate := func(e ir.Expr) bool {
		return slices.ContainsFunc(ir.Reads(e), func(v *ir.Var) bool { return slices.Contains(own, v) })
	}
	for _, p := range l.reads.plugins {
		if isLate(p.arguments) {
			l.report(p.pos, tooLateFor(p.pos, p.step.Kind, p.step.Name))
			continue
		}
		reached := ir.And(append(slices.DeleteFunc(p.conditions, isLate), ir.OpDefined.Of(p.arguments))...)
		call := &ir.Call{Ignored: true, Steps: []ir.Step{
			&ir.Set{Var: p.asked, Value: ir.Text("")},
			&ir.If{Cond: reached, Then: []ir.Step{&ir.Set{Var: p.asked, Value: p.arguments}, p.step}},
		}}
		tasks = append(tasks, &ir.Task{
			Origin: origin(), Aside: true, Check: ir.CheckNever, Steps: []ir.Step{call}, Secrets: p.read.Names(), SecretArguments: p.read.Any(),
		})
	}
	return tasks
}
