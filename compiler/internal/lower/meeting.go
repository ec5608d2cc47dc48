package lower

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/internal/module"
	"github.com/rolec/rolec/compiler/internal/playbook"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
)

// This file puts the exchanges around a task, by which hosts keep in step during a rollout.

const (
	// anyPass stands in a place for the pass of a loop on the node. It comes after any known item.
	anyPass = 1 << 30
	// afterwards stands in a place for the end of a task, which comes after all within it.
	afterwards = anyPass + 1
)

// exchanging is a walk's part in the exchanges.
type exchanging struct {
	// reads is nil outside a task.
	reads *taskReads
	// passes has the index of each enclosing loop on the node, by its depth in the place.
	passes map[int]*ir.Var
	// sawLive says that a look at the controller has come to what the rollout makes.
	sawLive bool
	publishing
	outvotings
	wanting
}

// taskReads is what a task must get from other machines before it begins.
type taskReads struct {
	// depth is how much of the walk's place is the task's.
	depth   int
	gathers []*ir.Gather
	sources map[fleet.Subject]bool
	// files and listings have what steps reads of the controller's.
	files    map[project.Path]*liveFile
	listings map[string]*module.Listing
	steps    []ir.Step
	// plugins are its calls on what the node knows, and assumed what was assumed as it began.
	plugins []*livePlugin
	assumed *assumption
}

// amongOthers lowers a task, with what must be exchanged before and after it.
func (l *lowerer) amongOthers(task *playbook.Task, f frame, lower func()) {
	outer := l.reads
	l.reads = &taskReads{depth: len(l.now), assumed: l.assumed}
	l.catchUp()
	l.receive()
	meeting, meets := l.meetingHere()
	origin := func() (o ir.Origin) {
		l.apart(func() { o = l.newTaskRun(task, f.withVars(&task.Keywords)).origin() })
		return o
	}
	first := len(*l.out)
	if task.Register != "" && task.Kind == playbook.Module && l.link.IsRead(task.Register) {
		l.publishEvenAFailure(lower, origin)
	} else {
		lower()
	}
	var before []ir.Step
	for _, gather := range l.reads.gathers {
		before = append(before, ir.Aside(origin(), gather))
	}
	if meets && len(*l.out) > first {
		before = append(before, ir.Aside(meeting.Origin, l.meetAt(meeting, false)))
	}
	if l.reads.steps != nil {
		before = append(before, &ir.Task{Origin: origin(), Aside: true, Check: ir.CheckNever, Sensitive: true, Steps: l.reads.steps})
	}
	before = append(before, l.callsBefore((*l.out)[first:], origin)...)
	*l.out, l.reads = slices.Insert(*l.out, first, before...), outer
	if meets {
		l.meetAfter(meeting.Origin, l.meetAt(meeting, true))
	}
	l.publishNews(origin)
	l.catchUpIfFatal()
}

// beside is emit for a step that cannot fail.
func (l *lowerer) beside(step ir.Step) { *l.out = append(*l.out, step) }

func (l *lowerer) meetingHere() (here fleet.Meeting, found bool) {
	if all := l.link.Meetings(); l.met < len(all) && slices.Equal(all[l.met].Place, l.now) {
		l.met++
		return all[l.met-1], !l.play.batch.alone
	}
	return here, false
}

func (l *lowerer) meetAt(m fleet.Meeting, after bool) *ir.Meet {
	return &ir.Meet{Place: l.point(m.Place), After: after, Fatal: m.Fatal, Awaits: l.awaits(m)}
}

// awaits says why the host's later tasks may depend on a meeting, if they may.
func (l *lowerer) awaits(m fleet.Meeting) string {
	switch {
	case l.fleet.IsController(l.host):
	case m.OfController:
		return fmt.Sprintf("play %d runs on the controller first", m.Place[0])
	case l.fleet.IsDelegate(l.host, m):
		return "other hosts delegate it to this one"
	}
	return ""
}

// catchUp waits for the meetings that the node may have passed by. One wait does for them all.
func (l *lowerer) catchUp() {
	var step *ir.Meet
	var origin ir.Origin
	for all := l.link.Meetings(); l.met < len(all) && slices.Compare(all[l.met].Place, l.now) < 0; l.met++ {
		m := all[l.met]
		awaits, isShared := l.awaits(m), m.Place[0] == l.play.Number && !l.play.batch.alone
		if !isShared && (awaits == "" || m.Place[0] == l.play.Number) {
			continue
		} else if step == nil {
			step = &ir.Meet{After: true, CatchesUp: true}
		}
		if step.Awaits == "" {
			step.Awaits, origin = awaits, m.Origin
		}
		if isShared {
			step.Place, step.Fatal = l.point(m.Place), step.Fatal || m.Fatal
		}
	}
	if step != nil {
		l.meetAfter(origin, step)
	}
}

// point returns a place of this play for the node.
func (l *lowerer) point(place fleet.Place) ir.Point {
	point := ir.PointAt(place[1:]...)
	for depth := 1; depth < min(len(place), len(l.now)) && place[depth] == l.now[depth]; depth++ {
		if place[depth] == anyPass {
			point[depth-1] = l.passes[depth]
		}
	}
	return point
}

// inPass lowers the body of a loop on the node.
func (r *taskRun) inPass(index *ir.Var, lower func()) {
	if r.step != nil { // Its exchanges stand outside the loop.
		lower()
		return
	} else if r.passes == nil {
		r.passes = map[int]*ir.Var{}
	}
	r.passes[len(r.now)] = index
	r.at(anyPass, func() {
		lower()
		r.at(afterwards, r.catchUp)
	})
}

// inInclusion lowers what an include names. Ansible takes hosts together only if they include the
// same with the same item, so where that matters each has a place of its own.
func (r *taskRun) inInclusion(name string, varies bool, lower func()) {
	if !varies || !r.link.Surrounds(r.now) {
		lower()
	} else if r.read.Any() {
		r.at(0, lower)
	} else {
		r.at(int(crc32.ChecksumIEEE([]byte(r.here().moved(name+"\n"+r.label, anywhere)))%anyPass), lower)
	}
}

// meetThere notes that the task acts on another machine.
func (r *taskRun) meetThere(m fleet.Meeting) {
	m.Place, m.Origin = r.now[:r.taskDepth], r.step.Origin
	r.link.Meet(m)
}
