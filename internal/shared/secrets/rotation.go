package secrets

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// This file takes a CA or a key pair through the steps of a rotation, and back.

// Move is a step that Ensure has taken or undone.
type Move struct {
	ir.Declaration
	Step   lockfile.Step
	Undone bool
	// Reissued counts the certificates that have changed their issuer.
	Reissued int
	// Kubeconfigs names the CA's certificates that people hold in a kubeconfig.
	Kubeconfigs []string
	// LeftBehind names the certificates in the lock that the other CA issued, and that the playbook does not declare.
	LeftBehind []string
}

// Moves returns the steps that a Commit has stored.
func (s *Store) Moves() []Move { return s.moved }

func goesInSteps(d ir.Declaration) bool { return d.Kind == ir.SecretCA || d.Kind == ir.SecretKeyPair }

// isWhole reports whether a CA or a key pair has the files with which hosts could be using it.
func (s *Store) isWhole(d ir.Declaration) bool {
	return s.has(Files(d)[0]) && (d.Kind == ir.SecretCA || s.has(Files(d)[1]))
}

func (s *Store) setRotation(name string, rotation lockfile.Rotation) {
	s.lock.Rotations[name], s.lockChanged = rotation, true
	if rotation == (lockfile.Rotation{}) {
		delete(s.lock.Rotations, name)
	}
}

// fitsRotation reports whether a public file has the keys that the lock's rotation says.
func fitsRotation(text []byte, rotation lockfile.Rotation) bool {
	trust := rotation.Trust()
	_, other := splitBundle(text, trust.Trusted[len(trust.Trusted)-1])
	return signerOf(text) == trust.Signer && (other != nil || !rotation.UnderWay())
}

func (s *Store) checkRotation(d ir.Declaration) error {
	rotation, found := s.lock.Rotations[d.Name]
	text, err := s.read(Files(d)[0])
	if !found || text == nil || fitsRotation(text, rotation) {
		return err
	}
	return diag.Errorf(diag.Pos{}, "%s has %s at %s, but lists a %s with other keys", s.show(lockfile.Name), d.Name, rotation.Step, s.show(Files(d)[0])).
		WithHint("a merge has mixed two revisions; take the lock of one, and go on from there with: rolec secrets rotate [--undo] %s", d.Name)
}

// noteReplacement brings a rotation in line with a public file that has been replaced, or removed, with no steps.
func (s *Store) noteReplacement(name, file string) {
	rotation, found := s.lock.Rotations[name]
	text, _ := s.read(file) // The caller reports a file that cannot be read.
	switch signer := signerOf(text); {
	case !found || fitsRotation(text, rotation):
	case signer == "":
		s.setRotation(name, lockfile.Rotation{})
	default:
		s.setRotation(name, settled(rotation.First, signer))
		if rotation.UnderWay() {
			s.noticef("that ends the rotation of %s", name)
		}
	}
}

// settled is the entry of a key that is trusted alone, and has no step to undo.
func settled(first, signer string) lockfile.Rotation {
	if first == signer {
		return lockfile.Rotation{}
	}
	return lockfile.Rotation{First: first, New: signer, Step: lockfile.DropOld}
}

// step takes the next step.
func (r *run) step(d ir.Declaration) error {
	current, err := r.pair(d.Name)
	if err != nil {
		return err
	}
	file, rotation := Files(d)[0], r.lock.Rotations[d.Name]
	text, _ := r.read(file) // pair has read it.
	switch {
	case !rotation.UnderWay():
		next, err := r.successor(d, current)
		if err != nil {
			return err
		}
		r.stage(file, joinBundle(text, next))
		rotation = lockfile.Rotation{First: cmp.Or(rotation.First, signerOf(text)), Old: signerOf(text), New: signerOf(next)}
	case r.Own.Key != nil || r.Own.Certificate != nil:
		return diag.Errorf(diag.Pos{}, "%s already has its next key: it is at %s", d.Name, rotation.Step).
			WithHint("give your files only for the first step; to go back to before it, run: rolec secrets rotate --undo %s", d.Name)
	case rotation.Step == lockfile.TrustBoth:
		err = r.signWith(d, text, rotation.New)
	default:
		signer, _ := splitBundle(text, rotation.Old)
		r.stage(file, signer)
	}
	rotation.Step++
	r.setRotation(d.Name, rotation)
	r.moves = append(r.moves, Move{Declaration: d, Step: rotation.Step})
	return err
}

