package compiler

import (
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/lockfile"
)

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

// readPins returns the pins that downloads are held to.
func readPins(input lower.Input, options Options) lockfile.Pins {
	if options.IgnorePins {
		return lockfile.Pins{}
	}
	lock, _ := readLock(input.Secrets.Home) // openSecrets has reported what is wrong with it.
	return lock.Pins
}
