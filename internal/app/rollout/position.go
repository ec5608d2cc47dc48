package rollout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
)

// position is a moment of the playbook as Ansible would run it, with all hosts of a batch in step.
type position struct {
	play, batch int
	// place is an ir.Point, once the node has evaluated it.
	place []int
	phase phase
}

// phase orders the exchanges that go with one task.
type phase uint8

const (
	gathering phase = iota
	meetingBefore
	leading
	sharing
	meetingAfter
	publishing
)

func (p position) compare(q position) int {
	return cmp.Or(p.play-q.play, p.batch-q.batch, slices.Compare(p.place, q.place), cmp.Compare(p.phase, q.phase))
}

func (p position) before(q position) bool { return p.compare(q) < 0 }

// start is before all that the host does in the turn.
func (t *turn) start() position {
	return position{play: t.play.Number, batch: t.batchIn[t.play.Number]}
}

// parsePlace reads numbers with dots around them.
func parsePlace(text string) ([]int, error) {
	return lists.TryMap(strings.FieldsFunc(text, func(r rune) bool { return r == '.' }), strconv.Atoi)
}

// exchange is one of a host's, with what the rollout knows of it beforehand.
type exchange struct {
	step ir.Exchange
	task *ir.Task
	play int
	// first and last bound its places, which differ if it is in a run-time loop.
	first, last []int
	phase       phase
	inHandler   bool
}

// exchangesOf lists them as a script numbers them.
func exchangesOf(program *ir.Program) (all []*exchange) {
	for _, play := range program.Plays {
		var visit func(steps []ir.Step, inHandler bool)
		visit = func(steps []ir.Step, inHandler bool) {
			for _, step := range steps {
				task, isTask := step.(*ir.Task)
				if !isTask {
					_, flushes := step.(*ir.Flush)
					for _, body := range ir.Bodies(step) {
						visit(*body, inHandler || flushes)
					}
					continue
				}
				for _, step := range ir.Exchanges(task.Steps) {
					x := &exchange{step: step, task: task, play: play.Number, inHandler: inHandler}
					x.locate()
					all = append(all, x)
				}
			}
		}
		visit(play.Steps, false)
	}
	return all
}

func (x *exchange) locate() {
	var place ir.Point
	switch step := x.step.(type) {
	case *ir.Gather:
		place, x.phase = step.Place, gathering
	case *ir.Meet:
		if place, x.phase = step.Place, meetingBefore; step.After {
			x.phase = meetingAfter
		}
	case *ir.Lead:
		place, x.phase = step.Place, leading
	case *ir.Share:
		place, x.phase = step.Place, sharing
	case *ir.Follow:
		place, x.phase = step.Place, sharing
	case *ir.Publish:
		place, x.phase = step.Place, publishing
	}
	for _, index := range place {
		known, isKnown := index.(ir.Number)
		if !isKnown {
			x.last = append(slices.Clone(x.first), math.MaxInt)
			return
		}
		x.first = append(x.first, int(known))
	}
	x.last = x.first
}

// positionOf returns that of one of the host's exchanges, at a place.
func (h *host) positionOf(x *exchange, place []int) position {
	return position{x.play, h.batchIn[x.play], place, x.phase}
}
