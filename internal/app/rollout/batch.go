package rollout

import (
	"cmp"
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
)

// play is one play with all of its hosts, in its own order.
type play struct {
	number int
	name   string
	turns  []*turn
	// pace is the strictest of what the play says for each host.
	pace ir.Rollout
	// hasExchanges says that its hosts need each other, so that only serial may part them.
	hasExchanges bool
}

// turn is one host's share of a play.
type turn struct {
	*host
	play *ir.Play
}

func (t *turn) hasExchanges() bool {
	return slices.ContainsFunc(t.exchanges, func(x *exchange) bool { return x.play == t.play.Number })
}

func playsOf(hosts []*host) []*play {
	var plays []*play
	for _, h := range hosts {
		for _, share := range h.Program.Plays {
			at := slices.IndexFunc(plays, func(p *play) bool { return p.number == share.Number })
			if at < 0 {
				at, plays = len(plays), append(plays, &play{number: share.Number})
			}
			plays[at].turns = append(plays[at].turns, &turn{h, share})
		}
	}
	slices.SortFunc(plays, func(a, b *play) int { return a.number - b.number })
	for _, p := range plays {
		slices.SortFunc(p.turns, func(a, b *turn) int { return a.play.Rollout.Position - b.play.Rollout.Position })
		p.name, p.pace = p.turns[0].play.Name, *p.turns[0].play.Rollout
		for _, t := range p.turns {
			own := t.play.Rollout
			p.pace.MaxFailPercentage = min(p.pace.MaxFailPercentage, own.MaxFailPercentage)
			p.pace.StopsWaiting = p.pace.StopsWaiting || own.StopsWaiting
			p.pace.HandlerThrottle = lowest(p.pace.HandlerThrottle, own.HandlerThrottle)
			p.hasExchanges = p.hasExchanges || t.hasExchanges()
		}
		for i, batch := range p.batches(p.turns, 0) {
			for _, t := range batch {
				t.batchIn[p.number] = i
			}
		}
	}
	return plays
}

// lowest returns the lower of two limits, of which 0 is none.
func lowest(a, b int) int { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// batches cuts turns as the play's serial says, and no larger than limit or a handler's throttle.
// In a play with exchanges, gates see to those two.
func (p *play) batches(turns []*turn, limit int) [][]*turn {
	if limit = lowest(limit, p.pace.HandlerThrottle); p.hasExchanges {
		limit = 0
	}
	var batches [][]*turn
	for i := 0; len(turns) > 0; i++ {
		size := len(turns)
		if serial := p.pace.Serial; len(serial) > 0 {
			size = min(size, serial[min(i, len(serial)-1)].Of(len(p.turns)))
		}
		size = lowest(size, limit)
		// As in Ansible, a host that failed in an earlier play still takes its place.
		if batch := healthy(turns[:size]); len(batch) > 0 {
			batches = append(batches, batch)
		}
		turns = turns[size:]
	}
	return batches
}

func healthy(turns []*turn) []*turn {
	return slices.DeleteFunc(slices.Clone(turns), func(t *turn) bool { return t.report.Failure != nil })
}

// tolerates reports whether the rollout goes on after so many failures in a batch.
// As in Ansible, it never does after a whole batch has failed.
func (p *play) tolerates(failed, batch int) bool {
	return failed < batch && float64(failed)*100 <= p.pace.MaxFailPercentage*float64(batch)
}

const shownNames = 8

func namesOf(turns []*turn) string {
	names := lists.Map(turns, func(t *turn) string { return t.report.Name })
	return wording.List(names, shownNames)
}
