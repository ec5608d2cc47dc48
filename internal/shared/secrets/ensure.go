package secrets

import (
	"errors"
	"path"
	"slices"
	"strings"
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
	// Rotate names the secrets to replace with new ones.
	Rotate []string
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
	problems.Add(s.verify(func(file string) bool { return slices.Contains(r.Rotate, s.nameOf(file)) }))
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
	}
	return errors.Join(append(problems, checkKnown(slices.Concat(r.Renew, r.Rotate), names, "among those that the playbook declares"))...)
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
	switch {
	case rotate && !isNew:
		if err := r.retire(name, files); err != nil {
			return err
		}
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
	for _, file := range files {
		if err == nil && r.has(file) {
			err = r.pin(file, schemeFor(d.Kind, file))
		}
	}
	return err
}

// retire keeps a copy of a secret that is about to be replaced, since machines still use it.
func (r *run) retire(name string, files []string) error {
	attic := Folder + "/.replaced/" + r.now.UTC().Format("20060102T150405.000Z")
	for _, file := range files {
		old, err := r.read(file)
		if err != nil {
			return err
		} else if old != nil {
			r.stage(path.Join(attic, strings.TrimPrefix(file, Folder+"/")), old)
		}
	}
	r.rotated = append(r.rotated, name)
	r.noticef("replaced %s, and kept the old one in %s/", name, r.show(attic))
	return nil
}
