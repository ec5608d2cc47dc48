// Package galaxy chooses the copies of installed roles and collections that each side of
// a review uses, since git has none of them. It reads files and installs nothing.
//
//	requirement.go  requirements.yml
//	digest.go       a source that is in the repository
//	version.go      what a copy's version tells
//	copy.go         a copy, and its dependencies
//	side.go         the folders that Ansible searches
//	store.go        the copies that are installed for reviews, and which may be
//	pins.go         whether rolec.lock has followed a collection
package galaxy

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/roles"
)

// Request is the sides of a review. With no Base, the work tree only gets what it lacks from the store.
type Request struct {
	Base, Work *Side
	// Revision tells this base from any other.
	Revision string
	// Store is the folder of the copies that are installed for reviews.
	Store string
	// Trusts says that the work tree's requirements are no stranger's.
	Trusts bool
}

// Mount has a side find the folder Dir of this machine at a path. With no Dir, it finds nothing there.
type Mount struct{ At, Dir string }

// Change is a requirement that differs. Old or New is empty if that side has none.
type Change struct {
	Kind           Kind
	Name, Old, New string
}

// setting is the Kind of a Change to where all requirements come from.
const setting Kind = "setting"

// Plan is what a review uses, and what it lacks.
type Plan struct {
	BaseMounts, WorkMounts []Mount
	Changes                []Change
	Installs               []Install
}

type planner struct {
	Request
	Plan
	problems diag.List
	// known has all that the base requires, once that is settled.
	known []*requirement
}

// choice is the copies that a side uses for a requirement.
type choice struct {
	*requirement
	copies []*held
}

// choices are in the order in which ansible-galaxy comes to them.
type choices []choice

func (all choices) find(id string) choice {
	if at := slices.IndexFunc(all, func(c choice) bool { return c.id() == id }); at >= 0 {
		return all[at]
	}
	return choice{}
}

func (all choices) requirements() []*requirement {
	return lists.Map(all, func(c choice) *requirement { return c.requirement })
}

// maxRounds is far beyond any chain of dependencies.
const maxRounds = 32

// Choose reads both sides' requirements, and looks for their copies.
func Choose(request Request) (Plan, diag.List) {
	p := &planner{Request: request}
	ofBase, ofWork := p.read(p.Base), p.read(p.Work)
	if p.problems.HasErrors() {
		return Plan{}, p.problems
	}
	// A copy is chosen by what the other side requires, which its own copies add to.
	base, work := unchosen(ofBase), unchosen(ofWork)
	for range maxRounds {
		p.problems = nil
		nextBase, nextWork := p.follow(p.Base, ofBase, work), p.follow(p.Work, ofWork, base)
		isSettled := sameWants(base, nextBase) && sameWants(work, nextWork)
		if base, work = nextBase, nextWork; isSettled {
			p.conclude(base, work)
			p.noteOverruled(ofBase, ofWork, base)
			return p.Plan, p.problems
		}
	}
	return Plan{}, diag.List{diag.Errorf(diag.Pos{}, "the dependencies of the requirements do not settle").WithHint("list each of them in requirements.yml, with its version")}
}

func unchosen(all []*requirement) choices {
	return lists.Map(all, func(r *requirement) choice { return choice{requirement: r} })
}

func sameWants(a, b choices) bool {
	return slices.EqualFunc(a, b, func(a, b choice) bool { return a.wanted == b.wanted })
}

func (p *planner) read(s *Side) []*requirement {
	if s == nil {
		return nil
	}
	found, problems := s.requirements()
	for _, problem := range problems {
		if s == p.Base {
			problem = new(*problem)
			problem.Message = "in the base: " + problem.Message
		}
		p.problems.Add(problem)
	}
	return found
}

// follow chooses copies for some requirements, and then for their dependencies. The first of a name wins.
func (p *planner) follow(s *Side, queue []*requirement, others choices) (all choices) {
	queue = slices.Clone(queue)
	for i := 0; i < len(queue); i++ {
		r := queue[i]
		if first := all.find(r.id()); first.requirement != nil {
			// Which of two is installed depends on the order of the user's commands.
			if r.parent == nil && first.wanted != r.wanted && s == p.Work && p.Base != nil && !p.baseHasBoth(first.requirement, r) {
				p.problems.Add(diag.Errorf(r.pos, "the %s %s is required twice, and differently", r.kind, r.title()).WithNote(first.pos, "here too").WithHint("keep one"))
			}
			continue
		}
		chosen := choice{r, p.copiesFor(s, r, others.find(r.id()).requirement, queue)}
		all = append(all, chosen)
		for _, h := range chosen.copies {
			found, problems := h.dependencies(r)
			queue, p.problems = append(queue, found...), append(p.problems, problems...)
		}
	}
	return all
}

func (p *planner) baseHasBoth(a, b *requirement) bool {
	ofBase, _ := p.Base.requirements()
	has := func(r *requirement) bool {
		return slices.ContainsFunc(ofBase, func(other *requirement) bool { return other.wanted == r.wanted })
	}
	return has(a) && has(b)
}

