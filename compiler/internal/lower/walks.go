package lower

import (
	"sync/atomic"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/fleet"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/memo"
	"github.com/rolec/rolec/internal/shared/walk"
)

// A Round lowers each host that a play names once. Its programs stand only if none of
// LearnFromHosts, LearnOfModules, LearnOfController and FoundPlugins then asks for another.
type Round struct {
	// Hosts are in inventory order. The methods take a place in this list, and serve several goroutines at once.
	Hosts []string

	playbook *Playbook
	done     atomic.Int64
}

// NewRound forgets the last one.
func (p *Playbook) NewRound() *Round {
	r := &Round{playbook: p}
	p.outcomes, p.asked, p.news = nil, nil, nil
	if len(p.fleet.Plays) == 0 {
		return r
	}
	if p.Watcher != nil {
		p.Watcher.Views = nil
	}
	p.budget.text.Store(0)
	p.sources = new(memo.Values[string, []string])
	for _, host := range p.fleet.Hosts {
		r.Hosts = append(r.Hosts, host.Name)
	}
	p.outcomes, p.asked, p.news = make([]fleet.Outcome, len(r.Hosts)), make([]*asking, len(r.Hosts)), make([]lessons, len(r.Hosts))
	return r
}

// Lower lowers a host, and hands its program to finish, if it has one. What that prunes, the host does not want of others.
func (r *Round) Lower(host int, finish func(*ir.Program)) {
	p, l := r.playbook, r.lowererOf(host)
	p.news[host] = l.news
	program := l.lowerHost()
	p.asked[host] = new(l.asking)
	hasProgram := program != nil && p.fleet.GetsProgram(l.host) && !p.budget.exceeded.Load()
	p.outcomes[host] = fleet.Outcome{Link: l.link, Problems: l.problems, HasProgram: hasProgram}
	if hasProgram {
		finish(program)
	}
	if program != nil {
		l.noteWants(walk.Plays(program))
	}
	if p.Progress != nil {
		p.Progress(int(r.done.Add(1)), len(r.Hosts))
	}
}

// LowerAll is Lower for each host, on all cores.
func (r *Round) LowerAll(finish func(host int, program *ir.Program)) {
	lists.InParallel(len(r.Hosts), func(host int) { r.Lower(host, func(program *ir.Program) { finish(host, program) }) })
}

// Repeat lowers a host of a round that stands again, to the same program. It leaves no trace in the round.
func (r *Round) Repeat(host int) (*ir.Program, diag.List) {
	l := r.lowererOf(host)
	l.repeats = true
	program := l.lowerHost()
	return program, l.problems
}

func (r *Round) lowererOf(host int) *lowerer {
	l := r.playbook.newLowerer(r.playbook.fleet.Hosts[host])
	l.lessons = r.playbook.lessonsOf[l.host.Name]
	return l
}
