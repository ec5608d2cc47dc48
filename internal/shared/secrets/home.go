package secrets

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Folder is the name of the folder that holds a project's secrets.
const Folder = "secrets"

const configName = "ansible.cfg"

// Tree is a file system, by absolute paths. The compiler has its own view of one.
type Tree interface {
	Exists(name string) bool
	// Link returns what a symbolic link holds.
	Link(name string) (string, bool)
}

// Disk is the real file system.
type Disk struct{}

// Exists implements Tree.
func (Disk) Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// Link implements Tree.
func (Disk) Link(name string) (string, bool) {
	target, err := os.Readlink(name)
	return target, err == nil
}

// commons are folders in which anybody may leave a rolec.lock, so that it says nothing of the projects below.
var commons = []string{"/", "/tmp", "/var/tmp", "/private/tmp", "/dev/shm"}

// Locate returns the home of a playbook's secrets: the folder that holds, or
// will hold, secrets/ and rolec.lock. It is the nearest one at or above the
// playbook's that has a rolec.lock or an ansible.cfg, or else the playbook's
// own. So it does not depend on where rolec was started.
func Locate(tree Tree, playbookDir string) string {
	start := resolved(tree, playbookDir)
	for dir := start; ; dir = path.Dir(dir) {
		if home, found := homeAt(tree, dir); found && home != start {
			return home
		} else if found || tree.Exists(path.Join(dir, ".git")) || slices.Contains(commons, path.Dir(dir)) {
			return playbookDir
		}
	}
}

func homeAt(tree Tree, dir string) (string, bool) {
	if tree.Exists(path.Join(dir, lockfile.Name)) {
		return dir, true
	}
	// A link to another project's secrets/ shares its lock too.
	if target, ok := tree.Link(path.Join(dir, Folder)); ok && path.Base(target) == Folder {
		if other := resolved(tree, path.Dir(from(dir, target))); tree.Exists(path.Join(other, lockfile.Name)) {
			return other, true
		}
	}
	return dir, tree.Exists(path.Join(dir, configName))
}

// from returns a path as seen from a folder. An absolute one stands alone.
func from(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// maxLinks is how many links Linux follows for one path.
const maxLinks = 40

// resolved returns a path with no links in it. It need not exist.
func resolved(tree Tree, name string) string {
	links := 0
	var follow func(name string) string
	follow = func(name string) string {
		if name == "/" {
			return name
		}
		dir := follow(path.Dir(name))
		name = path.Join(dir, path.Base(name))
		if target, ok := tree.Link(name); ok && links < maxLinks {
			links++
			return follow(from(dir, target))
		}
		return name
	}
	return follow(name)
}

// Key returns what rolec.lock and Declaration.Name call an absolute path: the
// way to it from the home, or, if it is outside the home, the path itself.
func Key(tree Tree, home, file string) string {
	folder, followed := path.Join(home, Folder), resolved(tree, file)
	if inside, ok := below(folder, file); ok {
		return Folder + "/" + inside
	} else if inside, ok := below(resolved(tree, folder), followed); ok {
		return Folder + "/" + inside
	} else if inside, ok := below(home, file); ok {
		return inside
	} else if inside, ok := below(resolved(tree, home), followed); ok {
		return inside
	}
	return file
}

func below(dir, file string) (string, bool) {
	return strings.CutPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}
