package lower

import (
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/inventory"
	"github.com/rolec/rolec/compiler/ir"
)

// maxRounds bounds a chain of variables that hosts set from each other's.
const maxRounds = 16

// Each hands the program of each host that a play names to use, as soon as it is
// lowered, and returns the results in inventory order. It calls use from several
// goroutines, and again for every host if another round is needed.
//
// Ansible runs hosts in step, so each can read what the others have set so far.
// Here a round reads that from the round before, and stands once it has set the
// same values itself. So it is with changes to the inventory (stage.go).
func Each[T any](input Input, use func(*ir.Program) T) ([]T, diag.List) {
	for {
		f, ofPlaybook := newFleet(input)
		results, problems := lowerRounds(f, ofPlaybook, use)
		// A role's plugins count in the tasks before it too, so all starts again if one has been found.
		if len(f.overridesSoFar()) == len(f.overrides) {
			return results, problems
		}
	}
}

func lowerRounds[T any](f *fleet, ofPlaybook diag.List, use func(*ir.Program) T) ([]T, diag.List) {
	if len(f.Plays) == 0 {
		return nil, ofPlaybook
	}
	problems := f.arrange(nil, ofPlaybook)
	for round := 1; len(f.plays) > 0; round++ {
		outcomes, results := lowerRound(f, use)
		traces := make(map[*inventory.Host]trace, len(f.hosts))
		for i, host := range f.hosts {
			traces[host] = outcomes[i].trace
		}
		name, differs := disagreement(f.hosts, f.hindsight, traces)
		changes := f.changesIn(outcomes)
		regrouped := !slices.EqualFunc(changes, f.changes, sameChange)
		switch {
		case f.budget.exceeded.Load():
			return nil, append(problems, f.problemsOf(outcomes)...)
		case !differs && !regrouped:
			return results, append(problems, f.problemsOf(outcomes)...)
		case round == maxRounds && regrouped:
			problem := diag.Errorf(f.plays[0].Pos, "group_by and add_host tasks build on each other more than %d times over", maxRounds)
			return nil, append(problems, problem.WithHint("put some of those hosts and groups in the inventory"))
		case round == maxRounds:
			problem := diag.Errorf(f.plays[0].Pos, "hosts set %q from each other's variables more than %d times over", name, maxRounds)
			return nil, append(problems, problem.WithHint("compute the value from the inventory instead"))
		case regrouped:
			problems = f.arrange(changes, ofPlaybook)
		}
		f.hindsight = newHindsight(traces)
	}
	return nil, problems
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
	all := make([]finished, len(f.hosts))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, host := range f.hosts {
		workers.Go(func() error {
			this := &all[i]
			var program *ir.Program
			program, this.hostOutcome = f.lowerHost(host)
			this.hasProgram = program != nil && (f.member == nil || host == f.member.host) && !f.budget.exceeded.Load()
			if this.hasProgram {
				this.result = use(program)
			}
			if f.Progress != nil {
				f.Progress(int(done.Add(1)), len(f.hosts))
			}
			return nil
		})
	}
	_ = workers.Wait() // No worker returns an error.
	for _, host := range all {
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
