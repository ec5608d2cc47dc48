package lower

import (
	"slices"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/ir"
)

// This file has any_errors_fatal under a rescue, where one host's failure sends all hosts there.
// With no rescue the failure ends its host's run, and the rollout sees to the others.

// meetIfFatal notes a meeting at a task whose failure would be that of all.
func (r *taskRun) meetIfFatal() {
	if r.rescue == nil || r.frame.settings[playbook.AnyErrorsFatal] == nil || r.once || r.play.batch.alone || !mayFail(r.step.Steps) {
		return
	}
	r.apart(func() {
		s := r.scope(r.frame)
		if fatal, _ := s.boolean(s.keyword(playbook.AnyErrorsFatal), false); fatal { // pace reports the error.
			r.meetThere(fleet.Meeting{Fatal: true})
		}
	})
}

// meetAfter emits a Meet that follows a task, and that fails if it is fatal and another host has failed.
func (l *lowerer) meetAfter(origin ir.Origin, meet *ir.Meet) {
	task := ir.Aside(origin, meet)
	if !meet.Fatal {
		l.beside(task)
		return
	}
	failed := &ir.Var{Name: "failed_for_all", Of: ir.Bool}
	task.Steps[0].(*ir.Call).Failed = failed
	l.mayFailWithOthers(failed, "only a host on which a task has failed has %s")
	l.emit(task)
}

// catchUpIfFatal ends a block or an include that the node may have passed by, since a failure must find it in the same block as the others.
func (l *lowerer) catchUpIfFatal() {
	isWithin := func(m fleet.Meeting) bool {
		return m.Fatal && len(m.Place) > len(l.now) && slices.Equal(m.Place[:len(l.now)], l.now)
	}
	if l.link.Surrounds(l.now) && slices.ContainsFunc(l.link.Meetings()[l.met:], isWithin) {
		l.at(afterwards, l.catchUp)
	}
}
