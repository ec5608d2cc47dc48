package rollout

import (
	"fmt"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
)

// fatalTask is one with any_errors_fatal under a rescue, in one batch. A script says nothing when
// it fails there: it comes to the Meet before the task, and goes past the one after it.
type fatalTask struct {
	end position
	// inside has the guests that have begun it and not ended it.
	inside map[*guest]bool
}

// meetFatal takes a Meet with Fatal, and returns what to reply once the guest's wait is over. Both need the meeting's mutex.
func (g *guest) meetFatal(step *ir.Meet, at position) func() reply {
	m, end := g.meeting, at
	end.phase = meetingAfter
	index := slices.IndexFunc(m.fatals, func(task fatalTask) bool { return task.end.compare(end) == 0 })
	if !step.After {
		if index < 0 {
			index, m.fatals = len(m.fatals), append(m.fatals, fatalTask{end, map[*guest]bool{}})
		}
		m.fatals[index].inside[g] = true
		return nil
	}
	if index >= 0 && !step.CatchesUp {
		if delete(m.fatals[index].inside, g); len(m.fatals[index].inside) == 0 {
			m.fatals = slices.Delete(m.fatals, index, index+1)
		}
	}
	return func() reply {
		failed := g.failedBefore(at)
		if g.heeded.before(at) {
			g.heeded = at
		}
		if len(failed) == 0 {
			return reply{}
		}
		g.droppedIn = at.play
		return reply{reason: fmt.Sprintf("a task with any_errors_fatal has failed on %s", wording.Printable(wording.List(failed, shownNames)))}
	}
}

// failedBefore names the hosts that have failed a fatal task of which the guest has yet to learn.
func (g *guest) failedBefore(at position) (names []string) {
	for _, task := range g.meeting.fatals {
		if task.end.play != at.play || task.end.batch != at.batch || !g.heeded.before(task.end) || at.before(task.end) || task.inside[g] {
			continue
		}
		for other := range task.inside {
			if other.gone || !other.at.before(task.end) {
				names = append(names, other.report.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// dropped is the failure of a host at its next play. Ansible leaves it out of that in silence.
func dropped(play int) *Failure {
	return &Failure{
		Kind: Refused, Message: fmt.Sprintf("another host's failure has sent it to a rescue in play %d, so under any_errors_fatal it has no part in later plays", play),
		Hint: "mend that failure, and run the rollout again",
	}
}
