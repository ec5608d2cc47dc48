package project

import (
	"cmp"
	"os"
	"path"
	"strings"

	"github.com/rolec/rolec/internal/base/filetree"
	"github.com/rolec/rolec/internal/base/gitignore"
)

// readers is what a tree knows of the files that a reader of the repository has.
type readers struct {
	// shared maps each folder that they have, with its links followed, to a path that stands for it in git.
	shared map[Path]Path
	// fromGit says that the files were taken from a revision, so that git has all there are.
	fromGit bool
	git     gitignore.Files
	// madeFiles and madeFolders are what KeepPrivate was given.
	madeFiles, madeFolders map[string]bool
	// earlier, if set, has the rules of a revision that the work tree is compared with.
	earlier *gitignore.Files
}

// Share says that readers have a folder or file, less what git ignores there. If git ignores
// its sample, it is not kept in git at all, and only its own .gitignore files count.
// Share must come before the first IsPrivate.
func (p Path) Share(sample Path) {
	if p.tree.shared == nil {
		p.tree.shared = map[Path]Path{}
	}
	if _, within := sample.Within(p); !within {
		sample = p
	}
	if _, done := p.tree.shared[p.Resolved()]; !done {
		p.tree.shared[p.Resolved()] = sample.Resolved()
	}
}

// ShareRepository shares the repository that the folder p is in, unless that holds the home folder.
func (p Path) ShareRepository(fromGit bool) {
	p.tree.fromGit = fromGit
	top := p.Top()
	if !p.IsConfined() {
		top = p.Join(cmp.Or(p.tree.git.Top(p.Resolved().name), p.name))
	}
	if _, holdsHome := top.homeBelow(); !holdsHome {
		top.Share(top)
	}
}

// KeepIgnoring has the untracked files of a confined project stay private if the revision
// in that folder ignores them, so that a change cannot show one by dropping its rule.
func (p Path) KeepIgnoring(revision string) {
	p.tree.earlier = gitignore.AsIn(p.tree.insideDir, revision)
}

// KeepPrivate makes some files private, and all that is in some folders, unless git tracks them.
// It must come before the first IsPrivate.
func (p Path) KeepPrivate(files, folders []string) {
	p.tree.madeFiles, p.tree.madeFolders = map[string]bool{}, map[string]bool{}
	for _, name := range files {
		p.tree.madeFiles[name] = true
	}
	for _, name := range folders {
		p.tree.madeFolders[name] = true
	}
}

func (p Path) isKeptPrivate() bool {
	isMade := p.tree.madeFiles[p.name]
	for folder := p; !isMade && folder != folder.parent; folder = folder.parent {
		isMade = p.tree.madeFolders[folder.name]
	}
	return isMade && !p.IsTracked()
}

// IsTracked reports whether git has a file.
func (p Path) IsTracked() bool {
	return p.IsFile() && !p.IsOutside() && !p.IsWithheld() && (p.IsBuiltin() || p.Resolved().IsInIndex())
}

// IsInIndex reports whether git has p itself, which exists and may be a link.
func (p Path) IsInIndex() bool {
	p = p.parent.Resolved().Join(p.Base())
	return p.tree.mountOf(p.name) == nil && (p.tree.fromGit || p.tree.git.Tracks(p.OnDisk()))
}

// IsIgnored reports whether the repository of a confined project ignores p.
func (p Path) IsIgnored() bool {
	return !p.tree.fromGit && p.tree.git.Ignores(p.Resolved().OnDisk(), p.tree.insideDir)
}

// IsInProject reports whether p is in a folder that is shared, such as the project's or its repository.
func (p Path) IsInProject() bool {
	for folder := p.Resolved(); ; folder = folder.parent {
		if _, isShared := p.tree.shared[folder]; isShared || folder == folder.parent {
			return isShared || p.IsBuiltin()
		}
	}
}

// IsPrivate reports whether a reader of the repository does not have p, which need not exist:
// git ignores it, KeepPrivate covers it, or it is in no folder that is shared, and in no role or collection.
func (p Path) IsPrivate() bool {
	private, _ := p.private.get(func() (bool, error) {
		return p.IsOutside() || !p.IsBuiltin() && (p.Resolved().isPrivate() || p.isKeptPrivate()), nil
	})
	return private
}

func (p Path) isPrivate() bool {
	if m := p.tree.mountOf(p.name); m != nil {
		return p.tree.git.Ignores(p.OnDisk(), m.dir)
	}
	for folder := p; folder.parent != folder || p.tree.shared[folder] != (Path{}); folder = folder.parent {
		sample, isShared := folder.sample()
		if !isShared {
			continue
		} else if home, holdsHome := folder.homeBelow(); holdsHome && strings.HasPrefix(p.OnDisk(), home+"/.") {
			return true
		} else if p.tree.fromGit && (p.IsFile() || p.IsDir()) {
			return false
		}
		return p.isIgnored(&p.tree.git, folder, sample) || p.tree.earlier != nil && p.isIgnored(p.tree.earlier, folder, sample)
	}
	return true
}

// isIgnored reports whether git ignores p, which lies in a shared folder with that sample.
func (p Path) isIgnored(git *gitignore.Files, folder, sample Path) bool {
	from := folder.OnDisk()
	if top := cmp.Or(git.Top(path.Dir(from)), p.Join(p.tree.root).Resolved().OnDisk()); filetree.Holds(top, from) && !git.Ignores(sample.OnDisk(), top) {
		from = top
	}
	return git.Ignores(p.OnDisk(), from)
}

// sample returns a path that stands for a folder in git, if readers have that folder or can install it.
func (p Path) sample() (Path, bool) {
	if sample, isShared := p.tree.shared[p]; isShared {
		return sample, true
	} else if p.parent.parent.Base() == "ansible_collections" {
		return p, true
	}
	for _, name := range []string{"tasks/main.yml", "tasks/main.yaml", "meta/main.yml", "defaults/main.yml"} {
		if p.Join(name).IsFile() {
			_, holdsHome := p.homeBelow()
			return p.Join(name), !holdsHome
		}
	}
	return p, false
}

// homeBelow returns the home folder, and whether p is that or holds it.
func (p Path) homeBelow() (string, bool) {
	home, err := os.UserHomeDir()
	if err == nil && !p.IsConfined() {
		home = p.Join(home).Resolved().name
	}
	return home, err == nil && filetree.Holds(p.OnDisk(), home)
}

// OnDisk returns the name that the system has for p.
func (p Path) OnDisk() string {
	if m := p.tree.mountOf(p.name); m != nil && m.dir != "" {
		return path.Join(m.dir, p.name[len(m.name):])
	} else if rest, ok := strings.CutPrefix(p.name, confinedRoot); ok && p.IsConfined() {
		return path.Join(p.tree.insideDir, rest)
	}
	return p.name
}

// PublicFiles returns p, or all files below it, less the private ones. It follows no link to a folder.
func (p Path) PublicFiles() (files []Path) {
	if p.IsFile() && !p.IsPrivate() {
		return []Path{p}
	} else if _, isLink := p.Link(); isLink || !p.IsDir() || p.Base() == ".git" || p.Resolved().isPrivate() {
		return nil
	}
	children, _ := p.List() // What cannot be listed has none.
	for _, child := range children {
		files = append(files, child.PublicFiles()...)
	}
	return files
}
