package review

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/wiring"
)

// This file counts a delegated task on the host where it runs.

// errand is a delegated task, less the program that it stood in.
type errand struct {
	task ir.Task
	play ir.Play
	// to is empty if only the node knows it. key is the same for all hosts that have the very same errand.
	to, key string
	// isDoubtful says that its host may not get there.
	isDoubtful bool
}

// delivery is an errand where it is done: the one at an index of what a member has sent.
type delivery struct {
	from       *member
	index      int
	isAnywhere bool
}

func (m *member) noteErrands(program *ir.Program) {
	if program.Host.Controller {
		m.Host = ir.Host{Name: program.Host.Name, Controller: true}
		m.delegates = append(m.delegates, m.Host)
	}
	for _, errand := range program.Errands() {
		if errand.Host.Name != "" {
			m.delegates = append(m.delegates, errand.Host)
		}
	}
	m.sent = errandsOf(program)
}

func errandsOf(program *ir.Program) (errands []errand) {
	if len(program.Errands()) == 0 {
		return nil
	}
	for _, site := range liveSites(wiring.Of(program)) {
		if step, delegates := site.Step.(*ir.Delegate); delegates && !site.Task.Aside {
			errands = append(errands, errandAt(site, step))
		}
	}
	return errands
}

// errandPlays returns the errands that a member does. It takes its own from the program
// that they join, if it has one, since comparing follows a variable by its identity.
func (m *member) errandPlays(program *ir.Program) []*ir.Play {
	var own []errand
	if len(m.sent) > 0 {
		own = errandsOf(program)
	}
	return lists.Map(m.received, func(d delivery) *ir.Play {
		if d.from == m {
			return own[d.index].asPlay(d.isAnywhere)
		}
		return d.from.sent[d.index].asPlay(d.isAnywhere)
	})
}

func (h *Host) doesErrands() bool {
	return slices.ContainsFunc(h.on[:], func(m *member) bool { return m != nil && len(m.received) > 0 })
}

func errandAt(site *wiring.Site, step *ir.Delegate) errand {
	e := errand{
		task: *step.Errand.Steps[len(step.Errand.Steps)-1].(*ir.Task), play: ir.Play{Number: site.Play.Number, Name: site.Play.Name},
		key: fmt.Sprint(site.Task.Origin, spellErrand(step)),
	}
	e.task.IgnoreErrors = false
	e.to, _ = ir.Known(step.To)
	e.isDoubtful = site.Handler != nil || slices.ContainsFunc(site.Within, func(around wiring.Enclosure) bool {
		v, isVar := around.Expr.(*ir.Var)
		return (&wiring.Site{Within: []wiring.Enclosure{around}}).May() && (!isVar || v.Name != ir.LeadsName)
	})
	return e
}

// placeErrands hands each errand to the host that does it, and returns the hosts with those that are only delegates.
func placeErrands(hosts []*Host) []*Host {
	byName := map[string]*Host{}
	var delegates []ir.Host
	for side := range 2 {
		for h, m := range membersOn(side, hosts) {
			byName[h.name], delegates = h, append(delegates, m.delegates...)
		}
	}
	// Such a machine is on both sides, as it is neither added nor removed.
	for _, delegate := range delegates {
		if delegate.Controller {
			delegate = ir.Host{Name: delegate.Name, Controller: true}
		}
		h := byName[delegate.Name]
		if h == nil {
			h = &Host{name: delegate.Name}
			hosts, byName[h.name] = append(hosts, h), h
		} else if !delegate.Controller {
			continue
		}
		for side := range h.on {
			h.on[side] = cmp.Or(h.on[side], &member{Deferred: ir.Deferred{Host: delegate}, place: math.MaxInt})
		}
	}
	for side := range 2 {
		seen := map[[2]string]bool{}
		for from, m := range membersOn(side, hosts) {
			for i, e := range m.sent {
				to := byName[e.to]
				isAnywhere := to == nil || to.on[side] == nil
				if isAnywhere {
					to = from
				}
				// Under run_once each host has the errand, and one does it.
				if key := [2]string{to.name, e.key}; !seen[key] {
					seen[key], to.found = true, nil
					to.on[side].received = append(to.on[side].received, delivery{m, i, isAnywhere})
				}
			}
		}
	}
	return hosts
}

// membersOn goes through a side's hosts in that side's order.
func membersOn(side int, hosts []*Host) iter.Seq2[*Host, *member] {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h *Host) bool { return h.on[side] == nil })
	slices.SortStableFunc(hosts, func(a, b *Host) int { return cmp.Compare(a.on[side].place, b.on[side].place) })
	return func(yield func(*Host, *member) bool) {
		for _, h := range hosts {
			if !yield(h, h.on[side]) {
				return
			}
		}
	}
}

// asPlay returns an errand as a play of its delegate. The conditions that it has are those of the host that it is for.
func (e errand) asPlay(isAnywhere bool) *ir.Play {
	steps, written := []ir.Step{&e.task}, ""
	if isAnywhere {
		written = "on a delegate that is chosen at run time"
	} else if e.isDoubtful {
		written = "the host that delegates it gets there"
	}
	if written != "" {
		steps = []ir.Step{&ir.If{Cond: &ir.Var{Name: "delegated", Of: ir.Bool}, Written: written, Then: steps}}
	}
	e.play.Steps = steps
	return &e.play
}

// spellErrand returns all that there is to compare of one.
func spellErrand(step *ir.Delegate) string {
	var text strings.Builder
	task := step.Errand.Steps[len(step.Errand.Steps)-1:]
	for _, site := range wiring.Of(&ir.Program{Plays: []*ir.Play{{Steps: task}}}).Sites {
		text.WriteString(spell(site, site, ir.HandlerID.String, nil).compared())
	}
	return text.String()
}
