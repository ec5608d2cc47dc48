package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/declare"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// openSecrets finds the home of a playbook's secrets, and reads its lock.
func openSecrets(root, playbook project.Path) (*declare.Catalog, lockfile.Pins, diag.List) {
	home := root.Join(declare.Home(playbook))
	lock, err := readLock(home)
	var problems diag.List
	problems.Add(err)
	return declare.NewCatalog(home, lock.Secrets), lock.Pins, problems
}

// readLock returns the lock in a folder. It is empty if there is none, or with an error.
func readLock(home project.Path) (*lockfile.Lock, error) {
	file := home.Join(lockfile.Name)
	if !file.IsFile() {
		return &lockfile.Lock{}, nil
	}
	source, err := file.Read()
	if err != nil {
		return &lockfile.Lock{}, err
	}
	lock, err := lockfile.Parse(source)
	if err != nil {
		return &lockfile.Lock{}, err
	}
	return lock, nil
}
