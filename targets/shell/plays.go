package shell

import (
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
	"github.com/rolec/rolec/targets/internal/journal"
)

// passedOn says which variables one play leaves to a later one, which --play may run alone.
type passedOn struct {
	// loads and saves list what each play reads of earlier plays, and sets for later ones.
	loads, saves map[*ir.Play][]*ir.Var
}

func findPassedOn(plan *journal.Plan) passedOn {
	passed := passedOn{loads: map[*ir.Play][]*ir.Var{}, saves: map[*ir.Play][]*ir.Var{}}
	if len(plan.Program.Plays) < 2 {
		return passed
	}
	// A change is in the journal, which also knows whether it has been answered.
	noted := map[*ir.Var]bool{}
	for _, kind := range plan.Kinds {
		noted[kind.Flag] = true
	}
	setIn := map[*ir.Var][]*ir.Play{}
	for _, play := range plan.Program.Plays {
		read := journal.Read(play.Steps...)
		for call := range walk.Each[*ir.Call](play.Steps) {
			if planned := plan.Calls[call]; planned != nil && planned.Note != nil {
				read = append(read, planned.Note.Before...)
			}
		}
		for _, v := range read {
			if len(setIn[v]) == 0 || noted[v] {
				continue
			}
			passed.loads[play] = append(passed.loads[play], v)
			for _, earlier := range setIn[v] {
				passed.saves[earlier] = append(passed.saves[earlier], v)
			}
		}
		for step := range walk.Each[ir.Step](play.Steps) {
			_, outputs := ir.Operands(step)
			for _, output := range outputs {
				setIn[*output] = append(setIn[*output], play)
			}
		}
	}
	return passed
}

// sortedNames returns the names of variables, each once.
func (e *emitter) sortedNames(variables []*ir.Var) []word {
	return lists.Distinct(lists.Map(variables, func(v *ir.Var) word { return word(e.variable(v)) }))
}

func (e *emitter) loadEarlierPlays(play *ir.Play) {
	if names := e.sortedNames(e.passedOn.loads[play]); len(names) > 0 && !e.boot {
		e.line(e.invoke("load_earlier_plays", names...))
	}
}

// saveForLaterPlays follows a play that has succeeded.
func (e *emitter) saveForLaterPlays(play *ir.Play) {
	if names := e.sortedNames(e.passedOn.saves[play]); len(names) > 0 {
		e.line(command(e.invoke("save_for_later_plays", number(play.Number)), names...))
	}
}
