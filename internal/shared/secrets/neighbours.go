package secrets

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// maxSearchDepth bounds the search for a lock that another playbook has made.
const maxSearchDepth = 4

// checkFirst refuses to start a set of secrets if the project has one already, which a
// playbook in another folder has made. Only an ansible.cfg tells projects apart.
func (s *Store) checkFirst() error {
	ownSet := "touch " + s.show(lockfile.Name)
	if !exists(s.home, Folder) && isMadeForModules(s.home) {
		ownSet = "mkdir " + s.show(Folder)
	} else if exists(s.home, lockfile.Name) {
		return nil
	}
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
		WithHint("to use them: ln -s %s %s; for a set of its own: %s", target, s.show(Folder), ownSet)
}

// isMadeForModules reports whether a build has made a lock unasked, which is then nobody's choice of a home for secrets.
func isMadeForModules(dir string) bool {
	lock, err := lockfile.Read(dir)
	return err == nil && len(lock.Secrets) == 0 && len(lock.Modules) > 0
}

func findLock(dir string, depth int) string {
	if exists(dir, lockfile.Name) && !isMadeForModules(dir) {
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
	link, want := filepath.Join(playDir, Folder), filepath.Join(resolved(Disk{}, s.home), Folder)
	if playDir == "" || s.links[link] != "" || resolved(Disk{}, link) == resolved(Disk{}, want) {
		return nil
	}
	target, _ := filepath.Rel(resolved(Disk{}, playDir), want) // Both are absolute.
	if exists(playDir, Folder) {
		return diag.Errorf(pos, "the play would read this secret from %s, but the project keeps its secrets in %s", s.show(link), s.show(Folder)).
			WithHint("move what %s holds to %s, and remove it", s.show(link), s.show(Folder))
	}
	s.links[link] = target
	s.noticef("linked %s to %s, since Ansible looks for it beside the play", s.show(link), target)
	return nil
}

func exists(dir, name string) bool { return Disk{}.Exists(filepath.Join(dir, name)) }
