package lower

import (
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/parallel"
)

// maxRounds bounds a chain of variables that hosts set from each other's.
const maxRounds = 16

// Each hands the program of each host that a play names to use, as soon as it is
// lowered, and returns the results in inventory order. It calls use from several
// goroutines, and again for every host if another round is needed.
//
// Ansible runs hosts in step, so each can read what the others have set so far.
// Here a round reads that from the round before, and stands once it has set the
// same values itself.
func Each[T any](input Input, use func(*ir.Program) T) ([]T, diag.List) {
	f, problems := newFleet(input)
	if len(f.plays) == 0 {
		return nil, problems
	}
	for round := 1; ; round++ {
		outcomes, results := lowerRound(f, use)
		traces := make(map[*inventory.Host]trace, len(f.hosts))
		for i, host := range f.hosts {
			traces[host] = outcomes[i].trace
		}
		name, differs := disagreement(f.hosts, f.hindsight, traces)
		if f.budget.exceeded.Load() {
			return nil, append(problems, f.problemsOf(outcomes)...)
		} else if !differs {
			return results, append(problems, f.problemsOf(outcomes)...)
		} else if round == maxRounds {
			problem := diag.Errorf(f.plays[0].Pos, "hosts set %q from each other's variables more than %d times over", name, maxRounds)
			return nil, append(problems, problem.WithHint("compute the value from the inventory instead"))
		}
		f.hindsight = newHindsight(traces)
	}
}

// lowerRound returns an outcome for every host, and a result for each that has a program of its own.
func lowerRound[T any](f *fleet, use func(*ir.Program) T) (outcomes []hostOutcome, results []T) {
	if f.Watcher != nil {
		f.Watcher.Views = nil
	}
	f.budget.text.Store(0)
	type finished struct {
		hostOutcome
		result T
	}
	var done atomic.Int64
	for _, host := range parallel.Map(f.hosts, func(host *inventory.Host) (this finished) {
		var program *ir.Program
		program, this.hostOutcome = f.lowerHost(host)
		this.hasProgram = program != nil && (f.member == nil || host == f.member.host) && !f.budget.exceeded.Load()
		if this.hasProgram {
			this.result = use(program)
		}
		if f.Progress != nil {
			f.Progress(int(done.Add(1)), len(f.hosts))
		}
		return this
	}) {
		if outcomes = append(outcomes, host.hostOutcome); host.hasProgram {
			results = append(results, host.result)
		}
	}
	return outcomes, results
}

func (f *fleet) problemsOf(outcomes []hostOutcome) (problems diag.List) {
	if f.member != nil {
		return f.memberProblems(outcomes)
	}
	for _, outcome := range outcomes {
		problems = append(problems, outcome.problems...)
	}
	return problems
}
