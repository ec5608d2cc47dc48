package prepare

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/answers"
)

// A watch ends a run in which a task's own work keeps outdating its answer.
type watch struct {
	// done has the questions that were answered at each place, and repeats counts how often that was in vain.
	done    map[string][]answers.Key
	repeats map[string]int
}

// maxRepeats lets a task settle that reads a file which it then makes.
const maxRepeats = 2

// check notes a step's work before it is done.
func (w *watch) check(work, asked []answers.Asked) error {
	if w.done == nil {
		w.done, w.repeats = map[string][]answers.Key{}, map[string]int{}
	}
	current := map[answers.Key]bool{}
	for _, a := range asked {
		current[a.Key()] = a.State == answers.Current
	}
	place, answered := fmt.Sprint(work[0].Place), len(w.done[fmt.Sprint(work[0].Place)])
	w.done[place] = slices.DeleteFunc(w.done[place], func(key answers.Key) bool { return !current[key] })
	if len(w.done[place]) < answered {
		w.repeats[place]++
	}
	if w.repeats[place] > maxRepeats {
		return diag.Errorf(work[0].Pos, "this cannot be prepared: its arguments or its files are different each time that it has run").
			WithHint("do not make its arguments from a file that it, or a later task, changes")
	}
	for _, a := range work {
		w.done[place] = append(w.done[place], a.Key())
	}
	return nil
}
