package secrets

import (
	"bytes"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// The lock goes back and forth with git, and secrets/ does not. So this file keeps
// every version that a lock has named, and puts in place those that it names now.

const (
	versionsFolder = Folder + "/.versions"
	placedFile     = versionsFolder + "/.placed"
)

// placement has the fingerprint of each file as rolec last left it. That tells a lock that
// has changed, which the file follows, from a file that has changed, which is an error.
type placement struct {
	Version int               `json:"version"`
	Files   map[string]string `json:"files"`
}

// versionsOf returns the folder of a file's versions.
func versionsOf(file string) string {
	if inside, ok := strings.CutPrefix(file, Folder+"/"); ok {
		return path.Join(versionsFolder, inside)
	}
	return path.Join(versionsFolder, ".outside", file)
}

var plainID = regexp.MustCompile(`^[0-9a-z]{1,64}$`)

// keptAt returns the place of one version of a file.
func keptAt(file, fingerprint string) string {
	scheme := schemeOf(fingerprint)
	id := fingerprint[len(scheme):]
	if !plainID.MatchString(id) { // Anybody may have written the lock.
		id = digest([]byte(fingerprint))
	}
	if scheme.isOfPair() {
		id += path.Ext(file)
	}
	return path.Join(versionsOf(file), id)
}

// versions returns the places of all of a file's versions that are on disk.
func (s *Store) versions(file string) []string {
	entries, _ := os.ReadDir(s.abs(versionsOf(file))) // There may be none.
	return lists.Map(entries, func(entry os.DirEntry) string { return path.Join(versionsOf(file), entry.Name()) })
}

// holds reports whether a file is the version with a fingerprint.
func (s *Store) holds(file, fingerprint string) bool {
	text, _ := s.read(file) // What cannot be read is no version, and verify reports it.
	scheme := schemeOf(fingerprint)
	if text == nil || fingerprint == "" {
		return false
	} else if scheme.isOfPair() {
		actual, err := s.fingerprint(file, scheme)
		return err == nil && actual == fingerprint
	} else if kept, _ := s.read(keptAt(file, fingerprint)); kept != nil {
		return bytes.Equal(scheme.value(text), scheme.value(kept))
	}
	return s.ids.Files[file] == recordOf(fingerprint, text)
}

// kept returns a version of a file, or nil if there is no sound copy.
func (s *Store) kept(file, fingerprint string) []byte {
	place := keptAt(file, fingerprint)
	if schemeOf(fingerprint).isOfPair() && !s.holds(place, fingerprint) {
		return nil
	}
	text, _ := s.read(place)
	return text
}

// keepPinned sees to a copy of each file that is as the lock says.
func (s *Store) keepPinned() {
	for file, fingerprint := range s.lock.Secrets {
		text, isStaged := s.staged[file]
		if (isStaged || s.placed.Files[file] != fingerprint) && s.holds(file, fingerprint) {
			if !isStaged {
				text, _ = s.read(file) // holds has read it.
			}
			s.put(keptAt(file, fingerprint), text)
			s.placed.Files[file] = fingerprint
		}
	}
}

// stage notes a secret's file for Commit to write, or to remove if content is nil. What it held is kept.
func (s *Store) stage(file string, content []byte) {
	_, isStaged := s.staged[file]
	if old, _ := s.read(file); old != nil && !isStaged && !bytes.Equal(old, content) {
		// A file can gain a salt or a comment, and keep its fingerprint.
		if placed := s.placed.Files[file]; s.holds(file, placed) {
			s.put(keptAt(file, placed), old)
		} else {
			s.put(path.Join(versionsOf(file), "unlisted-"+digest(old)), old)
		}
	}
	if s.put(file, content); content == nil {
		delete(s.placed.Files, file)
	}
}

// followLock stages the versions that the lock names, in place of others that rolec put there.
func (s *Store) followLock() {
	var switched []string
	lacksOne := false
	for _, file := range slices.Sorted(maps.Keys(s.lock.Secrets)) {
		wanted, placed := s.lock.Secrets[file], s.placed.Files[file]
		if wanted == placed {
			continue
		}
		text := s.kept(file, wanted)
		if text == nil {
			lacksOne = lacksOne || !s.holds(file, wanted) && s.holds(file, placed)
			continue
		} else if !s.holds(file, wanted) {
			if isOurs := s.holds(file, placed) || placed == "" && !s.has(file); !isOurs {
				continue
			}
			s.stage(file, text)
			switched = append(switched, s.show(file))
		}
		if !schemeOf(wanted).isOfPair() {
			s.ids.Files[file] = recordOf(wanted, text)
		}
	}
	// A revision may have a CA without its key.
	for _, file := range slices.Sorted(maps.Keys(s.placed.Files)) {
		name, isKey := strings.CutSuffix(file, keyExt)
		if isKey && namesCA(name) && s.lock.Secrets[file] == "" && s.lock.Secrets[name+certificateExt] != "" && s.holds(file, s.placed.Files[file]) {
			s.stage(file, nil)
			switched = append(switched, s.show(file))
		}
	}
	// Half a switch could part a key from its certificate, so it waits for a run that finds no error.
	s.following = len(switched) > 0 && !lacksOne
	if len(switched) > 0 {
		s.noticef("switched %s to the version that %s names: %s", wording.Count(len(switched), "file"), s.show(lockfile.Name), listed(switched))
	}
}
