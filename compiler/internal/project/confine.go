package project

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/filetree"
)

// confinedRoot is where the folder appears that a project is confined to, so
// that no path depends on where it lies.
const confinedRoot = "/<project>"

// OpenConfined is Open for a project that may learn nothing of what lies
// outside the folder top, which holds dir.
func OpenConfined(dir, top string, builtin fs.FS) (Path, error) {
	var followed [2]string
	for i, name := range []string{top, dir} {
		folder, err := Open(name, builtin)
		if err != nil {
			return Path{}, err
		}
		followed[i] = folder.Resolved().name
	}
	relative, err := filepath.Rel(followed[0], followed[1])
	if err != nil || !filepath.IsLocal(relative) {
		return Path{}, fmt.Errorf("%s is not inside %s", dir, top)
	}
	inside, err := os.OpenRoot(followed[0])
	if err != nil {
		return Path{}, err
	}
	root := newTree(path.Join(confinedRoot, relative), builtin, inside.FS())
	root.tree.insideDir = followed[0]
	return root, nil
}

// IsConfined reports whether the project was opened by OpenConfined.
func (p Path) IsConfined() bool { return p.tree.inside != nil }

// IsOutside reports whether p is not in the folder that the project is confined
// to, or is a link that leads out. Git's own folder, which may hold a
// checkout's credentials, is outside too.
func (p Path) IsOutside() bool { return p.IsConfined() && p.access().outside }

// Top returns the folder that the project is confined to.
func (p Path) Top() Path { return p.Join(confinedRoot) }

func (t *tree) isInside(name string) bool {
	isGit := func(part string) bool { return strings.EqualFold(part, ".git") }
	return (filetree.Holds(confinedRoot, name) || filetree.Holds(builtinRoot, name) || t.mountOf(name) != nil) && !slices.ContainsFunc(strings.Split(name, "/"), isGit)
}

// system returns the file system that holds p, and its name there.
func (p Path) system() (fs.FS, string) {
	if name, ok := strings.CutPrefix(p.name, builtinRoot); ok {
		return p.tree.builtin, path.Join(".", name)
	} else if !p.IsConfined() {
		return os.DirFS("/"), path.Join(".", p.name)
	} else if !p.tree.isInside(p.name) {
		return nothing{}, "."
	} else if m := p.tree.mountOf(p.name); m != nil {
		return m.system, path.Join(".", p.name[len(m.name):])
	}
	return p.tree.inside, path.Join(".", p.name[len(confinedRoot):])
}

// nothing is a file system with no files.
type nothing struct{}

func (nothing) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}