// stepBack undoes the last step.
func (r *run) stepBack(d ir.Declaration) error {
	file, rotation := Files(d)[0], r.lock.Rotations[d.Name]
	text, err := r.read(file)
	if err != nil {
		return err
	} else if rotation.Old == "" {
		return diag.Errorf(diag.Pos{}, "%s has no step to undo", d.Name).WithHint("to go back further, take an earlier %s from version control", r.show(lockfile.Name))
	}
	r.moves = append(r.moves, Move{Declaration: d, Step: rotation.Step, Undone: true})
	switch rotation.Step {
	case lockfile.TrustBoth:
		signer, _ := splitBundle(text, rotation.New)
		r.stage(file, signer)
		r.setRotation(d.Name, settled(rotation.First, rotation.Old))
		return nil
	case lockfile.SignWithNew:
		err = r.signWith(d, text, rotation.Old)
	case lockfile.DropOld:
		old := r.dropped(file, rotation.Old)
		if old == nil {
			return r.lacksVersion(file, "the old key of "+d.Name)
		}
		r.stage(file, joinBundle(text, old))
	}
	rotation.Step--
	r.setRotation(d.Name, rotation)
	return err
}

func (s *Store) lacksVersion(file, what string) error {
	return diag.Errorf(diag.Pos{}, "%s is not in %s/", what, s.show(versionsOf(file))).WithHint("%s", s.copyHint())
}

func (s *Store) copyHint() string {
	return "copy " + s.show(Folder) + "/, with its hidden files, from where the last step was taken"
}

// signWith makes the other of two trusted keys the one that signs.
func (r *run) signWith(d ir.Declaration, text []byte, id string) error {
	file, keyFile := Files(d)[0], Files(d)[1]
	key := r.kept(keyFile, lockfile.KeyScheme+id)
	if key == nil && d.Kind == ir.SecretKeyPair {
		return r.lacksVersion(keyFile, "the other key of "+d.Name)
	} else if key == nil {
		delete(r.lock.Secrets, keyFile)
		r.noticef("the key of the CA that %s now stands for is not here", d.Name)
	}
	signer, other := splitBundle(text, id)
	r.stage(file, joinBundle(other, signer))
	r.stage(keyFile, key)
	return nil
}

// dropped returns what a public file held for a key that it no longer has. Of a CA that was renewed, that is the latest.
func (s *Store) dropped(file, id string) (latest []byte) {
	var end time.Time
	for _, place := range s.versions(file) {
		text, _ := s.read(place) // Another may do.
		_, old := splitBundle(text, id)
		if chain, err := parseCertificates(old); err == nil && chain[0].NotAfter.After(end) {
			latest, end = old, chain[0].NotAfter
		} else if latest == nil {
			latest = old
		}
	}
	return latest
}

// moveOf returns the step that this run has taken for a secret, if any.
func (r *run) moveOf(name string) *Move {
	if at := slices.IndexFunc(r.moves, func(move Move) bool { return move.Name == name }); at >= 0 {
		return &r.moves[at]
	}
	return nil
}

// noteHolders adds to each step of a CA the certificates that a rollout of this playbook does not see to.
func (r *run) noteHolders(declared []ir.Declaration) {
	for _, name := range r.Rotate {
		move := r.moveOf(name)
		if move == nil || move.Kind != ir.SecretCA {
			continue
		}
		for _, d := range declared {
			if d.Certificate.Issuer == name && d.Certificate.URL != "" && !slices.Contains(move.Kubeconfigs, d.Name) {
				move.Kubeconfigs = append(move.Kubeconfigs, d.Name)
			}
		}
		if move.Step != lockfile.TrustBoth {
			move.LeftBehind = r.leftBehind(name)
		}
	}
}

// leftBehind names the certificates in the lock that were issued by the one of a rotation's CAs that does not sign.
func (s *Store) leftBehind(name string) (names []string) {
	rotation := s.lock.Rotations[name]
	id := rotation.Old
	if rotation.Step == lockfile.TrustBoth {
		id = rotation.New
	}
	before, _ := s.readDisk(fileOf(name, certificateExt)) // The step has read it.
	after, _ := s.read(fileOf(name, certificateExt))
	_, text := splitBundle(joinBundle(after, before), id)
	other, err := parseCertificates(text)
	if err != nil {
		return nil
	}
	for _, file := range slices.Sorted(maps.Keys(s.lock.Secrets)) {
		if schemeOf(s.lock.Secrets[file]) == ofCertificate {
			if chain, _ := load(s, file, parseCertificates); len(chain) > 0 && !chain[0].IsCA && isIssuedBy(chain[0], other[0]) {
				names = append(names, s.nameOf(file))
			}
		}
	}
	return names
}
