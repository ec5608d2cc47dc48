package declare

import (
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// Host is a catalog, and what one host has declared so far.
type Host struct {
	Catalog  *Catalog
	Declared []ir.Declaration
}

// File is what is known of a secret's file without reading it.
type File struct {
	// Name is as in ir.Task.Secrets.
	Name string
	// Fingerprint is rolec.lock's, if it has one.
	Fingerprint string
	// Promised says that a role declares the file, or that rolec.lock lists it.
	Promised bool
}

// File reports whether a file holds a secret, for a play in some folder. The file need not exist.
// This covers secrets/ itself, links whose target is missing, and what lies outside a confined project.
func (h *Host) File(file, playDir project.Path) (File, bool) {
	inside, within := file.Within(h.Catalog.Home.Join(secrets.Folder))
	switch {
	case file.IsOutside():
		return File{Name: "file " + file.String(), Promised: true}, true
	case !within && (file.IsWithheld() || slices.Contains(h.Catalog.PasswordFiles, file)):
		return File{Name: file.String()}, true
	case !within:
		return h.byKey(h.key(file, playDir))
	}
	if secret, ok := h.byKey(h.key(inside, playDir)); ok {
		return secret, true
	}
	return File{Name: inside.String()}, true
}

// FileName serves yaml.Secrets, which reads for no host and no play.
func (c *Catalog) FileName(file project.Path) (name, fingerprint string, isSecret bool) {
	secret, isSecret := (&Host{Catalog: c}).File(file, c.Home)
	return secret.Name, secret.Fingerprint, isSecret
}

func (h *Host) byKey(key string) (File, bool) {
	declares := func(d ir.Declaration) bool {
		return strings.Contains(key, d.Name) && slices.Contains(secrets.Files(d), key)
	}
	fingerprint, promised := h.Catalog.promised[key]
	if promised || slices.ContainsFunc(h.Declared, declares) {
		return File{key, fingerprint, true}, true
	}
	h.Catalog.found.missed.add(key, true)
	if strings.HasPrefix(key, secrets.Folder+"/") {
		return File{Name: key}, true
	}
	return File{}, false
}

// key returns what rolec.lock would call a file.
func (h *Host) key(file, playDir project.Path) string {
	if inside, ok := inPlaySecrets(file, playDir); ok {
		return secrets.Folder + "/" + inside
	}
	return h.Catalog.found.keys.Get(file, func() string { return secrets.Key(projectTree{file}, h.Catalog.Home.Abs(), file.Abs()) })
}

// inPlaySecrets returns a file's path below the secrets/ beside the play, which a build links to the project's.
func inPlaySecrets(file, playDir project.Path) (string, bool) {
	rest, below := strings.CutPrefix(file.Abs(), playDir.Join(secrets.Folder).Abs())
	if !below {
		return "", false
	}
	return strings.CutPrefix(rest, "/")
}

// Password declares the file of a password lookup. inDoubt says that its name may come from a secret.
func (h *Host) Password(file project.Path, spec ir.PasswordSpec, pos diag.Pos, playDir project.Path, inDoubt bool) {
	declared := ir.Declaration{Pos: pos, Kind: ir.SecretPassword, Name: h.key(file, playDir), Password: spec}
	_, isLocked := file.Within(h.Catalog.Home)
	if inDoubt && (isLocked || strings.HasPrefix(declared.Name, secrets.Folder+"/")) {
		h.Catalog.Doubt("secret", declared.Name, pos)
	}
	if _, inside := inPlaySecrets(file, playDir); inside {
		declared.PlayDir = playDir.Abs()
	}
	isSame := func(d ir.Declaration) bool {
		return d.Name == declared.Name && d.Password == spec && d.PlayDir == declared.PlayDir
	}
	if !slices.ContainsFunc(h.Declared, isSame) {
		h.Declared = append(h.Declared, declared)
	}
}
