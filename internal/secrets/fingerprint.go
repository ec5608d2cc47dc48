package secrets

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/internal/lockfile"
)

// A fingerprint starts with what it is made from.
const (
	ofCertificate = "certificate:sha256:"
	ofPublicKey   = "public-key:sha256:"
	// A token or a password has no public part, and a hash of a weak one could be
	// cracked. So the lock has a random id, and the idBook ties that to the value.
	ofToken    = "token:id:"
	ofPassword = "password:id:"
)

// idBook is kept in secrets/, as private as the values whose digests it holds.
type idBook struct {
	Version int                 `json:"version"`
	Files   map[string]idRecord `json:"files"`
}

type idRecord struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
}

// schemeOf returns how a fingerprint starts.
func schemeOf(fingerprint string) string { return fingerprint[:strings.LastIndex(fingerprint, ":")+1] }

// fingerprint returns that of a file as it is now. A value that the idBook does
// not know is given a new id.
func (s *Store) fingerprint(file, scheme string) (string, error) {
	switch scheme {
	case ofCertificate:
		chain, err := load(s, file, parseCertificates)
		var der []byte
		for _, certificate := range chain {
			der = append(der, certificate.Raw...)
		}
		return scheme + digest(der), err
	case ofPublicKey:
		key, err := s.publicKey(file)
		if err != nil {
			return "", err
		}
		der, err := x509.MarshalPKIXPublicKey(key)
		return scheme + digest(der), err
	case ofToken, ofPassword:
		return s.identify(file, scheme, scheme+strings.ToLower(rand.Text()))
	}
	return "", diag.Errorf(diag.Pos{}, "%s has a fingerprint for %s that this rolec does not know", s.show(lockfile.Name), file).
		WithHint("restore the lock from version control, or use a newer rolec")
}

func (s *Store) publicKey(file string) (crypto.PublicKey, error) {
	if path.Ext(file) == publicExt {
		return load(s, file, parsePublicKey)
	}
	key, err := load(s, file, parseKey)
	if key == nil {
		return nil, err
	}
	return key.Public(), nil
}

// identify returns the id of a file's value, which is fresh if the value is new.
func (s *Store) identify(file, scheme, fresh string) (string, error) {
	text, err := s.read(file)
	if err != nil {
		return "", err
	}
	value := bytes.TrimSpace(text)
	if scheme == ofPassword { // Ansible may add a salt to the file.
		value = []byte(ParsePassword(string(text)).Password)
	}
	sum := func(id string) string { return digest(append([]byte(id), value...)) }
	if record, known := s.ids.Files[file]; !known || record.Digest != sum(record.ID) {
		s.ids.Files[file] = idRecord{fresh, sum(fresh)}
	}
	return s.ids.Files[file].ID, nil
}

// pin puts a file's fingerprint in the lock, unless the file is outside the
// project, where another checkout would not look for it.
func (s *Store) pin(file, scheme string) error {
	if path.IsAbs(file) {
		return nil
	}
	fingerprint, err := s.fingerprint(file, scheme)
	if err == nil && s.lock.Secrets[file] != fingerprint {
		s.lock.Secrets[file], s.lockChanged = fingerprint, true
	}
	return err
}

// drift is how the files differ from the lock.
type drift struct{ missing, changed []string }

// compare holds the files that the lock lists, and that are wanted, against it.
func (s *Store) compare(wanted func(file string) bool) (drift, error) {
	var found drift
	var problems []error
	for _, file := range slices.Sorted(maps.Keys(s.lock.Secrets)) {
		if !wanted(file) {
			continue
		} else if !s.has(file) {
			found.missing = append(found.missing, file)
			continue
		}
		pinned := s.lock.Secrets[file]
		scheme := schemeOf(pinned)
		if _, known := s.ids.Files[file]; !known && (scheme == ofToken || scheme == ofPassword) {
			_, err := s.identify(file, scheme, pinned)
			problems = append(problems, err)
			s.news.Add(diag.Noticef(diag.Pos{}, "took %s for the one in %s, unchecked, since %s does not know it", s.show(file), s.show(lockfile.Name), s.show(idsFile)).
				WithHint("copy that file too when you copy secrets/"))
		}
		if actual, err := s.fingerprint(file, scheme); err != nil {
			problems = append(problems, err)
		} else if actual != pinned {
			found.changed = append(found.changed, file)
		}
	}
	return found, errors.Join(problems...)
}

