package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
)

func openSecrets(root, _ project.Path) (lower.SecretStore, diag.List) {
	return lower.SecretStore{Home: root}, nil
}
