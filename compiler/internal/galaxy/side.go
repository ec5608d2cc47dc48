package galaxy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Side is a confined project.
type Side struct {
	Root, PlaybookDir project.Path
	Config            *config.Config
	Pins              lockfile.ModulePins
}

// folders lists those that are searched, in order.
func (s *Side) folders(kind Kind) []project.Path {
	if kind == Role {
		return append([]project.Path{s.PlaybookDir.Join("roles")}, s.Config.RolesPath...)
	}
	return append([]project.Path{s.PlaybookDir.Join("collections")}, s.Config.CollectionsPath...)
}

func (s *Side) servers() string {
	return strings.Join(lists.Map(s.Config.GalaxyServers, withoutCredentials), ", ")
}

// own returns the copy that is kept with the project, if there is one. Such a copy counts as any other file.
func (s *Side) own(kind Kind, name string) *held {
	for _, folder := range s.folders(kind) {
		if files := folder.Join(pathOf(kind, name)); files.IsDir() {
			// Even one tracked file makes it so, or a change to that file would be on both sides.
			if h := hold(kind, name, files, ""); hasTracked(files) || !h.isRecorded && !files.IsIgnored() {
				return h
			}
			return nil
		}
	}
	return nil
}

func hasTracked(at project.Path) bool {
	if _, isLink := at.Link(); isLink && at.IsInIndex() {
		return true
	} else if !at.IsDir() {
		return at.IsTracked()
	}
	children, _ := at.List() // What cannot be listed is of no use to a compilation either.
	return slices.ContainsFunc(children, func(child project.Path) bool {
		if _, isLink := child.Link(); isLink {
			return child.IsInIndex()
		}
		return hasTracked(child)
	})
}

// usualFolder is one where ansible-galaxy may have installed something.
type usualFolder struct {
	// at is its path in the work tree, and dir that on this machine.
	at        project.Path
	dir       string
	isOutside bool
}

// usualFolders has one outside the repository only if the base names it too, so that a change cannot choose what is read.
func (p *planner) usualFolders(kind Kind) (all []usualFolder) {
	for _, at := range p.Work.folders(kind) {
		if !at.IsOutside() {
			all = append(all, usualFolder{at, at.Resolved().OnDisk(), false})
		}
		if p.Base == nil || !p.Base.searches(kind, at) {
			continue
		}
		home, err := os.UserHomeDir()
		if inHome, found := strings.CutPrefix(at.Abs(), p.Work.Root.Abs()+"/~/"); found && err == nil {
			all = append(all, usualFolder{at, filepath.Join(home, inHome), true})
		} else if at.IsOutside() && !strings.HasPrefix(at.Abs(), at.Top().Abs()) {
			// Confined, ../roles and /roles are one path.
			all = append(all, usualFolder{at, at.Abs(), true}, usualFolder{at, filepath.Join(at.Top().OnDisk(), "..", at.Abs()), true})
		}
	}
	return all
}

func (s *Side) searches(kind Kind, folder project.Path) bool {
	return slices.ContainsFunc(s.folders(kind), func(own project.Path) bool { return own.Abs() == folder.Abs() })
}

// installed returns the copy that a build of the work tree would use, and its folder. It is nil if that is the project's own.
func (p *planner) installed(kind Kind, name string) (*held, project.Path) {
	if p.Work.own(kind, name) == nil {
		for _, folder := range p.usualFolders(kind) {
			if folder.isOutside {
				if h := holdOutside(kind, name, folder.dir); h != nil {
					return h, folder.at
				}
			} else if files := folder.at.Join(pathOf(kind, name)); files.IsDir() {
				return hold(kind, name, files, files.Resolved().OnDisk()), folder.at
			}
		}
	}
	return nil, project.Path{}
}

// place is where a side finds the copy that is chosen for it. Both have the same if they can, since tasks can read that path.
func (p *planner) place(s *Side, kind Kind, name string) string {
	h, folder := p.installed(kind, name)
	if folders := s.folders(kind); h == nil || !s.searches(kind, folder) {
		folder = folders[min(1, len(folders)-1)] // The first of the setting, where ansible-galaxy installs.
	}
	return folder.Join(pathOf(kind, name)).Abs()
}
