package secrets

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"path"
	"strings"

	"github.com/rolec/rolec/compiler/diag"
	"github.com/rolec/rolec/compiler/ir"
	"github.com/rolec/rolec/internal/base/lists"
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// fingerprintScheme is how a fingerprint starts, which says what it is made from.
type fingerprintScheme string

const (
	ofCertificate fingerprintScheme = "certificate:sha256:"
	ofPublicKey   fingerprintScheme = lockfile.KeyScheme
	// ofPublicKeys is for the public file of a key pair while it trusts two.
	ofPublicKeys fingerprintScheme = "public-keys:sha256:"
	// A token or a password has no public part, and a hash of a weak one could be
	// cracked. So the lock has a random id, and the idBook ties that to the value.
	ofToken    fingerprintScheme = "token:id:"
	ofPassword fingerprintScheme = "password:id:"
)

func schemeOf(fingerprint string) fingerprintScheme {
	return fingerprintScheme(fingerprint[:strings.LastIndex(fingerprint, ":")+1])
}

// isOfPair reports whether the file is a half of a key pair, or of a certificate and its key.
func (s fingerprintScheme) isOfPair() bool {
	return s == ofCertificate || s == ofPublicKey || s == ofPublicKeys
}

// value returns the part of a token's or a password's file that its id stands for.
func (s fingerprintScheme) value(text []byte) []byte {
	if s == ofPassword { // Ansible may add a salt to the file.
		return []byte(ParsePassword(string(text)).Password)
	}
	return bytes.TrimSpace(text)
}

// idBook is kept in secrets/, as private as the values whose digests it holds.
type idBook struct {
	Version int                 `json:"version"`
	Files   map[string]idRecord `json:"files"`
}

type idRecord struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
}

func recordOf(id string, text []byte) idRecord {
	return idRecord{id, digest(append([]byte(id), schemeOf(id).value(text)...))}
}

// fingerprint returns that of a file as it is now. A value that the idBook does
// not know is given a new id.
func (s *Store) fingerprint(file string, scheme fingerprintScheme) (string, error) {
	switch scheme {
	case ofCertificate:
		chain, err := load(s, file, parseCertificates)
		var der []byte
		for _, certificate := range chain {
			der = append(der, certificate.Raw...)
		}
		return string(scheme) + digest(der), err
	case ofPublicKey:
		// This goes by the first key alone, so a file that still has both must not pass for it.
		if placed := s.placed.Files[file]; schemeOf(placed) == ofPublicKeys && s.holds(file, placed) {
			return placed, nil
		}
		key, err := s.publicKey(file)
		if err != nil {
			return "", err
		}
		der, err := x509.MarshalPKIXPublicKey(key)
		return string(scheme) + digest(der), err
	case ofPublicKeys:
		text, err := s.read(file)
		ids := lists.Map(membersOf(text), func(found member) string { return found.id })
		return string(scheme) + digest([]byte(strings.Join(ids, " "))), err
	case ofToken, ofPassword:
		return s.identify(file, string(scheme)+strings.ToLower(rand.Text()))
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
func (s *Store) identify(file, fresh string) (string, error) {
	text, err := s.read(file)
	if err != nil {
		return "", err
	}
	if record, known := s.ids.Files[file]; !known || record != recordOf(record.ID, text) {
		s.ids.Files[file] = recordOf(fresh, text)
	}
	return s.ids.Files[file].ID, nil
}

// pin puts a file's fingerprint in the lock, unless the file is outside the
// project, where another checkout would not look for it.
func (s *Store) pin(file string, scheme fingerprintScheme) error {
	if path.IsAbs(file) {
		return nil
	}
	fingerprint, err := s.fingerprint(file, scheme)
	if err == nil && s.lock.Secrets[file] != fingerprint {
		s.lock.Secrets[file], s.lockChanged = fingerprint, true
	}
	return err
}

func (s *Store) schemeFor(kind ir.SecretKind, file string) fingerprintScheme {
	switch {
	case kind == ir.SecretToken:
		return ofToken
	case kind == ir.SecretPassword:
		return ofPassword
	case path.Ext(file) == certificateExt:
		return ofCertificate
	case path.Ext(file) == publicExt && s.lock.Rotations[NameFor(file)].UnderWay():
		return ofPublicKeys
	}
	return ofPublicKey
}

// digest is empty for a file that does not exist.
func digest(content []byte) string {
	if content == nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
