package wiring

import (
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/unitfile"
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
}

// Enclosure is one branch, loop or part of a block.
type Enclosure struct {
	Kind EnclosureKind
	// Expr is the condition of a Branch, and the count of a Loop.
	Expr ir.Expr
}

// EnclosureKind says what an Enclosure is.
type EnclosureKind uint8

// The values of Enclosure.Kind.
const (
	Branch EnclosureKind = iota
	Loop
	Rescued // the body of a block with a rescue
	Rescue
	Always
	AfterLeave // the play may have ended before it
)

// May reports whether only the node can tell if the step is reached.
func (s *Site) May() bool {
	return slices.ContainsFunc(s.Within, func(e Enclosure) bool { return e.Kind != Rescued && e.Kind != Always })
}

// Acts reports whether the step can change the node.
func (s *Site) Acts() bool {
	switch step := s.Step.(type) {
	case *ir.Probe, *ir.Find, *ir.Print, *ir.Fail, *ir.Wait:
		return false
	case *ir.Run:
		return !step.Observes && s.Task.Check != ir.CheckAlways
	case ir.Action:
		return s.Task.Check != ir.CheckAlways
	}
	return false
}

// siteFinder lists a program's sites in written order.
type siteFinder struct {
	sites   []*Site
	folders map[string]bool
	left    bool
}

// stockFolders are on every machine, and are often named as a file's destination.
var stockFolders = slices.Concat(unitfile.Folders, programFolders, []string{"/etc", "/etc/default", "/etc/sysconfig", "/opt", "/opt/bin", "/tmp"})

func findSites(p *ir.Program) []*Site {
	f := siteFinder{folders: map[string]bool{}}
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
			if site.Call = step; len(step.Steps) == 0 {
				f.add(site, step)
			}
			f.visit(step.Steps, site)
		case *ir.If:
			f.visit(step.Then, site.in(Branch, step.Cond))
			if len(step.Else) > 0 {
				f.visit(step.Else, site.in(Branch, ir.Not(step.Cond)))
			}
		case *ir.Each:
			f.visit(step.Steps, site.in(Loop, step.Count))
		case *ir.Try:
			if step.Rescues {
				site = site.in(Rescued, nil)
			}
			f.visit(step.Steps, site)
			f.visit(step.Rescue, around.in(Rescue, nil))
			f.visit(step.Always, around.in(Always, nil))
		case *ir.Flush:
			for _, site.Handler = range step.Handlers {
				f.visit(site.Handler.Steps, site)
			}
		case *ir.Leave:
			f.add(site, step)
			f.left = true
		default:
			f.add(site, step)
		}
	}
}

func (s Site) in(kind EnclosureKind, e ir.Expr) Site {
	s.Within = append(slices.Clip(s.Within), Enclosure{kind, e})
	return s
}

func (f *siteFinder) add(site Site, step ir.Step) {
	site.Step = step
	switch step := step.(type) {
	case *ir.File:
		name, _ := ir.Known(step.Name)
		site.Path = f.destination(step.Path, name)
	case *ir.Fetch:
		url, _ := ir.Known(step.URL)
		site.Path = f.destination(step.Path, path.Base(url))
	case *ir.Edit:
		site.Path = cleanPath(step.Path)
	case *ir.Link:
		site.Path = cleanPath(step.Path)
	case *ir.Directory:
		site.Path = cleanPath(step.Path)
		f.folders[site.Path] = true
	}
	f.sites = append(f.sites, &site)
}

// destination returns where a file goes that takes the name if dest is a folder.
func (f *siteFinder) destination(dest ir.Expr, name string) string {
	written, _ := ir.Known(dest)
	clean := cleanPath(dest)
	if clean != "" && (strings.HasSuffix(written, "/") || f.folders[clean] || slices.Contains(stockFolders, clean)) {
		return path.Join(clean, name)
	}
	return clean
}

// cleanPath returns a known path in its shortest form, or "".
func cleanPath(e ir.Expr) string {
	if known, _ := ir.Known(e); known != "" {
		return path.Clean(known)
	}
	return ""
}
