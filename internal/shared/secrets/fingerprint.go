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
	"github.com/rolec/rolec/internal/shared/lockfile"
)

// fingerprintScheme is how a fingerprint starts, which says what it is made from.
type fingerprintScheme string

const (
	ofCertificate fingerprintScheme = "certificate:sha256:"
	ofPublicKey   fingerprintScheme = "public-key:sha256:"
	// A token or a password has no public part, and a hash of a weak one could be
	// cracked. So the lock has a random id, and the idBook ties that to the value.
	ofToken    fingerprintScheme = "token:id:"
	ofPassword fingerprintScheme = "password:id:"
)

func schemeOf(fingerprint string) fingerprintScheme {
	return fingerprintScheme(fingerprint[:strings.LastIndex(fingerprint, ":")+1])
}

// isOfPair reports whether the file is a half of a key pair, or of a certificate and its key.
func (s fingerprintScheme) isOfPair() bool { return s == ofCertificate || s == ofPublicKey }

// idBook is kept in secrets/, as private as the values whose digests it holds.
type idBook struct {
	Version int                 `json:"version"`
	Files   map[string]idRecord `json:"files"`
}

type idRecord struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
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
		key, err := s.publicKey(file)
		if err != nil {
			return "", err
		}
		der, err := x509.MarshalPKIXPublicKey(key)
		return string(scheme) + digest(der), err
	case ofToken, ofPassword:
		return s.identify(file, scheme, string(scheme)+strings.ToLower(rand.Text()))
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
func (s *Store) identify(file string, scheme fingerprintScheme, fresh string) (string, error) {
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

func schemeFor(kind ir.SecretKind, file string) fingerprintScheme {
	switch {
	case kind == ir.SecretToken:
		return ofToken
	case kind == ir.SecretPassword:
		return ofPassword
	case path.Ext(file) == certificateExt:
		return ofCertificate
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
