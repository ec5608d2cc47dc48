package secrets

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/lockfile"
)

// Folder is the name of the folder that holds a project's secrets.
const Folder = "secrets"

const configName = "ansible.cfg"

// Locate returns the home of a playbook's secrets: the folder that holds, or
// will hold, secrets/ and rolec.lock. It is the nearest one at or above the
// playbook's that has a rolec.lock or an ansible.cfg, or else the playbook's
// own. So it does not depend on where rolec was started.
func Locate(playbookDir string) string {
	start := resolved(playbookDir)
	for dir := start; ; dir = filepath.Dir(dir) {
		if home, found := homeAt(dir); found && home == start {
			return playbookDir
		} else if found {
			return home
		}
		if above := filepath.Dir(dir); above == dir || exists(dir, ".git") || isPublic(above) {
			return playbookDir
		}
	}
}

func homeAt(dir string) (string, bool) {
	if exists(dir, lockfile.Name) {
		return dir, true
	}
	// A link to another project's secrets/ shares its lock too.
	if target, err := os.Readlink(filepath.Join(dir, Folder)); err == nil && filepath.Base(target) == Folder {
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		if other := filepath.Dir(filepath.Clean(target)); exists(other, lockfile.Name) {
			return resolved(other), true
		}
	}
	return dir, exists(dir, configName)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// isPublic reports whether a folder is like /tmp, where anybody may leave a rolec.lock.
func isPublic(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil || info.Mode()&fs.ModeSticky != 0
}

// resolved returns a path with no links in it, as far as it exists.
func resolved(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(resolved(dir), filepath.Base(name))
	}
	return name
}

// Key returns what rolec.lock and Declaration.Name call an absolute path: the
// way to it from the home, or, if it is outside the home, the path itself.
func Key(home, file string) string {
	followed := resolved(file)
	if inside, ok := below(filepath.Join(home, Folder), file); ok {
		return Folder + "/" + inside
	} else if inside, ok := below(resolved(filepath.Join(home, Folder)), followed); ok {
		return Folder + "/" + inside
	} else if inside, ok := below(home, file); ok {
		return inside
	} else if inside, ok := below(resolved(home), followed); ok {
		return inside
	}
	return file
}

func below(dir, file string) (string, bool) {
	return strings.CutPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// maxSearchDepth bounds the search for a lock that another playbook has made.
const maxSearchDepth = 4

// checkFirst refuses to start a lock if the project has one already, which a
// playbook in another folder has made. Only an ansible.cfg tells projects apart.
func (s *Store) checkFirst() error {
	top := s.home
	if _, inside := below(s.root, s.home); inside && !exists(s.home, configName) {
		top = s.root
	}
	other := findLock(top, maxSearchDepth)
	if other == "" {
		return nil
	}
	target, _ := filepath.Rel(s.home, filepath.Join(other, Folder)) // Both are absolute.
	return diag.Errorf(diag.Pos{}, "this project already has secrets, which %s lists", s.show(filepath.Join(other, lockfile.Name))).
		WithHint("to use them: ln -s %s %s; for a set of its own: touch %s", target, s.show(Folder), s.show(lockfile.Name))
}

func findLock(dir string, depth int) string {
	if exists(dir, lockfile.Name) {
		return dir
	} else if depth == 0 {
		return ""
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be read is no part of the project.
	for _, entry := range entries {
		child := filepath.Join(dir, entry.Name())
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !exists(child, configName) && !exists(child, ".git") {
			if found := findLock(child, depth-1); found != "" {
				return found
			}
		}
	}
	return ""
}

// link leads a play in another folder to secrets/, since Ansible looks for it beside the play.
func (s *Store) link(playDir string, pos diag.Pos) error {
	link, want := filepath.Join(playDir, Folder), filepath.Join(resolved(s.home), Folder)
	if playDir == "" || s.links[link] != "" || resolved(link) == resolved(want) {
		return nil
	}
	target, _ := filepath.Rel(resolved(playDir), want) // Both are absolute.
	if found, err := os.Readlink(link); err == nil && found == target {
		return nil
	} else if exists(playDir, Folder) {
		return diag.Errorf(pos, "the play would read this secret from %s, but the project keeps its secrets in %s", s.show(link), s.show(Folder)).
			WithHint("move what %s holds to %s, and remove it", s.show(link), s.show(Folder))
	}
	s.links[link] = target
	s.noticef("linked %s to %s, since Ansible looks for it beside the play", s.show(link), target)
	return nil
}
