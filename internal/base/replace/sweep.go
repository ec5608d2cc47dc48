package replace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Claim opens a file or folder, and locks it until it is closed or the process dies.
// It fails if another process has it, or has removed it meanwhile.
func Claim(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil && isMissing(path) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// ClaimNew makes a temporary path with create, and keeps any sweep from it. The file is
// nil on a filesystem with no locks, where nothing is swept.
func ClaimNew(create func() (string, error)) (string, *os.File, error) {
	for {
		path, err := create()
		if err != nil {
			return "", nil, err
		}
		// A sweep may come between the two steps, and then removes the path.
		if claim, err := Claim(path); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EWOULDBLOCK) {
			return path, claim, nil
		}
	}
}

// Sweep removes the drafts that killed processes have left in a folder, as they may hold
// secrets. One that was killed between two renames gets its old content back first.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir) // What cannot be swept is private, and ignored by git.
	for _, entry := range entries {
		if !IsDraft(entry) {
			continue
		}
		staging := filepath.Join(dir, entry.Name())
		claim, err := Claim(staging)
		if err != nil {
			continue
		}
		old, target := filepath.Join(staging, oldName), filepath.Join(dir, entry.Name()[1:strings.LastIndex(entry.Name(), draftMark)])
		if isMissing(old) || !isMissing(target) || os.Rename(old, target) == nil {
			_ = removeDraft(staging)
		}
		claim.Close()
	}
}

// SweepFor is Sweep, in the folder where the drafts for a path are made.
func SweepFor(path string) {
	if _, parent, err := placeOf(path); err == nil {
		Sweep(parent)
	}
}

// removeDraft takes the .gitignore last, so that git never sees what a kill leaves of the rest.
func removeDraft(staging string) error {
	return errors.Join(os.RemoveAll(filepath.Join(staging, newName)), os.RemoveAll(filepath.Join(staging, oldName)), os.RemoveAll(staging))
}
