package jinja

import "github.com/rolec/rolec/compiler/internal/value"

// Sharer is a Host that may know what a passage prints, from having run it for another.
type Sharer interface {
	// Shared returns what passage.Run would, or nil if the passage is to run in its place.
	Shared(passage Passage) value.Value
}

// Passage is a loop, or a filter that is printed, where its template has no
// state yet. What it prints then depends on nothing but the Host.
type Passage struct {
	site      site
	statement statement
}

// Offset tells a passage from the others in its template.
func (p Passage) Offset() int { return int(p.statement.place()) }

// printout is what a passage prints, and what that costs against the limits.
type printout struct {
	text         value.String
	steps, bytes int
}

func (*printout) TypeName() string { return "printout" }

// Run runs the passage apart from its template. The result is only for Shared to
// return, and is nil unless the passage prints known text and leaves no state.
func (p Passage) Run(host Host) value.Value {
	outer := p.site.run
	r := &run{env: outer.env, host: host, calls: outer.calls, stack: outer.stack, started: outer.started}
	s := site{run: r, unit: &unit{Template: p.site.unit.Template, tree: p.site.unit.tree, root: &frame{}}, at: p.site.at}
	s.frame = s.unit.root
	out := output{textual: true}
	if err := p.statement.execute(s, &out); err != nil || out.parts != nil || !s.hasNoState() {
		return nil
	}
	return &printout{value.String(out.pending.String()), r.steps, r.bytes}
}

// hasNoState reports whether the site is at the top of a template that has set,
// called, extended, escaped and changed nothing, and that the node has no say in.
func (s site) hasNoState() bool {
	r := s.run
	return r.calls == 1 && s.frame == s.unit.root && len(s.frame.bindings) == 0 && s.unit.parent == nil && r.markup == nil && !r.copies && r.branch == nil
}

// printShared prints a statement without running it, if the host can, and reports whether it has.
func (s site) printShared(next statement, out *output) bool {
	if !isWorthSharing(next) || !out.textual || out.muted || !s.hasNoState() {
		return false
	}
	sharer, ok := s.run.host.(Sharer)
	if !ok {
		return false
	}
	known, ok := sharer.Shared(Passage{s, next}).(*printout)
	if r := s.run; !ok || r.steps+known.steps > maxSteps || r.bytes+known.bytes > maxBytes || out.size+len(known.text) > value.MaxBytes {
		return false // Only running it finds where it passes a limit.
	}
	s.run.steps, s.run.bytes, out.size = s.run.steps+known.steps, s.run.bytes+known.bytes, out.size+len(known.text)
	out.pending.WriteString(string(known.text))
	return true
}

func isWorthSharing(next statement) bool {
	switch next := next.(type) {
	case *forStatement:
		return true
	case *printStatement:
		_, filters := next.value.(*application)
		return filters
	}
	return false
}
