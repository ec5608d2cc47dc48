package journal

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/walk"
)

// index is what the other steps need to know of a program's shape.
type index struct {
	parts  []*part
	partOf map[ir.Step]*part
	// ofHandler is partOf for handlers.
	ofHandler map[*ir.Handler]*part
	calls     []*site
	// assignments lists the Sets, and the loops, which set their index.
	assignments []*site
	setters     map[*ir.Var][]*site
	variables   []*ir.Var
	loops       map[*ir.Each]*site
	steps       int
}

// part is a handler, or a step that stands beside tasks and is no If or Try.
type part struct {
	// One of step and handler is set.
	step    ir.Step
	handler *ir.Handler
	// within is the loop or handler that it stands in, and guards the conditions in between.
	within *part
	guards []guard
	// first and last are the orders of its steps.
	first, last int
	play        int
	inRescue    bool
	calls       []*site

	work *work
	keep keep
	// loops has those of its loops in which changes are noted.
	loops []*loop
	// later is as in a Step.
	later []*change
}

// guard is a side of an If.
type guard struct {
	step  *ir.If
	holds bool
}

// site is where a step stands.
type site struct {
	step  ir.Step
	order int
	play  int
	// part is the innermost, and task is the last that has begun.
	part *part
	task *ir.Task
	// call is the site of the call that it is, or is in.
	call *site
	// guards and loops are all those around it. From outerGuards on, guards are inside its part's "within".
	guards      []guard
	outerGuards int
	loops       []*ir.Each
	inRescue    bool
}

func indexOf(program *ir.Program) *index {
	x := &index{
		partOf: map[ir.Step]*part{}, ofHandler: map[*ir.Handler]*part{},
		setters: map[*ir.Var][]*site{}, loops: map[*ir.Each]*site{},
	}
	for _, play := range program.Plays {
		x.addBesideTasks(play.Steps, site{play: play.Number, task: &ir.Task{}})
	}
	return x
}

func (x *index) addBesideTasks(steps []ir.Step, at site) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.If:
			x.addBesideTasks(step.Then, at.under(step, true))
			x.addBesideTasks(step.Else, at.under(step, false))
		case *ir.Try:
			rescuing := at
			rescuing.inRescue = true
			x.addBesideTasks(step.Steps, at)
			x.addBesideTasks(step.Rescue, rescuing)
			x.addBesideTasks(step.Always, at)
		case *ir.Flush:
			x.partOf[step] = x.addPart(&part{step: step}, at, func(site) {})
			for _, handler := range step.Handlers {
				x.ofHandler[handler] = x.addPart(&part{handler: handler}, at, func(inner site) { x.addBesideTasks(handler.Steps, inner) })
			}
		case *ir.Each:
			x.partOf[step] = x.addPart(&part{step: step}, at, func(inner site) { x.addBesideTasks(step.Steps, x.addLoop(step, inner)) })
		default:
			if task, ok := step.(*ir.Task); ok {
				at.task = task
			}
			x.partOf[step] = x.addPart(&part{step: step}, at, func(inner site) { x.addInTask([]ir.Step{step}, inner) })
		}
	}
}

func (x *index) addPart(p *part, at site, addSteps func(inner site)) *part {
	x.steps++
	p.within, p.first, p.play, p.inRescue = at.part, x.steps, at.play, at.inRescue
	if p.handler == nil { // The flush has tested them.
		p.guards = at.guards[at.outerGuards:]
	}
	x.parts = append(x.parts, p)
	at.part, at.outerGuards = p, len(at.guards)
	addSteps(at)
	p.last = x.steps
	return p
}

func (x *index) addInTask(steps []ir.Step, at site) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Task:
			x.addInTask(step.Steps, at)
		case *ir.If:
			x.addInTask(step.Then, at.under(step, true))
			x.addInTask(step.Else, at.under(step, false))
		case *ir.Each:
			x.addInTask(step.Steps, x.addLoop(step, at))
		case *ir.Call:
			call := x.addSite(step, at)
			call.call = call
			x.calls = append(x.calls, call)
			for p := at.part; p != nil; p = p.within {
				p.calls = append(p.calls, call)
			}
			x.addInTask(step.Steps, *call)
		case *ir.Set:
			x.assignments = append(x.assignments, x.addSite(step, at))
		default:
			x.addSite(step, at)
		}
	}
}

// addLoop returns the site of the loop's body.
func (x *index) addLoop(loop *ir.Each, at site) site {
	at.loops = append(slices.Clip(at.loops), loop)
	x.loops[loop] = x.addSite(loop, at)
	x.assignments = append(x.assignments, x.loops[loop])
	return at
}

func (x *index) addSite(step ir.Step, at site) *site {
	x.steps++
	at.step, at.order = step, x.steps
	for _, v := range setBy(step) {
		if x.setters[v] == nil {
			x.variables = append(x.variables, v)
		}
		x.setters[v] = append(x.setters[v], &at)
	}
	return &at
}

func (s site) under(step *ir.If, holds bool) site {
	s.guards = append(slices.Clip(s.guards), guard{step, holds})
	return s
}

func (p *part) holds(s *site) bool { return p.first <= s.order && s.order <= p.last }

func (p *part) body() []ir.Step {
	if p.handler != nil {
		return p.handler.Steps
	} else if is[*ir.Flush](p.step) { // Its handlers are parts of their own.
		return nil
	}
	return []ir.Step{p.step}
}

// inputs returns what a part and its guards read, and it does not set itself.
func (x *index) inputs(p *part) []*ir.Var {
	read := append(readByGuards(p.guards), Read(p.body()...)...)
	var inputs lists.Set[*ir.Var]
	inputs.Add(slices.DeleteFunc(read, func(v *ir.Var) bool { return slices.ContainsFunc(x.setters[v], p.holds) })...)
	return inputs.Items
}

// Read returns the variables that steps read, in order.
func Read(steps ...ir.Step) []*ir.Var {
	var read lists.Set[*ir.Var]
	for input := range walk.Inputs(steps) {
		read.Add(ir.Reads(*input)...)
	}
	return read.Items
}

func readByGuards(guards []guard) (read []*ir.Var) {
	for _, g := range guards {
		read = append(read, ir.Reads(g.step.Cond)...)
	}
	return read
}

// setBy returns the variables that a step itself sets.
func setBy(step ir.Step) (set []*ir.Var) {
	if loop, ok := step.(*ir.Each); ok && loop.Index != nil {
		return []*ir.Var{loop.Index}
	}
	_, outputs := ir.Operands(step)
	for _, output := range outputs {
		set = append(set, *output)
	}
	return set
}
