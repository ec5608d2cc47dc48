package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/rolec/rolec/compiler"
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// This file finds the folder that holds a project's secrets/ and rolec.lock.

// foldersOf returns the absolute paths of the project's folder and of its playbook's.
func foldersOf(options compiler.Options) (root, playbookDir string, err error) {
	root, err = filepath.Abs(options.Dir)
	playbook := cmp.Or(options.Playbook, "site.yml")
	if !filepath.IsAbs(playbook) {
		playbook = filepath.Join(root, playbook)
	}
	return root, filepath.Dir(playbook), err
}

// lockHome returns the folder of rolec.lock, for a project that has compiled.
func lockHome(options compiler.Options) string {
	_, dir, _ := foldersOf(options) // The compiler has found the current folder.
	return secrets.Locate(secrets.Disk{}, dir)
}

// openStore opens the secrets of the playbook that the options name.
func openStore(options compiler.Options) (*secrets.Store, error) {
	root, dir, err := foldersOf(options)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, diag.Errorf(diag.Pos{}, "%s is not a folder", dir).WithHint("name the project's folder with -C")
	}
	return secrets.Open(root, secrets.Locate(secrets.Disk{}, dir), time.Now())
}
