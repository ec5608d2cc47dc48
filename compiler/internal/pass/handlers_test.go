package pass

import (
	"strings"
	"testing"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/testkit/irtest"
)

// flushes lists the handlers left at each flush, with "!" after a final one.
func flushes(p *ir.Program) string {
	var all []string
	p.Walk(func(step ir.Step) bool {
		if flush, ok := step.(*ir.Flush); ok {
			names := ""
			for _, handler := range flush.Handlers {
				if names += handler.ID.Name; handler.Final {
					names += "!"
				}
			}
			all = append(all, names)
		}
		return true
	})
	return strings.Join(all, " ")
}

func TestHandlers(t *testing.T) {
	type steps = []ir.Step
	notify := func(name string) ir.Step { return irtest.Notifying(name, irtest.Run("true")) }
	a, b := irtest.Handler("a", irtest.Task(irtest.Run("a"))), irtest.Handler("b", irtest.Task(irtest.Run("b")))
	callsA, callsB := irtest.Handler("c", notify("a")), irtest.Handler("c", notify("b"))
	flush := irtest.Flush
	maybe := &ir.Var{Of: ir.Bool}

	for _, test := range []struct {
		name  string
		plays []steps
		want  string
	}{
		{"paid once", []steps{{notify("a"), flush(a), flush(a)}}, "a!"},
		{"notified again", []steps{{notify("a"), flush(a), flush(a), notify("a"), flush(a)}}, "a a!"},
		{"kept for an earlier run's debt", []steps{{notify("a"), flush(a), flush(a, b)}}, "a! b!"},
		{"not yet notified", []steps{{notify("a"), flush(a, b), notify("b"), flush(a, b)}}, "a! b!"},
		{"a chain", []steps{{notify("c"), flush(callsB, b), flush(callsB, b)}}, "c!b!"},
		{"a chain to an earlier handler", []steps{{notify("c"), flush(a, callsA), flush(a, callsA)}}, "c! a!"},
		{"a chain at the very end", []steps{{notify("c"), flush(a, callsA)}}, "a!c!"},
		{"a flush that may be skipped", []steps{{notify("a"), &ir.If{Cond: maybe, Then: steps{flush(a)}}, flush(a)}}, "a! a!"},
		{"a flush in a rescue", []steps{{&ir.Try{Steps: steps{notify("a"), flush(a)}, Rescues: true, Rescue: steps{flush(a)}}, notify("a"), flush(a)}}, "a a a!"},
		{"a loop", []steps{{&ir.Each{Count: ir.Number(2), Steps: steps{flush(a), notify("a")}}, flush(a)}}, "a a!"},
		{"notified in a later play", []steps{{notify("a"), flush(a, b)}, {notify("a"), notify("b"), flush(a, b)}}, "a a!b!"},
		{"each play can pay", []steps{{notify("a"), flush(a)}, {flush(a)}}, "a! a!"},
	} {
		t.Run(test.name, func(t *testing.T) {
			program := irtest.Program()
			for _, play := range test.plays {
				program.Plays = append(program.Plays, &ir.Play{Steps: play})
			}
			if problems := Run(program); len(problems) > 0 {
				t.Fatal(problems)
			}
			if got := flushes(program); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
