package walk

import (
	"slices"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
)

func printing(messages ...ir.Expr) *ir.Task {
	call := &ir.Call{}
	for _, message := range messages {
		call.Steps = append(call.Steps, &ir.Print{Message: message})
	}
	return &ir.Task{Steps: []ir.Step{call}}
}

func TestFindsAtAnyDepthAndStopsWhenAsked(t *testing.T) {
	first, second := printing(ir.Text("a"), ir.Concat(ir.Text("b"), &ir.Var{Of: ir.String}, ir.Text("c"))), printing(ir.Text("d"))
	steps := Plays(&ir.Program{Plays: []*ir.Play{
		{Steps: []ir.Step{&ir.If{Cond: ir.Truth(true), Else: []ir.Step{first}}}},
		{Steps: []ir.Step{&ir.Flush{Handlers: []*ir.Handler{{Steps: []ir.Step{second}}}}}},
	}})
	if got := slices.Collect(Each[*ir.Task](steps)); !slices.Equal(got, []*ir.Task{first, second}) {
		t.Errorf("the tasks are %v", got)
	}
	if got := slices.Collect(InputParts[ir.Text](steps)); !slices.Equal(got, []ir.Text{"a", "b", "c", "d"}) {
		t.Errorf("the texts are %q", got)
	}
	if !Any(steps, func(p *ir.Print) bool { return p.Message == ir.Text("a") }) || Any(steps, func(*ir.Run) bool { return true }) {
		t.Error("Any must find the first message, and no command")
	}
	for text := range InputParts[ir.Text](steps) {
		if text == "b" {
			break // An iterator that went on would panic.
		}
	}
}
