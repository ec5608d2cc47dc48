package secrets

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// This file holds the secrets on disk against the lock.

// drift is how the files differ from the lock.
type drift struct{ missing, changed []string }

// compare holds the files that the lock lists, and that are wanted, against it.
func (s *Store) compare(wanted func(file string) bool) (drift, error) {
	var found drift
	var problems []error
	for _, file := range slices.Sorted(maps.Keys(s.lock.Secrets)) {
		if !wanted(file) {
			continue
		} else if !s.has(file) {
			found.missing = append(found.missing, file)
			continue
		}
		pinned := s.lock.Secrets[file]
		scheme := schemeOf(pinned)
		if _, known := s.ids.Files[file]; !known && (scheme == ofToken || scheme == ofPassword) {
			_, err := s.identify(file, pinned)
			problems = append(problems, err)
			s.news.Add(diag.Noticef(diag.Pos{}, "took %s for the one in %s, unchecked, since %s does not know it", s.show(file), s.show(lockfile.Name), s.show(idsFile)).
				WithHint("copy that file too when you copy secrets/"))
		}
		if actual, err := s.fingerprint(file, scheme); err != nil {
			problems = append(problems, err)
		} else if actual != pinned {
			found.changed = append(found.changed, file)
		}
	}
	return found, errors.Join(problems...)
}

// Verify returns an error unless every file in the lock is as the lock says.
func (s *Store) Verify() error { return s.verify(func(string) bool { return false }) }

// verify returns an error unless every file in the lock, but the spared, is as the lock says.
func (s *Store) verify(spared func(file string) bool) error {
	found, err := s.compare(func(file string) bool { return !spared(file) })
	problems, lock := []error{err}, s.show(lockfile.Name)
	if len(found.missing) > 0 && s.IsAbsent() {
		return diag.Errorf(diag.Pos{}, "%s lists secrets, but this checkout does not have them in %s/", lock, s.show(Folder)).
			WithHint("copy secrets/ from where it was made, or review with --redact; to start again with new secrets, which no existing machine will trust, remove %s", lock)
	}
	for _, file := range found.missing {
		problems = append(problems, diag.Errorf(diag.Pos{}, "%s is missing, though %s lists it", s.show(file), lock).
			WithHint("%s; if it is gone on purpose, run: rolec secrets accept %s", s.restoreHint(file), s.nameOf(file)))
	}
	var unknown []string
	for _, file := range found.changed {
		// To accept such a file would take back what somebody else has done.
		if placed := s.placed.Files[file]; placed != s.lock.Secrets[file] && s.holds(file, placed) {
			unknown = append(unknown, s.show(file))
			continue
		}
		// A key that fits neither its certificate nor the lock is best told by the first.
		if _, err := s.pair(s.nameOf(file)); err != nil && schemeOf(s.lock.Secrets[file]).isOfPair() {
			problems = append(problems, err)
			continue
		}
		problems = append(problems, diag.Errorf(diag.Pos{}, "%s is not the one that %s lists", s.show(file), lock).
			WithHint("%s; if it changed on purpose, run: rolec secrets accept %s", s.restoreHint(file), s.nameOf(file)))
	}
	if len(unknown) > 0 {
		problems = append(problems, diag.Errorf(diag.Pos{}, "%s names versions that this checkout has never had, of %s", lock, listed(unknown)).
			WithHint("copy %s/, with its hidden files, from where that revision was made", s.show(Folder)))
	}
	return errors.Join(problems...)
}

func (s *Store) restoreHint(file string) string {
	if pinned := s.lock.Secrets[file]; s.kept(file, pinned) != nil {
		return "restore it from " + s.show(keptAt(file, pinned))
	}
	return "restore it"
}

func (s *Store) pinnedInFolder() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(s.lock.Secrets)), func(file string) bool { return !strings.HasPrefix(file, Folder+"/") })
}

// IsAbsent reports whether the lock lists files in secrets/, and none of them is there.
func (s *Store) IsAbsent() bool {
	inside := s.pinnedInFolder()
	return len(inside) > 0 && !slices.ContainsFunc(inside, s.has) && (len(inside) > 1 || !s.has(idsFile))
}

func withFolders(name string) []string {
	if dir := path.Dir(name); dir != "." && dir != "/" {
		return append(withFolders(dir), name)
	}
	return []string{name}
}

// Accept makes the lock say what the named secrets, or those in the named
// folders, are now, and forget their files that are gone.
func (s *Store) Accept(names []string) error {
	var known []string
	for file := range s.lock.Secrets {
		known = append(known, withFolders(s.nameOf(file))...)
	}
	if err := checkKnown(names, known, "in "+s.show(lockfile.Name)); err != nil {
		return err
	}
	found, err := s.compare(func(file string) bool {
		return slices.ContainsFunc(withFolders(s.nameOf(file)), func(name string) bool { return slices.Contains(names, name) })
	})
	problems := []error{err}
	for _, file := range found.changed {
		scheme := schemeOf(s.lock.Secrets[file])
		if scheme.isOfPair() {
			_, err := s.pair(s.nameOf(file))
			problems = append(problems, err)
			if path.Ext(file) != keyExt {
				s.noteReplacement(s.nameOf(file), file)
			}
			scheme = s.schemeFor(ir.SecretKeyPair, file)
		}
		problems = append(problems, s.pin(file, scheme))
		s.noticef("accepted the new %s", s.show(file))
	}
	for _, file := range found.missing {
		gone := diag.Noticef(diag.Pos{}, "accepted that %s is gone", s.show(file))
		if s.has(keptAt(file, s.lock.Secrets[file])) {
			gone = gone.WithHint("earlier revisions get it from %s/; remove that too if no copy may stay here", s.show(versionsOf(file)))
		}
		s.news.Add(gone)
		if path.Ext(file) != keyExt {
			s.noteReplacement(s.nameOf(file), file)
		}
		delete(s.lock.Secrets, file)
		delete(s.ids.Files, file)
		delete(s.placed.Files, file)
		s.lockChanged = true
	}
	return errors.Join(problems...)
}
