package project

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/filetree"
)

// maxLinks bounds a chain of symbolic links.
const maxLinks = 40

// Withhold makes folders, and every path in them, look like files that cannot be
// read, whether or not they exist. It must come before concurrent use.
func (p Path) Withhold(folders ...Path) {
	p.tree.withheld = append(p.tree.withheld, folders...)
}

// Unlist keeps paths out of their folders' listings, by whatever links those are reached. It must come before concurrent use.
func (p Path) Unlist(paths ...Path) {
	p.tree.unlisted = append(p.tree.unlisted, paths...)
}

func (p Path) isUnlisted() bool {
	return slices.ContainsFunc(p.tree.unlisted, func(other Path) bool {
		return other.Base() == p.Base() && other.Dir().Resolved() == p.Dir().Resolved()
	})
}

// IsWithheld reports whether Withhold covers p.
func (p Path) IsWithheld() bool { return len(p.tree.withheld) > 0 && p.access().withheld }

// access is what may be learnt of a path.
type access struct {
	withheld, outside bool
	// folders is how many were withheld when that was found.
	folders int
}

func (p Path) access() access {
	if known := p.guarded.Load(); known != nil && known.folders == len(p.tree.withheld) {
		return *known
	}
	found := access{
		folders: len(p.tree.withheld),
		withheld: slices.ContainsFunc(p.tree.withheld, func(folder Path) bool {
			_, within := p.Within(folder)
			return within
		}),
		outside: p.IsConfined() && (!p.tree.isInside(p.name) || !p.tree.isInside(p.Resolved().name)),
	}
	p.guarded.Store(&found)
	return found
}

// Within returns p as a path in a folder, if it is there or symbolic links lead
// there. Neither need exist.
func (p Path) Within(folder Path) (Path, bool) {
	if filetree.Holds(folder.name, p.name) {
		return p, true
	}
	own, top := p.Resolved().name, folder.Resolved().name
	if !filetree.Holds(top, own) {
		return p, false
	}
	return folder.Join("./" + strings.TrimPrefix(own, top)), true
}

// Resolved is p with its links followed, as far as it exists.
func (p Path) Resolved() Path {
	found, _ := p.followed.get(func() (Path, error) { return p.followLinks(), nil })
	return found
}

func (p Path) followLinks() Path {
	if p != p.tree.top {
		inFolder := p.parent.Resolved().child(p.Base())
		if _, isLink := inFolder.Link(); !isLink {
			return inFolder
		}
	}
	reached, rest := p.tree.top, strings.Split(p.name, "/")
	for links := 0; len(rest) > 0; {
		next := reached.Join(rest[0])
		rest = rest[1:]
		if target, isLink := next.Link(); !isLink || links == maxLinks {
			reached = next
		} else {
			links, rest = links+1, append(strings.Split(target, "/"), rest...)
			if path.IsAbs(target) {
				reached = p.tree.top
			}
		}
	}
	return reached
}

func (p Path) refusal() error {
	if p.IsWithheld() {
		return fmt.Errorf("cannot read %s: it is a secret, and those are redacted", p)
	} else if p.IsOutside() {
		return diag.Errorf(diag.Pos{}, "cannot read %s: it lies outside the project, and a review reads nothing there", p).WithHint("move it into the project")
	}
	return nil
}

func (p Path) stat() (fs.FileInfo, error) {
	// A link that leads out must not pass for missing, or it would be passed over.
	if p.IsWithheld() || p.IsOutside() && p.tree.isInside(p.name) {
		return unreadable{}, nil
	}
	return p.unguardedStat()
}

// unreadable is all that is told of a withheld path.
type unreadable struct{ fs.FileInfo }

func (unreadable) IsDir() bool       { return false }
func (unreadable) Mode() fs.FileMode { return 0o600 }
