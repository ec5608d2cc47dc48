package lower

import (
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
)

// SecretStore is a project's secrets/ and what its rolec.lock says of them.
type SecretStore struct {
	// Home is the folder that holds both.
	Home project.Path
}

// secretFile is what is known of a secret's file without reading it.
type secretFile struct {
	// name is as in ir.Task.Secrets.
	name string
	// fingerprint is rolec.lock's, if it has one.
	fingerprint string
	// promised says that a role declares the file, or that rolec.lock lists it.
	promised bool
}

// secretFile reports whether a file, which need not exist, holds a secret.
func (s *scope) secretFile(project.Path) (secretFile, bool) { return secretFile{}, false }

// declareSecrets notes the secrets in a role's meta/rolec.yml.
func (l *lowerer) declareSecrets(*activeRole, frame) {}

// Declare implements lookup.Context.
func (s *scope) Declare(declaration ir.Declaration) {
	s.declarations = append(s.declarations, declaration)
}
