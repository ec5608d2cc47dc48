// Package replace writes a file or a folder wholly or not at all.
package replace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File gives a file what write writes. The umask applies to mode.
func File(name string, mode fs.FileMode, write func(io.Writer) error) error {
	name, staging, err := stage(name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	file, err := os.OpenFile(filepath.Join(staging, "new"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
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
	return os.Rename(file.Name(), name)
}

// Folder replaces a folder, with all that it holds, by the one that fill makes at the path fresh.
func Folder(dir string, fill func(fresh string) error) error {
	dir, staging, err := stage(dir)
	if err != nil {
		return err
	}
	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	if err := fill(fresh); err != nil {
		return errors.Join(err, os.RemoveAll(staging))
	}
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, os.RemoveAll(staging))
	}
	if err := os.Rename(fresh, dir); err != nil {
		if undo := os.Rename(old, dir); undo != nil && !errors.Is(undo, fs.ErrNotExist) {
			return fmt.Errorf("%w; the old output is now in %s", err, old)
		}
		return errors.Join(err, os.RemoveAll(staging))
	}
	return os.RemoveAll(staging)
}

// stage returns where a path leads, and a new folder beside that, so that moving something into place is a rename.
func stage(path string) (resolved, staging string, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", "", err
	}
	staging, err = os.MkdirTemp(filepath.Dir(path), "."+filepath.Base(path)+".rolec-")
	return path, staging, err
}
