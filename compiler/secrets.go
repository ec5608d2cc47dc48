package compiler

import (
	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/internal/lower"
	"github.com/rolec/rolec/compiler/internal/project"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
	"github.com/rolec/rolec/internal/shared/secrets"
)

// openSecrets finds the home of a playbook's secrets, and reads its lock.
func openSecrets(root, playbook project.Path) (lower.SecretStore, lockfile.Pins, diag.List) {
	home := root.Join(lower.SecretHome(playbook))
	lock, err := readLock(home)
	var problems diag.List
	problems.Add(err)
	return lower.NewSecretStore(home, lock.Secrets), lock.Pins, problems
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

// lowerWithSecrets is lower.Each, and checks that the hosts agree on the
// secrets. A task may read one that only a later role, or another host,
// declares: then it lowers again, knowing them all.
func lowerWithSecrets[T any](input lower.Input, use func(*ir.Program) T) ([]T, diag.List) {
	type host struct {
		wants  secrets.Wants
		result T
	}
	var results []T
	var problems diag.List
	lowerAll := func() ([]ir.Declaration, error) {
		var hosts []host
		hosts, problems = lower.Each(input, func(program *ir.Program) host { return host{secrets.WantsOf(program), use(program)} })
		wants := make([]secrets.Wants, len(hosts))
		results = nil
		for i, host := range hosts {
			wants[i], results = host.wants, append(results, host.result)
		}
		return secrets.Merge(wants)
	}
	declared, conflicts := lowerAll()
	if store, matters := input.Secrets.Promising(declared); matters {
		input.Secrets = store
		_, conflicts = lowerAll()
	}
	if !problems.HasErrors() { // A declaration with an error is not whole.
		problems.Add(conflicts)
	}
	return results, problems
}