// verify returns an error unless every file in the lock, but the spared, is as the lock says.
func (s *Store) verify(spared func(file string) bool) error {
	found, err := s.compare(func(file string) bool { return !spared(file) })
	problems, lock := []error{err}, s.show(lockfile.Name)
	if len(found.missing) > 0 && s.IsAbsent() {
		return diag.Errorf(diag.Pos{}, "%s lists secrets, but this checkout does not have them in %s/", lock, s.show(Folder)).
			WithHint("copy secrets/ from where it was made, or review with --redact; to start again with new secrets, which no existing machine will trust, remove %s", lock)
	}
	for _, file := range found.missing {
		problems = append(problems, diag.Errorf(diag.Pos{}, "%s is missing, though %s lists it", s.show(file), lock).
			WithHint("restore it; if it is gone on purpose, run: rolec secrets accept %s", s.nameOf(file)))
	}
	for _, file := range found.changed {
		// A key that fits neither its certificate nor the lock is best told by the first.
		if _, err := s.pair(s.nameOf(file)); err != nil && slices.Contains([]string{ofCertificate, ofPublicKey}, schemeOf(s.lock.Secrets[file])) {
			problems = append(problems, err)
			continue
		}
		problems = append(problems, diag.Errorf(diag.Pos{}, "%s is not the one that %s lists", s.show(file), lock).
			WithHint("restore it; if it changed on purpose, run: rolec secrets accept %s", s.nameOf(file)))
	}
	return errors.Join(problems...)
}

func (s *Store) pinnedInFolder() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(s.lock.Secrets)), func(file string) bool { return !strings.HasPrefix(file, Folder+"/") })
}

// IsAbsent reports whether the lock lists files in secrets/, and none of them is there.
func (s *Store) IsAbsent() bool {
	inside := s.pinnedInFolder()
	return len(inside) > 0 && !slices.ContainsFunc(inside, s.has) && (len(inside) > 1 || !s.has(idsFile))
}

// nameOf returns the name by which commands know the secret that a file of the lock belongs to.
func (s *Store) nameOf(file string) string {
	if scheme := schemeOf(s.lock.Secrets[file]); scheme == ofCertificate || scheme == ofPublicKey {
		file = strings.TrimSuffix(file, path.Ext(file))
	}
	return strings.TrimPrefix(file, Folder+"/")
}

func withFolders(name string) []string {
	if dir := path.Dir(name); dir != "." && dir != "/" {
		return append(withFolders(dir), name)
	}
	return []string{name}
}

// Accept makes the lock say what the named secrets, or those in the named
// folders, are now, and forget their files that are gone.
func (s *Store) Accept(names []string) error {
	var known []string
	for file := range s.lock.Secrets {
		known = append(known, withFolders(s.nameOf(file))...)
	}
	if err := checkKnown(names, known, "in "+s.show(lockfile.Name)); err != nil {
		return err
	}
	found, err := s.compare(func(file string) bool {
		return slices.ContainsFunc(withFolders(s.nameOf(file)), func(name string) bool { return slices.Contains(names, name) })
	})
	problems := []error{err}
	for _, file := range found.changed {
		scheme := schemeOf(s.lock.Secrets[file])
		if scheme == ofCertificate || scheme == ofPublicKey {
			_, err := s.pair(s.nameOf(file))
			problems = append(problems, err)
		}
		problems = append(problems, s.pin(file, scheme))
		s.noticef("accepted the new %s", s.show(file))
	}
	for _, file := range found.missing {
		delete(s.lock.Secrets, file)
		delete(s.ids.Files, file)
		s.lockChanged = true
		s.noticef("accepted that %s is gone", s.show(file))
	}
	return errors.Join(problems...)
}
