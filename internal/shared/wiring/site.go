package wiring

import (
	"slices"

	"github.com/rolec/rolec/compiler/ir"
)

// Site is a step that has no steps inside it, with all that stands around it.
type Site struct {
	// Step is an action, a Set, a Leave, or a Call that only judges.
	Step ir.Step
	Play *ir.Play
	// Handler, Task and Call are nil for a step that stands in none.
	Handler *ir.Handler
	Task    *ir.Task
	Call    *ir.Call
	// Within lists the enclosing branches, loops and blocks, outermost first.
	Within []Enclosure
	// Path is the file, link or folder that the step makes, if that is known.
	Path string
	// Answer is set for a site in Graph.Answers.
	Answer *ir.NewAnswer
}

// Enclosure is one branch, loop or part of a block.
type Enclosure struct {
	Kind EnclosureKind
	// Expr is the condition of a Branch, and the count of a Loop.
	Expr ir.Expr
	// Written is that of the ir.If.
	Written string
	// Sequel is the rescue of a Rescued body, or the always of a Protected one.
	Sequel *Sequel
}

// Sequel is the steps that follow a failure in a block.
type Sequel struct{ Sites []*Site }

// EnclosureKind says what an Enclosure is.
type EnclosureKind uint8

// The values of Enclosure.Kind.
const (
	Branch EnclosureKind = iota
	Loop
	Rescued   // the body of a block with a rescue
	Protected // the body, or the rescue, of a block with an always
	Rescue
	Always
	AfterLeave // the play may have ended before it
)

// May reports whether only the node can tell if the step is reached.
func (s *Site) May() bool { return s.conditions() > 0 }

func (s *Site) conditions() (count int) {
	for _, e := range s.Within {
		if e.Kind != Rescued && e.Kind != Protected && e.Kind != Always {
			count++
		}
	}
	return count
}

// Acts reports whether the step can change the node.
func (s *Site) Acts() bool {
	switch step := s.Step.(type) {
	case *ir.Probe, *ir.Find, *ir.Print, *ir.Fail, *ir.Wait, *ir.Download, *ir.Tree:
		return false
	case *ir.Run:
		return !step.Observes && s.Task.Check != ir.CheckAlways
	case ir.Exchange:
		return !s.Task.Aside && s.Task.Check != ir.CheckAlways
	case ir.Action:
		return s.Task.Check != ir.CheckAlways
	}
	return false
}

// siteFinder lists a program's sites in written order.
type siteFinder struct {
	sites []*Site
	paths Paths
	left  bool
}

func findSites(p *ir.Program) []*Site {
	var f siteFinder
	for _, play := range p.Plays {
		f.left = false
		f.visit(play.Steps, Site{Play: play})
	}
	return f.sites
}

func (f *siteFinder) visit(steps []ir.Step, around Site) {
	for _, step := range steps {
		if f.left && !slices.ContainsFunc(around.Within, func(e Enclosure) bool { return e.Kind == AfterLeave }) {
			around = around.in(AfterLeave, nil)
		}
		site := around
		switch step := step.(type) {
		case *ir.Task:
			site.Task = step
			f.visit(step.Steps, site)
		case *ir.Call:
			site.Call = step
			if len(step.Steps) == 0 {
				f.add(site, step)
			}
			f.visit(step.Steps, site)
		case *ir.If:
			then := site.in(Branch, step.Cond)
			then.Within[len(then.Within)-1].Written = step.Written
			f.visit(step.Then, then)
			if len(step.Else) > 0 {
				f.visit(step.Else, site.in(Branch, ir.Not(step.Cond)))
			}
		case *ir.Each:
			f.visit(step.Steps, site.in(Loop, step.Count))
		case *ir.Try:
			f.visitBlock(step, site)
		case *ir.Flush:
			for _, handler := range step.Handlers {
				site.Handler = handler
				f.visit(handler.Steps, site)
			}
		case *ir.Leave:
			f.add(site, step)
			f.left = true
		default:
			f.add(site, step)
		}
	}
}

func (f *siteFinder) visitBlock(block *ir.Try, around Site) {
	rescue, always := &Sequel{}, &Sequel{}
	protected := around
	if len(block.Always) > 0 {
		protected = around.within(Enclosure{Kind: Protected, Sequel: always})
	}
	body := protected
	if block.Rescues {
		body = protected.within(Enclosure{Kind: Rescued, Sequel: rescue})
	}
	f.visit(block.Steps, body)
	start := len(f.sites)
	f.visit(block.Rescue, protected.in(Rescue, nil))
	middle := len(f.sites)
	f.visit(block.Always, around.in(Always, nil))
	rescue.Sites, always.Sites = f.sites[start:middle], f.sites[middle:]
}

func (s Site) in(kind EnclosureKind, e ir.Expr) Site { return s.within(Enclosure{Kind: kind, Expr: e}) }

func (s Site) within(enclosure Enclosure) Site {
	s.Within = append(slices.Clip(s.Within), enclosure)
	return s
}

func (f *siteFinder) add(site Site, step ir.Step) {
	site.Step, site.Path = step, f.paths.MadeBy(step)
	f.sites = append(f.sites, &site)
}
