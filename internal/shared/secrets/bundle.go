package secrets

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"
)

// While two keys are trusted, NAME.crt or NAME.pub is the file of the one that signs, and then that of the other.

// keyID is what the lock calls a key.
func keyID(key crypto.PublicKey) string {
	der, _ := x509.MarshalPKIXPublicKey(key) // A key of an unknown kind has an empty id.
	return digest(der)
}

// member is a certificate or a public key in a file.
type member struct {
	id string
	// start is where the block before it ends.
	start int
}

func membersOf(text []byte) (all []member) {
	start := 0
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			all = append(all, member{keyID(certificate.PublicKey), start})
		} else if key, err := publicKeyIn(block); err == nil && strings.HasSuffix(block.Type, "PUBLIC KEY") {
			all = append(all, member{keyID(key), start})
		}
		start = len(text) - len(rest)
	}
	return all
}

// signerOf returns the id of the first key in a file, if there is one.
func signerOf(text []byte) string {
	if all := membersOf(text); len(all) > 0 {
		return all[0].id
	}
	return ""
}

func joinBundle(signer, other []byte) []byte {
	if !bytes.HasSuffix(signer, []byte("\n")) {
		return slices.Concat(signer, []byte("\n"), other)
	}
	return slices.Concat(signer, other)
}

// splitBundle undoes joinBundle, given the other key's id. That may also be among the signer's issuers, so the last counts.
func splitBundle(text []byte, otherID string) (signer, other []byte) {
	for i, found := range slices.Backward(membersOf(text)) {
		if i > 0 && found.id == otherID {
			return text[:found.start], text[found.start:]
		}
	}
	return text, nil
}
