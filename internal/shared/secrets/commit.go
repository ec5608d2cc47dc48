package secrets

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// The store's own files. No secret's name starts with a dot.
const (
	ignoreFile  = Folder + "/.gitignore"
	journalFile = Folder + "/.journal"
	idsFile     = Folder + "/.ids"
	// formatVersion is that of the ids and of the placement.
	formatVersion = 1
	// Since its second version, the journal can remove a file.
	journalVersion = 2
)

// OwnFiles lists what the store keeps for itself that tells of secrets, or did in an earlier release.
var OwnFiles = []string{versionsFolder, journalFile, idsFile, Folder + "/.replaced"}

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
	// Copies of what is already there are no news, and a build must work with secrets that are mounted read-only.
	isOfSecret := func(entry journalEntry) bool { return !strings.HasPrefix(entry.Path, versionsFolder+"/") }
	if len(s.links) == 0 && !slices.ContainsFunc(change.Files, isOfSecret) {
		if err == nil {
			clear(s.staged)
		}
		return nil, false, nil
	}
	for link, target := range s.links {
		err = errors.Join(err, os.Symlink(target, link))
	}
	if err != nil {
		return nil, false, diag.Errorf(diag.Pos{}, "cannot store the secrets: %v", err).WithHint("put that right and run this again: nothing is lost")
	}
	news, s.news, s.staged, s.links = s.news, nil, map[string][]byte{}, map[string]string{}
	s.changed, s.following = true, false
	s.moved, s.moves = append(s.moved, s.moves...), nil
	return news, true, nil
}

// plan returns the change that Commit has to make, with the lock last.
func (s *Store) plan() (journal, error) {
	change := journal{Version: journalVersion}
	if len(s.lock.Secrets) > 0 {
		if err := s.checkFirst(); err != nil {
			return change, err
		}
	}
	s.keepPinned()
	if err := errors.Join(s.putOwn(idsFile, s.ids, len(s.ids.Files)), s.putOwn(placedFile, s.placed, len(s.placed.Files))); err != nil {
		return change, err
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

// putOwn stages one of the store's own files, unless it would be a new one with no entries.
func (s *Store) putOwn(file string, content any, entries int) error {
	if entries == 0 && !s.has(file) {
		return nil
	}
	text, err := json.MarshalIndent(content, "", "  ")
	s.put(file, append(text, '\n'))
	return err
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
func (s *Store) readOwn(file string, newest int, into any) (bool, error) {
	text, err := s.readDisk(file)
	if text == nil {
		return false, err
	}
	var head struct{ Version int }
	if err := json.Unmarshal(text, &head); err == nil && head.Version > newest {
		return false, diag.Errorf(diag.Pos{}, "%s has version %d, and this rolec reads only up to version %d", s.show(file), head.Version, newest).
			WithHint("use a newer rolec")
	}
	if head.Version < 1 || json.Unmarshal(text, into) != nil {
		return false, diag.Errorf(diag.Pos{}, "%s is damaged", s.show(file)).WithHint("restore it from your backup, or remove it")
	}
	return true, nil
}
