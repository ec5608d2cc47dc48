package secrets

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// The store's own files. No secret's name starts with a dot.
const (
	ignoreFile  = Folder + "/.gitignore"
	journalFile = Folder + "/.journal"
	idsFile     = Folder + "/.ids"
	// formatVersion is that of the journal and of the ids.
	formatVersion = 1
)

// Commit writes every change. It returns notices that say what it did, and
// whether it wrote anything.
func (s *Store) Commit() (news diag.List, wrote bool, err error) {
	change, err := s.plan()
	if err != nil {
		return nil, false, err
	}
	defer s.protect()
	if len(change.Files)+len(s.links) == 0 {
		return nil, false, nil
	}
	if err = s.begin(change); err == nil {
		err = s.apply(change)
	}
	for link, target := range s.links {
		err = errors.Join(err, os.Symlink(target, link))
	}
	if err != nil {
		return nil, false, diag.Errorf(diag.Pos{}, "cannot store the secrets: %v", err).WithHint("put that right and run this again: nothing is lost")
	}
	news, s.news, s.staged, s.links = s.news, nil, map[string][]byte{}, map[string]string{}
	s.changed = true
	return news, true, nil
}

// plan returns the change that Commit has to make, with the lock last.
func (s *Store) plan() (journal, error) {
	change := journal{Version: formatVersion}
	if len(s.lock.Secrets) > 0 {
		if err := s.checkFirst(); err != nil {
			return change, err
		}
	}
	if len(s.ids.Files) > 0 || s.has(idsFile) {
		ids, err := json.MarshalIndent(s.ids, "", "  ")
		if err != nil {
			return change, err
		}
		s.stage(idsFile, append(ids, '\n'))
	}
	files := slices.Sorted(maps.Keys(s.staged))
	if s.lockChanged {
		text, err := s.lock.Marshal()
		if err != nil {
			return change, err
		}
		s.staged[lockfile.Name], files = text, append(files, lockfile.Name)
	}
	for _, file := range files {
		old, err := s.readDisk(file)
		if err != nil {
			return change, err
		}
		change.Files = append(change.Files, journalEntry{file, digest(old), s.staged[file]})
	}
	s.lockChanged = false
	return change, nil
}

func (s *Store) hideFromGit() error {
	if s.has(ignoreFile) {
		return nil
	}
	return s.replaceFiles(journalEntry{Path: ignoreFile, Content: []byte("*\n")})
}

// protect gives secrets that were copied in the privacy of those that are made
// here. It does what it can, since they may be mounted read-only.
func (s *Store) protect() {
	inside := s.pinnedInFolder()
	if len(inside) == 0 {
		return
	}
	_ = s.hideFromGit()
	for _, file := range append(inside, Folder) {
		if info, err := os.Lstat(s.abs(file)); err == nil && info.Mode()&fs.ModeSymlink == 0 && info.Mode().Perm()&0o077 != 0 {
			_ = os.Chmod(s.abs(file), info.Mode().Perm()&0o700)
		}
	}
}

// readOwn decodes one of the store's own files, and reports whether it exists.
func (s *Store) readOwn(file string, into any) (bool, error) {
	text, err := s.readDisk(file)
	if text == nil {
		return false, err
	}
	var head struct{ Version int }
	if err := json.Unmarshal(text, &head); err == nil && head.Version > formatVersion {
		return false, diag.Errorf(diag.Pos{}, "%s has version %d, and this rolec reads only version %d", s.show(file), head.Version, formatVersion).
			WithHint("use a newer rolec")
	}
	if head.Version != formatVersion || json.Unmarshal(text, into) != nil {
		return false, diag.Errorf(diag.Pos{}, "%s is damaged", s.show(file)).WithHint("restore it from your backup, or remove it")
	}
	return true, nil
}