// copiesFor chooses for one side. other is the same requirement on the other side, and beside has those of this one.
func (p *planner) copiesFor(s *Side, r, other *requirement, beside []*requirement) []*held {
	isSame := other != nil && other.wanted == r.wanted
	if r.name == "" {
		if copies := p.stored(r, !isSame && p.Base != nil); copies != nil || !isSame {
			return copies
		}
		return p.unclaimed(beside)
	} else if h := s.own(r.kind, r.name); h != nil {
		return []*held{h}
	}
	h, folder := p.installed(r.kind, r.name)
	switch {
	case h == nil:
	case p.Base == nil:
		h.dir = "" // It is where it belongs.
		return []*held{h}
	case isSame && h.isRecorded && r.allows(h.version), isSame && !h.isRecorded && p.Base.searches(r.kind, folder):
		return []*held{h}
	case h.isOutside && s == p.Work && other == nil && !p.Trusts:
		// A stranger could name any role that the machine has, to have it shown.
	case !isSame && h.isRecorded && r.isSurely(h.version, other):
		return []*held{h}
	}
	if !isSame {
		return p.stored(r, p.Base != nil)
	} else if s == p.Work {
		r, other = other, r // Both sides must come to one copy.
	}
	if copies := p.stored(r, false); copies != nil {
		return copies
	}
	return p.stored(other, false)
}

// unclaimed returns the installed collections that may have come from a source which does not tell their names.
func (p *planner) unclaimed(beside []*requirement) (copies []*held) {
	var names lists.Set[string]
	for _, r := range beside {
		names.Add(r.name)
	}
	for _, folder := range p.usualFolders(Collection) {
		for _, name := range collectionsIn(folder.dir) {
			if h, _ := p.installed(Collection, name); h != nil && names.Add(name) {
				copies = append(copies, h)
			}
		}
	}
	return copies
}

func (p *planner) conclude(base, work choices) {
	p.BaseMounts, p.WorkMounts = p.mounts(p.Base, base), p.mounts(p.Work, work)
	if p.Base == nil {
		return
	}
	p.known = base.requirements()
	if old, now := p.Base.servers(), p.Work.servers(); old != now && slices.ContainsFunc(work, func(c choice) bool { return c.listed != "" }) {
		p.Changes = append(p.Changes, Change{setting, "Galaxy servers", old, now})
	}
	for _, old := range base {
		switch now := work.find(old.id()); {
		case now.requirement == nil:
			p.Changes = append(p.Changes, Change{old.kind, old.title(), old.describe(), ""})
			p.lack(old, "the base's", true, true)
			p.hide(old)
		case now.wanted != old.wanted:
			p.Changes = append(p.Changes, Change{old.kind, old.title(), old.describe(), now.describe()})
			p.lack(old, "the base's", true, true)
		case old.copies == nil || now.copies == nil:
			// A collection's modules are compared by their pins, so it is not needed for those.
			h, _ := p.installed(old.kind, old.name)
			_, err := fs.Stat(roles.FS, old.name)
			isNeeded := old.kind == Role && (h != nil || err == nil) // It would be taken for what is there.
			p.lack(choice{requirement: old.requirement}, "the unchanged", true, isNeeded)
			p.hide(old)
		}
	}
	for _, now := range work {
		old := base.find(now.id())
		if old.requirement == nil {
			p.Changes = append(p.Changes, Change{now.kind, now.title(), "", now.describe()})
		} else if old.wanted == now.wanted {
			continue
		}
		if why := p.distrust(now.requirement); now.copies == nil && why != "" && !p.Trusts {
			p.problems.Add(diag.Errorf(now.pos, "the %s %s (%s) is not installed for this review, and %s", now.kind, now.title(), now.describe(), why).
				WithHint("if you trust this change, add --trust to get the command that installs it"))
			continue
		}
		p.lack(now, "the work tree's", false, true)
		p.checkPins(old, now)
	}
}

// noteOverruled lists the base's entries that are gone, though an earlier one of their name was chosen. Users may have installed either.
func (p *planner) noteOverruled(ofBase, ofWork []*requirement, base choices) {
	for _, r := range ofBase {
		if base.find(r.id()).wanted != r.wanted && !slices.ContainsFunc(ofWork, func(other *requirement) bool { return other.wanted == r.wanted }) {
			p.Changes = lists.AppendNew(p.Changes, Change{r.kind, r.title(), r.describe(), ""})
		}
	}
}

func (p *planner) lack(c choice, whose string, ofBase, isNeeded bool) {
	if c.copies != nil {
		return
	}
	in := p.install(c.requirement, ofBase)
	in.Title, in.Needed = fmt.Sprintf("%s %s %s (%s)", whose, c.kind, c.title(), c.describe()), isNeeded
	if h, _ := p.installed(c.kind, c.name); c.name != "" && h != nil && h.isRecorded && !c.allows(h.version) {
		in.Title += ", as the installed copy is " + cmp.Or(h.version, "of no version")
	}
	p.Installs = append(p.Installs, in)
}

func (p *planner) mounts(s *Side, all choices) (mounts []Mount) {
	for _, c := range all {
		for _, h := range c.copies {
			if h.dir == "" || s.own(c.kind, h.name) != nil {
				continue
			} else if at := p.place(s, c.kind, h.name); hasTracked(s.Root.Join(at)) { // The review would not see that file.
				p.problems.Add(diag.Errorf(c.pos, "the %s %s would be installed in place of %s", c.kind, h.name, s.Root.Join(at)).WithHint("give it another name"))
			} else {
				mounts = append(mounts, Mount{at, h.dir})
			}
		}
	}
	return mounts
}

// hide keeps the work tree from a copy that is left over from one of the base's requirements.
func (p *planner) hide(c choice) {
	names := append(lists.Map(c.copies, func(h *held) string { return h.name }), c.name)
	for _, name := range slices.DeleteFunc(lists.Distinct(names), func(name string) bool { return name == "" }) {
		at := p.place(p.Work, c.kind, name)
		if h, _ := p.installed(c.kind, name); h != nil && !slices.ContainsFunc(p.WorkMounts, func(m Mount) bool { return m.At == at }) {
			p.WorkMounts = append(p.WorkMounts, Mount{At: at})
		}
	}
}
