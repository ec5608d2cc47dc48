package secrets

import (
	"errors"
	"path"
	"slices"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/wording"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// Request is what Ensure is to do besides making what is missing.
type Request struct {
	// Renew names the certificates and CAs to sign again, with the keys that they have.
	Renew []string
	// RenewLeaves asks that of every certificate that is no CA.
	RenewLeaves bool
	// Before, if set, spares the certificates that last until then.
	Before time.Time
	// Rotate names the secrets to replace with new ones. A CA or a key pair takes the next step towards that.
	Rotate []string
	// Undo has those go back a step instead.
	Undo bool
	// Own, if set, is what the first step is to lead to.
	Own Own
}

// The names of the warnings that Ensure gives.
const (
	warnExpiry    = "certificate-expiry"
	warnAlgorithm = "key-algorithm"
)

// Warnings lists those names.
var Warnings = []string{warnExpiry, warnAlgorithm}

// run is one call of Ensure.
type run struct {
	*Store
	Request
	warnings diag.List
	// lapsed holds an error for each certificate that is not valid now.
	lapsed diag.List
	// cas holds the CAs that have been looked at. One that cannot be used has no chain.
	cas map[string]pair
	// founded holds the CAs that this run has made where there was none.
	founded map[string]bool
	// These list names for the notices.
	generated, exposed, adopted, renewed, rotated []string
}

// Ensure checks the secrets against the lock and against what Merge returned,
// and stages what is missing or out of date. Commit only if it finds no error.
// After a request, it may take another call to learn what else has expired.
func (s *Store) Ensure(declared []ir.Declaration, request Request) diag.List {
	var problems diag.List
	r := &run{Store: s, Request: request, cas: map[string]pair{}, founded: map[string]bool{}}
	problems.Add(errors.Join(r.checkRequest(declared), s.checkCase(declared)))
	if len(problems) > 0 {
		return problems
	}
	// What is replaced at once need not be as the lock says.
	replaced := slices.DeleteFunc(slices.Clone(r.Rotate), func(name string) bool {
		return slices.ContainsFunc(declared, func(d ir.Declaration) bool { return d.Name == name && goesInSteps(d) })
	})
	problems.Add(s.verify(func(file string) bool { return slices.Contains(replaced, s.nameOf(file)) }))
	if len(problems) > 0 {
		return problems
	}
	done := map[string]bool{}
	for _, d := range declared {
		problems.Add(s.link(d.PlayDir, d.Pos))
		if file := Files(d)[0]; d.Withheld {
			r.cas[d.Name] = pair{} // If it is a CA, its certificates wait with it.
		} else if !done[file] {
			done[file] = true
			problems.Add(r.ensure(d))
		}
		if d.Kind == ir.SecretPassword {
			problems.Add(s.salt(d))
		}
	}
	r.noteHolders(declared)
	if len(r.generated) > 0 {
		s.news.Add(diag.Noticef(diag.Pos{}, "generated %s: %s", wording.Count(len(r.generated), "secret"), listed(r.generated)).
			WithHint("back up %s/, which git ignores, and commit %s", s.show(Folder), s.show(lockfile.Name)))
	}
	if len(r.exposed) > 0 {
		s.news.Add(diag.Noticef(diag.Pos{}, "git does not ignore passwords outside secrets/: %s", listed(r.exposed)).WithHint("add them to .gitignore"))
	}
	if len(r.adopted) > 0 {
		s.noticef("added %s of your own to %s: %s", wording.Count(len(r.adopted), "secret"), s.show(lockfile.Name), listed(r.adopted))
	}
	if len(r.renewed) > 0 {
		s.noticef("renewed %s: %s", wording.Count(len(r.renewed), "certificate"), listed(r.renewed))
	}
	// One certificate that has expired must not keep another from being renewed.
	if len(r.renewed)+len(r.rotated) == 0 {
		problems = append(problems, r.lapsed...)
	}
	return append(problems, r.warnings...)
}

// CheckNeeds returns an error for each file that a task needs and that Ensure
// has not made: the key of a CA that is kept elsewhere.
func (s *Store) CheckNeeds(hosts []Wants) (problems diag.List) {
	for _, wants := range hosts {
		for _, d := range wants.declared {
			if key := fileOf(d.Name, keyExt); d.Kind == ir.SecretCA && !d.Withheld && slices.Contains(wants.read, key) && !s.has(key) {
				problem := diag.Errorf(d.Pos, "a task needs %s, which is missing", s.show(key)).
					WithHint("put the CA's key there, or set the role up so that machines sign nothing")
				problem.Hosts = []string{wants.host}
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

func (r *run) checkRequest(declared []ir.Declaration) error {
	var names []string
	var problems []error
	for _, d := range declared {
		names = append(names, commandName(d))
		if (d.Kind == ir.SecretToken || d.Kind == ir.SecretPassword) && slices.Contains(r.Renew, commandName(d)) {
			problems = append(problems, diag.Errorf(diag.Pos{}, "%s is a %s, which does not expire", commandName(d), d.Kind).
				WithHint("to replace it, run: rolec secrets rotate %s", commandName(d)))
		}
		if slices.Contains(r.Rotate, commandName(d)) && !slices.Contains(names[:len(names)-1], commandName(d)) {
			problems = append(problems, r.checkRotate(d))
		}
	}
	return errors.Join(append(problems, checkKnown(slices.Concat(r.Renew, r.Rotate), names, "among those that the playbook declares"))...)
}

func (r *run) checkRotate(d ir.Declaration) error {
	name, inSteps := commandName(d), goesInSteps(d) && r.isWhole(d)
	exists := slices.ContainsFunc(Files(d), func(file string) bool { return r.has(file) || r.lock.Secrets[file] != "" })
	switch {
	case d.Rotation.Refused != "" && exists && !r.Undo:
		return diag.Errorf(d.Rotation.Pos, "%s cannot be rotated: %s", name, d.Rotation.Refused).
			WithHint("only if no host has ever had it, remove its files, and run: rolec secrets accept %s", name)
	case r.Undo && !inSteps:
		return diag.Errorf(diag.Pos{}, "%s has no steps to undo", name).WithHint("take the earlier %s from version control", r.show(lockfile.Name))
	case (r.Own.Key != nil || r.Own.Certificate != nil) && !inSteps:
		return diag.Errorf(diag.Pos{}, "%s is not a CA or a key pair that is in use, so it takes no steps", name).
			WithHint("put your files in %s/, and if the lock lists others, run: rolec secrets accept %s", r.show(Folder), name)
	}
	return nil
}

// ensure makes or checks one secret, and pins its files.
func (r *run) ensure(d ir.Declaration) error {
	if d.Kind == ir.SecretCertificate {
		if ca, err := r.issuerOf(d); len(ca.chain) == 0 {
			return err
		}
	}
	name, files := commandName(d), Files(d)
	isNew := !slices.ContainsFunc(files, r.has)
	isPinned := slices.ContainsFunc(files, func(file string) bool { return r.lock.Secrets[file] != "" })
	rotate := slices.Contains(r.Rotate, name)
	if goesInSteps(d) {
		r.cas[d.Name] = pair{} // If this fails, its certificates wait with it.
		if err := r.checkRotation(d); err != nil {
			return err
		}
	}
	switch {
	case rotate && goesInSteps(d) && r.isWhole(d):
		take := r.step
		if r.Undo {
			take = r.stepBack
		}
		if err := take(d); err != nil {
			return err
		}
		r.rotated, rotate = append(r.rotated, name), false
	case rotate && !isNew:
		r.rotated = append(r.rotated, name)
		r.noticef("replaced %s, and kept the old one in %s/", name, r.show(versionsFolder))
	case isNew:
		r.generated, r.founded[name] = append(r.generated, name), !rotate
	case !isPinned && !path.IsAbs(name):
		r.adopted = append(r.adopted, name)
	}
	var err error
	switch fresh := isNew || rotate; d.Kind {
	case ir.SecretCA:
		err = r.ca(d, fresh)
	case ir.SecretCertificate:
		err = r.leaf(d, fresh)
	case ir.SecretKeyPair:
		err = r.keyPair(d, fresh)
	case ir.SecretToken:
		err = r.token(d, fresh)
	case ir.SecretPassword:
		if fresh {
			r.newPassword(d)
		}
	}
	if goesInSteps(d) {
		r.noteReplacement(d.Name, files[0])
	}
	for _, file := range files {
		if err == nil && r.has(file) {
			err = r.pin(file, r.schemeFor(d.Kind, file))
		}
	}
	return err
}
