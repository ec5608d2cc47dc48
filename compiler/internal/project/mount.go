package project

import (
	"io/fs"
	"os"
	"path"

	"github.com/rolec/rolec/internal/base/filetree"
)

// mount is a folder of this machine that appears in a confined project.
type mount struct {
	// name is where it appears, and dir where it is.
	name, dir string
	system    fs.FS
}

// Mount has a confined project find the folder dir at p, in place of whatever is there. With no dir,
// it finds nothing. It must come before any other use of the project.
func (p Path) Mount(dir string) error {
	// What is learnt on the way may not hold afterwards, so another tree learns it.
	before := newTree(p.tree.root, p.tree.builtin, p.tree.inside)
	m := mount{name: path.Join(before.Join(p.parent.name).Resolved().name, p.Base()), dir: dir, system: nothing{}}
	if dir != "" {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		m.system = root.FS()
	}
	p.tree.mounts = append(p.tree.mounts, m)
	return nil
}

// mountOf returns the mount that holds a name, or nil.
func (t *tree) mountOf(name string) *mount {
	for i := range t.mounts {
		if filetree.Holds(t.mounts[i].name, name) {
			return &t.mounts[i]
		}
	}
	return nil
}

// acrossMounts follows p's links where the system cannot, since it knows of no mounts.
func (p Path) acrossMounts() Path {
	if len(p.tree.mounts) == 0 {
		return p
	}
	return p.Resolved()
}
