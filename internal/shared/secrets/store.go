// Package secrets keeps a project's CAs, certificates, keys, tokens and
// passwords, and their fingerprints in rolec.lock.
//
// A Store works on a copy in memory. Nothing reaches the disk until Commit, so
// a run that finds any problem changes nothing, and Commit goes through a
// journal, so a run that is killed is finished by the next.
package secrets

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Store is the secrets of one project. Only one process has it open at a time.
type Store struct {
	// root is the folder that messages give paths from.
	root, home string
	now        time.Time
	guard      *os.File
	// unguarded is why the guard is not locked, which matters only to a writer.
	unguarded error

	lock        *lockfile.Lock
	lockChanged bool
	ids         idBook
	placed      placement
	// following says that the versions which the lock names are staged in place of those on disk, and none is lacking.
	following bool
	// moves are the steps of rotations that are staged, and moved those that are stored.
	moves, moved []Move
	// staged holds the files that Commit will write, or remove if they are nil, and links the links, by their paths.
	staged map[string][]byte
	links  map[string]string
	// news says what Commit will have done.
	news diag.List
	// changed says that a Commit has written something.
	changed bool
}

// Open waits until no other process has the secrets at home open. Both folders
// are absolute. It writes nothing, but the Store sees the versions that the lock names.
func Open(root, home string, now time.Time) (*Store, error) {
	guard, err := os.Open(home)
	if err != nil {
		return nil, err
	}
	s := &Store{root: root, home: home, now: now, guard: guard, links: map[string]string{}}
	// The folder itself is locked, so that a project that is only read needs no file.
	if err := syscall.Flock(int(guard.Fd()), syscall.LOCK_EX); err != nil {
		s.unguarded = fmt.Errorf("cannot lock %s against other builds: %w", home, err)
	}
	if err := s.load(); err != nil {
		return nil, errors.Join(err, guard.Close())
	}
	return s, nil
}

// Close drops what was not committed, and lets the next process in.
func (s *Store) Close() error { return s.guard.Close() }

// Changed reports whether anything has been committed.
func (s *Store) Changed() bool { return s.changed }

func (s *Store) load() error {
	text, err := s.read(lockfile.Name)
	if err != nil {
		return err
	}
	if s.lock, err = lockfile.Parse(&diag.Source{Name: s.show(lockfile.Name), Text: string(text)}); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(s.lock.Secrets)) {
		if !fs.ValidPath(file) {
			return diag.Errorf(diag.Pos{}, "%s lists %q, which is no path inside the project", s.show(lockfile.Name), file).WithHint("remove that line")
		}
	}
	s.ids = idBook{Version: formatVersion, Files: map[string]idRecord{}}
	s.placed = placement{Version: formatVersion, Files: map[string]string{}}
	s.staged, s.news = map[string][]byte{}, nil
	_, idsErr := s.readOwn(idsFile, formatVersion, &s.ids)
	_, placedErr := s.readOwn(placedFile, formatVersion, &s.placed)
	if err := errors.Join(idsErr, placedErr); err != nil {
		return err
	}
	s.followLock()
	s.keepPinned()
	return nil
}

func (s *Store) abs(file string) string { return from(s.home, file) }

// show returns a path as messages give it.
func (s *Store) show(file string) string {
	if relative, err := filepath.Rel(s.root, s.abs(file)); err == nil && !strings.HasPrefix(relative, "../../..") {
		return relative
	}
	return s.abs(file)
}

// read returns a file as it will be after Commit, or nil if there is none.
func (s *Store) read(file string) ([]byte, error) {
	if content, ok := s.staged[file]; ok {
		return content, nil
	}
	return s.readDisk(file)
}

func (s *Store) readDisk(file string) ([]byte, error) {
	if _, err := os.Lstat(s.abs(file)); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	info, err := os.Stat(s.abs(file))
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var content []byte
	if err == nil {
		content, err = os.ReadFile(s.abs(file))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, diag.Errorf(diag.Pos{}, "cannot read %s: %v", s.show(file), err).WithHint("make it a file that you can read")
	}
	return append([]byte{}, content...), nil
}

// has reports whether anything is at a path, even what cannot be read.
func (s *Store) has(file string) bool {
	content, err := s.read(file)
	return content != nil || err != nil
}

// put notes a file for Commit to write, if it differs.
func (s *Store) put(file string, content []byte) {
	if old, _ := s.read(file); !bytes.Equal(old, content) { // Commit reports a file that cannot be read.
		s.staged[file] = content
	}
}

func (s *Store) noticef(format string, args ...any) {
	s.news.Add(diag.Noticef(diag.Pos{}, format, args...))
}

// maxListed bounds the names in one message.
const maxListed = 7

func listed(names []string) string { return wording.List(names, maxListed) }
