package compiler

import (
	"cmp"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/config"
	"github.com/rolec/rolec/compiler/internal/declare"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/internal/vault"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// openSecrets finds the home of the playbook's secrets, reads its lock, and withholds what a review may not read.
func (c *compilation) openSecrets() {
	home := c.Root.Join(declare.Home(c.File))
	lock, err := readLock(home)
	c.ofOpening.Add(err)
	lock = cmp.Or(lock, &lockfile.Lock{})
	for name, digest := range c.options.Pins {
		lock.PinDownload(name, lockfile.Download{Digest: digest})
	}
	c.Pins, c.Repins = lock.Pins, c.options.IgnorePins
	if !c.options.IgnorePins {
		c.pins = lock.Pins
	}
	c.modulePins = lock.ModulePins
	c.Secrets = declare.NewCatalog(home, lock)
	// A task that copies secrets/ must not take along retired keys, nor the next one.
	c.Root.Unlist(lists.Map(secrets.OwnFiles, home.Join)...)
	c.identities = c.vaultIdentities()
	c.Secrets.PasswordFiles = lists.Map(c.identities, func(identity vault.Identity) project.Path { return identity.File })
	if c.Redact {
		c.Root.Withhold(home.Join(secrets.Folder))
		c.Root.Withhold(c.Secrets.PasswordFiles...)
	}
	if c.options.Confined { // Such a project could name another home for its secrets.
		c.Root.Withhold(c.Root.Join(secrets.Folder))
	}
}

// vaultIdentities lists the sources of passwords, in the order in which they are tried.
func (c *compilation) vaultIdentities() (found []vault.Identity) {
	add := func(id, file string) {
		if file != "" {
			found = append(found, vault.Identity{ID: id, File: c.Root.Join(config.Expand(c.Root, file))})
		}
	}
	for _, entry := range c.options.VaultIDs {
		if id, file := vault.SplitIdentity(entry, c.Config.VaultID); !vault.IsPrompt(file) {
			add(id, file)
		} else {
			c.ofOpening.Add(diag.Errorf(diag.Pos{}, "--vault-id %s: rolec itself asks for no password", entry).WithHint("name a script that asks for it, and prints it"))
		}
	}
	for _, file := range c.options.VaultPasswordFiles {
		add(c.Config.VaultID, file)
	}
	return append(found, c.Config.VaultIdentities...)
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
