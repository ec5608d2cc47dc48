package artifacts

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/rolec/rolec/internal/base/platform"
	"github.com/rolec/rolec/internal/base/replace"
)

// Draft is a cache that finds all that another has, but keeps what is stored in it apart.
type Draft struct {
	Cache
	claim *os.File
}

// Draft starts one. Its user must call Discard, even after Commit.
func (c Cache) Draft() (*Draft, error) {
	partial := filepath.Join(c.dir, "partial")
	if err := os.MkdirAll(partial, 0o700); err != nil {
		return nil, err
	}
	dir, claim, err := replace.ClaimNew(func() (string, error) { return os.MkdirTemp(partial, "") })
	return &Draft{Cache{dir: dir, below: &c}, claim}, err
}

// Commit moves what was stored into the cache itself.
func (d *Draft) Commit() error {
	var problems []error
	for arch := range platform.Machines {
		files, _ := os.ReadDir(d.path(arch, "")) // Nothing may have been stored for it.
		for _, file := range files {
			problems = append(problems, os.MkdirAll(d.below.path(arch, ""), 0o700), os.Rename(d.path(arch, file.Name()), d.below.path(arch, file.Name())))
		}
	}
	return errors.Join(problems...)
}

// Discard removes what was not committed.
func (d *Draft) Discard() {
	os.RemoveAll(d.dir)
	d.claim.Close()
}
