package compiler

import (
	"cmp"

	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/declare"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// openSecrets finds the home of the playbook's secrets, reads its lock, and withholds what a review may not read.
func (c *compilation) openSecrets() {
	home := c.Root.Join(declare.Home(c.File))
	lock, err := readLock(home)
	c.ofOpening.Add(err)
	lock = cmp.Or(lock, &lockfile.Lock{})
	if !c.options.IgnorePins {
		c.pins = lock.Pins
	}
	c.modulePins = lock.ModulePins
	c.Secrets = declare.NewCatalog(home, lock.Secrets)
	for _, name := range c.options.VaultPasswordFiles {
		if name != "" {
			c.Secrets.PasswordFiles = append(c.Secrets.PasswordFiles, c.Root.Join(config.Expand(c.Root, name)))
		}
	}
	c.Secrets.PasswordFiles = append(c.Secrets.PasswordFiles, c.Config.VaultPasswordFiles...)
	if c.Redact {
		c.Root.Withhold(home.Join(secrets.Folder))
		c.Root.Withhold(c.Secrets.PasswordFiles...)
	}
	if c.options.Confined { // Such a project could name another home for its secrets.
		c.Root.Withhold(c.Root.Join(secrets.Folder))
	}
}

// readLock returns the lock in a folder, or nil if there is none.
func readLock(home project.Path) (*lockfile.Lock, error) {
	file := home.Join(lockfile.Name)
	if !file.IsFile() {
		return nil, nil
	}
	source, err := file.Read()
	if err != nil {
		return nil, err
	}
	return lockfile.Parse(source)
}
