package lockfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/base/replace"
)

// Read returns the lock in a folder, which is empty if there is none.
func Read(dir string) (*Lock, error) {
	name := filepath.Join(dir, Name)
	text, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(&diag.Source{Name: name, Text: string(text)})
}

// UpdatePins rewrites the lock in a folder, if change reports that it has changed the pins.
func UpdatePins(dir string, change func(*Pins) bool) error {
	// Whoever writes the lock holds its folder.
	guard, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer guard.Close()
	if err := syscall.Flock(int(guard.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("cannot lock %s against other builds: %w", dir, err)
	}
	lock, err := Read(dir)
	if err != nil || !change(&lock.Pins) {
		return err
	}
	text, err := lock.Marshal()
	if err != nil {
		return err
	}
	return replace.File(filepath.Join(dir, Name), 0o666, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
