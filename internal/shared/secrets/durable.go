package secrets

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rolec/rolec/internal/shared/lockfile"
)

// syncsAtOnce lets the disk serve many waits with one flush, as a fleet has thousands of files.
const syncsAtOnce = 32

// replaceFiles writes each file whole or not at all, in order, and so that it survives a power cut.
func (s *Store) replaceFiles(files ...journalEntry) (err error) {
	defer func() {
		if err != nil {
			for _, file := range files {
				_ = os.Remove(s.temporaryFor(file)) // It may not have been made, or be renamed already.
			}
		}
	}()
	if err := allAtOnce(files, s.writeTemporary); err != nil {
		return err
	}
	folders := map[string]bool{}
	for _, file := range files {
		if file.Content == nil {
			err = os.Remove(s.abs(file.Path))
		} else {
			err = os.Rename(s.temporaryFor(file), s.abs(file.Path))
		}
		if err != nil {
			return err
		}
		folders[filepath.Dir(s.abs(file.Path))] = true
	}
	return allAtOnce(slices.Collect(maps.Keys(folders)), syncFolder)
}

func allAtOnce[T any](items []T, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(syncsAtOnce)
	for _, item := range items {
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}

// temporaryFor gives a fixed name, so that the next run clears what a killed one left.
func (s *Store) temporaryFor(file journalEntry) string {
	dir, name := filepath.Split(s.abs(file.Path))
	return dir + "." + name + ".new"
}

func (s *Store) writeTemporary(file journalEntry) error {
	if file.Content == nil {
		return nil
	}
	name, mode := s.temporaryFor(file), fs.FileMode(0o600)
	if file.Path == lockfile.Name {
		mode = 0o666
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := os.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = out.Write(file.Content)
	return errors.Join(err, out.Sync(), out.Close())
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
