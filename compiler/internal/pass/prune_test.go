package pass

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

func TestPrune(t *testing.T) {
	type steps = []ir.Step
	task := irtest.Task
	a, b := &ir.Var{Name: "a", Of: ir.String}, &ir.Var{Name: "b", Of: ir.String}
	flag, status := &ir.Var{Name: "flag", Of: ir.Bool}, &ir.Var{Name: "rc", Of: ir.Int}
	set := func(v *ir.Var, e ir.Expr) ir.Step { return &ir.Set{Var: v, Value: e} }
	probe := func() ir.Step { return &ir.Probe{Property: ir.PathExists, Of: ir.Text("/x"), Into: flag} }
	show := func(e ir.Expr) ir.Step { return task(&ir.Print{Message: e}) }
	call := func(c ir.Call) ir.Step { return &ir.Task{Steps: steps{&c}} }
	mayFail := ir.OpItem.Of(ir.OpLines.Of(a), ir.Number(3))

	for _, test := range []struct {
		name     string
		in, want steps
	}{
		{"variables that only feed each other", steps{set(a, b), set(b, a)}, nil},
		{"a chain to a real use", steps{set(a, ir.Text("x")), set(b, a), show(b)}, steps{set(a, ir.Text("x")), set(b, a), show(b)}},
		{"a probe that guards nothing", steps{task(probe()), &ir.If{Cond: flag, Then: steps{set(a, b)}}}, nil},
		{
			"a probe that guards a use",
			steps{task(probe()), &ir.If{Cond: flag, Then: steps{set(b, a)}, Else: steps{show(a)}}},
			steps{task(probe()), &ir.If{Cond: flag, Else: steps{show(a)}}},
		},
		{"an unread value that can fail", steps{set(a, b), set(b, mayFail)}, steps{set(a, b), set(b, mayFail)}},
		{"empty containers", steps{&ir.Each{Count: status, Index: status}, &ir.Try{Steps: steps{task()}}, irtest.Flush()}, nil},
		{
			"unread outputs",
			steps{task(&ir.Run{Status: status, Stdout: a, Stderr: b}), show(a)},
			steps{task(&ir.Run{Stdout: a}), show(a)},
		},
		{
			"the status that lets an observer fail",
			steps{task(&ir.Run{Observes: true, Status: status, Stdout: a})},
			steps{task(&ir.Run{Observes: true, Status: status})},
		},
		{
			"a verdict with no steps",
			steps{call(ir.Call{Steps: steps{probe()}, FailedWhen: flag}), call(ir.Call{ChangedWhen: ir.Truth(false)})},
			steps{call(ir.Call{Steps: steps{probe()}, FailedWhen: flag})},
		},
		{
			"a call whose outcome is read",
			steps{call(ir.Call{Message: a, Changed: flag}), show(a)},
			steps{call(ir.Call{Message: a}), show(a)},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			program := irtest.Program(test.in...)
			prune(program)
			if diff := cmp.Diff(test.want, program.Plays[0].Steps); diff != "" {
				t.Error(diff)
			}
		})
	}
}
