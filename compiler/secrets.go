package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/lockfile"
	"github.com/rolec/rolec/internal/secrets"
)

// openSecrets finds the home of a playbook's secrets, and reads its lock.
func openSecrets(root, playbook project.Path) (lower.SecretStore, diag.List) {
	home := root.Join(lower.SecretHome(playbook))
	var problems diag.List
	lock := &lockfile.Lock{}
	if file := home.Join(lockfile.Name); file.IsFile() {
		source, err := file.Read()
		if err == nil {
			lock, err = lockfile.Parse(source)
		}
		if problems.Add(err); err != nil {
			lock = &lockfile.Lock{}
		}
	}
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
