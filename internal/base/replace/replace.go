// Package replace writes a file or a folder wholly or not at all.
//
// The new content is made in a [Draft] on the same filesystem, and renamed into
// place. sweep.go clears away the drafts of runs that were killed.
package replace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File gives a file what write writes. The umask applies to mode.
func File(name string, mode fs.FileMode, write func(io.Writer) error) error {
	draft, err := NewDraft(name)
	if err != nil {
		return err
	}
	defer draft.Discard()
	file, err := os.OpenFile(draft.Path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	// A full disk may show only now.
	if err := file.Sync(); err != nil {
		return err
	}
	return draft.moveIn()
}

// Folder replaces a folder, with all that it holds, by the one that fill makes at the path fresh.
func Folder(dir string, fill func(fresh string) error) error {
	draft, err := NewDraft(dir)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := fill(draft.Path()); err != nil {
		return err
	}
	return draft.Commit()
}

// A Draft is a private place to make what will replace a path. It is on the
// same filesystem, so that moving it into place is a rename.
type Draft struct {
	target, staging string
	// claim keeps a sweep from it.
	claim *os.File
	// holdsOld says that what was at the target could not be put back.
	holdsOld bool
}

// draftMark stands between the target's name and a random number, in the name of a draft's folder.
const draftMark = ".rolec-"

// What a draft's folder holds.
const newName, oldName = "new", "old"

// IsDraft reports whether an entry is the folder of a draft, this process's or another's.
func IsDraft(entry fs.DirEntry) bool {
	name := entry.Name()
	return entry.IsDir() && strings.HasPrefix(name, ".") && strings.HasSuffix(strings.TrimRight(name, "0123456789"), draftMark)
}

// NewDraft changes nothing at the path, and makes none of its missing parents yet.
func NewDraft(path string) (*Draft, error) {
	path, parent, err := placeOf(path)
	if err != nil {
		return nil, err
	}
	Sweep(parent)
	d := &Draft{target: path}
	d.staging, d.claim, err = ClaimNew(func() (string, error) { return os.MkdirTemp(parent, "."+filepath.Base(path)+draftMark) })
	if err != nil {
		return nil, err
	}
	// A process that is killed leaves its draft, which may hold secrets, until the next sweep.
	if err := os.WriteFile(filepath.Join(d.staging, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		d.Discard()
		return nil, err
	}
	return d, nil
}

// placeOf returns where a path leads, and the nearest folder above that which exists.
func placeOf(path string) (target, parent string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", "", err
	} else if target, err = filepath.EvalSymlinks(path); err != nil {
		target = path
	}
	for parent = filepath.Dir(target); isMissing(parent); {
		parent = filepath.Dir(parent)
	}
	return target, parent, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Path is where to make the new file or folder.
func (d *Draft) Path() string { return filepath.Join(d.staging, newName) }

func (d *Draft) moveIn() error {
	if err := os.MkdirAll(filepath.Dir(d.target), 0o777); err != nil {
		return err
	}
	return os.Rename(d.Path(), d.target)
}

// Commit puts the draft in place of whatever is at the target, and removes that.
func (d *Draft) Commit() error {
	if exchange(d.Path(), d.target) == nil {
		return removeDraft(d.staging)
	}
	// There is nothing to replace, or the filesystem cannot swap. A sweep then mends a kill between the two steps.
	old := filepath.Join(d.staging, oldName)
	if err := os.Rename(d.target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := d.moveIn(); err != nil {
		if undo := os.Rename(old, d.target); undo != nil && !errors.Is(undo, fs.ErrNotExist) {
			d.holdsOld = true
			return fmt.Errorf("%w; the old output is now in %s", err, old)
		}
		return err
	}
	return removeDraft(d.staging)
}

// Discard removes what is left of the draft.
func (d *Draft) Discard() {
	if !d.holdsOld {
		_ = removeDraft(d.staging) // The caller has a better error, or none to give.
	}
	_ = d.claim.Close()
}
