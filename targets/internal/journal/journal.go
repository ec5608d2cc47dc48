// Package journal works out what a program must write down, so that no work is
// lost when a run is killed or fails.
//
// Say that one task registers "conf", and a later one has "when: conf is changed".
// If the run ends between the two, the next finds nothing to change, and would
// skip the second task for good. So the first notes its change on the node before
// it makes it, and the second sees each noted change until it has succeeded once.
//
// [Make] finds all that in four steps:
//
//  1. index.go lists where each variable is set, and cuts the program into parts:
//     the tasks, handlers and loops, each of which succeeds or fails as a whole.
//  2. depend.go follows each call's "changed" through the variables, to the parts that read it.
//  3. values.go decides where the other values that such a part reads are saved.
//  4. regroup.go gives each such part its own copy of the conditions around it, as
//     it must test them with the saved values while its neighbours use this run's.
//
// loop.go adds what run-time loops need, and names.go what the next revision needs to find its
// way. The shell's runtime/change.sh has the record on the node, and runtime/owed.sh reads it.
package journal

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// Plan is what a script does beyond the steps of its program. Its maps are keyed by the steps of Program.
type Plan struct {
	// Program does what the original does.
	Program *ir.Program
	Calls   map[*ir.Call]*Call
	// Steps stand beside tasks.
	Steps    map[ir.Step]*Step
	Handlers map[*ir.Handler]*Step
	// Passes has the run-time loops in which changes are noted.
	Passes map[*ir.Each]*Pass
	// News has the exchanges that tell other hosts whether something has changed.
	News map[ir.Exchange]bool
	// Kinds lists the kinds of change that are noted, in order.
	Kinds []*Kind
	// Answers lists the prepared answers whose newness the program reads.
	Answers []*Answer
	// Variables lists all variables in the order in which they are first set. Tags
	// tells the saved ones apart, in a way that does not depend on that order.
	Variables []*ir.Var
	Tags      map[*ir.Var]string
}

// Kind is the changes of one call, or of calls that only notify the same handlers.
type Kind struct {
	// Flag is true of such a change. Its name is the key of the change on the node.
	Flag *ir.Var
	// LastPlay is the number of the last play that depends on it.
	LastPlay int
	// Tasks names the tasks that depend on it.
	Tasks []string
}

// Key selects the changes of a kind. If Pass is set, it selects those of the present pass of a loop.
type Key struct {
	Flag, Pass *ir.Var
}

// Call is what is written down around one call.
type Call struct {
	// Note is set if some work depends on the call's change.
	Note *Note
	// Keep is saved once the call has run.
	Keep Keep
	// Once is set if it is one of several in some work, and need not be repeated when another fails.
	Once *Once
}

// Once is a call that is done once for some changes, and for some values of its Inputs.
type Once struct {
	Name            string
	Keys            []Key
	Inputs, Outputs []*ir.Var
}

// Note is a change to write down. Before and Conditions are saved before it is made, and Outputs afterwards.
type Note struct {
	Key                         Key
	Before, Conditions, Outputs []*ir.Var
	// Printed are those Outputs that a command prints, and that nothing can bring back if it is cut short.
	Printed []*ir.Var
	// Judged says that changed_when decides whether it has changed, and Repeats that it runs in every run.
	Judged, Repeats bool
}

// Keep is values to save with the changes that came before them.
type Keep struct {
	Keys      []Key
	Variables []*ir.Var
}

// Step is what is done around a handler, or around a step that stands beside tasks.
type Step struct {
	// Work is set if it reads what may have been saved.
	Work *Work
	// Keep is saved once it has run for a change.
	Keep Keep
	// Loops lists its run-time loops whose changes later work depends on.
	Loops []*Loop
	// Later lists the changes that notify a handler, but that it sees only at a later flush.
	Later []Key
}

// Work is steps that run with the values that were saved with some changes.
type Work struct {
	Role Role
	// Name tells a task from the others that depend on the same changes, in any revision.
	Name   string
	Keys   []Key
	Inputs []*ir.Var
	// Outputs are what a Computation saves.
	Outputs []*ir.Var
	// Looks says that later work reads what an Action finds, so that it may be worth repeating if it changes nothing.
	Looks bool
	// Judges names the work whose results a Check reads. Final says that it reads nothing that could be otherwise next time.
	Judges []string
	Final  bool
}

// Role says what work is for.
type Role uint8

// The values of Work.Role.
const (
	// Action is owed until it has succeeded.
	Action Role = iota
	// Check can only look, print or fail, and is owed until some work after it has acted.
	Check
	// Control flushes handlers, leaves the play or hands a value to other hosts, and sees a change for as long as that is noted.
	Control
	// Computation only sets variables that other work reads.
	Computation
)

// Pass names the present pass of a run-time loop.
type Pass struct {
	// Name is set from the Outer loop's, if there is one, and from Item, a String.
	Name, Outer *ir.Var
	Item        ir.Expr
	// Redo is set if work after the loop reads what its passes have set.
	Redo *Redo
}

// Redo is how a run-time loop's results are worked out again, with the changes of an earlier run.
type Redo struct {
	Keys []Key
	// Record holds the folder in which this run's passes are recorded.
	Record *ir.Var
	// Sets has those of one pass. They add to Outputs, and read what the pass has found, which is
	// Own, and Others: its index and what was set before the loop.
	Sets                 *ir.Task
	Outputs, Own, Others []*ir.Var
	// Index is the loop's, if it is among Others.
	Index *ir.Var
}

// Loop is how a run-time loop makes up for the changes of an earlier run, whose items it may not have had.
type Loop struct {
	Keys []Key
	Pass *Pass
	// Owed is the work in the loop's body.
	Owed []ir.Step
}

// Make returns the plan for a program, which it does not change.
func Make(program *ir.Program) *Plan {
	p := &planner{
		index: indexOf(program), keeps: map[*site]*keep{}, notingLoops: map[*ir.Each]*loop{}, digests: map[[2]string]bool{},
		Plan: &Plan{
			Calls: map[*ir.Call]*Call{}, Steps: map[ir.Step]*Step{}, Handlers: map[*ir.Handler]*Step{},
			Passes: map[*ir.Each]*Pass{}, Tags: map[*ir.Var]string{}, News: map[ir.Exchange]bool{},
		},
	}
	p.Variables, p.Answers = p.variables, answersIn(program)
	p.findDependents()
	p.findNews(program)
	p.placeValues()
	p.nameWork()
	p.fillPlan()
	p.Program = p.regrouped(program)
	return p.Plan
}

type planner struct {
	*index
	*Plan
	// changes lists the calls whose changes are noted, in order.
	changes []*change
	// flags has, for each variable, the calls' flags that its value depends on.
	flags       map[*ir.Var]*lists.Set[*ir.Var]
	keeps       map[*site]*keep
	notingLoops map[*ir.Each]*loop
	// digests holds those that are taken, each with what it is for.
	digests map[[2]string]bool
}
