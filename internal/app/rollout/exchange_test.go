package rollout

import (
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func sh(line ...ir.Expr) *ir.Run {
	return &ir.Run{Argv: ir.Items{ir.Text("sh"), ir.Text("-c"), ir.Concat(line...)}}
}

func taskOf(name string, steps ...ir.Step) *ir.Task {
	return &ir.Task{Origin: ir.Origin{Name: name}, Steps: []ir.Step{&ir.Call{Steps: steps}}}
}

func TestEveryKindOfExchange(t *testing.T) {
	f := newFleet(t, "a\nb\nc", "- hosts: all"+service)
	f.rewrite = func(p *ir.Program) {
		data := func() *ir.Var { return &ir.Var{Name: "d", Of: ir.Data} }
		text := func(s string) ir.Expr { return ir.OpData.Of(ir.Text(s)) }
		o := ir.Origin{Name: "x"}
		leads, shared, all, answer, input := &ir.Var{Name: "leads"}, data(), data(), data(), data()
		out := &ir.Var{Name: "out", Of: ir.String}
		run := sh(ir.Text("echo $(basename $HOME) for "), ir.OpShown.Of(input))
		run.Stdout = out
		errand := &ir.Errand{Input: input, Steps: []ir.Step{taskOf("e", run)},
			Result: ir.OpDict.Of(ir.OpList.Of(text("changed"), ir.OpData.Of(ir.Truth(true)), text("out"), ir.OpData.Of(out)))}
		write := func(name string, v ir.Expr) ir.Step {
			return taskOf(name, &ir.File{Path: ir.Text(name), Content: ir.OpShown.Of(v)})
		}
		routes := &ir.Routes{Named: map[string]ir.Connection{"localhost": {Local: true, Dir: f.dir}}}
		p.Plays[0].Steps = append([]ir.Step{
			ir.Aside(o, &ir.Lead{Place: ir.PointAt(0), Leads: leads}),
			&ir.If{Cond: leads,
				Then: []ir.Step{ir.Aside(o, &ir.Share{Place: ir.PointAt(0), Value: text(p.Host.Name)})},
				Else: []ir.Step{ir.Aside(o, &ir.Follow{Place: ir.PointAt(0), Into: shared}), write("shared", shared)}},
			ir.Aside(o, &ir.Publish{Place: ir.PointAt(1), Name: "me", Value: text(p.Host.Name)}),
			ir.Aside(o, &ir.Gather{Place: ir.PointAt(2), Name: "me", Into: all}), write("all", all),
			ir.Aside(o, &ir.Meet{Place: ir.PointAt(3)}),
			taskOf("delegated", &ir.Delegate{To: ir.Text("localhost"), Routes: routes, Errand: errand, Input: text("x")},
				&ir.Delegate{To: ir.Text("a"), Routes: routes, Errand: errand, Input: text(p.Host.Name), Answer: answer}),
			ir.Aside(o, &ir.Meet{Place: ir.PointAt(3), After: true}), write("answer", answer),
		}, p.Plays[0].Steps...)
	}
	f.options.Forks = 1
	f.run().want("changed changed changed")
	f.want("hosts/c/shared", "a")
	f.want("hosts/a/all", `{"a": "a", "b": "b", "c": "c"}`)
	f.want("hosts/b/answer", `{"changed": true, "out": "a for b"}`)
	f.options.Check = true
	f.run().want("drifted drifted drifted")
	f.options.Check, f.options.RestartSerial = false, &ir.BatchSize{Count: 1}
	t.Log(f.run("revision=2").want("changed changed changed").printed)
}
