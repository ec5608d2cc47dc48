package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/secrets"
)

// openSecrets finds the home of a playbook's secrets, and reads its lock.
func openSecrets(root, playbook project.Path) (lower.SecretStore, diag.List) {
	home := root.Join(lower.SecretHome(playbook))
	lock, err := readLock(home)
	var problems diag.List
	problems.Add(err)
	return lower.NewSecretStore(home, lock.Secrets), problems
}

// lowerWithSecrets lowers the playbook, and checks that the hosts agree on the
// secrets. A task may read one that only a later role, or another host,
// declares: then it lowers again, knowing them all.
func lowerWithSecrets(input lower.Input) ([]*ir.Program, diag.List) {
	programs, problems := lower.Lower(input)
	declared, conflicts := secrets.Merge(programs)
	if store, matters := input.Secrets.Promising(declared); matters {
		input.Secrets = store
		programs, problems = lower.Lower(input)
		_, conflicts = secrets.Merge(programs)
	}
	if !problems.HasErrors() { // A declaration with an error is not whole.
		problems.Add(conflicts)
	}
	return programs, problems
}
