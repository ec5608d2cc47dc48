package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// change is a call whose changes are noted.
type change struct {
	*site
	// flag is the call's Changed, if some work reads that.
	flag *ir.Var
	// onlyNotifies says that nothing can tell its change from that of another call that notifies the same handlers.
	onlyNotifies                bool
	before, conditions, outputs lists.Set[*ir.Var]
}

// work is steps that depend on changes. It is a part, or a pass of a loop that is done again.
type work struct {
	role    Role
	name    string
	part    *part
	changes lists.Set[*change]
	inputs  []*ir.Var
	outputs lists.Set[*ir.Var]
	// isRead says that other work reads its results, and reads lists the work whose results it does.
	isRead bool
	reads  lists.Set[*work]
	// loops are the run-time loops that it stands in.
	loops []*ir.Each
}

// findDependents finds the parts that depend on changes, and so the calls whose changes must be noted.
func (p *planner) findDependents() {
	p.followFlags()
	byCall := map[*site]*change{}
	noted := func(call *site) *change {
		if byCall[call] == nil {
			byCall[call] = &change{site: call}
		}
		return byCall[call]
	}
	// A change that can only lead to a message is not worth noting, so checks come last.
	for _, notes := range []bool{true, false} {
		for _, part := range p.parts {
			if len(p.flags) == 0 && part.handler == nil || part.hasEffect() != notes {
				continue
			}
			w := &work{role: roleOf(part), part: part, inputs: p.inputs(part), loops: p.loopsAround(part)}
			for _, flag := range p.flagsIn(w.inputs) {
				call := p.setters[flag][0]
				if seesChangeOf(part, call) && (notes || byCall[call] != nil && byCall[call].flag != nil) {
					noted(call).flag = flag
					w.changes.Add(byCall[call])
				}
			}
			if part.handler != nil && len(w.inputs) > 0 {
				for _, call := range p.notifiers(part) {
					w.changes.Add(noted(call))
				}
				w.role, part.work = Action, w
			} else if len(w.changes.Items) > 0 && w.role != Computation {
				part.work = w
			}
		}
	}
	for _, call := range p.calls {
		if c := byCall[call]; c != nil {
			c.onlyNotifies = len(outputsOf(c.step)) == 0
			p.changes = append(p.changes, c)
		}
	}
}

// followFlags finds the flags on which each variable depends, by its value or by whether it is set.
func (p *planner) followFlags() {
	p.flags = map[*ir.Var]*lists.Set[*ir.Var]{}
	for _, call := range p.calls {
		if flag := call.step.(*ir.Call).Changed; flag != nil && mayChange(call) {
			p.flags[flag] = &lists.Set[*ir.Var]{}
			p.flags[flag].Add(flag)
		}
	}
	// A pass of a loop reads what the one before has set, so once is not enough.
	for grew := len(p.flags) > 0; grew; {
		grew = false
		for _, at := range p.assignments {
			flags := p.flagsIn(append(readByControl(at), readByOperands(at.step)...))
			for _, v := range setBy(at.step) {
				if len(flags) == 0 {
					continue
				} else if p.flags[v] == nil {
					p.flags[v] = &lists.Set[*ir.Var]{}
				}
				grew = p.flags[v].Add(flags...) || grew
			}
		}
	}
}

func (p *planner) flagsIn(variables []*ir.Var) []*ir.Var {
	var flags lists.Set[*ir.Var]
	for _, v := range variables {
		if p.flags[v] != nil {
			flags.Add(p.flags[v].Items...)
		}
	}
	return flags.Items
}

// readByControl returns the variables that decide whether a step runs, and how often.
func readByControl(at *site) []*ir.Var {
	read := readByGuards(at.guards)
	for _, loop := range at.loops {
		read = append(read, ir.Reads(loop.Count)...)
	}
	return read
}

func readByOperands(step ir.Step) (read []*ir.Var) {
	inputs, _ := ir.Operands(step)
	for _, input := range inputs {
		read = append(read, ir.Reads(*input)...)
	}
	return read
}

// seesChangeOf is false if the loop or handler around a part answers for it, as a whole.
func seesChangeOf(p *part, call *site) bool {
	return call.order < p.first && (p.within == nil || p.within.holds(call))
}

// notifiers returns the calls that can notify a handler before its flush.
func (p *planner) notifiers(handler *part) (calls []*site) {
	for _, call := range p.calls {
		if call.order < handler.first && slices.Contains(call.task.Notify, handler.handler.ID) && mayChange(call) {
			calls = append(calls, call)
		}
	}
	return calls
}

func (p *planner) loopsAround(inner *part) (loops []*ir.Each) {
	for outer := inner.within; outer != nil; outer = outer.within {
		if loop, ok := outer.step.(*ir.Each); ok {
			loops = slices.Insert(loops, 0, loop)
		}
	}
	return loops
}

// mayChange reports whether a call can report a change that it has really made.
func mayChange(at *site) bool {
	call := at.step.(*ir.Call)
	if at.task.Check == ir.CheckAlways || call.ChangedWhen == ir.Truth(false) {
		return false
	}
	return call.ChangedWhen != nil || walk.Any(call.Steps, acts) || walk.Any(call.Steps, is[*ir.JobStatus])
}

// acts reports whether a step is an action that does more than look, print or fail.
func acts(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.Probe, *ir.Fail, *ir.Withheld:
		return false
	case *ir.Print:
		return step.Changes
	case *ir.JobStatus:
		return step.Forget
	case ir.Exchange:
		return is[*ir.Delegate](step)
	}
	_, isAction := step.(ir.Action)
	return isAction
}

// hasEffect reports whether it would be a loss to skip a part.
func (p *part) hasEffect() bool {
	return is[*ir.Flush](p.step) || walk.Any(p.body(), func(step ir.Step) bool {
		switch step := step.(type) {
		case *ir.Leave, *ir.Publish, *ir.Share:
			return true
		case *ir.Call:
			return step.ChangedWhen != nil && step.ChangedWhen != ir.Truth(false)
		}
		return acts(step)
	})
}

func roleOf(p *part) Role {
	switch p.step.(type) {
	case *ir.Flush, *ir.Leave:
		return Control
	}
	switch {
	case is[*ir.Task](p.step) && walk.Any(p.body(), handsOver):
		return Control
	case p.hasEffect():
		return Action
	case walk.Any(p.body(), is[ir.Action]):
		return Check
	}
	return Computation
}

func handsOver(step ir.Step) bool { return is[*ir.Publish](step) || is[*ir.Share](step) }

func (p *planner) findNews(program *ir.Program) {
	for x := range walk.Each[ir.Exchange](walk.Plays(program)) {
		p.News[x] = handsOver(x) && len(p.flagsIn(readByOperands(x))) > 0
	}
}

func is[T ir.Step](step ir.Step) bool {
	_, ok := step.(T)
	return ok
}
